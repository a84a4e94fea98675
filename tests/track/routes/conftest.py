import pytest

from railwear.track.routes import read_route


@pytest.fixture
def landxml(tmp_path):
    """Writes an alignment with this plan, and these further children, and returns its path."""

    def write(plan, more="", units='<Metric linearUnit="meter"/>', start=1000, others=""):
        path = tmp_path / "line.xml"
        path.write_text(
            f'<LandXML xmlns="urn:some-country"><Units>{units}</Units><Alignments>'
            f'<Alignment name="Up" staStart="{start}"><CoordGeom>{plan}</CoordGeom>{more}</Alignment>{others}'
            "</Alignments></LandXML>",
            encoding="utf-8",
        )
        return path

    return write


@pytest.fixture
def table(tmp_path):
    def read(text, name=None, columns=()):
        (tmp_path / "curves.csv").write_text(text, encoding="utf-8")
        return read_route(tmp_path / "curves.csv", name, columns)

    return read
