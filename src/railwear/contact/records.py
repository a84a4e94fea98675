"""The records that the contact kernels work on. SI units.

Each wheel is solved as a right-hand wheel in the frame of its own rail: x forward, y to the field side,
z down. Rows are float32, so that a vector register holds a patch's strips, or one figure for all wheels.
"""

from typing import NamedTuple

import numpy as np

from railwear.contact.settings import MAX_CELLS, MAX_STRIPS, ContactSettings
from railwear.kernels.compiled import Record, kernel
from railwear.kernels.lanes import PADDING
from railwear.kernels.layout import aligned_zeros, column, record

MAX_WHEELS = PADDING
"""A half-width vector holds a figure for eight of them, so a four-axle vehicle needs only one."""
MAX_PATCHES = 6
"""Per wheel. The last takes in any further overlaps."""
RAIL_POINTS = 2576
WHEEL_POINTS = 6672
YAW_LEVELS = 17
YAW_STEP = 0.004
"""rad between the tabulated outlines of a yawed wheel."""

SCAN_ANGLE = np.radians(35)
"""The gap is scanned in axes turned by this angle, `across` the head and `inward` to the rail. Crown,
gauge face and any overhang are then all single-valued, and sampled about equally."""
SCAN_SIN, SCAN_COS = float(np.sin(SCAN_ANGLE)), float(np.cos(SCAN_ANGLE))

RAIL = record(
    inward=("f4", RAIL_POINTS),
    slope=("f4", RAIL_POINTS),  # d inward / d across
    cosine=("f4", RAIL_POINTS),  # of the angle between the normal and the inward axis
    stretch=("f4", RAIL_POINTS),  # 1 / cosine
    arc=("f4", RAIL_POINTS),  # along the profile from its first point
    points="i8",
    origin_y="f8",
    first_across="f8",
    gauge_corner_y="f8",  # a flange tip beyond this has climbed the rail
    station="f8",  # along the run, of a rail that varies
)

WHEEL_SHAPE = record(
    inward=("f4", (YAW_LEVELS, WHEEL_POINTS)),  # outline seen along the rail, from the pivot
    roll_lever=("f4", WHEEL_POINTS),  # d inward / d roll
    arc=("f4", WHEEL_POINTS),
    first_across="f8",
    pivot_y="f8",  # from the wheelset's centre; near the flange root, where small rotations err least
    pivot_z="f8",
    flange_tip_y="f8",
)

WHEEL = record(
    rail="u4",
    behind="i8",  # where the rail varies, `rail` is a blend of this one and the next
    last_rail="i8",  # of those to blend; 0 where it does not vary
    shape="u4",
    friction="f8",
    top_lubrication="f8",  # the share of the friction that it takes away
    face_lubrication="f8",
    y="f8",  # the wheelset's centre
    z="f8",
    roll="f8",
    yaw="f8",
    velocity=("f8", 3),  # of the centre, relative to the rail
    roll_rate="f8",
    yaw_rate="f8",
    spin="f8",  # positive rolling forward
    scan_shift="f8",  # its outline's point that meets the scan's first
    scanned=("f8", 4),  # its place, roll and squared yaw when the whole head was last scanned
    scan_start="i8",
    scan_stop="i8",
    scans_left="i8",
    scans_per_whole="i8",  # at most; 0 unless the wheel is stepped in time, on a rail that changes slowly
    overlaps="i8",  # found
    patches="i8",
)

_BY_WHEEL = ("f4", MAX_WHEELS)

