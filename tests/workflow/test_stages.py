"""Which stages of a whole profile study run again. The tests follow one another in one project."""

import json
import os
import shutil

import pytest

AFTER_SEARCH = {"optimise", "verify", "summarise", "report"}


@pytest.fixture(scope="module")
def finished(shared_project):
    shared_project.add_profile_study()
    shared_project.first = shared_project.run()
    return shared_project


def test_a_first_run_simulates_each_sample_and_says_where_the_report_is(finished):
    summary = json.loads(finished.read("profile/summary.json"))
    assert summary["samples"] == {"requested": 8, "simulated": 8, "failed": 0}
    assert 8 < finished.first.simulated <= 8 + 4  # the original and the optimum, also on fresh track
    assert f"The report is {finished.folder / 'results' / 'report.html'}" in finished.first.output
    assert "Select jobs" not in finished.first.output


def test_every_stage_records_its_provenance(finished):
    stages = ("sample", "dataset", "train", "optimise", "verify", "sensitivity", "summarise")
    assert finished.first.stages == {f"profile {stage}" for stage in stages}
    for stage in stages:
        record = json.loads(finished.read(f"profile/provenance/{stage}.json"))
        assert (record["format_version"], record["config"]["seed"]) == (1, 1)
        assert {"railwear", "numba", "numpy"} <= record["versions"].keys()


def test_a_second_run_does_nothing_whatever_was_touched_reworded_moved_or_batched(finished):
    finished.studies["profile"]["batch_size"] = 3
    finished.planned()
    with (finished.folder / "config" / "config.yaml").open("a") as config:
        config.write("# a comment\n")
    for source in (finished.package / "wear").glob("*.py"):
        os.utime(source)
    finished.folder = finished.folder.rename(finished.folder.with_name("moved"))
    outcome = finished.run(cores=1)
    assert "Nothing to be done" in outcome.output
    assert (outcome.simulated, outcome.stages) == (0, set())


def test_snakemakes_own_report_has_captioned_figures(finished):
    finished.run("--report", "snakemake.html")
    page = (finished.folder / "snakemake.html").read_text(encoding="utf-8")
    assert "Predicted against simulated, on the test rows" in page


def test_an_edit_to_the_report_runs_only_the_report(finished):
    source = finished.package / "report" / "templates" / "section.html"
    before = source.read_bytes()
    source.write_bytes(before + b"<hr>")
    assert finished.planned() == {"summarise", "report"}
    source.write_bytes(before)


def test_another_surrogate_runs_training_and_what_follows(finished, monkeypatch):
    monkeypatch.setitem(finished.studies["profile"], "surrogate", {"folds": 2, "models": ["linear"]})
    assert finished.planned() == {"train", "sensitivity"} | AFTER_SEARCH


def test_another_optimiser_simulates_only_to_verify_even_without_snakemakes_records(finished):
    shutil.rmtree(finished.folder / ".snakemake")
    # Large enough to move off the sampled crowns, which would leave nothing to simulate.
    finished.studies["profile"]["search"] = {"method": "pso", "population": 100, "generations": 30}
    outcome = finished.run()
    assert outcome.stages == {"profile optimise", "profile verify", "profile summarise"}
    assert 1 <= outcome.simulated <= 2  # the new optimum, also on fresh track
    assert json.loads(finished.read("profile/search.json"))["method"] == "pso"


def test_an_unknown_key_stops_the_run_before_any_job(finished, monkeypatch):
    monkeypatch.setitem(finished.studies["profile"], "sampels", 9)
    outcome = finished.run(fails=True)
    assert "studies.profile: unknown key 'sampels'; did you mean 'samples'?" in outcome.output
    assert "Traceback" not in outcome.output
    assert "Building DAG" not in outcome.output
