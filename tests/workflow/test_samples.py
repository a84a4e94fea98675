"""Which samples are simulated again. The tests follow one another in one project, whose studies are cut short."""

import os
import resource
import shutil
import signal
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from railwear.profiles import load_profile, write_profile
from railwear.studies.config import open_study, read_config

MINE, OTHER = "results/mine/dataset.csv", "results/other/dataset.csv"


def rewrite(path, write):
    """New content under an older time stamp."""
    write(path)
    os.utime(path, (1e9, 1e9))


def write_record(path, amplitude_mm=1.0):
    rows = [f"{s},{amplitude_mm * np.sin(s / 3):.4f},{np.cos(s / 4):.4f}" for s in np.arange(0, 300, 0.5)]
    path.write_text("\n".join(["chainage_m,alignment_mm,vertical_mm", *rows]))


def replace_text(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture(scope="module")
def project(shared_project):
    project, config = shared_project, shared_project.folder / "config"
    shutil.copy(project.package / "vehicles" / "catalogue" / "crh380a.yaml", config / "car.yaml")
    write_profile(load_profile("60N", "rail"), config / "rail.csv")
    write_record(config / "record.csv")
    mine = project.add_short_study("mine", 4, vehicle="car.yaml", rail="rail.csv")
    mine["simulation"]["case"]["track"]["irregularity"] = {"file": "record.csv", "missing_channels": "zero"}
    project.add_short_study("other", 5)
    assert project.run(MINE, OTHER).simulated == 9
    return project


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("car.yaml", lambda path: replace_text(path, "wheel: LMA", "wheel: S1002")),
        ("rail.csv", lambda path: write_profile(load_profile("CHN60", "rail"), path)),
        ("record.csv", lambda path: write_record(path, 2.0)),
    ],
)
def test_new_content_with_an_old_time_stamp_runs_only_the_samples_that_use_it(project, name, write):
    before = project.read("mine/dataset.csv")
    rewrite(project.folder / "config" / name, write)
    outcome = project.run(MINE, OTHER)
    assert (outcome.simulated, outcome.stages) == (4, {"mine dataset"})
    assert project.read("mine/dataset.csv") != before


def test_touched_input_files_run_nothing(project):
    for path in (project.folder / "config").iterdir():
        path.touch()
    assert project.planned(MINE, OTHER) == set()


def test_a_comment_in_the_physics_runs_nothing(project):
    project.append("wear/archard.py", "# a comment")
    assert project.planned(MINE, OTHER) == set()


def test_a_damaged_entry_runs_that_sample(project):
    before = project.read("other/dataset.csv")
    config = read_config([project.folder / "config" / "config.yaml"])
    study = open_study(config, "other", project.folder / "results")
    entry = next(study.cache.folder.rglob(f"{study.request(study.points()[0]).key}.npy"))
    entry.write_bytes(entry.read_bytes()[:500])
    (project.folder / OTHER).unlink()
    assert project.run(OTHER).simulated == 1
    assert project.read("other/dataset.csv") == before


def test_a_full_disk_ends_with_a_message_and_leaves_no_entry(project):
    """A limit on the size of files stands in for the disk: it cuts a write short in the same way.

    Entries are several times larger than Snakemake's own files, whose size depends on the paths.
    """
    project.studies["other"]["samples"] = 8
    entry_bytes = min((project.folder / "results" / path).stat().st_size for path in project.entries())
    limit = entry_bytes - 100
    outcome = project.run(OTHER, fails=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit,) * 2))
    assert "File too large; check the free space" in outcome.output
    assert outcome.simulated == 0
    assert not list((project.folder / "results" / "cache").glob("entries/*/.*"))


def test_a_killed_run_goes_on_with_the_unfinished_samples(project):
    project.studies["other"]["samples"] = 80
    before = len(project.entries())
    with project.start(OTHER) as process:
        while len(project.entries()) < before + 10 and process.poll() is None:
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGKILL)
    finished = 5 + len(project.entries()) - before
    assert 5 < finished < 80
    project.run("--unlock")
    assert project.run(OTHER).simulated == 80 - finished


def test_growing_from_80_to_100_runs_20(project):
    before = project.read("other/dataset.csv")
    project.studies["other"]["samples"] = 100
    assert project.run(OTHER).simulated == 20
    assert project.read("other/dataset.csv").startswith(before)


def test_cores_and_batches_do_not_change_the_dataset(project):
    before = project.read("other/dataset.csv")
    shutil.rmtree(project.folder / "results")
    project.studies["other"] |= {"samples": 12, "batch_size": 7}
    assert project.run(OTHER, cores=1).simulated == 12
    assert project.read("other/dataset.csv").splitlines() == before.splitlines()[:13]


def test_derailments_are_recorded_and_too_many_stop_the_run(project):
    curve = [{"kind": "transition", "length_m": 60}, {"kind": "curve", "length_m": 100, "radius_m": 300, "cant_mm": 0}]
    study = project.add_short_study("fast", 8, speed_km_h=130, track={"sections": curve, "irregularity": None})
    stopped = project.run("results/fast/dataset.csv", fails=True)
    assert "above max_failed_share 0.1" in stopped.output
    assert "Traceback" not in stopped.output
    study["max_failed_share"] = 1
    assert project.run("results/fast/dataset.csv").simulated == 0
    assert 0 < project.read("fast/dataset.csv").count("derailed at") < 8


def test_a_kernel_edit_compiles_once_for_all_jobs_and_runs_every_sample(project):
    """The edited kernel is a callee in another file than the cached one, and the user's cache cannot be written."""
    before = pd.read_csv(project.folder / OTHER)["objective"].to_numpy()
    old = "strip_wear += k * work"
    rewrite(project.package / "wear" / "archard.py", lambda path: replace_text(path, old, f"{old} * 2"))
    project.environment["NUMBA_CACHE_DIR"] = str(Path(os.devnull) / "cache")
    project.studies["other"]["batch_size"] = 4
    outcome = project.run(OTHER, cores=3)
    assert outcome.simulated == 12
    assert outcome.output.count("compiling the kernel roll_on") == 1
    after = pd.read_csv(project.folder / OTHER)["objective"].to_numpy()
    assert after == pytest.approx(2 * before, rel=1e-4, abs=0)
