import pytest

from railwear.errors import InputError
from railwear.studies.alignment.settings import AlignmentSimulation
from railwear.tasks.calibration.measured import read_measured


@pytest.fixture
def read(tmp_path):
    def read(header, *columns):
        (tmp_path / "wear.csv").write_text(f"{header}\n900,-30,40,3\n1200,100,40,2\n", encoding="utf-8")
        return read_measured(tmp_path / "wear.csv", AlignmentSimulation(), columns)

    return read


@pytest.mark.parametrize("header", ["R,Cant,MGT,High rail gauge face wear (mm)", "半径,超高,通过总重(Mt),上股侧磨"])
def test_usual_headings_and_adverse_cant(read, header):
    rows = read(header)
    assert (rows.tonnes.tolist(), rows.curves[:, 3].tolist(), rows.wear_mm[:, 0].tolist()) == (
        [4e7] * 2,
        [-30, 100],
        [3, 2],
    )
    assert ("metric tonnes" in " ".join(rows.notes)) == ("MGT" in header)


def test_mgt_beside_feet_is_asked_about(read):
    header = "Radius (ft),Cant (mm),MGT,outer_side_mm"
    with pytest.raises(InputError, match="MGT=tonnage_million_short_tons"):
        read(header)
    assert read(header, "MGT=tonnage_million_short_tons").tonnes[0] == pytest.approx(40e6 * 2000 * 0.45359237 / 1000)
