import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from railwear.files.fingerprint import source_hash
from railwear.pipeline import plan
from railwear.pipeline.provenance import by_content

AFTER_TRAINING = {"train", "optimise", "verify", "sensitivity", "summarise"}


@pytest.mark.parametrize(
    ("change", "stages"),
    [
        ({"batch_size": 3}, set()),
        ({"sensitivity": {"base_samples_log2": 7}}, {"sensitivity", "summarise"}),
        ({"verify": {"max_rounds": 3}}, {"verify", "summarise"}),
        ({"search": {"method": "pso"}}, {"optimise", "verify", "summarise"}),
        ({"test_share": 0.3}, AFTER_TRAINING),
        ({"own_setting": 1}, {"sample", "dataset"} | AFTER_TRAINING),
    ],
)
def test_a_setting_changes_its_stage_and_those_after_but_no_sample(bowl, change, stages):
    before, after = plan.stage_keys(bowl()), plan.stage_keys(bowl(**change))
    assert {stage for stage in before if before[stage] != after[stage]} == stages
    assert plan.sample_key(bowl()) == plan.sample_key(bowl(**change))


@pytest.mark.parametrize("change", [{"seed": 2}, {"simulation": {"scale": 2}}])
def test_the_seed_and_the_simulation_change_the_samples(bowl, change):
    assert plan.sample_key(bowl()) != plan.sample_key(bowl(**change))


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.tuples(st.integers(4, 300), st.none() | st.integers(1, 50), st.integers(1, 8)), max_size=4))
def test_batches_cover_each_sample_once_and_finished_ones_stay(runs):
    done = set()
    for samples, size, workers in runs:
        spans = plan.batches(samples, size, workers, done)
        assert [number for first, stop in spans for number in range(first, stop)] == list(range(samples))
        done |= set(spans)
        assert plan.batches(samples, 5, 3, done) == spans


def test_batches_stay_few_enough_to_plan():
    assert len(plan.batches(1_000_000, 1, 2, [])) == 2000
    assert len(plan.batches(10_000, None, 2, [])) == 2


def test_a_file_counts_by_its_content_under_any_key(tmp_path):
    (path := tmp_path / "a.csv").write_text("1")
    before = by_content({"new_key": str(path)}), by_content({"file": str(path)})
    assert by_content({"file": str(path.rename(tmp_path / "b.csv"))}) == before[1]
    path.write_text("2")
    assert by_content({"new_key": str(path)}) != before[0]


def test_a_misspelt_source_is_an_error():
    with pytest.raises(FileNotFoundError):
        source_hash("studies/profile/simulaton.py")
