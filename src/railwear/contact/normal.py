"""The normal problem: from the overlaps of the profiles to patches of strips and their forces.

Kik and Piotrowski's virtual penetration, with the shape correction chosen so that a quadratic gap gives
Hertz's ellipse exactly. The Hertz model first replaces the overlap by the parabola of equal area and mean square.
Each stage is done for all wheels before the next, so that none waits for its own last result.

References
----------
Piotrowski and Kik, Vehicle System Dynamics 46 (2008) 27-48.
Johnson, Contact Mechanics, Cambridge University Press, 1985, section 4.2.
"""

from railwear.contact.elasticity import lateral_share, secant_stiffness
from railwear.contact.islands import find_overlaps, find_patches
from railwear.contact.records import WHEEL_POINTS, Contact, overlap_of, patch_of
from railwear.contact.regions import locate_region, measure_region, place_region
from railwear.contact.search import at
from railwear.contact.strips import elliptical_strips, load_spread, measure_strips, penetration_strips
from railwear.kernels.compiled import Record, kernel
from railwear.kernels.lanes import HALF_WIDTH, maximum, sqrt
from railwear.kernels.layout import column, columns

_LEAST_SHARE = 0.22  # keeps the level below the overlap however flat that is; reached at b = 20 a


@kernel
def solve_normal(contact: Contact) -> int:
    """Make patches with their elastic forces from the wheels' scans, and return how many."""
    wheels, rules, count = contact.wheels, contact.rules[0], 0
    ranks = _measure_overlaps(contact)
    for rank in range(ranks):
        for w in range(0, wheels.size, HALF_WIDTH):
            _set_level(columns(contact.overlaps[rank], w), columns(contact.motion[0], w), rules.scan_step)
    for w in range(wheels.size):
        count = find_patches(contact, w, count)
    _shape_patches(contact, count)
    _join_islands(contact, count)
    for rank in range(ranks):
        for w in range(0, wheels.size, HALF_WIDTH):
            _set_force(columns(contact.overlaps[rank], w), rules)
    for p in range(count):
        patch, overlap = patch_of(contact, contact.strips[p]), overlap_of(contact, contact.strips[p])
        patch.elastic_force = patch.second_moment * overlap.force_per_moment
    return count


@kernel
def _measure_overlaps(contact: Contact) -> int:
    """Returns the most that any wheel has."""
    wheels, most = contact.wheels, 0
    for w in range(wheels.size):
        find_overlaps(contact, w)
        most = max(most, wheels[w].overlaps)
    for w in range(wheels.size):
        for rank in range(wheels[w].overlaps):
            measure_region(column(contact.overlaps[rank], w), contact.rails[wheels[w].rail], contact.penetration[w], 0)
    for w in range(wheels.size):
        for rank in range(wheels[w].overlaps):
            overlap = column(contact.overlaps[rank], w)
            locate_region(overlap, wheels[w], contact.rails[wheels[w].rail], contact.rules[0].scan_step)
    return most


@kernel
def _set_level(overlap: Record, wheel: Record, step: float) -> None:
    """Find how deep the overlap must be for contact, and the semi-axes of Hertz's ellipse for its moments."""
    overlap.approach = depth = overlap.excess
    overlap.curvature_along = along = 0.5 / place_region(overlap, wheel)
    across = 16 / 9 * depth * (depth / (overlap.excess_area * step)) ** 2
    share = maximum(lateral_share(along, across), _LEAST_SHARE)
    overlap.level = (1 - share) * depth
    overlap.square_per_depth = (1 - share) / (share * along)
    overlap.a, overlap.b = sqrt(overlap.level / along), sqrt(share * depth / across)
    overlap.island_area = overlap.island_excess = overlap.second_moment = 0
    overlap.load_arc = overlap.load_spread = 0


@kernel
def _shape_patches(contact: Contact, count: int) -> None:
    """Give each patch its place and its strips."""
    rules = contact.rules[0]
    for p in range(count):
        w, patch = contact.strips[p].wheel, patch_of(contact, contact.strips[p])
        measure_region(patch, contact.rails[contact.wheels[w].rail], contact.penetration[w], patch.level)
    for p in range(count):
        wheel, patch = contact.wheels[contact.strips[p].wheel], patch_of(contact, contact.strips[p])
        rail, shape = contact.rails[wheel.rail], contact.shapes[wheel.shape]
        locate_region(patch, wheel, rail, rules.scan_step)
        patch.rail_arc = at(rail.arc, patch.centre)
        patch.wheel_arc = at(shape.arc, min(max(patch.centre + wheel.scan_shift, 0.0), WHEEL_POINTS - 2.0))
    for p in range(count):
        strips = contact.strips[p]
        patch, overlap = patch_of(contact, strips), overlap_of(contact, strips)
        if rules.elliptical:
            elliptical_strips(strips, rules.strips, overlap.a, overlap.b)
        else:
            rail, penetration = contact.rails[contact.wheels[strips.wheel].rail], contact.penetration[strips.wheel]
            penetration_strips(strips, rules.strips, patch, rail, penetration, overlap.square_per_depth)
    for p in range(count):
        measure_strips(contact.strips[p], rules.strips, patch_of(contact, contact.strips[p]))


@kernel
def _join_islands(contact: Contact, count: int) -> None:
    """Sum the patches of each overlap."""
    for p in range(count):
        patch, overlap = patch_of(contact, contact.strips[p]), overlap_of(contact, contact.strips[p])
        overlap.island_area += patch.excess_area
        overlap.island_excess += patch.excess_area * patch.excess
        overlap.second_moment += patch.second_moment
        overlap.load_arc += patch.second_moment * patch.rail_arc
    for p in range(count):
        patch, overlap = patch_of(contact, contact.strips[p]), overlap_of(contact, contact.strips[p])
        from_centre = patch.rail_arc - overlap.load_arc / overlap.second_moment
        overlap.load_spread += load_spread(contact.strips[p], contact.rules[0].strips, from_centre)


@kernel
def _set_force(overlap: Record, rules: Record) -> None:
    """The islands yield as one ellipse, so that the force does not jump when they part.

    Its width is the geometric mean of that from the load's area and that from its spread, as a logarithmic kernel
    implies. The force makes the pressure-weighted mean of the deflection that of the overlap; for Hertz both are
    4/5 of the approach. Unlike a condition at the first point of touch, it does not jump when that point does.
    """
    a, b = overlap.a, overlap.b
    if not rules.elliptical:
        excess, spread = overlap.island_excess / overlap.island_area, overlap.load_spread / overlap.second_moment
        a = sqrt(overlap.square_per_depth * excess)
        b = sqrt(0.75 * overlap.island_area * rules.scan_step / excess * 8 / 3 * spread)
    mean_overlap = overlap.level + a**2 * (0.8 / overlap.square_per_depth - overlap.curvature_along / 5)
    overlap.force_per_moment = maximum(mean_overlap, 0) / 0.8 * secant_stiffness(a, b) / overlap.second_moment
