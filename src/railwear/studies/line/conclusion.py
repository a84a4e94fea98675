"""The plan of a line: chosen, simulated, checked, tried under other assumptions, and exported."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from railwear.files.atomic import replacing
from railwear.files.fingerprint import content_hash
from railwear.files.tables import write_table, write_workbook
from railwear.pipeline.plan import sample_key
from railwear.simulation.operation import LONGEST_LIFE_YEARS
from railwear.studies.line import tables
from railwear.studies.line.check import check_summary, check_table, simulate_check
from railwear.studies.line.outlooks import outlooks
from railwear.studies.line.planner import Planner
from railwear.studies.line.robustness import trials
from railwear.studies.line.study import PAGE_DATA, LineStudy


def conclude(study: LineStudy, exports: Path) -> dict[str, Any]:
    planner, objective = Planner(study), study.settings.objective
    checked = simulate_check(planner)
    # It lies in the cache, so that it goes when the simulations do.
    planned_before = study.cache.folder / "plans" / content_hash([sample_key(study), study.sample_count])[:12]
    plan = planner.plan(only_cached=objective.simulate_choices == "first_plan" and planned_before.exists())
    planned_before.parent.mkdir(exist_ok=True)
    planned_before.touch()

    tried, check, options = (
        trials(planner, plan),
        check_table(planner, plan, checked),
        tables.options_table(planner, plan),
    )
    found = {
        "plan": tables.plan_table(planner, plan, options, tried),
        "renewals": tables.renewals_table(planner, plan),
        "lubricators": tables.lubricators_table(planner, plan),
        "robustness": tables.robustness_table(tried),
        "options": options,
        "check": check.drop(columns="place").round(1),
        "costs": pd.DataFrame(list(study.costs), columns=["item", "value"]),
    }
    _export(found, study, exports)
    page = {name: table.to_dict("list") for name, table in found.items()} | {"outlooks": outlooks(planner, plan)}
    (exports / PAGE_DATA).write_text(json.dumps(page), encoding="utf-8")

    chosen, firsts = plan.chosen, planner.offers.first[plan.chosen]
    price, annual = planner.unit_costs(plan, study.costs)[:, chosen]
    estimated, simulated = planner.prices.annual[chosen] + annual, planner.as_simulated()[chosen] + annual
    is_change, baseline = chosen != firsts, float(planner.prices.annual[firsts].sum())
    savings = [baseline - estimated.sum(), *(own.baseline - own.planned for own in tried)]
    return {
        "baseline": baseline,
        "predicted": float(estimated.sum()),
        "simulated": float(np.where(is_change & ~np.isnan(simulated), simulated, estimated).sum()),
        "improved": bool(is_change.any()),
        "outlay": float((planner.prices.outlay[chosen] + price).sum()),
        "saving_range": [float(min(savings)), float(max(savings))],
        "changes": int(is_change.sum()),
        "changes_not_simulated": int((is_change & np.isnan(simulated)).sum()),
        "withdrawn": len(planner.withdrawn),
        "other_laws": {
            own.assumed.law: {"baseline": own.baseline, "optimum": own.planned, "survives": own.planned <= own.baseline}
            for own in tried
            if own.assumed.law
        },
        "check": check_summary(check),
    }


def _export(found: dict[str, pd.DataFrame], study: LineStudy, exports: Path) -> None:
    in_words = {name: table.replace(np.inf, f"over {LONGEST_LIFE_YEARS}") for name, table in found.items()}
    for name, table in in_words.items():
        with replacing(study.folder / "verification.csv" if name == "check" else exports / f"{name}.csv") as path:
            write_table(path, table)
    with replacing(exports / "plan.xlsx") as path:
        write_workbook(path, in_words | {"notes": {"note": study.notes()}})
