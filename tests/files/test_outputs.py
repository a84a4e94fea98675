import pytest
from matplotlib.figure import Figure

from railwear.errors import InputError
from railwear.files.outputs import OutputFolder
from railwear.report.saving import save_picture


def write(folder, command, *names, reading=()):
    outputs = OutputFolder(folder, command, ["a.csv", "b.csv"], reading)
    for name in names:
        with outputs.writing(name) as path:
            path.write_text(command)
    outputs.remove_unwritten()


def test_a_command_replaces_and_removes_its_own_files(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    write(tmp_path, "simulate", "a.csv", "b.csv")
    write(tmp_path, "simulate", "a.csv")
    assert sorted(path.name for path in tmp_path.glob("[!.]*")) == ["a.csv", "notes.txt"]


@pytest.mark.parametrize("owner", ["the user", "another command", "edited", "an input"])
def test_any_other_file_is_kept(tmp_path, owner):
    if owner != "the user":
        write(tmp_path, "predict" if owner == "another command" else "simulate", "b.csv")
    if owner in ("the user", "edited"):
        (tmp_path / "b.csv").write_text("mine")
    before = (tmp_path / "b.csv").read_text()
    with pytest.raises(InputError, match=r"b\.csv.*overwritten"):
        write(tmp_path, "simulate", "a.csv", reading=[tmp_path / "b.csv"] * (owner == "an input"))
    assert (tmp_path / "b.csv").read_text() == before and not (tmp_path / "a.csv").exists()


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_a_picture_replaces_only_one_that_railwear_drew(tmp_path, suffix):
    for _ in range(2):
        save_picture(Figure(), tmp_path / f"ours.{suffix}")
    Figure().savefig(theirs := tmp_path / f"theirs.{suffix}")
    with pytest.raises(InputError, match="did not draw it"):
        save_picture(Figure(), theirs)
