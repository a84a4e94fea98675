"""The track: alignment, irregularities and elastic support. Axes: x forward, y right, z down."""

from railwear.track.alignment import sample_alignment
from railwear.track.cant import equilibrium_cant_mm, rail_spacing_m
from railwear.track.irregularity import Irregularity, generate_irregularity
from railwear.track.lumping import SupportProperties, support_properties
from railwear.track.measured import MeasuredIrregularity
from railwear.track.sections import MAX_LENGTH_M, Section
from railwear.track.spectra import SPECTRA
from railwear.track.support import SUPPORTS, Support
from railwear.track.track import Track

__all__ = [
    "MAX_LENGTH_M",
    "SPECTRA",
    "SUPPORTS",
    "Irregularity",
    "MeasuredIrregularity",
    "Section",
    "Support",
    "SupportProperties",
    "Track",
    "equilibrium_cant_mm",
    "generate_irregularity",
    "rail_spacing_m",
    "sample_alignment",
    "support_properties",
]
