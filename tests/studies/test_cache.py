import gc

import numpy as np
import pytest

from railwear.collector import collect_less
from railwear.errors import InputError
from railwear.pipeline.cache import SampleCache
from railwear.pipeline.provenance import InputFiles, file_hash

POINT = np.array([0.25, 0.5])


def simulate(point, scale=1):
    return {"grid": scale * np.outer(point, point).astype("f4"), "count": 3, "none": np.zeros((0, 2)), "name": "é"}


def raising(error):
    def fail(point):
        raise error

    return fail


def test_a_sample_comes_back_as_it_was_and_is_simulated_once(tmp_path):
    first, second = (SampleCache(tmp_path, "key", simulate) for _ in range(2))
    new, stored = first.get(POINT), second.get(POINT)
    assert (first.simulated, second.simulated) == (1, 0)
    for name, array in new.arrays.items():
        np.testing.assert_array_equal(stored.arrays[name], array, strict=True)


def test_the_key_the_point_and_the_variant_each_make_another_sample(tmp_path):
    cache = SampleCache(tmp_path, "key", simulate, threads=2)
    samples = cache.get_all([(POINT, {}), (np.nextafter(POINT, 1), {}), (POINT, {"scale": 2})])
    SampleCache(tmp_path, "other", simulate).get(POINT)
    assert len(list(tmp_path.rglob("*.npy"))) == 4
    assert samples[2].arrays["grid"] == pytest.approx(2 * samples[0].arrays["grid"])


def test_damage_anywhere_in_an_entry_is_noticed(tmp_path):
    cache = SampleCache(tmp_path, "key", simulate)
    cache.get(POINT)
    (path,) = tmp_path.rglob("*.npy")
    whole = path.read_bytes()
    cache.get(POINT / 2)
    (another,) = set(tmp_path.rglob("*.npy")) - {path}
    places = range(0, len(whole), 7)
    flipped = [whole[:i] + bytes([whole[i] ^ 1]) + whole[i + 1 :] for i in places]
    for content in [*flipped, *(whole[:i] for i in places), another.read_bytes()]:
        path.write_bytes(content)
        cache.get(POINT)
        assert path.read_bytes() == whole


def test_a_numerical_fault_is_kept_as_a_failure(tmp_path):
    SampleCache(tmp_path, "key", raising(np.linalg.LinAlgError("Singular matrix"))).get(POINT)
    assert SampleCache(tmp_path, "key", simulate).get(POINT).failure == "failed: LinAlgError: Singular matrix"


@pytest.mark.parametrize("error", [MemoryError(), InputError("no such file"), OSError()])
def test_a_fault_of_the_machine_or_the_input_is_not_kept(tmp_path, error):
    with pytest.raises(type(error)):
        SampleCache(tmp_path, "key", raising(error)).get(POINT)
    assert not list(tmp_path.rglob("*.npy"))


def test_nothing_is_stored_once_an_input_file_changes_under_a_job(tmp_path):
    (record := tmp_path / "record.csv").write_text("1")
    cache = SampleCache(tmp_path, "key", InputFiles({str(record): file_hash(record)}).guarding(simulate))
    record.touch()
    cache.get(POINT)
    record.write_text("22")
    with pytest.raises(InputError, match="changed during the run"):
        cache.get(POINT / 2)
    assert len(list(tmp_path.rglob("*.npy"))) == 1


def test_garbage_is_collected_again_once_simulations_begin(bowl):
    collect_less()
    rarely = gc.get_threshold()[0]
    bowl().cache.get(np.zeros(2))
    assert gc.get_threshold()[0] < rarely / 10
