"""The disk cache, on a tiny kernel. Each import of its module stands for a new process."""

import errno
import fcntl
import logging
import os
import runpy
import subprocess
import sys

import pytest

from railwear.kernels import machine_code
from railwear.kernels.compiled import entry_point

SOURCE = """from railwear.kernels.compiled import entry_point
@entry_point
def triple(x):
    return 3 * x
"""
HOLDER = "import fcntl, sys; f = open(sys.argv[1], 'w'); fcntl.flock(f, fcntl.LOCK_EX); print(flush=True); input()"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(machine_code, "_kernel_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def compiles(folder, caplog):
    """Runs the kernel afresh, checks its answer, and tells whether it had to be compiled."""

    def run(source=SOURCE, argument=2, answer=6):
        (path := folder.with_name("tiny.py")).write_text(source)
        caplog.clear()
        with caplog.at_level(logging.INFO, "railwear"):
            assert runpy.run_path(str(path), run_name=__name__)["triple"](argument) == answer
        return "compiling the kernel triple" in caplog.text

    return run


def test_code_and_types_count_but_comments_do_not(compiles):
    assert compiles()
    assert not compiles("# a comment that moves every line\n" + SOURCE)
    assert compiles(SOURCE.replace("3 *", "4 *"), answer=8)
    assert compiles(argument=0.5, answer=1.5)
    assert not compiles()


@pytest.mark.parametrize(
    "damage",
    [
        lambda code: b"",
        lambda code: code[: len(code) // 2],
        lambda code: code.replace(b"\x00\x00\x00", b"\x00\x01\x00"),
    ],
    ids=["emptied", "truncated", "garbled"],
)
def test_damaged_code_is_rebuilt_once(compiles, folder, damage):
    compiles()
    for path in folder.iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert compiles()
    assert not compiles()


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOSYS])
def test_a_file_system_without_locks_still_caches(compiles, folder, monkeypatch, number):
    def refuse(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(fcntl, "flock", refuse)
    monkeypatch.setattr(machine_code, "LONGEST_WAIT_S", -1)  # for ever, were it to wait
    assert compiles()
    (code,) = folder.glob("*.nbc")
    code.rename(code.with_suffix(".lock"))  # as a killed job leaves things
    assert compiles()
    assert not compiles()


def test_neither_a_stuck_nor_a_killed_holder_of_the_lock_stops_a_run(compiles, folder, monkeypatch):
    compiles()
    (code,) = folder.glob("*.nbc")
    command = [sys.executable, "-c", HOLDER, code.with_suffix(".lock")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        monkeypatch.setattr(machine_code, "LONGEST_WAIT_S", 0.1)
        code.unlink()
        assert compiles()
        monkeypatch.setattr(machine_code, "LONGEST_WAIT_S", -1)
        assert not compiles()
        holder.kill()
    code.unlink()
    assert compiles()


def test_a_cache_that_cannot_be_written_is_no_error(compiles, folder):
    folder.touch()
    assert compiles()
    assert compiles()


def test_a_closure_is_refused():
    factor = 3
    with pytest.raises(TypeError, match="closure"):
        entry_point(lambda x: factor * x)