MOTION = record(
    sin_roll=_BY_WHEEL,
    cos_roll=_BY_WHEEL,
    sin_yaw=_BY_WHEEL,
    cos_yaw=_BY_WHEEL,
    y=_BY_WHEEL,
    velocity_x=_BY_WHEEL,
    velocity_y=_BY_WHEEL,
    velocity_z=_BY_WHEEL,
    roll_rate=_BY_WHEEL,
    yaw_rate=_BY_WHEEL,
    spin=_BY_WHEEL,
    friction=_BY_WHEEL,
    top_lubrication=_BY_WHEEL,
    face_lubrication=_BY_WHEEL,
    patches=_BY_WHEEL,
    # The rail's force on the wheel, and its moment about the wheelset's centre.
    force_x=_BY_WHEEL,
    force_y=_BY_WHEEL,
    force_z=_BY_WHEEL,
    roll_moment=_BY_WHEEL,
    pitch_moment=_BY_WHEEL,
    yaw_moment=_BY_WHEEL,
)

# A stretch of the scan in which the wheel reaches deeper than some level.
_REGION = {
    "start": ("u4", MAX_WHEELS),  # scan points
    "stop": ("u4", MAX_WHEELS),
    "centre": _BY_WHEEL,
    "level": _BY_WHEEL,  # contact is wherever the overlap is deeper
    "excess_area": _BY_WHEEL,  # above the level, as depth times scan points
    "excess": _BY_WHEEL,  # the depth of a parabola with that area and mean square
    "normal_along": _BY_WHEEL,  # the mean normal in the scan's axes, to a scale
    "normal_across": _BY_WHEEL,
    "rail_y": _BY_WHEEL,  # of the region's centre on the rail, from the wheelset's centre
    "rail_z": _BY_WHEEL,
    "approach": _BY_WHEEL,
    "x": _BY_WHEEL,  # of the reference point, which is that centre on the undeformed wheel
    "y": _BY_WHEEL,
    "z": _BY_WHEEL,
    "sin_angle": _BY_WHEEL,  # the normal into the rail is (0, sin, cos)
    "cos_angle": _BY_WHEEL,
}

OVERLAPS = record(
    **_REGION,
    curvature_along=_BY_WHEEL,
    square_per_depth=_BY_WHEEL,  # a strip's squared half-length, over its excess
    a=_BY_WHEEL,  # semi-axes of Hertz's ellipse for its moments
    b=_BY_WHEEL,
    # Sums over its islands.
    island_area=_BY_WHEEL,
    island_excess=_BY_WHEEL,  # times the area
    second_moment=_BY_WHEEL,
    load_arc=_BY_WHEEL,  # the place on the rail, times the second moment
    load_spread=_BY_WHEEL,  # the distance from its mean, likewise
    force_per_moment=_BY_WHEEL,
)

PATCHES = record(
    **_REGION,
    normal_turn=_BY_WHEEL,  # tangent of the angle through which the rail turns from edge to edge
    rail_arc=_BY_WHEEL,
    wheel_arc=_BY_WHEEL,
    area=_BY_WHEEL,
    longest=_BY_WHEEL,  # half-length
    second_moment=_BY_WHEEL,  # sum of half_length^2 width
    fourth_moment=_BY_WHEEL,
    a=_BY_WHEEL,  # semi-axes of the equivalent ellipse
    b=_BY_WHEEL,
    elastic_force=_BY_WHEEL,
    normal_force=_BY_WHEEL,
    pressure_per_length=_BY_WHEEL,  # pressure = this * sqrt(half_length^2 - x^2)
    rolling_speed=_BY_WHEEL,
    creep_x=_BY_WHEEL,  # of the wheel on the rail
    creep_y=_BY_WHEEL,
    spin_creep=_BY_WHEEL,
    friction=_BY_WHEEL,
    on_face=_BY_WHEEL,  # 0 on top of the rail, and 1 on its gauge face
    linear_slope=_BY_WHEEL,  # force per unit creepage at zero creepage
    build_up_x=_BY_WHEEL,  # of the traction in a sticking strip, from each creepage
    build_up_y=_BY_WHEEL,
    build_up_spin=_BY_WHEEL,
    force_x=_BY_WHEEL,  # on the wheel, in the contact plane
    force_y=_BY_WHEEL,
    spin_moment=_BY_WHEEL,
    work=_BY_WHEEL,  # frictional work per metre rolled
)

