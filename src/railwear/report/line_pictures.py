"""The pictures of a line's plan."""

import numpy as np
import pandas as pd
from matplotlib.ticker import StrMethodFormatter

from railwear.files.text import printable
from railwear.report.blocks import OPTIMISED, ORIGINAL, Picture, grid
from railwear.simulation.operation import LONGEST_LIFE_YEARS

_REMEDIES = {"grease": "grease", "modifier": "modifier", "cant": "cant", "harder steel": "renewal", "grinding": "grind"}
"""Each with a word that marks it in an option's name."""
_OVER = LONGEST_LIFE_YEARS + 5  # where a longer life is drawn
_MOST_LABELS = 8


def renewals_picture(renewals: pd.DataFrame, currency: str) -> Picture:
    figure, ((axis,),) = grid()
    for shift, name, label, colour in (
        (-0.2, "untreated", "nothing done", ORIGINAL),
        (0.2, "planned", "plan", OPTIMISED),
    ):
        axis.bar(renewals["year"] + shift, renewals[f"{name}_cost"], 0.4, color=colour, label=label)
    axis.set_ylabel(f"renewals {printable(currency)}")
    axis.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axis.legend()
    return Picture("renewals", figure, "What the rails that fall due in each year cost to renew, at today's prices.")


def strip_picture(plan: pd.DataFrame, title: str) -> Picture:
    figure, ((bends,), (lives,), (remedies,)) = grid(3, 1, 1.9, sharex=True, height_ratios=[1, 2.2, 1.1])
    starts, ends = plan["start_m"].to_numpy() / 1e3, plan["end_m"].to_numpy() / 1e3
    curvature = np.nan_to_num(np.where(plan["turn"] == "right", 1e3, -1e3) / plan["radius_m"].to_numpy(float))
    bends.fill(
        np.column_stack([starts, starts, ends, ends]).ravel(), np.outer(curvature, [0, 1, 1, 0]).ravel(), color=ORIGINAL
    )
    bends.set_ylabel("1/R [1/km]\nright +")
    bends.set_title(printable(title), loc="left")

    middles, size = (starts + ends) / 2, 4 if len(plan) < 200 else 1.5
    low, high, before, planned = (
        np.minimum(plan[name], _OVER) for name in ("years_low", "years_high", "untreated_years", "years")
    )
    lives.vlines(middles, low, high, OPTIMISED, linewidth=size / 2, alpha=0.25, label="range of the plan")
    lives.plot(middles, before, "o", color=ORIGINAL, markersize=size, label="nothing done")
    lives.plot(middles, planned, "o", color=OPTIMISED, markersize=size, fillstyle="none", label="plan")
    labelled: list[float] = []
    for index in np.argsort(np.asarray(before)):
        if len(labelled) < _MOST_LABELS and all(abs(middles[index] - x) > np.ptp(middles) / 20 for x in labelled):
            labelled.append(middles[index])
            name, at = printable(plan["curve"][index])[:12], (middles[index], before[index])
            lives.annotate(name, at, (0, -11), textcoords="offset points", ha="center", fontsize=8)
    lives.set_yticks([0, 25, 50, 75, _OVER], ["0", "25", "50", "75", f"over {LONGEST_LIFE_YEARS}"])
    lives.set(ylabel="years to the first renewal", ylim=(-12, _OVER + 5))
    lives.legend(ncols=3, loc="lower right", bbox_to_anchor=(1, 1))

    for row, word in enumerate(_REMEDIES.values()):
        has = plan["option"].str.contains(word).to_numpy()
        remedies.broken_barh(
            list(zip(starts[has], (ends - starts)[has], strict=True)), (row - 0.3, 0.6), color=OPTIMISED
        )
    remedies.set_yticks(range(len(_REMEDIES)), list(_REMEDIES))
    remedies.set(xlabel="chainage [km]", ylim=(len(_REMEDIES) - 0.5, -0.5))
    remedies.ticklabel_format(axis="x", useOffset=False)
    return Picture("strip", figure, "Along the line: its curves, the life that is left, and the remedies of the plan.")
