"""Files that only save time, such as machine code. One that is missing, damaged or cannot be written is no error."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from railwear.files.atomic import replacing

_WORKFLOW_FOLDER = Path(".snakemake")
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def scratch_folder() -> Path | None:
    """NUMBA_CACHE_DIR or the user's cache; None if it cannot be written.

    Where it is read-only, as on some clusters' nodes, a workflow uses a folder of its own.
    """
    from platformdirs import user_cache_path  # not needed for a command's help

    folders = [Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("railwear"))]
    if _WORKFLOW_FOLDER.is_dir():
        folders.append(_WORKFLOW_FOLDER / "kernels")
    for folder in folders:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK):
                return folder.absolute()
    return None


def write_scratch(path: Path, content: bytes) -> None:
    """Store `content` behind its checksum, if the disk allows."""
    with suppress(OSError), replacing(path) as temporary:
        temporary.write_bytes(hashlib.sha256(content).digest() + content)


def read_scratch(path: Path) -> bytes | None:
    """What `write_scratch` stored, or None unless it is intact."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return content if hashlib.sha256(content).digest() == checksum else None
