"""Content hashes of the package's own code and data, for caches that must never serve stale results."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]
KERNEL_SOURCES = ("kernels", "contact", "dynamics", "wear", "vehicles/schema.py")
_SUFFIXES = {".py", ".csv", ".yaml", ".html", ".json", ".txt", ".npz"}  # not an editor's or Python's by-products
_VEHICLES = "vehicles/catalogue/"


@cache
def source_hash(*parts: str, without: tuple[str, ...] = ()) -> str:
    """Hash of the named files and folders of the package, wherever it is installed.

    Catalogue vehicles are left out: whatever uses one hashes that one's content.
    """
    digest = hashlib.sha256()
    for part in parts:
        root = PACKAGE / part
        found = [path for path in root.rglob("[!.]*") if path.suffix in _SUFFIXES] if root.is_dir() else [root]
        for path in sorted(found):
            name = path.relative_to(PACKAGE).as_posix()
            if not name.startswith((_VEHICLES, "shipped/", *without)):
                digest.update(name.encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:16]


def content_hash(content: Any) -> str:
    """Hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:24]
