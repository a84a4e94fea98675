"""How a vehicle's wheels wear with distance, and when they need reprofiling."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from railwear.contact.settings import Lubrication
from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.profiles import Profile
from railwear.simulation.case import Case, notes, prepare_run
from railwear.simulation.wheel_duty import Condition, line_spectrum, on_line, route_duty, usual_duty
from railwear.simulation.wheel_limits import WheelLimits
from railwear.simulation.wheels import WheelWearing, wheel_at
from railwear.vehicles import load_vehicle
from railwear.wear.passage import RunFailed
from railwear.wear.settings import WearSettings

_DISTANCE_NOTE = "Distances are uncalibrated: use them to compare wheels and routes, not to plan a depot's work."


@dataclass(frozen=True)
class WheelLife:
    """A wheel from new until it is reprofiled.

    Attributes
    ----------
    by_distance : pandas.DataFrame
        A row for each step of wear: `distance_km`, `tread_wear_mm`, `deepest_wear_mm`, `flange_height_mm`,
        `flange_thickness_mm`, `flange_qr_mm`, `hollow_mm` and `conicity`.
    profiles : pandas.DataFrame
        The points `y_mm` and `z_mm` of the wheel at each `distance_km`.
    duty : pandas.DataFrame
        The conditions that wore it, each with its `share` of the distance.
    limit : str
        What ended it: a column of `by_distance`, "hunting" or "derailment".
    worn_wheel : Profile
        The wheel at that limit.
    notes : list of str
        What is estimated or assumed.
    """

    by_distance: pd.DataFrame
    profiles: pd.DataFrame
    duty: pd.DataFrame
    limit: str
    worn_wheel: Profile
    notes: list[str]

    @property
    def distance_km(self) -> float:
        """The distance to the limit."""
        return float(self.by_distance["distance_km"].iloc[-1])

    @property
    def tread_wear_mm_per_100000_km(self) -> float:
        """The mean over that distance."""
        return 1e5 * float(self.by_distance["tread_wear_mm"].iloc[-1]) / self.distance_km


def wear_wheels(
    vehicle: str | Path,
    *,
    route: str | Path | Mapping[str, Any] | None = None,
    rail: str | Path = "CHN60",
    wheel: str | Path | None = None,
    speed_km_h: float | None = None,
    limits: WheelLimits | Mapping[str, Any] | None = None,
    gauge_mm: float | None = None,
    rail_inclination: float | str = "1/40",
    support: str = "high_speed_slab",
    spectrum: str | None = None,
    lubrication: Lubrication | str = "grease",
    wear: WearSettings | Mapping[str, Any] | None = None,
) -> WheelLife:
    """Wear a vehicle's wheels against distance, until they reach a reprofiling limit.

    The vehicle pulls and brakes over a mix of straight track and curves, on rails with a spread of gauge, inclination
    and wear. The mean wear of its wheels is taken off in steps, as in [1]_. It takes a few seconds.

    Parameters
    ----------
    vehicle : str or Path
        A catalogue name or a vehicle file.
    route : str, Path or mapping, optional
        A route file whose curves and gradients give the mix, or the keys of a case's `track.route`. By default, the
        mix of a line that is built for the speed [E].
    rail : str or Path
        The new rail: a catalogue name or a profile file. Conicity and hunting are judged on it.
    wheel : str or Path, optional
        In place of the vehicle's own.
    speed_km_h : float, optional
        The line speed [km/h], by default the vehicle's service speed. The train slows for sharp curves.
    limits : WheelLimits or mapping, optional
        Any of `flange_thickness_mm`, `flange_height_mm`, `flange_qr_mm`, `hollow_mm`, `conicity` and `distance_km`.
    gauge_mm : float, optional
        The track gauge [mm], by default 1435.
    rail_inclination : float or str
        A slope, such as 0.025 or "1/40".
    support : str
        "high_speed_slab", "metro_slab", "ballasted" or "rigid".
    spectrum : str, optional
        Of the track's irregularity. By default, and in place of one too rough for the speed, the usual one [E].
    lubrication : Lubrication or str
        Of both rails or flanges, such as "grease" or "dry".
    wear : WearSettings or mapping, optional
        The wear law and its scales, as under a case's `wear`.

    Returns
    -------
    WheelLife
        The measures and the profiles by distance, and the limit that ended them.

    Raises
    ------
    InputError
        If an input is wrong, or the vehicle cannot run the mix on new wheels.

    References
    ----------
    .. [1] T. Jendel, "Prediction of wheel profile wear: comparisons with field measurements", Wear 253 (2002) 89-99.

    Examples
    --------
    >>> life = wear_wheels("crh380a", rail="60N", limits={"conicity": 0.15})
    >>> life.limit
    'conicity'
    """
    track: dict[str, Any] = {"rail_inclination": rail_inclination, "support": support}
    if gauge_mm is not None:  # left unset, it makes a route of another gauge an error
        track["gauge_mm"] = gauge_mm
    if spectrum is not None:
        track["irregularity"] = {"spectrum": spectrum}
    if route is None:
        track["sections"] = [{"kind": "straight", "length_m": 1}]
    else:
        track["route"] = dict(route) if isinstance(route, Mapping) else {"file": str(route)}
    keys = {
        "vehicle": str(vehicle),
        "wheel": wheel and str(wheel),
        "rail": str(rail),
        "speed_km_h": load_vehicle(vehicle).service_speed_km_h if speed_km_h is None else speed_km_h,
        "wear": wear or {},
        "track": track,
    }
    case = validate(Case, keys, "options")
    given, speed = prepare_run(case), case.speed_km_h
    run = on_line(given, speed, validate(Lubrication, lubrication, "lubrication"))
    duty = usual_duty(speed, case.track.gauge_mm) if route is None else route_duty(case.track, speed)
    try:
        history = WheelWearing(run, duty, case.wear, validate(WheelLimits, limits or {}, "limits")).run()
    except RunFailed as failure:
        raise InputError(f"wearing the wheels: {failure}; check the vehicle, the speed and the route") from None

    distances = history["distance_km"]
    worn_wheel = wheel_at(history, run.wheel, distances[-1])
    limit, y, z = (history.pop(name) for name in ("limit", "y", "z"))
    points = {"distance_km": np.repeat(distances, y.shape[1]), "y_mm": 1e3 * y.ravel(), "z_mm": 1e3 * z.ravel()}
    estimated = "The pull, the braking and the state of the rails" + (
        ", and the mix of curves," if route is None else ""
    )
    return WheelLife(
        by_distance=pd.DataFrame(history),
        profiles=pd.DataFrame(points),
        duty=pd.DataFrame(duty, columns=Condition._fields, dtype=float).assign(
            spectrum=line_spectrum(case.track, speed)
        ),
        limit=str(limit),
        worn_wheel=worn_wheel,
        notes=[_DISTANCE_NOTE, f"{estimated} are estimates [E].", *notes(given)],
    )
