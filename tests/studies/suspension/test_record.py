import re
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
import yaml

from railwear.errors import InputError
from railwear.studies.suspension.record import read_record
from railwear.studies.suspension.settings import RecordFile
from railwear.studies.suspension.signals import analyse

MEASURED = Path(__file__).parents[3].parent / "shared/user_files/measured"
HEADER = "time_s,vertical_m_s2,lateral_m_s2"
TIMES = np.arange(2500) / 100


def motion(times):
    return np.array([0.6 * np.sin(2 * np.pi * 2 * times), 0.3 * np.sin(2 * np.pi * 7 * times)])


def read(folder, header=HEADER, times=TIMES, rows=None, edit=str, **source):
    rows = [times, *motion(times)] if rows is None else rows
    lines = [header, *(",".join(f"{value:.6f}" for value in row) for row in zip(*rows, strict=True))]
    (folder / "ride.csv").write_text(edit("\n".join(lines)), encoding="utf-8")
    return read_record(RecordFile(file=str(folder / "ride.csv"), **source), 80)


def assert_is_the_motion(record):
    assert record[:, 100:2400] == pytest.approx(motion(TIMES)[:, 100:2400], abs=0.01)


@pytest.mark.parametrize("rate", [80, 100, 256, 1000])
def test_any_rate_that_covers_the_band_is_resampled(tmp_path, rate):
    assert_is_the_motion(read(tmp_path, times=np.arange(25 * rate) / rate))


def test_rounded_times_and_a_wandering_clock(tmp_path):
    times = np.arange(25 * 256) / 256
    spectra = analyse(read(tmp_path, rows=[times.round(2), *motion(times)]))["spectra"]
    assert spectra == pytest.approx(analyse(motion(TIMES))["spectra"], rel=0.02, abs=1e-5)
    assert_is_the_motion(read(tmp_path, times=times + 0.2 * np.sin(np.pi * times / times[-1])))


def test_rows_stamped_as_they_arrive_keep_their_power(tmp_path):
    times, random = np.arange(25 * 500) / 500, np.random.default_rng(0)
    stamps = np.maximum.accumulate(times + random.exponential(1e-3, times.size)) + 1e-6 * np.arange(times.size)
    record = read(tmp_path, rows=[stamps, *(motion(times) + random.normal(0, 0.02, (2, times.size)))])
    assert record.std(axis=1) == pytest.approx(motion(TIMES).std(axis=1), rel=0.02)


def test_the_lowest_rate_passes_with_rounded_stamps(tmp_path):
    times = np.arange(60 * 80) / 80
    for stamps in (times.round(3), times + 1.7e9):
        assert_is_the_motion(read(tmp_path, rows=[stamps, *motion(times)]))


def test_units_order_gravity_and_a_spreadsheets_habits(tmp_path):
    vertical, lateral = motion(TIMES) / 9.81
    rows = [1e3 * lateral, 1e3 * TIMES + 5e6, vertical + 1]

    def european(text):
        return "Run 12\n\n" + text.replace(",", ";").replace(".", ",")

    assert_is_the_motion(read(tmp_path, "Lateral (mg),Time [ms],Acc Z (g)", rows=rows, edit=european))


def test_a_speed_logged_once_a_second(tmp_path):
    rows = [TIMES, *motion(TIMES), np.where(TIMES % 1, np.nan, 80)]
    assert_is_the_motion(read(tmp_path, HEADER + ",speed_km_h", rows=rows, edit=lambda text: text.replace("nan", "")))


def test_columns_and_unit_named_in_the_config(tmp_path):
    names = {"time_column": "Clock", "vertical_column": "CH1", "lateral_column": "CH2"}
    assert_is_the_motion(read(tmp_path, "clock,ch1,ch2", unit="m/s2", **names))


