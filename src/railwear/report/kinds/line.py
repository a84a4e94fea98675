"""A line's plan: the decision, what it costs and when, and then any one curve."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from railwear.pipeline.stages import read_json
from railwear.report.blocks import Block, Heading, Panel, Table, Text
from railwear.report.line_pictures import renewals_picture, strip_picture
from railwear.simulation.operation import LONGEST_LIFE_YEARS
from railwear.studies.line.costs import example_note
from railwear.studies.line.options import NOTHING
from railwear.studies.line.study import PAGE_DATA, LineStudy
from railwear.studies.register.entries import BY_SIDE

_MOST_ROWS = 25
_MOST_NAMES = 8
_SOON_YEARS = 5
_TRUSTED_PCT = {"max_life_error_pct": 10, "max_regret_pct": 3}


def blocks(study: LineStudy, summary: dict[str, Any]) -> Iterator[Block]:
    data, optimum = read_json(study.folder / "optimum" / PAGE_DATA), summary["optimum"]
    outlooks = data.pop("outlooks")
    tables = {name: pd.DataFrame(columns) for name, columns in data.items()}
    plan = tables["plan"]
    for prefix in ("", "untreated_"):
        lives = plan[[f"{prefix}{rail}_years_left" for rail in BY_SIDE]].to_numpy()
        limits = plan[[f"{prefix}{rail}_limit" for rail in BY_SIDE]].to_numpy()
        plan[f"{prefix}years"] = lives.min(axis=1)
        plan[f"{prefix}end"] = [
            f"{BY_SIDE[side]}, {own[side]}" if own[side] != "none" else ""
            for own, side in zip(limits, lives.argmin(axis=1), strict=True)
        ]
    ranked = plan.sort_values("rank")
    yield from _decision(study, optimum, ranked, tables["lubricators"])

    yield Heading("Renewals")
    yield renewals_picture(tables["renewals"], study.settings.objective.currency)
    yield Table(
        f"The first ten years; the workbook has {len(tables['renewals'])}. Metres are of single rail.",
        ("Year", "Nothing done, m", "Cost", "With the plan, m", "Cost"),
        [(year, *map(_money, rest)) for year, *rest in tables["renewals"].head(10).itertuples(index=False)],
    )
    yield Heading("Ranked list")
    yield _ranked(ranked)
    yield strip_picture(plan, study.railway.route.name)
    yield Heading("Any curve or straight")
    yield Panel("line_places.html", _places(plan, tables["options"]) | {"outlooks": outlooks})
    yield Heading("How far the plan can be trusted")
    yield Text(_check(optimum["check"]))
    yield Table(
        "The same plan under other assumptions, one at a time. A choice is overturned if its remedy no longer pays, "
        "or if a place is left alone though a remedy would save a tenth.",
        ("Assumption", "Nothing done", "With the plan", "Saving a year", "Choices overturned"),
        [(name, *map(_money, costs), count) for name, *costs, count in tables["robustness"].itertuples(index=False)],
    )
    yield Table("The costs that were used.", ("Item", "Value"), tables["costs"].to_numpy().tolist())


def _rows(table: pd.DataFrame) -> Iterator[Any]:
    return iter(table.itertuples())


def _money(amount: float) -> str:
    return f"{amount:z,.0f}"


def _years(years: float) -> str:
    return f"over {LONGEST_LIFE_YEARS}" if np.isinf(years) else "" if np.isnan(years) else f"{years:.1f}"


def _named(rows: pd.DataFrame) -> str:
    return ", ".join(rows["curve"][:_MOST_NAMES]) + f" and {len(rows) - _MOST_NAMES} more" * (len(rows) > _MOST_NAMES)


def _decision(study: LineStudy, optimum: dict[str, Any], ranked: pd.DataFrame, units: pd.DataFrame) -> Iterator[Block]:
    objective, changed = study.settings.objective, ranked[ranked["option"] != NOTHING]

    def amount(value: float) -> str:
        return f"{_money(float(f'{value:.3g}'))} {objective.currency}".strip()

    baseline, saving = optimum["baseline"], optimum["baseline"] - optimum["predicted"]
    curves = int(changed["radius_m"].notna().sum())
    budget = "" if objective.budget is None else f" within the budget of {_money(objective.budget)}"
    if changed.empty:
        decision = f"Do nothing: no remedy{budget} pays. Renewals and grinding cost {amount(baseline)} a year."
    else:
        low, high = map(amount, optimum["saving_range"])
        decision = (
            f"Treat {curves} of {ranked['radius_m'].notna().sum()} curves"
            + f" and {len(changed) - curves} straights" * (len(changed) > curves)
            + f", for an outlay of {amount(optimum['outlay'])}{budget}. That saves {amount(saving)} a year, or "
            f"{saving / baseline:.0%} of the {amount(baseline)} that renewals and grinding cost with nothing done. "
            f"Under the other assumptions that were tried, the saving is {low} to {high}."
        )
    yield Text(" ".join([decision, *(["The costs are examples."] if example_note(study.costs) else [])]), stressed=True)
    yield from _warnings(optimum, ranked)
    if not changed.empty:
        remedies = changed.assign(remedy=changed["option"].str.replace(r"cant \d+ mm", "another cant", regex=True))
        yield Table(
            "What to do.",
            ("Remedy", "Where", "Outlay", "Saving a year"),
            [
                (remedy, _named(own), _money(own["outlay"].sum()), _money(own["annual_saving"].sum()))
                for remedy, own in remedies.groupby("remedy", sort=False)
            ],
        )
    if not units.empty:
        yield Table(
            "Lubricators to install" + f"; the workbook has all {len(units)}" * (len(units) > _MOST_ROWS) + ".",
            ("Treatment", "At km", "Units", "Curves served", "Price", "Cost a year"),
            [
                (
                    own.treatment,
                    f"{own.at_m / 1e3:.3f}",
                    own.units,
                    own.curves,
                    _money(own.price),
                    _money(own.annual_cost),
                )
                for own in _rows(units.head(_MOST_ROWS))
            ],
        )


def _warnings(optimum: dict[str, Any], ranked: pd.DataFrame) -> Iterator[Block]:
    if len(doubtful := ranked[ranked["overturned_by"] != ""]):
        yield Text(
            f"The choice at {len(ranked) - len(doubtful)} of {len(ranked)} places survives the ranges of the wear "
            f"coefficients, the laws and the costs. It does not at {_named(doubtful)}."
        )
    else:
        yield Text("Every choice survives the ranges of the wear coefficients, the laws and the costs that were tried.")
    if len(soon := ranked[ranked["years"] < _SOON_YEARS].sort_values("years")):
        yield Text(f"Even with the plan, a rail is due for renewal within {_SOON_YEARS} years at {_named(soon)}.")
    if len(unsafe := ranked[ranked["danger"] != ""]):
        yield Text(
            f"DANGER in the simulation of {_named(unsafe)}; the first: {unsafe['danger'].iloc[0]}.", stressed=True
        )
    if count := optimum["changes_not_simulated"]:
        yield Text(
            f"{count} of the {optimum['changes']} remedies rest on shared histories alone. Before you sign, set "
            "objective.simulate_choices to always and run again.",
            stressed=True,
        )
    if any((optimum["check"][name] or 0) > most for name, most in _TRUSTED_PCT.items()):
        yield Text(f"{_check(optimum['check'])} More samples make the estimates closer.", stressed=True)


def _check(check: dict[str, Any]) -> str:
    text = f"All {check['options']} options were simulated on {check['curves']} curves picked at random."
    text += f" {check['failed']} of those simulations failed." * bool(check["failed"])
    if None in check.values():
        return text
    return (
        f"{text} The estimated life of the first rail to end was off by {check['mean_life_error_pct']:.1f} % on "
        f"average and {check['max_life_error_pct']:.1f} % at most. The chosen option cost at most "
        f"{check['max_regret_pct']:.1f} % more than the best. That compares the model with itself, not with track."
    )


def _ranked(ranked: pd.DataFrame) -> Table:
    shown = ranked.head(_MOST_ROWS)
    return Table(
        "Places with a remedy by their saving, and then the others by the years that are left to their first renewal."
        + f" The first {len(shown)} of {len(ranked)}; the workbook has all." * (len(shown) < len(ranked)),
        (
            "Place",
            "km",
            "R m",
            "Years left",
            "Ended by",
            "Remedy",
            "Years then",
            "Saving a year",
            "Payback years",
            "Survives",
        ),
        [
            (
                own.curve,
                f"{own.start_m / 1e3:.2f}",
                None if np.isnan(own.radius_m) else round(own.radius_m),
                _years(own.untreated_years),
                own.untreated_end,
                own.option,
                _years(own.years),
                _money(own.annual_saving),
                _years(own.payback_years),
                "no" if own.overturned_by else "yes",
            )
            for own in _rows(shown)
        ],
    )


def _places(plan: pd.DataFrame, options: pd.DataFrame) -> dict[str, Any]:
    """For the page's script. Options are rows of numbers, in which a text is an index into `words`."""
    texts = ["option", *(f"{rail}_limit" for rail in BY_SIDE)]
    codes, words = pd.factorize(options[texts].to_numpy().ravel())
    figures = [
        f"{name}{rail}_{figure}" for name, figure in (("", "years_left"), ("next_", "life_years")) for rail in BY_SIDE
    ]
    figures += ["annual_cost", "annual_saving", "outlay", "payback_years", "simulated_annual_cost", "chosen"]
    numbers = np.column_stack([codes.reshape(-1, len(texts)), options[figures].to_numpy(float)])
    rows = [[None if not np.isfinite(x) else int(x) if x.is_integer() else x for x in row] for row in numbers.tolist()]
    starts = [*np.flatnonzero(options["option"] == NOTHING), len(options)]
    places = [
        {"name": own["curve"], "rank": own["rank"], "about": _about(own), "options": rows[first:stop]}
        for own, first, stop in zip(plan.to_dict("records"), starts, starts[1:], strict=False)
    ]
    return {"places": places, "words": words.tolist()}


def _about(own: dict[Any, Any]) -> str:
    shape = (
        "A straight" if np.isnan(own["radius_m"]) else f"R {own['radius_m']:.0f} m with {own['cant_mm']:g} mm of cant"
    )
    parts = [f"{shape}, km {own['start_m'] / 1e3:.3f} to {own['end_m'] / 1e3:.3f}, {own['mt_per_year']:g} Mt a year."]
    for rail in BY_SIDE:
        correction = own[f"{rail}_correction"]
        parts.append(
            f"The {rail} rail is {own[f'{rail}_grade']}, with {own[f'{rail}_today_side_mm']:.1f} mm of side wear and "
            f"{own[f'{rail}_today_vertical_mm']:.1f} mm of vertical wear today"
            + f"; it was measured to wear {correction:g} times as fast as simulated" * (correction != 1)
            + "."
        )
    parts += [f"The choice is overturned by: {own['overturned_by']}."] * bool(own["overturned_by"])
    return " ".join(parts + [f"DANGER: {own['danger']}."] * bool(own["danger"]))
