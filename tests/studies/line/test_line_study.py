"""The tiny line study, stage by stage."""

import json
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import yaml

from railwear.pipeline import stages
from railwear.report.study_page import write_study_page
from railwear.studies.config import open_study, read_config
from railwear.studies.kinds import conclusion

CONFIGS = Path(__file__).parents[3] / "config"
NAME = "=1+1</script><b>"


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    folder = tmp_path_factory.mktemp("line")
    (folder / "tiny_route.csv").write_text((CONFIGS / "test" / "tiny_route.csv").read_text().replace("C1", NAME))
    tiny = yaml.safe_load((CONFIGS / "test" / "tiny.yaml").read_text())["studies"]["line"]

    def run(**objective):
        (folder / "config.yaml").write_text(yaml.safe_dump({"studies": {"line": tiny | {"objective": objective}}}))
        study = open_study(read_config([folder / "config.yaml"]), "line", folder / "results")
        shutil.rmtree(study.folder, ignore_errors=True)
        stages.write_dataset(study)
        stages.write_optimum(study, conclusion("line"))
        stages.write_summary(study)
        return study, json.loads((study.folder / "summary.json").read_text())

    run()
    return run


def test_the_tables_add_up_to_the_summary_and_each_choice_is_simulated(plan):
    study, summary = plan()
    table, costs = pd.read_csv(study.folder / "optimum" / "plan.csv"), summary["annual_cost"]
    assert len(table) == 3 and costs["planned"] < costs["baseline"]
    assert table["annual_cost"].sum() == pytest.approx(costs["planned"], abs=3)
    assert table["untreated_annual_cost"].sum() == pytest.approx(costs["baseline"], abs=3)
    assert table["simulated_annual_cost"][table["option"] != "do nothing"].notna().all()
    assert set(summary["optimum"]["other_laws"]) == {"energy", "usfd"}
    check = pd.read_csv(study.folder / "verification.csv")
    assert summary["check"]["curves"] == 1 and len(check) == 4
    assert summary["check"]["max_life_error_pct"] == pytest.approx(check["life_error_pct"].abs().max(), abs=0.1)


@pytest.mark.parametrize(
    "objective", [{"budget": 0}, {"costs": {"lubricator": 1e8, "hard_rail_extra_per_m": 1e4}}], ids=["poor", "dear"]
)
def test_other_costs_need_no_simulation_and_doing_nothing_can_be_the_answer(plan, objective):
    study, summary = plan(**objective)
    assert study.cache.simulated == 0 and summary["annual_cost"]["planned"] == summary["annual_cost"]["baseline"]
    write_study_page(study)
    assert "Do nothing: no remedy" in (study.folder / "report.html").read_text()


def test_a_users_text_stays_text(plan):
    study, _ = plan()
    write_study_page(study)
    assert "</script><b>" not in (study.folder / "report.html").read_text()
    book = openpyxl.load_workbook(study.folder / "optimum" / "plan.xlsx")
    assert {"plan", "renewals", "options", "check", "notes"} <= set(book.sheetnames)
    assert (book["plan"]["B2"].value, book["plan"]["B2"].data_type) == (NAME, "s")


def test_the_shipped_line_opens_and_its_table_of_costs_holds_the_defaults(tmp_path):
    costs = {"studies": {"line": {"objective": {"cost_table": "line_costs.csv"}}}}
    study = open_study(read_config([CONFIGS / "line.yaml"], costs), "line", tmp_path)
    assert len(study.railway.curves) == 30 and study.costs == type(study.costs)()
