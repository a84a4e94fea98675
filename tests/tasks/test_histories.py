import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from railwear.dynamics.track_errors import TrackErrors
from railwear.tasks.histories import history_columns, history_writer
from railwear.validation.closed_forms import cone
from railwear.validation.runs import catalogue_run, curve, straight
from railwear.wear.passage import record_passage


def test_contact_details_come_only_on_request_and_change_nothing_else():
    run = catalogue_run("loco_coco", "60E1", 60, curve(400, 80, 30, 30))
    plain, detailed = (history_columns(record_passage(run, contact_details=on)[1], on) for on in (False, True))
    assert len(detailed) - len(plain) == 7 * 12
    assert all(np.array_equal(values, detailed[name]) for name, values in plain.items())


def test_a_coned_wheelset_has_the_details_that_its_geometry_gives():
    run = replace(catalogue_run("metro_a", "CHN60", 40, curve(1500, 0, 30, 200), {"support": "rigid"}), wheel=cone(0.1))
    samples = record_passage(run, contact_details=True)[1]
    last = {name: values[-1] for name, values in history_columns(samples, contact_details=True).items()}
    for wheel, sign in (("ws1L", -1), ("ws1R", 1)):
        roll = sign * samples["roll"][-1, 0]
        assert last[f"{wheel}_contact_angle_deg"] == pytest.approx(np.degrees(np.arctan(0.1) - roll), abs=0.1)
        assert abs(last[f"{wheel}_spin_1_m"]) == pytest.approx(np.sin(np.arctan(0.1)) / 0.42, rel=0.02)
        assert last[f"{wheel}_creep_y"] == pytest.approx(-sign * last["ws1_yaw_mrad"] / 1e3, rel=0.03)
        on_wheel = 746.5 + last[f"{wheel}_wheel_y_mm"] + sign * last["ws1_shift_mm"] - 420 * roll
        assert last[f"{wheel}_rail_y_mm"] == pytest.approx(on_wheel, abs=0.05)
        assert abs(1e3 * last[f"{wheel}_X_kN"] * last[f"{wheel}_creep_x"]) < last[f"{wheel}_t_gamma_N"]


def test_t_gamma_is_nearly_all_the_work_of_a_sliding_tread():
    samples = record_passage(catalogue_run("metro_a", "CHN60", 50, curve(250, 80, 30, 60)), contact_details=True)[1]
    assert samples["t_gamma"][-1, 1] == pytest.approx(samples["work"][-1, 1], rel=0.01)


def test_the_file_holds_the_columns_with_empty_cells_for_a_lifted_wheel():
    errors = np.zeros((1000, 4))
    errors[500:560, 1] = -4e-3 * np.sin(np.linspace(0, np.pi, 60)) ** 2
    run = replace(catalogue_run("crh380a", "60N", 300, straight(60)), irregularity=TrackErrors(errors, 0.05))
    samples, file = record_passage(run, contact_details=True)[1], io.BytesIO()
    history_writer(file, 4, contact_details=True)(samples)
    table = pd.read_csv(io.BytesIO(file.getvalue()))
    assert list(table) == list(history_columns(samples, contact_details=True))
    assert table["ws1L_t_gamma_N"].isna().any()
    assert table["ws1L_t_gamma_N"].isna().equals(table["ws1L_patches"] == 0)
