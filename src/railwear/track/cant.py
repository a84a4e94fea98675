"""Cant and the gauge: the base over which cant is measured, and the cant that balances a curve."""

from typing import TypeVar, cast

import numpy as np

Values = TypeVar("Values", float, np.ndarray)

_HEAD_ALLOWANCE_MM = 65  # 1500 mm less the standard gauge
_GRAVITY = 9.81


def rail_spacing_m(gauge_mm: Values) -> Values:
    """The distance between the running circles on the two rail heads, over which cant is measured.

    It is the gauge plus 65 mm, about one rail head, which gives standard gauge its conventional 1500 mm. Railways
    of other gauges use bases within about 15 mm of this rule [R], such as 1060 mm on metre gauge.

    Parameters
    ----------
    gauge_mm : float or array
        The track gauge [mm].

    Returns
    -------
    float or array
        The spacing [m].

    References
    ----------
    EN 13803:2017, Track alignment design parameters, for the 1500 mm [R].
    """
    return (gauge_mm + _HEAD_ALLOWANCE_MM) / 1e3


def equilibrium_cant_mm(radius_m: Values, speed_km_h: Values | float, gauge_mm: Values | float) -> Values:
    """The cant at which a vehicle feels no lateral acceleration. Less the applied cant, it is the cant deficiency.

    It is e v^2 / (g R), where e is `rail_spacing_m`. On standard gauge that is the familiar 11.8 V^2 / R.

    Parameters
    ----------
    radius_m : float or array
        The curve's radius [m].
    speed_km_h : float or array
        The speed [km/h].
    gauge_mm : float or array
        The track gauge [mm].

    Returns
    -------
    float or array
        The cant [mm].

    References
    ----------
    EN 13803:2017, Track alignment design parameters [R].
    """
    spacing = rail_spacing_m(cast(Values, gauge_mm))
    return 1e3 * spacing * (speed_km_h / 3.6) ** 2 / (_GRAVITY * radius_m)
