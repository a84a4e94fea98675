"""A stretch of a route file, as a case names it."""

from pydantic import Field

from railwear.files.settings import NameOrFile
from railwear.files.tables.setting import Columns
from railwear.track.routes.cant import CantChoice
from railwear.track.routes.files import read_route
from railwear.track.routes.route import Route


class RouteChoice(CantChoice):
    """Which track of which file, between which chainages, and what to do about doubtful cant."""

    file: NameOrFile
    name: str | None = Field(default=None, coerce_numbers_to_str=True, description="Where there are several.")
    columns: Columns = ()
    from_m: float | None = Field(default=None, description="Chainage; by default the track's start.")
    to_m: float | None = Field(default=None, description="Chainage; by default the track's end.")

    def read(self) -> tuple[Route, float, float]:
        """The route with the chosen cant, and the distances between which the stretch lies."""
        route = read_route(self.file, self.name, self.columns).with_cant(self)
        start = 0.0 if self.from_m is None else route.distance(self.from_m)
        return route, start, route.length_m if self.to_m is None else route.distance(self.to_m)
