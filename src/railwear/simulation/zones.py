"""Where along a track the rails' cross-sections are kept, and how long uniform stretches are abridged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from railwear.contact.blending import RailSections
from railwear.dynamics.route import Path
from railwear.track import Track

_SHORTEST_SECTION = 10.0  # m; a shorter one gets no cross-section of its own
_LONGEST_END = 20.0  # m; the end zones of a circle, in which a vehicle settles
_BLEND_SHARE = 0.1  # of a zone, at each end


@dataclass(frozen=True)
class Zones:
    """Each zone has one pair of rails, at its station, and their wear is the mean between its edges."""

    path: Path
    stations: np.ndarray
    """Along the path."""
    edges: np.ndarray
    between_transitions: bool = False
    """Whether the path begins and ends on straight track, beside a transition."""

    @property
    def chainage(self) -> np.ndarray:
        """The stations [m] on the real track."""
        return np.interp(self.stations, self.path.run, self.path.track)

    @property
    def track_edges(self) -> np.ndarray:
        """The edges [m] on the real track."""
        return np.interp(self.edges, self.path.run, self.path.track)

    def held(self, sections: RailSections) -> RailSections:
        """Each zone's cross-section kept along it, and blended into the next one's only close to their edge."""
        blend = _BLEND_SHARE * np.diff(self.edges)
        stations = np.column_stack([self.edges[:-1] + blend, self.edges[1:] - blend]).ravel()
        return RailSections(sections.grid, stations, sections.inward.repeat(2, axis=0), sections.arc.repeat(2, axis=0))

    def reversed(self) -> "Zones":
        length = self.path.length
        return replace(
            self, path=self.path.reversed(), stations=length - self.stations[::-1], edges=length - self.edges[::-1]
        )


def one_zone(track: Track) -> Zones:
    """The same rails all along the track."""
    ends = np.array([0, track.length_m])
    return Zones(Path(ends, ends), ends[1:] / 2, ends)


def zones_over(parts: Sequence[tuple[str, float]], longest: float, start: float = 0.0) -> Zones:
    """Three zones to a transition and to a curve, and one to a straight, given by kind and length from `start` [m].

    The counts are fixed, so that wear changes smoothly with the lengths. A curve or straight of over `longest` [m]
    is abridged to that: a third is kept at each end, where the vehicle settles, and a third stands for the rest.
    """
    run, real, edges = [0.0], [start], [0.0]
    for kind, length in parts:
        kept = length if kind == "transition" else min(length, longest)
        if length >= _SHORTEST_SECTION:
            end = min(kept / 3, _LONGEST_END) if kind == "curve" else kept / 3
            edges += [run[-1] + edge for edge in ([kept] if kind == "straight" else [end, kept - end, kept])]
        run += [run[-1] + part for part in (kept / 3, 2 * kept / 3, kept)]
        real += [real[-1] + part for part in (kept / 3, length - kept / 3, length)]
    bounds = np.array([*(edges[:-1] or [0.0]), run[-1]])
    kinds = [kind for kind, _ in parts]
    eased = (
        kinds[:2] == kinds[:-3:-1] == ["straight", "transition"] and min(parts[1][1], parts[-2][1]) >= _SHORTEST_SECTION
    )
    return Zones(Path(np.array(run), np.array(real)), (bounds[:-1] + bounds[1:]) / 2, bounds, eased)
