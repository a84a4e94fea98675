"""Join the studies' pages into one."""

from pathlib import Path

from railwear.report.page import write_page
from railwear.tasks.jobs import logged

with logged(snakemake, "report"):
    sections = {Path(name).parent.name: Path(name).read_text(encoding="utf-8") for name in snakemake.input.sections}
    write_page(sections, Path(snakemake.output[0]))
