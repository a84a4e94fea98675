"""The outline in a DXF drawing."""

import io
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from railwear.errors import InputError
from railwear.profiles.polyline import arc_length

MAX_ENTITIES, MAX_POINTS = 20_000, 200_000

_CURVES = ("LINE", "ARC", "ELLIPSE", "SPLINE", "LWPOLYLINE", "POLYLINE")
_MAX_NESTING = 8
# As shares of the size of an outline [E].
_SAGITTA, _LONG_CHORD, _SPACING, _JOINT = 2e-6, 0.1, 0.005, 0.002
_LEAST_BENDS = 8  # a frame, a centre line or an arrow has fewer
_RIVAL = 0.4  # of the longest outline's length


def read_drawing(content: bytes, path: Path) -> tuple[np.ndarray, float | None]:
    """The one curved outline, with y upwards, and the millimetres in the unit that the drawing states.

    Lines, arcs, polylines and splines are joined end to end, in any order and within blocks too.
    """
    from ezdxf import DXFError, recover, units
    from ezdxf.document import Drawing
    from ezdxf.lldxf.tagger import binary_tags_loader

    try:
        if content.startswith(b"AutoCAD Binary DXF"):
            drawing = Drawing.load(binary_tags_loader(content))
        else:
            drawing = recover.read(io.BytesIO(b"\n".join(line.rstrip() for line in content.splitlines())))[0]
        entities = list(islice(_entities(drawing.modelspace(), path), MAX_ENTITIES + 1))
        if len(entities) > MAX_ENTITIES:
            raise InputError(f"{path}: over the limit of {MAX_ENTITIES} entities; keep only the profile in the drawing")
        hidden = {layer.dxf.name for layer in drawing.layers if layer.is_off() or layer.is_frozen()}
        pieces = _pieces([e for e in entities if e.dxftype() in _CURVES and e.dxf.layer not in hidden], path)
    except InputError:
        raise
    except (DXFError, ValueError, TypeError, IndexError, StopIteration, ArithmeticError) as error:
        raise InputError(f"{path}: not readable as DXF ({error}); export it again, or give an x-y table") from None
    outlines = sorted(filter(_is_curved, _chains(pieces)), key=lambda chain: -arc_length(chain)[-1])
    if not outlines:
        raise InputError(f"{path}: no curved outline is in its model space; draw it with polylines, arcs or splines")
    if len(outlines) > 1 and arc_length(outlines[1])[-1] > _RIVAL * arc_length(outlines[0])[-1]:
        raise InputError(
            f"{path}: it holds several outlines, or one with a gap; join the ends, and delete the others or turn their "
            "layers off"
        )
    metres = units.METER_FACTOR[drawing.units] if 0 <= drawing.units < len(units.METER_FACTOR) else None
    return _filled(outlines[0]), 1e3 / metres if metres else None


def _entities(container: Iterable[Any], path: Path, depth: int = 0) -> Iterator[Any]:
    if depth > _MAX_NESTING:
        raise InputError(f"{path}: its blocks are nested over {_MAX_NESTING} deep; explode them")
    for entity in container:
        yield entity
        if entity.dxftype() == "INSERT":
            yield from _entities(entity.virtual_entities(), path, depth + 1)


def _pieces(entities: list[Any], path: Path) -> list[np.ndarray]:
    """Each entity as points in the plane that the drawing fills, and only once if it is drawn twice."""
    from ezdxf.path import make_path

    curves = [curve for curve in map(make_path, entities) if len(curve)]
    pieces: dict[bytes, np.ndarray] = {}
    count = 0
    for curve in curves:
        size = np.ptp(np.array([vertex.xyz for vertex in curve.control_vertices()]), axis=0).max()
        if 0 < size < np.inf:
            flat = islice(curve.flattening(_SAGITTA * size), MAX_POINTS + 1)
            points = np.array([vertex.xyz for vertex in flat])
            if (count := count + len(points)) > MAX_POINTS:
                raise InputError(f"{path}: over the limit of {MAX_POINTS} points; keep only the profile in the drawing")
            pieces[np.sort(points.round(7), axis=0).tobytes()] = points
    if not pieces:
        return []
    flat_axis = 2 - int(np.argmin(np.ptp(np.vstack(list(pieces.values())), axis=0)[::-1]))
    return [np.delete(points, flat_axis, axis=1) for points in pieces.values()]


def _chains(pieces: list[np.ndarray]) -> Iterator[np.ndarray]:
    """The pieces joined where their ends meet. Where several meet, the chain goes on along the straightest."""
    from scipy.spatial import KDTree

    if not pieces:
        return
    ends = np.array([piece[end] for piece in pieces for end in (0, -1)])
    tree, lengths = KDTree(ends), np.array([arc_length(piece)[-1] for piece in pieces])
    curved = [length for piece, length in zip(pieces, lengths, strict=True) if len(piece) > 5]
    reach = min(_JOINT * sum(curved or lengths), np.median(lengths) / 4)
    free = np.ones(len(pieces), bool)
    for start in np.argsort([-len(piece) for piece in pieces], kind="stable"):
        if not free[start]:
            continue
        free[start], chain = False, [pieces[start]]
        for _ in range(2):
            while True:
                last = chain[-1]
                gaps, near = tree.query(last[-1], k=6, distance_upper_bound=reach)
                near = [end for end, gap in zip(near, gaps, strict=True) if gap < reach and free[end // 2]]
                if not near:
                    break
                onward = {end: pieces[end // 2][:: -1 if end % 2 else 1] for end in near}
                costs = {end: _joint_cost(last, piece, reach) for end, piece in onward.items()}
                end = min(costs, key=costs.__getitem__)
                free[end // 2] = False
                chain.append(onward[end])
            chain = [piece[::-1] for piece in reversed(chain)]
        yield np.vstack([chain[0], *(piece[1:] for piece in chain[1:])])


def _joint_cost(before: np.ndarray, after: np.ndarray, reach: float) -> float:
    """The turn [rad] from one piece into the next, and more for a gap between them."""
    arriving, gap, leaving = np.diff([*before[-2:], *after[:2]], axis=0) @ (1, 1j)
    return float(abs(np.angle(leaving * arriving.conjugate())) + abs(gap) / reach)


def _is_curved(chain: np.ndarray) -> bool:
    steps = np.diff(chain, axis=0) @ (1, 1j)
    turns = np.abs(np.angle(steps[1:] * steps[:-1].conj()))
    return bool(np.count_nonzero((turns > 1e-4) & (turns < 1)) >= _LEAST_BENDS)


def _filled(chain: np.ndarray) -> np.ndarray:
    """With points along its long lines, which would otherwise be bent into the curves beside them."""
    size = np.ptp(chain, axis=0).max()
    parts = []
    for start, end in pairwise(chain):
        length = np.hypot(*(end - start)) / size
        parts.append(
            np.linspace(start, end, int(length / _SPACING), endpoint=False) if length > _LONG_CHORD else [start]
        )
    return np.vstack([*parts, chain[-1:]])
