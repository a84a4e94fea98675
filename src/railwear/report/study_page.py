"""A study's page: what its kind shows, then how the result was reached."""

from importlib import import_module

import matplotlib

from railwear.files.atomic import replacing
from railwear.pipeline.stages import read_json
from railwear.pipeline.study import Study
from railwear.report import learning
from railwear.report.blocks import Heading, Text
from railwear.report.page import render_section, write_page


def write_study_page(study: Study) -> None:
    """Write report.html, the figures, and the section that the joint report takes."""
    summary = read_json(study.folder / "summary.json")
    kind = import_module(f"railwear.report.kinds.{study.settings.kind}")
    with matplotlib.rc_context({"text.parse_math": False, "legend.frameon": False}):  # users' names stay text
        blocks = [*kind.blocks(study, summary), *learning.other_laws(summary)]
        blocks += learning.blocks(study, summary) if study.searches else []
        blocks += [Heading("Assumptions"), *map(Text, summary["notes"])]
        section = render_section(blocks, study.folder / "figures")
    with replacing(study.folder / ".section.html") as temporary:
        temporary.write_text(section, encoding="utf-8")
    write_page({study.name: section}, study.folder / "report.html")