def test_a_few_missing_rows_and_cells_are_bridged(tmp_path):
    assert_is_the_motion(read(tmp_path, times=np.delete(TIMES, [500, 1200, 1201, 1202])))
    rows = [TIMES, *np.where(TIMES == 9, np.nan, motion(TIMES))]
    assert read(tmp_path, rows=rows) == pytest.approx(motion(TIMES), abs=0.03)


@pytest.mark.parametrize("form", ["%Y-%m-%dT%H:%M:%S.%f+02:00", "%d.%m.%Y %H:%M:%S.%f", "%I:%M:%S.%f %p", "%M:%S.%f"])
def test_clock_times_run_through_midnight(tmp_path, form):
    def clock(text):
        start = datetime(2026, 5, 1, 23, 59, 50)
        return re.sub(r"(?m)^[\d.]+", lambda t: (start + timedelta(seconds=float(t[0]))).strftime(form), text)

    assert_is_the_motion(read(tmp_path, edit=clock))


def test_a_sensors_three_axes_are_asked_for(tmp_path):
    vertical, lateral = motion(TIMES)
    phone = {"header": "Time (s),Acc x (m/s^2),Acc y (m/s^2),Acc z (m/s^2)"}
    phone["rows"] = [TIMES, lateral, vertical + 9.81, 0.1 * lateral]
    with pytest.raises(InputError, match="how the sensor lay") as refusal:
        read(tmp_path, **phone)
    assert_is_the_motion(read(tmp_path, **phone, **yaml.safe_load(str(refusal.value).split("YAML, ")[1])))
    assert_is_the_motion(read(tmp_path, **phone, vertical_column="Acc y", lateral_column="Acc x"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"times": np.arange(1500) / 50}, "50 Hz is too low"),
        ({"times": np.delete(TIMES, range(700, 750))}, r"line 702.*a gap of 0\.51 s"),
        ({"times": np.delete(TIMES, range(9, 2500, 40))}, "a gap of 0.02 s"),
        ({"times": np.tile(TIMES, 2)}, "line 2502.*backwards"),
        ({"times": TIMES[:500]}, "needs 20 s"),
        ({"header": "time,vertical,lateral"}, "unit is unknown"),
        ({"header": "time,vertical (gal),lateral (gal)"}, r"vertical \(gal\)=vertical"),
        ({"header": "n,vertical_g,lateral_g"}, "no column of time"),
        ({"unit": "g"}, "heading says m/s2"),
        ({"rows": [TIMES, *(1000 * motion(TIMES))]}, "check the unit"),
        ({"rows": [TIMES, *(motion(TIMES) / 9.81 + [[1], [0]])]}, "not gravity or zero"),
        ({"rows": [TIMES, *(motion(TIMES) + np.array([[0], [9.81]]))]}, "axes swapped"),
        ({"header": HEADER + ",speed_km_h", "rows": [TIMES, *motion(TIMES), 60 + TIMES]}, "speed runs from 61"),
        ({"header": HEADER + ",Speed (m/s)", "rows": [TIMES, *motion(TIMES), 10 + 0 * TIMES]}, "speed runs from 36"),
        ({"rows": [TIMES, *(motion(TIMES) * (TIMES < 12.5))]}, "line 1252, vertical_m_s2: nearly still"),
        ({"rows": [TIMES, *np.where(TIMES == 9, -99, motion(TIMES))]}, "line 902, vertical_m_s2: a spike"),
    ],
)
def test_a_faulty_record_is_refused_by_its_cause(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, **change)


@pytest.mark.skipif(not MEASURED.is_dir(), reason="the trial recordings in ../shared are absent")
@pytest.mark.parametrize(
    ("name", "message"),
    [("paris_metro_l13_phone_accel.csv", r"51\.2 Hz is too low"), ("china_hsr_level_20170110.txt", "no columns of")],
)
def test_real_files_that_cannot_serve(name, message):
    with pytest.raises(InputError, match=message):
        read_record(RecordFile(file=str(MEASURED / name), unit="m/s2"), 60)
