"""An operation's vehicles with their worn wheels, ready to run over any track."""

from dataclasses import replace
from functools import cached_property

from railwear.contact.settings import Lubrication
from railwear.dynamics.setup import Run
from railwear.pipeline.cache import Cache
from railwear.pipeline.fleet import fleet_wheels, worn_wheel
from railwear.profiles import WHEELS, Profile, load_rails
from railwear.simulation.case import notes
from railwear.simulation.evolution import Flow
from railwear.simulation.operation import Operation
from railwear.simulation.rails import RailGrades, Turn, lay_on, turn_of
from railwear.simulation.removal import Pair
from railwear.simulation.traffic import Movement
from railwear.track import Track


class RollingStock:
    """Making one reads and checks every file. Wheels are worn when first needed, on the usual `track`, and kept."""

    def __init__(self, operation: Operation, track: Track, cache: Cache) -> None:
        self.operation, self.track, self._cache = operation, track, cache
        self.movements = operation.movements()
        self.new_rails = load_rails(operation.rail)
        """Left and right, not yet laid."""

    def laid(self, track: Track) -> Pair:
        """The new rails in a track."""
        return lay_on(track, self.new_rails[0]), lay_on(track, self.new_rails[1])

    def speeds_km_h(self, line_speed_km_h: float | None = None) -> list[float]:
        """Of each movement: the lesser of its own and the line's, or the study's where neither is known."""
        return [
            min(filter(None, (movement.speed_km_h, line_speed_km_h)), default=self.operation.speed_km_h)
            for movement in self.movements
        ]

    def runs(
        self, track: Track, rails: Pair | None = None, line_speed_km_h: float | None = None, turn: Turn | None = None
    ) -> list[Run]:
        """A forward run of each movement, with its wheel as given, on laid `rails` that are by default new.

        `turn` says which rail is the outer one, in place of the track's own curves.
        """
        operation, rails, runs = self.operation, rails or self.laid(track), []
        for movement, speed_km_h in zip(self.movements, self.speeds_km_h(line_speed_km_h), strict=True):
            friction = movement.settings.friction or operation.contact.friction
            run = Run(
                movement.vehicle,
                movement.wheel,
                rails,
                track,
                speed_km_h / 3.6,
                contact=operation.contact.model_copy(update={"friction": friction}),
                numerics=operation.numerics,
                lubrication=operation.lubrication.sides(turn or turn_of(track), friction),
                trailing_load=movement.trailing_load,
                hauled=movement.hauled,
            )
            runs.append(run)
        return runs

    def flows(
        self, track: Track, rails: Pair | None = None, line_speed_km_h: float | None = None, turn: Turn | None = None
    ) -> list[Flow]:
        """As `runs`, but for each age of wheel, and for the times when a lubricator works and when it does not."""
        runs = self.runs(track, rails, line_speed_km_h, turn)
        return [
            Flow(
                replace(run, wheel=wheel, lubrication=lubrication),
                movement.tonnes * share / len(wheels),
                movement.reverse,
                entry,
            )
            for entry, (movement, run, wheels) in enumerate(zip(self.movements, runs, self.wheels, strict=True))
            for lubrication, share in lubrication_states(run.lubrication)
            for wheel in wheels
        ]

    @cached_property
    def wheels(self) -> list[list[Profile]]:
        """For each movement, wheels of equal share."""
        found = []
        for movement, run in zip(self.movements, self.runs(self.track), strict=True):
            if wear := movement.settings.wheel_wear:
                found.append([worn_wheel(run, wear, self._cache)])
            elif self._is_aged(movement):
                found.append(fleet_wheels(replace(run, vehicle=movement.catalogued), self._cache))
            else:
                found.append([run.wheel])
        return found

    def _is_aged(self, movement: Movement) -> bool:
        default = self.operation.wheel_ages if movement.wheel.name in WHEELS else "new"
        return (movement.settings.wheel_ages or default) == "fleet" and not movement.settings.wheel_wear

    def notes(self) -> list[str]:
        """What is estimated, assumed or synthetic about the traffic and the rails."""
        found, lubrication = [], self.operation.lubrication
        if any(self._is_aged(movement) or movement.settings.wheel_wear for movement in self.movements):
            found.append("The worn wheels are synthetic: they were worn by simulation, not measured.")
        if self.operation.rail_grade != RailGrades():
            found.append("The grades' hardnesses are recalled, and their effect is an estimate from few field ratios.")
        for name, rail in (("outer", lubrication.outer), ("inner", lubrication.inner)):
            if rail != Lubrication():
                found.append(
                    f"The {name} rail's lubrication is taken to work for {rail.working_share:.0%} of the traffic. Its "
                    "effect is an estimate. Less wear lets cracks grow."
                )
        return [*found, *notes(*self.runs(self.track))]


def lubrication_states(sides: tuple[Lubrication, Lubrication]) -> list[tuple[tuple[Lubrication, Lubrication], float]]:
    """Each state of the two rails, with its share. The less reliable one fails whenever the other does."""
    states, reached = [], 0.0
    for bound in sorted({sides[0].working_share, sides[1].working_share, 1.0}):
        left, right = (side if side.working_share >= bound else Lubrication() for side in sides)
        states.append(((left, right), bound - reached))
        reached = bound
    return states
