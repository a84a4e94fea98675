"""HTML pages that stand alone: pictures are embedded, and nothing is fetched."""

from base64 import b64encode
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from railwear.files.atomic import replacing

if TYPE_CHECKING:
    from railwear.report.blocks import Block


def _cell(value: Any) -> str:
    if value is None or value != value:
        return "\N{EN DASH}"
    if isinstance(value, float):
        return f"{value:.0f}" if 1e4 <= abs(value) < 1e7 else f"{value:.4g}"
    return str(value)


_TEMPLATES = Environment(loader=PackageLoader("railwear.report"), autoescape=True, undefined=StrictUndefined)
_TEMPLATES.filters["cell"] = _cell


def render_section(blocks: Iterable["Block"], figures: Path) -> str:
    """The blocks as HTML. Their pictures and captions are also written into the folder `figures`."""
    from railwear.report.blocks import Picture
    from railwear.report.saving import save_picture

    parts = []
    for block in blocks:
        image = ""
        if isinstance(block, Picture):
            save_picture(block.figure, path := figures / f"{block.name}.png")
            path.with_suffix(".txt").write_text(block.caption + "\n", encoding="utf-8")
            image = b64encode(path.read_bytes()).decode()
        parts.append({"type": type(block).__name__, "block": block, "image": image})
    return _TEMPLATES.get_template("section.html").render(parts=parts)


def write_page(sections: Mapping[str, str], path: Path) -> None:
    """A page of titled sections from `render_section`."""
    with replacing(path) as temporary:
        temporary.write_text(_TEMPLATES.get_template("page.html").render(sections=sections), encoding="utf-8")
