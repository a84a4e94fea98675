"""`railwear.predict`: from files to the table of curves."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from railwear.files.settings import validate
from railwear.tasks.prediction import curves as route_curves
from railwear.tasks.prediction.assembly import predict_curves
from railwear.tasks.prediction.project import choose_study
from railwear.tasks.prediction.result import missing_notice
from railwear.track.routes import CantChoice


def predict(
    *routes: str | Path,
    config: str | Path | None = None,
    study: str | None = None,
    vehicle: str | None = None,
    speed_km_h: float | None = None,
    tracks: Sequence[str] = (),
    curves: Sequence[str] = (),
    from_m: float | None = None,
    to_m: float | None = None,
    straights: bool = False,
    register: str | Path | Sequence[str | Path] = (),
    register_columns: Sequence[str] = (),
    year: float | None = None,
    columns: Sequence[str] = (),
    cant: CantChoice | Mapping[str, Any] | None = None,
    results: str | Path = "results",
    cores: int | None = None,
) -> pd.DataFrame:
    """Both rails' wear and life on every curve of one or more routes.

    Parameters
    ----------
    *routes : str or Path
        Curve tables, or LandXML, railML or IFC files.
    config : str or Path, optional
        Holds the study that gives the traffic, track, limits and rules. By default config/config.yaml, and without
        that a metro's defaults.
    study : str, optional
        Its name, if the config has several studies of curves.
    vehicle : str, optional
        A catalogue name or a file, in place of the study's traffic.
    speed_km_h : float, optional
        The line's speed [km/h], in place of those in the files. A vehicle with a lower speed of its own keeps that.
    tracks, curves : sequence of str, optional
        Only the tracks with these names, and only the curves with these names or numbers.
    from_m, to_m : float, optional
        Only the curves that reach into this range of chainage [m].
    straights : bool, default False
        Give each straight a row too.
    register : path or sequence of paths, optional
        Tables of the rails that lie there today, or of `measure`. A curve table may hold the same columns.
    year : float, optional
        From which the life that is left is counted; by default this year.
    columns, register_columns : sequence of str, optional
        What the headings of the routes and of the register hold, as entries such as "Curve R=radius_ft".
    cant : mapping, optional
        For doubtful cant: `missing_cant_mm`, `suspect_cant`, or `cant_mm` by curve number.
    results : str or Path, default "results"
        The folder of the cache and of any trained study.
    cores : int, optional
        Simulations side by side; by default all cores.

    Returns
    -------
    pandas.DataFrame
        The rows and columns of curves.csv. A life of over 100 years is infinity. A curve without a result has NaN and
        a `remark`. `attrs["notes"]` lists what was assumed, after any word of missing curves.
    """
    chosen = choose_study(config, study, vehicle)
    tracks_read = route_curves.read_tracks(routes, tracks, validate(CantChoice, cant or {}, "cant"), columns)
    tables = [register] if isinstance(register, str | Path) else register
    on_record = chosen.register(tracks_read, tables, year, register_columns)
    rows = route_curves.chosen_curves(tracks_read, curves, from_m, to_m, straights)
    found = predict_curves(chosen, on_record, rows, speed_km_h, Path(results), cores)
    found.curves.attrs["notes"] = [*missing_notice(found), *found.notes]
    return found.curves
