"""Runs every comparison, and rewrites the tables and plots of the validation page."""

import argparse
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from railwear.files.atomic import replacing
from railwear.validation import against_contact, against_orvd, convergence, manchester, profile_paper
from railwear.validation.closed_forms import compare_closed_forms
from railwear.validation.comparison import Check, Comparison
from railwear.validation.half_space import compare_half_space

ON_REFERENCE_FILES: dict[str, tuple[str, Callable[[Path], Comparison]]] = {
    "hertz": ("contact", against_contact.compare_hertz),
    "manchester_contact": ("contact", against_contact.compare_manchester_contact),
    "curving": ("vehicle", against_orvd.compare_curving),
    "irregular_straight": ("vehicle", against_orvd.compare_irregular_straight),
}
"""The folder of the reference that each needs."""
SELF_CONTAINED: dict[str, Callable[[], Comparison]] = {
    "half_space": compare_half_space,
    "manchester_vehicle": manchester.compare_manchester_vehicle,
    "manchester_critical_speed": manchester.manchester_critical_speed,
    "peak_forces": profile_paper.compare_peak_forces,
    "objective": profile_paper.compare_objective,
    "closed_forms": compare_closed_forms,
    "convergence": convergence.compare_convergence,
    "stability": convergence.compare_stability,
    "critical_speeds": convergence.critical_speeds,
}


def _markdown(table: pd.DataFrame) -> str:
    rows = [list(table.columns), ["---"] * table.shape[1], *table.to_numpy().tolist()]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def _check_row(check: Check) -> dict[str, str]:
    bound = "" if check.bound is None else f"{'≥' if check.at_least else '≤'} {check.bound:g}"
    return {
        "Figure": check.name,
        "Measured": f"{round(check.value, 4):.3g}",
        "Bound": bound + ("" if check.holds else " **missed**"),
    }


def _tables(comparison: Comparison) -> list[str]:
    tables = [pd.DataFrame(map(_check_row, comparison.checks)), comparison.table]
    return [_markdown(table) for table in tables if table is not None and not table.empty]


def update_page(page: Path, name: str, comparison: Comparison) -> None:
    """Replace what stands between <!-- name --> and <!-- end -->, and save the plot in a folder named as the page."""
    parts = _tables(comparison)
    if comparison.draw:
        with mpl.rc_context({"font.size": 8, "lines.linewidth": 1, "lines.markersize": 4}):
            figure = Figure((8, 3), layout="constrained")
            comparison.draw(figure)
            with replacing(page.with_suffix("") / f"{name}.png") as temporary:
                figure.savefig(temporary, dpi=100, metadata={"Software": None})
        parts.append(f"![{name.replace('_', ' ')}]({page.stem}/{name}.png)")
    block = "\n\n".join([f"<!-- {name} -->", *parts, "<!-- end -->"])
    text = re.sub(f"(?s)<!-- {name} -->.*?<!-- end -->", lambda _: block, page.read_text(encoding="utf-8"))
    with replacing(page) as temporary:
        temporary.write_text(text, encoding="utf-8")


def main(arguments: list[str] | None = None) -> int:
    """The exit status: 1 if a bound is missed."""
    known = [*ON_REFERENCE_FILES, *SELF_CONTAINED]
    parser = argparse.ArgumentParser("python -m railwear.validation", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"by default all of: {', '.join(known)}")
    parser.add_argument("--reference", type=Path, default=Path("../shared/reference"), help="default: %(default)s")
    parser.add_argument("--page", type=Path, default=Path("docs/validation.md"), help="default: %(default)s")
    options = parser.parse_args(arguments)
    if unknown := set(options.names) - set(known):
        parser.error(f"no comparison is named {', '.join(sorted(unknown))}; choose from {', '.join(known)}")
    if not options.page.is_file():
        parser.error(f"{options.page} does not exist; run this in the repository's root, or give --page")

    comparisons = SELF_CONTAINED | {
        name: partial(compare, options.reference / folder)
        for name, (folder, compare) in ON_REFERENCE_FILES.items()
        if (options.reference / folder).is_dir()
    }
    names, missed = options.names or known, []
    for name in filter(comparisons.__contains__, names):
        comparison = comparisons[name]()
        update_page(options.page, name, comparison)
        print(name, *_tables(comparison), sep="\n\n", end="\n\n", flush=True)
        missed += [f"{name}: {check.name}" for check in comparison.failed]
    if skipped := [name for name in names if name not in comparisons]:
        print(f"Skipped, as their files are not in {options.reference}: {', '.join(skipped)}")
    print("\n  ".join(["Missed:", *missed]) if missed else "No bound was missed.")
    return 1 if missed else 0
