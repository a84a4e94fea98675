"""Files that version 0.1 wrote, in stored/1, still open. Never write them again: a new format gets a new folder."""

from pathlib import Path

import numpy as np
import pytest

from railwear.pipeline.cache import read_entry
from railwear.pipeline.dataset import Dataset
from railwear.studies.config import open_study, read_config
from railwear.surrogates.storage import load_surrogate

STORED = Path(__file__).with_name("stored") / "1"


def test_a_resolved_config_and_its_vehicle_file():
    study = open_study(read_config([STORED / "config.yaml"]), "profile")
    assert study.settings.samples == 12
    assert study.settings.simulation.traffic[0].vehicle == str(STORED / "vehicle.yaml")


def test_a_dataset():
    dataset = Dataset.read(STORED / "dataset.csv")
    assert dataset.points.shape == (12, 2)
    assert list(dataset.failed["failure"]) == ["derailed at 12.0 m: over the cliff"] * len(dataset.failed) != []
    ran = dataset.succeeded
    assert ran["objective"] == pytest.approx(1 + np.sum((ran.points - [0.8, 0.3]) ** 2, axis=1))


@pytest.mark.parametrize("model", ["linear", "gaussian_process", "process_per_part", "mlp"])
def test_a_model_of_one_plus_x_plus_two_y(model):
    assert load_surrogate(STORED / f"{model}.npz").predict(np.array([0.4, 0.6])) == pytest.approx(2.6, rel=0.01)


def test_a_cache_entry():
    sample = read_entry(STORED / "entry.npy")
    assert (sample.failure, sample.arrays["rail_wear"].tolist()) == ("", [[0, 1e-9], [2e-9, 0]])
    assert np.load(STORED / "entry.npy")["conicity"] == 0.1
