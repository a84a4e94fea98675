"""Content hashes of the package's own code and data, for caches that must never serve stale results."""

import ast
import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from railwear.files.scratch import read_scratch, scratch_folder, write_scratch

PACKAGE = Path(__file__).parents[1]
KERNEL_SOURCES = ("kernels", "contact", "dynamics", "wear", "vehicles/schema.py")
_SUFFIXES = {".py", ".csv", ".yaml", ".html", ".json", ".txt", ".npz"}  # not an editor's or Python's by-products
_VEHICLES = "vehicles/catalogue/"
_OWN_SOURCE = Path(__file__).read_bytes()


@cache
def source_hash(*parts: str, without: tuple[str, ...] = ()) -> str:
    """`code_hash` of the named files and folders of the package, wherever it is installed.

    Catalogue vehicles are left out: whatever uses one hashes that one's content.
    """
    files = {}
    for part in parts:
        root = PACKAGE / part
        found = [path for path in root.rglob("[!.]*") if path.suffix in _SUFFIXES] if root.is_dir() else [root]
        for path in sorted(found):
            name = path.relative_to(PACKAGE).as_posix()
            if not name.startswith((_VEHICLES, "shipped/", *without)):
                files[name] = path.read_bytes()
    return code_hash(files)


def code_hash(files: dict[str, bytes]) -> str:
    """Hash of files' names and contents, without the comments, docstrings and formatting of the Python ones.

    Parsing is slow, so the answer is kept on disk under the hash of the bytes, this module's included.
    """
    folder = scratch_folder()
    remembered = folder and folder / "hashes" / _bytes_hash(files | {"": _OWN_SOURCE})
    if remembered and (known := read_scratch(remembered)):
        return known.decode()
    answer = _bytes_hash({name: _syntax(text) if name.endswith(".py") else text for name, text in files.items()})
    if remembered:
        write_scratch(remembered, answer.encode())
    return answer


def _bytes_hash(files: dict[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name, content in files.items():
        digest.update(f"{name}\0{len(content)}\0".encode() + content)
    return digest.hexdigest()[:16]


@cache
def _syntax(source: bytes) -> bytes:
    try:
        return ascii(_outline(ast.parse(source))).encode()
    except SyntaxError:  # a module in the middle of an edit, which this process may never import
        return source


def _outline(node: Any) -> Any:
    """A syntax tree as plain lists. Empty fields are left out, since each version of Python adds some."""
    if isinstance(node, list):
        return [_outline(item) for item in node if not _is_docstring(item)]
    if not isinstance(node, ast.AST):
        return node
    fields = [(name, _outline(value)) for name, value in ast.iter_fields(node)]
    return [type(node).__name__, *(field for field in fields if field[1] not in (None, []))]


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)


def content_hash(content: Any) -> str:
    """Hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:24]
