"""Writing pictures."""

import warnings
from pathlib import Path

from matplotlib.figure import Figure

from railwear.errors import InputError
from railwear.files.atomic import replacing

_SUFFIXES = (".png", ".svg", ".pdf")
_SIGNATURE = "drawn by railwear"


def save_picture(figure: Figure, path: Path) -> None:
    """Write the figure in the format that the name ends in."""
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"{path}: a picture's name must end in {', '.join(_SUFFIXES)}")
    if path.exists() and _SIGNATURE.encode() not in path.read_bytes():
        raise InputError(f"{path} would be overwritten, but railwear did not draw it; move it, or choose another name")
    with replacing(path) as temporary, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(temporary, dpi=130, metadata={"Creator": _SIGNATURE})
