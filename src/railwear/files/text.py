"""Users' files as bytes and text, and numbers as people spell them."""

import io
import math
import re
import unicodedata
from pathlib import Path

from railwear.errors import InputError

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "cp932", "cp1252"]
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([ '.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_PLAIN = re.compile(r"[+-]?(?:\d+(?:[.,]\d+|\.)?|[.,]\d+)(?:[eEdD][+-]?\d+)?")
_TO_PYTHON = str.maketrans(",dD", ".ee")
_TYPOGRAPHY = str.maketrans("\u2212\u2013\u2019", "--'")


def read_bytes(path: Path, limit: int) -> bytes:
    """The content of a file of at most `limit` bytes."""
    try:
        if path.stat().st_size > limit:
            raise InputError(f"{path}: over the limit of {limit / 1e6:g} MB; is it the right file?")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check the path") from None
    if not content:
        raise InputError(f"{path}: the file is empty; save or export it again")
    return content


def decode(content: bytes, path: Path, encoding: str | None = None) -> str:
    """Text with every line end as a line feed. Unless given, the encoding is detected among the usual ones."""
    import chardet

    encoding = encoding or chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)["encoding"]
    if encoding is None:
        raise InputError(f"{path}: not readable as text; save it as UTF-8 text, CSV or xlsx")
    return io.TextIOWrapper(io.BytesIO(content), encoding, errors="replace").read()


def fold(name: str) -> str:
    """A name without letter case, accents, spaces and punctuation, for comparing."""
    spelt = unicodedata.normalize("NFKD", name).casefold().replace("\u2030", "permille").replace("%", "pct")
    return "".join(filter(str.isalnum, spelt))


def parse_number(text: str) -> float:
    """A number with either decimal mark and perhaps grouped digits, or NaN. A lone mark is a decimal mark."""
    text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).strip()
    if not _PLAIN.fullmatch(text):
        grouped = _GROUPED.fullmatch(text)
        if not grouped:
            return math.nan
        text = text.replace(grouped[1], "")
    return float(text.translate(_TO_PYTHON))


def printable(text: str) -> str:
    """Users' text on one line, without the control characters that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)
