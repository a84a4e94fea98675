import gc
from dataclasses import dataclass, replace

import numpy as np
import pytest

from railwear.collector import collect_less
from railwear.errors import InputError
from railwear.pipeline.cache import Cache
from railwear.profiles import load_profile, write_profile
from railwear.simulation.request import Request
from railwear.studies.alignment.settings import CurveSimulation
from railwear.studies.alignment.simulation import CurveSimulator, Stretch
from railwear.wear.passage import RunFailed


@dataclass(frozen=True)
class Grid(Request):
    point: np.ndarray
    scale: float = 1

    def run(self):
        grid = self.scale * np.outer(self.point, self.point).astype("f4")
        return {"grid": grid, "count": 3, "none": np.zeros((0, 2)), "name": "é"}


GRID = Grid(np.array([0.25, 0.5]))


def raising(monkeypatch, error):
    def fail(self):
        raise error

    monkeypatch.setattr(Grid, "run", fail)


def test_a_sample_comes_back_as_it_was_and_is_simulated_once(tmp_path):
    first, second = Cache(tmp_path), Cache(tmp_path)
    new, stored = first.get(GRID), second.get(GRID)
    assert (first.simulated, second.simulated) == (1, 0)
    for name, array in new.arrays.items():
        np.testing.assert_array_equal(stored.arrays[name], array, strict=True)


def test_other_values_make_another_sample_but_the_last_bits_do_not(tmp_path):
    cache, done = Cache(tmp_path, threads=2), []
    requests = [GRID, Grid(np.nextafter(GRID.point, 1), 1.0), replace(GRID, scale=2), Grid(GRID.point + 1e-8)]
    samples = cache.get_all(requests, lambda: done.append(1))
    assert (cache.simulated, len(done)) == (3, 4)
    assert samples[2].arrays["grid"] == pytest.approx(2 * samples[0].arrays["grid"])


def test_damage_anywhere_in_an_entry_is_noticed(tmp_path):
    cache = Cache(tmp_path)
    cache.get(GRID)
    (path,) = tmp_path.rglob("*.npy")
    whole = path.read_bytes()
    cache.get(Grid(GRID.point / 2))
    (another,) = set(tmp_path.rglob("*.npy")) - {path}
    places = range(0, len(whole), 7)
    flipped = [whole[:i] + bytes([whole[i] ^ 1]) + whole[i + 1 :] for i in places]
    for content in [*flipped, *(whole[:i] for i in places), another.read_bytes()]:
        path.write_bytes(content)
        cache.get(GRID)
        assert path.read_bytes() == whole


@pytest.mark.parametrize("error", [np.linalg.LinAlgError("Singular"), RunFailed("diverged", 1, 1, "no balance")])
def test_a_numerical_failure_is_reported_and_not_kept(tmp_path, monkeypatch, error):
    raising(monkeypatch, error)
    assert Cache(tmp_path).get(GRID).failure.startswith("not solved")
    assert GRID not in Cache(tmp_path)


def test_a_derailment_is_kept(tmp_path, monkeypatch):
    raising(monkeypatch, RunFailed("derailed", 12, 1, "a wheel left its rail", "Coach"))
    Cache(tmp_path).get(GRID)
    monkeypatch.undo()
    assert Cache(tmp_path).get(GRID).failure == "Coach derailed at 12.0 m: a wheel left its rail"


@pytest.mark.parametrize("error", [MemoryError(), InputError("no such file"), OSError()])
def test_a_fault_of_the_machine_or_the_input_is_not_kept(tmp_path, monkeypatch, error):
    raising(monkeypatch, error)
    with pytest.raises(type(error)):
        Cache(tmp_path).get(GRID)
    assert not list(tmp_path.rglob("*.npy"))


def test_nothing_is_stored_if_an_input_changes_under_a_simulation(tmp_path, monkeypatch):
    monkeypatch.setattr(Grid, "run", lambda self: self.point.fill(1) or {})
    with pytest.raises(InputError, match="changed during the run"):
        Cache(tmp_path).get(Grid(np.zeros(2)))
    assert not list(tmp_path.rglob("*.npy"))


def test_a_key_follows_what_is_simulated_and_not_how_it_was_written(tmp_path):
    def key(**settings):
        simulation = CurveSimulation.model_validate({"wheel_ages": "new"} | settings)
        return CurveSimulator(simulation, Cache(tmp_path)).request(Stretch.of_straight()).key

    for name in ("a.csv", "b.csv"):
        write_profile(load_profile("60E1", "rail"), tmp_path / name)
    assert key(rail=str(tmp_path / "a.csv")) == key(rail=str(tmp_path / "b.csv")) != key()
    assert key(rules={"max_cant_mm": 150}) == key(speed_km_h=80, traffic=[{"vehicle": "metro_a", "speed_km_h": 60}])
    assert key(rules={"max_cant_mm": 150}) == key() != key(contact={"friction": 0.36})


def test_garbage_is_collected_again_once_simulations_begin(bowl):
    collect_less()
    rarely = gc.get_threshold()[0]
    bowl().sample(np.zeros(2))
    assert gc.get_threshold()[0] < rarely / 10
