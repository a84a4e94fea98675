import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from railwear.cli import app
from railwear.errors import InputError
from railwear.pipeline import stages
from railwear.report.study_page import write_study_page
from railwear.studies.alignment.screening import predict_wear
from railwear.studies.alignment.source import open_source
from railwear.studies.config import open_study, read_config
from railwear.track.routes import CantChoice

TINY = Path(__file__).parents[3] / "config" / "test" / "tiny.yaml"
HEADER = "name,start_m,radius_m,turn,entry_transition_m,circle_length_m,exit_transition_m,cant_mm,speed_km_h\n"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    study = open_study(read_config([TINY]), "alignment", tmp_path_factory.mktemp("results"))
    for stage in ("dataset", "surrogates", "search", "optimum", "sensitivity", "summary"):
        getattr(stages, f"write_{stage}")(study)
    return study


def route(folder, *rows, name="line.csv"):
    (folder / name).write_text(HEADER + "\n".join(rows), encoding="utf-8")
    return folder / name


def test_the_study_finds_a_wider_curve_and_reports_it(study):
    summary = stages.read_json(study.folder / "summary.json")
    layouts = summary["optimum"]["layouts"]
    assert summary["optimum"]["simulated"] < summary["optimum"]["baseline"]
    assert layouts["optimum"]["radius_m"] > layouts["baseline"]["radius_m"]
    assert "one_over_radius" in summary["surrogates"]["outer_wear_mm"]["models"]
    write_study_page(study)
    assert (study.folder / "figures" / "worn_rails.png").is_file()
    assert predict_wear(study.folder / "optimum" / "curve.csv", results=study.results).columns["method"] == "surrogate"


def test_only_curves_like_the_samples_go_to_the_surrogate(study, tmp_path):
    rows = (
        "in,1000,400,left,50,100,50,80,60",
        "sharp,2000,250,right,55,60,55,120,60",
        "fast,3000,400,left,50,100,50,80,70",
        "uneven,4000,400,left,50,100,40,80,60",
        "compound,5000,400,left,50,40,0,80,60",
        ",5090,500,left,0,40,50,80,60",
    )
    calls = []
    found = predict_wear(route(tmp_path, *rows), results=study.results, progress=lambda *call: calls.append(call))
    table = pd.DataFrame(found.columns)
    assert list(table["method"]) == ["surrogate"] + 4 * ["simulated"]
    assert list(table["start_m"]) == [1000, 2000, 3000, 4000, 5000]
    assert "radius under 300 m" in table["broken_rules"][1] and not table["broken_rules"][0]
    assert (table["inner_wear_low_mm"] < table["inner_wear_mm"]).all()
    assert calls[0] == (0, 4) and calls[-1] == (4, 4)


def test_a_route_curve_wears_as_the_same_sample_does(study, tmp_path):
    point = np.array([0.9, 0.2, 0.8, 0.5, 0.5, 0.5])
    design = {name: column[0] for name, column in study.describe(point[None]).items()}
    row = "{radius_m},right,{transition_m},{circle_length_m},{transition_m},{cant_mm},60".format(**design)

    # The outer two rows give the middle one its straights.
    file = route(tmp_path, "a,0,900,left,30,50,30,,60", f"b,500,{row}", "c,1500,900,left,30,50,30,,60")
    found = predict_wear(file, config=TINY, results=tmp_path)
    expected = study.measure(study.cache.get(point).arrays)["inner_wear_mm"]
    assert found.columns["inner_wear_mm"][1] == pytest.approx(expected, rel=0.02)
    assert any("every curve is simulated" in note for note in found.notes)


def test_left_and_right_curves_wear_alike_on_smooth_track(tmp_path):
    simulation = "{timetable: {years: 0.2}, least_steps: 1, track: {irregularity: {spectrum: fra_5, scale: 0}}}"
    config = tmp_path / "smooth.yaml"
    config.write_text(f"studies: {{alignment: {{kind: alignment, samples: 4, simulation: {simulation}}}}}")
    rows = (f"{turn},{500 * n},350,{turn},50,60,50,90,60" for n, turn in enumerate(("left", "left", "right", "left")))
    columns = predict_wear(route(tmp_path, *rows), config=config, results=tmp_path).columns
    for rail in ("inner_wear_mm", "outer_wear_mm"):
        assert columns[rail][1] == pytest.approx(columns[rail][2], rel=0.02)