STRIPS = record(
    half_length=("f4", MAX_STRIPS),
    offset=("f4", MAX_STRIPS),  # of each strip's middle from the reference point
    width=("f4", MAX_STRIPS),
    trial=("f4", (MAX_CELLS + 1) * MAX_STRIPS),  # FASTSIM's traction at each node, if the cell before it stuck
    wheel="u4",
    rank="u4",  # among its wheel's patches
    overlap="u4",  # the rank of the overlap that it came from
)

RULES = record(
    node=("f4", MAX_CELLS + 1),  # x / half_length, from the leading edge
    bound=("f4", MAX_CELLS + 1),  # sqrt(1 - node^2)
    weight=("f4", MAX_CELLS + 1),  # quadrature over the strip
    length=("f4", MAX_CELLS + 1),  # of the cell that ends at the node
    middle=("f4", MAX_CELLS + 1),
    moment=("f4", MAX_CELLS + 1),  # length times middle
    arm_weight=("f4", MAX_CELLS + 1),  # weight times node
    strips="i8",
    cells="i8",
    scan_step="f8",
    elliptical="?",
    sliding_friction_ratio="f8",
    friction_decay="f8",
)


class Contact(NamedTuple):
    """All that is needed to solve a set of wheels, and room for the result.

    `overlaps[k]` and `patches[k]` hold every wheel's k-th, side by side. `strips` lists the patches that exist.
    """

    rules: np.ndarray
    rails: np.ndarray
    shapes: np.ndarray
    wheels: np.ndarray
    penetration: np.ndarray  # wheel, scan point
    motion: np.ndarray
    overlaps: np.ndarray
    patches: np.ndarray
    strips: np.ndarray


@kernel
def patch_of(contact: Contact, strips: Record) -> Record:
    """The patch that these strips make up."""
    return column(contact.patches[strips.rank], strips.wheel)


@kernel
def overlap_of(contact: Contact, strips: Record) -> Record:
    """The overlap that they lie in."""
    return column(contact.overlaps[strips.overlap], strips.wheel)


def make_contact(settings: ContactSettings, rails: np.ndarray, shapes: np.ndarray, wheels: int) -> Contact:
    """Workspace for `wheels` wheels, all on the first rail and of the first shape until told otherwise."""
    rules = np.zeros(1, RULES)
    # Nodes crowd towards both edges, where the pressure is steep and where slip starts.
    angle = np.linspace(0, np.pi, settings.cells + 1)
    bound = np.sin(angle).round(12)
    node = np.cos(angle)
    cells = {"length": -np.diff(node, prepend=1), "middle": (node + np.append(1, node[:-1])) / 2}
    weight = np.pi / settings.cells * bound  # Gauss-Chebyshev: exact for a sliding strip
    cells |= {"moment": cells["length"] * cells["middle"], "arm_weight": weight * node}
    for name, values in ({"node": node, "bound": bound, "weight": weight} | cells).items():
        rules[name][0, : angle.size] = values
    rules["strips"], rules["cells"] = settings.strips, settings.cells
    rules["scan_step"] = settings.scan_step_mm * 1e-3
    rules["elliptical"] = settings.model == "hertz"
    rules["sliding_friction_ratio"] = settings.sliding_friction_ratio
    rules["friction_decay"] = settings.friction_decay_s_m
    wheel_records = np.zeros(wheels, WHEEL)
    wheel_records["friction"] = settings.friction
    return Contact(
        rules,
        rails,
        shapes,
        wheel_records,
        penetration=aligned_zeros(wheels * RAIL_POINTS, np.float32).reshape(wheels, -1),
        motion=aligned_zeros(1, MOTION),
        overlaps=aligned_zeros(MAX_PATCHES, OVERLAPS),
        patches=aligned_zeros(MAX_PATCHES, PATCHES),
        strips=aligned_zeros(wheels * MAX_PATCHES, STRIPS),
    )
