import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy.spatial import Delaunay

from railwear.errors import InputError
from railwear.pipeline import stages
from railwear.report.study_page import write_study_page
from railwear.studies.config import open_study, read_config
from railwear.studies.kinds import conclusion
from railwear.studies.table.region import Surroundings

PAPER = Path(__file__).with_name("paper_table_4.csv")
HEIGHTS = [f"z{number}_mm" for number in range(1, 11)]


@pytest.fixture
def study_of(tmp_path):
    def make(rows, inputs, outputs, **settings):
        file = rows
        if isinstance(rows, pd.DataFrame):
            rows.to_csv(file := tmp_path / "rows.csv", index=False, sep=";", decimal=",")
        study = {
            "kind": "table",
            "table": {"file": str(file), "inputs": inputs, "outputs": outputs},
            "surrogate": {"hidden_sizes": [2], "folds": 3},
            "search": {"population": 24, "generations": 25},
            "sensitivity": {"base_samples_log2": 9},
        }
        (config := tmp_path / "config.yaml").write_text(yaml.safe_dump({"studies": {"own": study | settings}}))
        return open_study(read_config([config]), "own", tmp_path / "results")

    return make


def summary_of(study):
    for stage in ("samples", "dataset", "surrogates", "search", "optimum", "sensitivity", "summary"):
        getattr(stages, f"write_{stage}")(study, *[conclusion("table")] * (stage == "optimum"))
    return json.loads((study.folder / "summary.json").read_text())


def test_the_papers_rows_span_one_direction_and_the_search_stays_on_it(study_of):
    study = study_of(PAPER, HEIGHTS, ["wear"])
    summary, rows = summary_of(study), pd.read_csv(PAPER, skiprows=1)
    assert summary["table"]["directions"] == 1
    assert list(summary["sobol"]["wear"]) == ["z1_mm_and_9_tied_to_it"]
    design = summary["optimum"]["design"]
    assert rows.z1_mm[13] < design["z1_mm"] < rows.z1_mm[18]
    assert list(design.values()) == pytest.approx(
        [np.interp(design["z5_mm"], rows.z5_mm, rows[name]) for name in HEIGHTS], abs=1e-3
    )
    assert (summary["optimum"]["baseline"], summary["optimum"]["simulated"]) == (12.6435, None)
    write_study_page(study)
    page = (study.folder / "report.html").read_text(encoding="utf-8")
    assert "The 20 rows span only one direction among the 10 inputs" in page
    assert "railwear cannot simulate it" in page


def test_the_optimum_stays_between_the_rows_and_within_limits(study_of):
    """Life grows towards the corner (1, 1), but the rows fill only the triangle x + y < 1."""
    x, y = np.random.default_rng(0).random((2, 120))
    rows = pd.DataFrame({"u (mm)": x, "=../y": y, "Life, years": 2 * x + y, "cost": x})[x + y < 1]
    rows.loc[rows.index[0], "cost"] = np.nan
    objective = {"maximise": "life years", "at_most": {"cost": 0.5}}
    study = study_of(rows, ["u (mm)", "=../y"], ["Life, years", "cost"], objective=objective)
    summary = summary_of(study)
    x, y = summary["optimum"]["design"].values()
    assert (x <= 0.5001, x + y < 1, 2 * x + y > 1.4) == (True, True, True)
    assert summary["samples"]["failed"] == 1
    assert [index["ST"] for index in summary["sobol"]["Life_years"].values()] == pytest.approx([0.8, 0.2], abs=0.06)
    assert (study.folder / "optimum" / "proposal.csv").read_text().startswith("u (mm),'=../y,")


@pytest.mark.parametrize("seed", range(4))
def test_a_repeated_design_is_never_on_both_sides_of_the_test(study_of, seed):
    x = np.tile(np.arange(11.0), 3)
    study = study_of(pd.DataFrame({"x": x, "y": x**2}), ["x"], ["y"], seed=seed)
    training, test = study.dataset().split(0.2)
    assert len(training) + len(test) == 33 and len(test) >= 7
    assert not set(training["x"]) & set(test["x"])


def test_points_are_kept_inside_the_hull_and_out_of_gaps():
    generator = np.random.default_rng(1)
    rows, points = generator.random((40, 3)), generator.random((200, 3))
    assert (Delaunay(rows).find_simplex(Surroundings(rows).nearest(points), tol=1e-9) >= 0).all()
    assert Surroundings(rows).nearest(rows) == pytest.approx(rows, abs=1e-9)
    angles = np.linspace(0, np.pi, 60)
    arc = Surroundings(np.column_stack([np.cos(angles), np.sin(angles)]))
    assert np.linalg.norm(arc.nearest(points[:, :2]), axis=1).min() > 0.94


@pytest.mark.parametrize(
    ("inputs", "settings", "message"),
    [
        (["radius"], {}, "no header with the columns radius"),
        (["z1_mm", "Z1 mm"], {}, "cannot be told from 'z1_mm'"),
        (HEIGHTS, {"objective": {"minimise": "z1_mm"}}, "not among table.outputs"),
        (HEIGHTS, {"surrogate": {"folds": 10}}, "20 rows with results are too few"),
    ],
)
def test_a_fault_is_named(study_of, inputs, settings, message):
    with pytest.raises(InputError, match=message):
        study_of(PAPER, inputs, ["wear"], **settings)
