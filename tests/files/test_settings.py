import pytest

from railwear.errors import InputError
from railwear.files.settings import MAX_YAML_BYTES, Inclination, Settings, read_yaml, validate


class Inner(Settings):
    length_m: float


class Outer(Settings):
    parts: list[Inner]


BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("number", ["1500", "1.5e3", "15e2", "1_500", "'1500'", "01500"])
def test_files_as_people_save_them(encoding, number, tmp_path):
    path = tmp_path / "case.yaml"
    path.write_bytes(f"# é\r\nparts:\r\n  - length_m: {number}\r\n".encode(encoding))
    assert validate(Outer, read_yaml(path), path).parts[0].length_m == 1500


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"parts: [{lenght_m: 1}]", r"parts\[0\]: unknown key 'lenght_m'; did you mean 'length_m'"),
        (b"parts: [{length_m: .nan}]", "finite"),
        (b"parts: [{length_m: long}]", "found 'long'"),
        (b"parts: [{length_m: true}]", "found 'true'"),
        (b"parts: [{length_m: 1:30}]", "found '1:30'"),
        (b"parts: [{length_m: 2024-13-45}]", "found '2024-13-45'"),
        (b"parts: [{length_m: !!bool x}]", "found 'x'"),
        (b"parts: [{length_m: 1,200}]", "a comma splits a number"),
        (b"parts:\n- length_m: 1,5", "no comma"),
        (b"parts: [" + b"1," * 50 + b"]", "and 30 more faults"),
        (b"parts: []\nparts: []", "line 2: 'parts' is given twice"),
        (b"parts:\n\t- 1", "line 2.*not tabs"),
        (b"parts: !!python/name:math.pi ''", "line 1"),
        (b"\xff\x00\x01", "UTF-8"),
        (b"", "empty"),
        (b"parts: [rail.ban]", r"parts\[0\]: write entries as key: value.*the keys here are length_m"),
        (rb'parts: "C:\Users\rail.ban"', "single quotes"),
        pytest.param(b"[" * 5000, "20 levels.*simplify it$", id="deep"),
        pytest.param(BOMB.encode(), "values", id="aliases"),
        pytest.param(b"#" * (MAX_YAML_BYTES + 1), "limit", id="large"),
    ],
)
def test_faults_name_the_file_and_the_place(content, message, tmp_path):
    path = tmp_path / "case.yaml"
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"(?s)case.yaml.*{message}"):
        validate(Outer, read_yaml(path), path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"lost\.yaml"):
        read_yaml(tmp_path / "lost.yaml")


class Laying(Settings):
    name: str
    inclination: Inclination
    ground: bool


@pytest.mark.parametrize(("name", "slope"), [("010", "1:40"), ("NO", "1 in 40"), ("2024-05-01", "1/40")])
def test_text_needs_no_quotes(name, slope, tmp_path):
    path = tmp_path / "case.yaml"
    path.write_text(f"name: {name}\ninclination: {slope}\nground: false")
    assert validate(Laying, read_yaml(path), path) == Laying(name=name, inclination=0.025, ground=False)
