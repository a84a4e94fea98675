"""What a prediction holds."""

from dataclasses import dataclass

import pandas as pd

from railwear.studies.alignment.measures import RAILS
from railwear.track.routes import Route


@dataclass(frozen=True)
class Prediction:
    """`curves` has a row for each curve. What is unknown is NaN, and a life of over 100 years is infinity."""

    curves: pd.DataFrame
    routes: dict[str, Route]
    """By the name in the `route` column."""
    tonnage_mt: float
    years: float
    calibrated: bool
    notes: list[str]

    @property
    def missing(self) -> pd.DataFrame:
        """The curves that have no result."""
        return self.curves[self.curves["rank"].isna()]

    def comparison(self) -> pd.DataFrame:
        """A row for each route."""
        rows, by_route = [], dict(list(self.curves.groupby("route", sort=False)))
        for name, route in self.routes.items():
            own = by_route.get(name, self.curves[:0])
            worst = own.dropna(subset="rank").sort_values("rank").head(1)
            rows.append(
                {
                    "route": name,
                    "length_km": route.length_m / 1e3,
                    "curves": len(own),
                    "without_result": int(own["rank"].isna().sum()),
                    "in_danger": int((own["danger"] != "").sum()),
                    "breaking_rules": int((own["broken_rules"] != "").sum()),
                    "worst_curve": "".join(worst["curve"]),
                    "least_years_to_limit": worst[[f"{rail}_years_to_limit" for rail in RAILS]].min().min(),
                    **{f"most_{rail}_wear_mm": own[f"{rail}_wear_mm"].max() for rail in RAILS},
                }
            )
        return pd.DataFrame(rows)


def missing_notice(found: Prediction) -> list[str]:
    """Lines that go before any result that lacks curves."""
    if found.missing.empty:
        return []
    return [
        f"INCOMPLETE: {len(found.missing)} of {len(found.curves)} curves have no result.",
        *(
            f"  {row['curve']} at {row['start_m']:.0f} m: {row['danger'] or row['remark']}"
            for row in found.missing.head(20).to_dict("records")
        ),
    ]