def test_missing_cant_waits_for_a_choice(study, tmp_path):
    file = route(tmp_path, "a,500,400,left,50,100,50,,60")
    waiting = predict_wear(file, results=study.results).columns
    assert np.isnan(waiting["outer_wear_mm"][0]) and "cant is missing" in waiting["remark"][0]
    chosen = predict_wear(file, results=study.results, cant=CantChoice(missing_cant_mm=80)).columns
    assert chosen["inner_wear_mm"][0] > 0


def test_another_vehicle_is_simulated(study, tmp_path):
    found = predict_wear(route(tmp_path, "a,500,400,left,50,60,50,80,60"), results=study.results, vehicle="gz18")
    assert found.columns["method"] == "simulated"


def test_the_command_compares_routes_and_keeps_names_as_text(study, tmp_path):
    one = route(tmp_path, "=1+$x^$,500,320,left,55,100,55,110,60", name="one.csv")
    two = route(tmp_path, "b,500,900,left,50,100,50,40,60", name="two.csv")
    options = ["--results", str(study.results), "--out", str(tmp_path / "out")]
    result = CliRunner().invoke(app, ["predict", str(one), str(two), *options])
    assert result.exit_code == 0, result.output
    curves, routes = (pd.read_csv(tmp_path / "out" / name) for name in ("curves.csv", "routes.csv"))
    assert curves["curve"][0] == "'=1+$x^$"
    assert list(routes["route"]) == ["one", "two"]
    assert list(routes["most_outer_wear_mm"]) == list(curves["outer_wear_mm"])
    assert curves["outer_wear_mm"].nunique() == 2 and (tmp_path / "out" / "wear.png").is_file()


def test_a_damaged_summary_is_named(study, tmp_path):
    shutil.copytree(study.folder, tmp_path / "alignment")
    (tmp_path / "alignment" / "summary.json").write_text("{}")
    with pytest.raises(InputError, match="run that study again"):
        predict_wear(route(tmp_path, "a,500,400,left,50,100,50,80,60"), results=tmp_path)


def test_models_retrained_by_an_interrupted_run_are_not_taken_for_the_summarys(study, tmp_path):
    shutil.copytree(study.folder, tmp_path / "alignment")
    assert open_source("alignment", tmp_path, None, None).half_widths
    training = stages.read_json(study.folder / "training.json")
    training["further"]["surrogate_key"] = "of other settings"
    (tmp_path / "alignment" / "training.json").write_text(json.dumps(training))
    assert not open_source("alignment", tmp_path, None, None).half_widths


def test_without_a_trained_study_the_projects_config_holds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert open_source("alignment", tmp_path, None, None).study.settings.simulation.timetable.years == 10
    (tmp_path / "config").mkdir()
    shutil.copy(TINY, tmp_path / "config" / "config.yaml")
    assert open_source("alignment", tmp_path, None, None).study.settings.simulation.timetable.years == 0.2


def test_a_route_with_no_cant_at_all_gets_its_chart_and_the_choices(study, railwear, tmp_path):
    file = route(tmp_path, "a,500,400,left,50,100,50,,60")
    status, output, _ = railwear("predict", file, "--results", study.results, "--out", tmp_path)
    assert status == 0 and "--missing-cant-mm" in output and (tmp_path / "wear.png").is_file()


@pytest.mark.parametrize(
    ("name", "speed", "cause"), [("curves.csv", 60, "would be overwritten"), ("line.csv", 1, "curve a: the speed")]
)
def test_the_command_refuses_with_the_cause(study, railwear, tmp_path, name, speed, cause):
    file = route(tmp_path, f"a,500,400,left,50,100,50,80,{speed}", name=name)
    status, _, message = railwear("predict", file, "--results", study.results, "--out", tmp_path)
    assert status == 2 and cause in message and file.read_text().startswith(HEADER)
