"""Reading users' files, small and large."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.timing import RAILWEAR, Options, Row, command, cpu_time
from railwear.files.tables import write_table
from railwear.profiles import load_profile
from railwear.profiles.measured import head_of
from railwear.profiles.polyline import inclined
from railwear.track.routes import read_routes

_CURVE_SPACING_M = 1000
_SCANS = 1000


def curve_table(count: int, random: np.random.Generator) -> dict[str, np.ndarray]:
    """Curves within the default alignment study's ranges and rules."""
    radius = random.uniform(400, 1500, count).round()
    return {
        "start_m": _CURVE_SPACING_M * np.arange(count),
        "radius_m": radius,
        "turn": random.choice(["left", "right"], count),
        "entry_transition_m": np.full(count, 80),
        "circle_length_m": random.uniform(60, 400, count).round(),
        "exit_transition_m": np.full(count, 80),
        "cant_mm": (random.uniform(0.8, 1, count) * 11.8 * 60**2 / radius).round(),
        "entry_gradient_permille": np.zeros(count),
        "exit_gradient_permille": np.zeros(count),
    }


def _landxml(count: int, random: np.random.Generator) -> str:
    ramp = '<Spiral length="60" radiusStart="{}" radiusEnd="{}" rot="cw" spiType="clothoid"/>'
    elements = "".join(
        f'<Line length="680"/>{ramp.format("INF", radius)}<Curve length="200" radius="{radius}" rot="cw"/>'
        + ramp.format(radius, "INF")
        for radius in random.uniform(400, 1500, count).round()
    )
    alignment = f'<Alignment name="A" staStart="0"><CoordGeom>{elements}</CoordGeom></Alignment>'
    return f'<LandXML><Units><Metric linearUnit="meter"/></Units><Alignments>{alignment}</Alignments></LandXML>'


def files(options: Options) -> Iterator[Row]:
    random, rail = np.random.default_rng(options.seed), load_profile("60N", "rail")
    inputs = []
    for count in (500, 50_000):
        arc, path = np.linspace(0, rail.arc[-1], count), options.scratch / f"rail-{count}.csv"
        y, z = (1e3 * np.interp(arc, rail.arc, values) for values in (rail.y, rail.z))
        write_table(path, {"y_mm": y, "z_mm": z + random.normal(0, 0.005, count)})
        inputs.append((f"A noisy rail of {count} points", path, partial(load_profile, kind="rail")))
    for count in (30, 10_000):
        write_table(path := options.scratch / f"curves-{count}.csv", curve_table(count, random))
        inputs.append((f"A table of {count} curves", path, read_routes))
    for count in (5, 100):
        (path := options.scratch / f"line-{count}.xml").write_text(_landxml(count, random))
        inputs.append((f"{count} km of LandXML", path, read_routes))
    for label, path, read in inputs:
        yield Row(label, "Python", cpu_time(partial(read, path), repeats=2)[0], "CPU s")
        yield Row("  railwear inspect", "command", command([RAILWEAR, "inspect", path]).cpu_s, "CPU s")
    yield _measuring(options, random)


def _measuring(options: Options, random: np.random.Generator) -> Row:
    (folder := options.scratch / "scans").mkdir(exist_ok=True)
    y, z = head_of(load_profile("60E1", "rail")).points_mm[::6].T
    for number in range(_SCANS):
        worn = np.column_stack([np.maximum(y, random.uniform(-35, -24) - (z - 16) / 3), z])
        seen = inclined(worn, random.uniform(-0.05, 0.05)) + random.normal(0, 0.02, worn.shape)
        write_table(folder / f"C{number}_outer.csv", {"x": seen[:, 0].round(3), "y": seen[:, 1].round(3)})
    run = command([RAILWEAR, "measure", folder, "--new", "60E1", "--out", options.scratch / "measured"])
    return Row(f"railwear measure, {_SCANS} scans of {y.size} points", "command", run.cpu_s, "CPU s")
