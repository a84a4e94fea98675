import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from railwear.errors import InputError
from railwear.files.tables import MAX_TABLE_BYTES, read_columns, read_numbers, read_table, write_table
from railwear.files.text import parse_number


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "t.csv").write_bytes(content)
        return tmp_path / "t.csv"

    return save


@pytest.mark.parametrize(
    "content",
    [
        b"y_mm,z_mm\n1.5,2\n-3,4e0",
        b"\xef\xbb\xbfY_mm;Z_MM\r\n1,5;2\r\n;\r\n-3;4\r\n\r\n",
        b'Gleis S\xfcd, y_mm in mm\n\n"y_mm", "z_mm"\n"1,5", 2\n-3, 4,\n',
        b"point no\tz_mm\ty_mm\nA\t2\t1.5\n\t4\t-3\n",
        b"  y_mm    z_mm \r  1,5  2\r -3  4 \r",
        b'"Y\n(mm)"|z [mm]\n1.5|2\n# a remark\n-3|4',
        b'y_mm;z_mm;remark\n---;---\n1.500;2.0;"two\nlines"\n;;\n-3;4;',
        b"# y_mm z_mm\n1.5 2\n-3 4",
        "y_mm;z_mm\n1,500;2,0\n\u22123;4".encode("utf-16"),
    ],
)
def test_dialects_give_the_same_table(saved, content):
    assert read_columns(saved(content), ("y_mm", "z_mm")).tolist() == [[1.5, 2], [-3, 4]]


@pytest.mark.parametrize("rows", [2, 5000])
@pytest.mark.parametrize(
    ("heading", "encoding"),
    [
        ("左高低", "gbk"),
        ("半径", "gbk"),
        ("左高低", "utf-8"),
        ("左高低", "utf-16"),
        ("Überhöhung", "cp1252"),
        ("dévers", "cp1252"),
    ],
)
def test_aliases_and_units_in_any_encoding(saved, heading, encoding, rows):
    path = saved((f"s,{heading}(mm)\n" + "1.25,2\n" * rows).encode(encoding))
    table = read_table(path, ["height"], ["absent"], {"height": [heading]}, units=["m", "mm"])
    assert table.numbers("height").tolist() == [2] * rows
    assert table.units == {"height": "mm"}
    assert table.unused == ["s"]
    assert np.isnan(table.numbers("absent")).all()


def test_units_may_stand_under_the_header(saved):
    table = read_table(saved(b"a;b\n[m];mm\n1;\n"), ["a", "b"], units=["m", "mm"])
    assert table.units == {"a": "m", "b": "mm"}
    assert np.isnan(table.numbers("b", blanks=True)).all()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"y_mm,z\n1,2", "no header with the columns z_mm"),
        (b"y_mm,z_mm,z_mm\n1,2,3", "both give z_mm"),
        (b"y_mm,z_mm\n", "no rows"),
        (b"y_mm,z_mm\n1,2\n\n3,nan", "line 4, z_mm: 'nan' is not a number"),
        (b"y_mm,z_mm\n1", "line 2, z_mm"),
        (b"y_mm,z_mm\n1,5,2,5", "line 2: more values than columns"),
        (b'y_mm,z_mm\n"1,200",2.5', "decimal or thousands"),
        (b"y_mm;z_mm\n1.200;2,5", "decimal or thousands"),
        (b"y_mm;z_mm\n1,200;2", "decimal or thousands"),
        (b"y_mm;z_mm\n1.200;2", "decimal or thousands"),
        (b'y_mm,z_mm,remark\n\n1,2,"old\n3,4,new', "line 3: a quotation mark is not closed"),
        (b"y_mm,z_mm\n1,2%", "'2%' is not a number"),
        (b"PK\x03\x04 cut short", "xlsx"),
        pytest.param(b"y_mm,z_mm\nx" + b"1" * 200_000, "not a table", id="long cell"),
    ],
)
def test_bad_tables_are_explained(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_columns(saved(content), ("y_mm", "z_mm"))


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "t.csv").open("wb") as file:
        file.truncate(MAX_TABLE_BYTES + 1)
    with pytest.raises(InputError, match="limit"):
        read_numbers(tmp_path / "t.csv")


@pytest.mark.parametrize("rows", [b"1.5,2\n-3,4", b"1,5;2\n-3;4", b"1,5 2,0\n-3 4", b" 1.5\t 2\n\n-3\t4\n"])
def test_tables_need_no_header(saved, rows):
    titles, values = read_numbers(saved(b"Rail 7\n" + rows))
    assert (titles, values.tolist()) == (["Rail 7"], [[1.5, 2], [-3, 4]])


@settings(derandomize=True, max_examples=50)
@given(st.integers(-(10**9), 10**9), st.sampled_from([",.", ".,", " ,", "'."]))
def test_grouped_digits(hundredths, marks):
    spelt = f"{hundredths / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert parse_number(spelt) == hundredths / 100


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_written_text_stays_text_and_reads_back(tmp_path, suffix):
    path = tmp_path / f"t{suffix}"
    names = ["=1+1", "@A1", 'a,"b"', "007"]
    write_table(path, {"name": names, "value": np.array([-1.5, np.nan, 2, 3])})
    table = read_table(path, ["name", "value"])
    assert table.text("name") == names
    np.testing.assert_array_equal(table.numbers("value", blanks=True), [-1.5, np.nan, 2, 3])
    if suffix == ".csv":
        assert path.read_text().splitlines()[1] == "'=1+1,-1.5"
    else:
        assert openpyxl.load_workbook(path).active["A2"].data_type == "s"


def test_a_letter_far_down_is_decoded(saved):
    path = saved(("name\n" + "North\n" * 50_000 + "Süd\n").encode("cp1252"))
    assert read_table(path, ["name"]).text("name")[-1] == "Süd"


@pytest.mark.parametrize("header", ["a (metres),b (inches),c", "a(米),b_in,c", "a,b,c\nMeters,inch,knots"])
def test_units_may_be_spelt_out(saved, header):
    table = read_table(saved(f"{header}\n1,2,3".encode()), ["a", "b"], units=["m", "in"])
    assert (table.units, len(table)) == ({"a": "m", "b": "in"}, 1)


def test_a_column_has_one_unit(saved):
    with pytest.raises(InputError, match="line 2: a is in m and in ft"):
        read_table(saved(b"a_m,b\nft,\n1,2"), ["a"], units=["m", "ft"])


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.sheet_state = "hidden"
    for sheet, grade in ((book.active, 0.5), (book.create_sheet("Up"), 0.015), (book.create_sheet("Down"), 0.02)):
        sheet.append(["grade (%)", "wear (%)"])
        sheet.append([grade, 7])
        sheet["A2"].number_format, sheet["B2"].number_format = "0.0%", '0"%"'
    book.active = 1
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx", ["grade", "wear"], units=["%"])
    assert (table.numbers("grade")[0], table.numbers("wear")[0]) == (1.5, 7)
    assert table.warnings == ["only the sheet 'Up' is read"]
    assert table.place(0).endswith("sheet 'Up', line 2")


def test_a_small_workbook_with_a_remote_row_is_refused(tmp_path):
    write_table(tmp_path / "near.xlsx", {"a": [1]})
    with zipfile.ZipFile(tmp_path / "near.xlsx") as near, zipfile.ZipFile(tmp_path / "far.xlsx", "w") as far:
        for name in near.namelist():
            far.writestr(name, near.read(name).replace(b'<row r="2"', b'<row r="2000000000"'))
    with pytest.raises(InputError, match="1048576 rows"):
        read_table(tmp_path / "far.xlsx", ["a"])
