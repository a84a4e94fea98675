"""Runs groups of comparisons, and rewrites their tables and plots in the validation page."""

import argparse
from pathlib import Path

from railwear.validation.groups import GROUPS
from railwear.validation.page import has_block, markdown_tables, write_block, write_comparison

_OUTCOMES = ("passed", "failed", "skipped", "without bounds")


def _run_group(name: str, reference: Path, page: Path) -> str:
    """One of _OUTCOMES."""
    if missing := GROUPS[name].missing(reference):
        files = ", ".join(f"`{file}`" for file in missing)
        write_block(page, name, [f"**Skipped.** The reference folder lacks {files}."])
        print(f"{name}: skipped, as {reference} lacks {', '.join(missing)}", end="\n\n", flush=True)
        return "skipped"
    comparison = GROUPS[name].run(reference)
    write_comparison(page, name, comparison)
    print(name, *markdown_tables(comparison), sep="\n\n", end="\n\n", flush=True)
    if not comparison.bounded:
        return "without bounds"
    return "failed" if comparison.failed else "passed"


def main(arguments: list[str] | None = None) -> int:
    """The exit status: 1 if a bound does not hold, or if a group that was asked for by name is skipped."""
    known = ", ".join(GROUPS)
    parser = argparse.ArgumentParser("python -m railwear.validation", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"by default all of: {known}")
    parser.add_argument("--reference", type=Path, default=Path("../shared/reference"), help="default: %(default)s")
    parser.add_argument("--page", type=Path, default=Path("docs/validation.md"), help="default: %(default)s")
    options = parser.parse_args(arguments)
    if not options.page.is_file():
        parser.error(f"{options.page} does not exist; run this in the repository's root, or give --page")
    names = dict.fromkeys(options.names or GROUPS)
    for name in names:
        if name not in GROUPS:
            parser.error(f"no group is named {name}; choose from {known}")
        if not has_block(options.page, name):
            parser.error(f"{options.page} has no place for {name}; add the lines <!-- {name} --> and <!-- end -->")

    by_outcome: dict[str, list[str]] = {outcome: [] for outcome in _OUTCOMES}
    for name in names:
        by_outcome[_run_group(name, options.reference, options.page)].append(name)
    print("Groups:", ", ".join(f"{len(groups)} {outcome}" for outcome, groups in by_outcome.items()))
    for outcome in ("failed", "skipped"):
        if by_outcome[outcome]:
            print(f"{outcome.capitalize()}: {', '.join(by_outcome[outcome])}")
    return 1 if by_outcome["failed"] or (options.names and by_outcome["skipped"]) else 0
