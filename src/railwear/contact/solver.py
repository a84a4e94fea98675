"""Contact for a set of wheels: search, normal problem, creepage and tangential problem in turn."""

from railwear.contact.creepage import set_creepage, set_friction
from railwear.contact.fastsim import march_strips, set_build_up, set_work
from railwear.contact.normal import solve_normal
from railwear.contact.records import Contact
from railwear.contact.regions import place_region
from railwear.contact.relief import relieve
from railwear.contact.search import scan_gap, sin_cos
from railwear.contact.strips import fit_ellipse
from railwear.kernels.compiled import Record, kernel
from railwear.kernels.lanes import HALF_WIDTH, Lanes, where
from railwear.kernels.layout import column, columns


@kernel
def solve_wheels(contact: Contact) -> int:
    """Solve every wheel in the state that it was given, and return the number of patches."""
    rules, wheels, motion = contact.rules[0], contact.wheels, contact.motion[0]
    for w in range(wheels.size):
        wheel = wheels[w]
        _take_motion(column(motion, w), wheel)
        scan_gap(wheel, contact.shapes[wheel.shape], contact.rails[wheel.rail], rules.scan_step, contact.penetration[w])
    count = solve_normal(contact)
    ranks = most_patches(contact)
    for rank in range(ranks):
        for w in range(0, wheels.size, HALF_WIDTH):
            place_region(columns(contact.patches[rank], w), columns(motion, w))
            fit_ellipse(columns(contact.patches[rank], w))
    first = 0
    for w in range(wheels.size):
        motion.patches[w] = wheels[w].patches
        if wheels[w].overlaps > 1:
            relieve(contact, contact.strips[first : first + wheels[w].patches])
        first += wheels[w].patches
    for rank in range(ranks):
        for w in range(0, wheels.size, HALF_WIDTH):
            patch = columns(contact.patches[rank], w)
            set_creepage(patch, columns(motion, w))
            set_friction(patch, columns(motion, w), rules)
            set_build_up(patch)
    march_strips(contact, count)
    for rank in range(ranks):
        for w in range(0, wheels.size, HALF_WIDTH):
            set_work(columns(contact.patches[rank], w))
            _add_to_wheel(columns(contact.patches[rank], w), columns(motion, w), rank)
    return count


@kernel
def most_patches(contact: Contact) -> int:
    """On any one wheel."""
    most = 0
    for w in range(contact.wheels.size):
        most = max(most, contact.wheels[w].patches)
    return most


@kernel
def _take_motion(motion: Record, wheel: Record) -> None:
    """Copy a wheel's state to its place beside the others', with no forces on it yet."""
    motion.sin_roll, motion.cos_roll = sin_cos(wheel.roll)
    motion.sin_yaw, motion.cos_yaw = sin_cos(wheel.yaw)
    motion.y, motion.roll_rate, motion.yaw_rate, motion.spin = wheel.y, wheel.roll_rate, wheel.yaw_rate, wheel.spin
    motion.velocity_x, motion.velocity_y, motion.velocity_z = wheel.velocity[0], wheel.velocity[1], wheel.velocity[2]
    motion.friction = wheel.friction
    motion.top_lubrication, motion.face_lubrication = wheel.top_lubrication, wheel.face_lubrication
    motion.force_x = motion.force_y = motion.force_z = 0
    motion.roll_moment = motion.pitch_moment = motion.yaw_moment = 0


@kernel
def patch_force(patch: Record) -> tuple[Lanes, Lanes, Lanes]:
    """The force of the rail on the wheel [N], in the rail's frame."""
    return (
        patch.force_x,
        patch.force_y * patch.cos_angle - patch.normal_force * patch.sin_angle,
        -patch.force_y * patch.sin_angle - patch.normal_force * patch.cos_angle,
    )


@kernel
def _add_to_wheel(patch: Record, wheel: Record, rank: int) -> None:
    touches, (fx, fy, fz) = wheel.patches > rank, patch_force(patch)
    wheel.force_x += where(touches, fx, 0)
    wheel.force_y += where(touches, fy, 0)
    wheel.force_z += where(touches, fz, 0)
    wheel.roll_moment += where(touches, patch.y * fz - patch.z * fy, 0)
    wheel.pitch_moment += where(touches, patch.z * fx - patch.x * fz + patch.spin_moment * patch.sin_angle, 0)
    wheel.yaw_moment += where(touches, patch.x * fy - patch.y * fx + patch.spin_moment * patch.cos_angle, 0)
