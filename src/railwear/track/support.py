"""What carries the rails: fasteners, and a slab (or sleepers and ballast) on an elastic bed.

[R] marks a recalled value and [E] an estimate; neither is verified.
"""

from typing import Annotated, Any

from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator

from railwear.files.settings import Settings

_Positive = Annotated[float, Field(gt=0)]
_Damping = Annotated[float, Field(ge=0)]


class Support(Settings):
    """Fastener values are for one rail seat; slab and bed values for one metre of the whole track."""

    fastener_spacing_m: float = Field(ge=0.1, le=2)
    fastener_vertical_stiffness_n_m: _Positive
    fastener_vertical_damping_n_s_m: _Damping
    fastener_lateral_stiffness_n_m: _Positive
    fastener_lateral_damping_n_s_m: _Damping
    slab_mass_kg_m: _Positive
    slab_width_m: _Positive
    bed_vertical_stiffness_n_m2: _Positive
    bed_vertical_damping_n_s_m2: _Damping
    bed_lateral_stiffness_n_m2: _Positive
    bed_lateral_damping_n_s_m2: _Damping


SUPPORTS: dict[str, Support | None] = {
    # Shock and Vibration 2020, article 6878252, table 2: a slab of 5.6 x 2.5 x 0.2 m at 2800 kg/m^3.
    "high_speed_slab": Support(
        fastener_spacing_m=0.63,
        fastener_vertical_stiffness_n_m=40e6,
        fastener_vertical_damping_n_s_m=52e3,
        fastener_lateral_stiffness_n_m=35e6,  # [R] 20e6 to 50e6
        fastener_lateral_damping_n_s_m=50e3,  # [R]
        slab_mass_kg_m=2.5 * 0.2 * 2800,
        slab_width_m=2.5,
        bed_vertical_stiffness_n_m2=5e9 / 5.6,  # [E] the source states no length; taken as one slab
        bed_vertical_damping_n_s_m2=300e3 / 5.6,  # [E] likewise
        bed_lateral_stiffness_n_m2=2.5e9 / 5.6,  # [E] half the vertical
        bed_lateral_damping_n_s_m2=300e3 / 5.6,  # [E] as the vertical
    ),
    # A concrete bed cast in a tunnel, so stiff that the fasteners give nearly all the compliance.
    "metro_slab": Support(
        fastener_spacing_m=0.6,  # [R]
        fastener_vertical_stiffness_n_m=35e6,  # [R] 20e6 to 50e6
        fastener_vertical_damping_n_s_m=30e3,  # [R] 10e3 to 50e3
        fastener_lateral_stiffness_n_m=25e6,  # [R] 10e6 to 40e6
        fastener_lateral_damping_n_s_m=30e3,  # [R] 10e3 to 50e3
        slab_mass_kg_m=2.8 * 0.35 * 2500,  # [E]
        slab_width_m=2.8,  # [E]
        bed_vertical_stiffness_n_m2=2e9,  # [E]
        bed_vertical_damping_n_s_m2=400e3,  # [E]
        bed_lateral_stiffness_n_m2=1e9,  # [E]
        bed_lateral_damping_n_s_m2=400e3,  # [E]
    ),
    # github.com/2099193635/VTCM_simulation, commit 34faf69, which gives values per rail seat. Merging
    # sleeper and ballast into one mass, on ballast and subgrade in series at low frequency, is ours [E].
    "ballasted": Support(
        fastener_spacing_m=0.6,
        fastener_vertical_stiffness_n_m=60e6,
        fastener_vertical_damping_n_s_m=50e3,
        fastener_lateral_stiffness_n_m=30e6,
        fastener_lateral_damping_n_s_m=50e3,
        slab_mass_kg_m=(237 + 2 * 341.3) / 0.6,
        slab_width_m=2.5,
        bed_vertical_stiffness_n_m2=2 / 0.6 / (1 / 240e6 + 1 / 65e6),
        bed_vertical_damping_n_s_m2=2 / 0.6 * (58.8e3 * 65**2 + 31e3 * 240**2) / (240 + 65) ** 2,
        bed_lateral_stiffness_n_m2=2 / 0.6 * 50e6,
        bed_lateral_damping_n_s_m2=2 / 0.6 * 40e3,
    ),
    "rigid": None,
}


def _name_or_values(value: Any, handler: ValidatorFunctionWrapHandler) -> Any:
    """Choose the branch of the union first, so that a mistake gives one message."""
    if isinstance(value, dict | Support):
        return Support.model_validate(value)
    if not isinstance(value, str) or value not in SUPPORTS:
        raise ValueError(f"unknown support; choose from {', '.join(SUPPORTS)}, or give its values")
    return handler(value)


SupportChoice = Annotated[str | Support, WrapValidator(_name_or_values)]
