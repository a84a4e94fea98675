import json

import pytest

from railwear.errors import InputError
from railwear.files.outputs import OutputFolder
from railwear.pipeline import results_folder
from railwear.report.page import write_page


def finish(study, stage, key="k"):
    (study.folder / ".stamps").mkdir(parents=True, exist_ok=True)
    (study.folder / "provenance").mkdir(exist_ok=True)
    record = {"key": key, "files": results_folder.written_files(study, stage)}
    (study.folder / "provenance" / f"{stage}.json").write_text(json.dumps(record))


def put(path, text="x"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def test_an_input_among_the_results_stops_the_run(bowl):
    study = bowl()
    rail = put(study.folder / "optimum" / "rail.csv")
    with pytest.raises(InputError, match="is an input"):
        results_folder.refuse_losses([bowl(kind=str(rail))])


def test_a_users_file_in_a_folder_that_a_stage_empties_stops_the_run(bowl):
    study = bowl()
    put(study.folder / "optimum" / "rail.csv")
    finish(study, "verify")
    results_folder.refuse_losses([study])
    put(study.folder / "optimum" / "notes.txt")
    with pytest.raises(InputError, match=r"notes\.txt was not written by study bowl"):
        results_folder.refuse_losses([study])


def test_another_commands_summary_stops_the_run(bowl):
    study = bowl()
    finish(study, "sample")
    with OutputFolder(study.folder, "simulate", ["summary.json"]).writing("summary.json") as path:
        path.write_text("{}")
    with pytest.raises(InputError, match=r"summary\.json"):
        results_folder.refuse_losses([study])


def test_a_truncated_or_missing_model_is_noticed(bowl):
    study = bowl()
    model = put(study.folder / "models" / "objective.npz", "whole")
    finish(study, "train")
    assert not results_folder.has_damaged_models(study)
    model.write_text("who")
    assert results_folder.has_damaged_models(study)
    model.unlink()
    assert results_folder.has_damaged_models(study)


def test_an_old_report_is_marked_and_a_current_one_is_not(bowl, tmp_path):
    study = bowl()
    pages = [study.folder / "report.html", tmp_path / "report.html"]
    finish(study, "summarise")
    for page in pages:
        write_page({"bowl": "<p>text</p>"}, page)

    def marked(keys, same_studies=True):
        results_folder.mark_old_reports(tmp_path, keys, same_studies)
        return ["may be out of date" in page.read_text() for page in pages]

    assert marked({"bowl": "another"}) == marked({"renamed": "k"}, False) == [True, True]
    assert marked({"bowl": "k", "added": "k"}, False) == [False, True]
    assert marked({"bowl": "k"}) == [False, False]
