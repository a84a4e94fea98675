import os

import pytest

from railwear.files import fingerprint
from railwear.files.fingerprint import code_hash

SOURCE = b"def area(a, b=0):\n    if a:\n        b += 1\n    return a * b, 'mm'\n"
REWORDED = b'''"""Areas."""
def area(
    a, b = 0,
):  # a comment
    """An area."""
    if (a): b += 1

    return (a*b, "mm")
'''


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))


def test_comments_docstrings_and_formatting_count_only_outside_python():
    assert code_hash({"a.py": SOURCE}) == code_hash({"a.py": REWORDED}) != code_hash({"b.py": SOURCE})
    assert code_hash({"a.txt": SOURCE}) != code_hash({"a.txt": REWORDED})


def test_every_change_of_meaning_counts():
    edits = [(b"=0", b"=" + value) for value in (b"0", b"0.0", b"False", b"None", b"''", b"'0'", b"[]", b"()", b"(")]
    edits += [(b"*", b"/"), (b"'mm'", b"'m'"), (b"    return", b"        return"), (b"a * b", b"b * a")]
    assert len({code_hash({"a.py": SOURCE.replace(*edit)}) for edit in edits}) == len(edits)


def test_the_answer_is_remembered_but_does_not_depend_on_that(tmp_path, monkeypatch):
    first = code_hash({"a.py": SOURCE})
    (remembered,) = tmp_path.glob("hashes/*")
    remembered.write_bytes(remembered.read_bytes()[:-1] + b"x")
    assert code_hash({"a.py": SOURCE}) == first
    with monkeypatch.context() as patch:
        patch.delattr(fingerprint, "_syntax")
        assert code_hash({"a.py": SOURCE}) == first
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NUMBA_CACHE_DIR", f"{os.devnull}/cache")
    assert code_hash({"a.py": SOURCE}) == first
