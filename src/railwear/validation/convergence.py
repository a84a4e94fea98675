"""How far finer numerics move the wear, and whether the catalogue's vehicles run steadily."""

from dataclasses import replace

import numpy as np
import pandas as pd

from railwear.dynamics.setup import Run
from railwear.simulation.stability import HUNTING_AMPLITUDE, critical_speed, residual_amplitude
from railwear.validation.comparison import Check, Comparison, percent_off
from railwear.validation.profile_paper import VEHICLES
from railwear.validation.runs import catalogue_run, curve, straight
from railwear.vehicles import load_vehicle
from railwear.wear.passage import simulate_passage

NOMINAL_TRACKS = (
    *((vehicle, rail, "high_speed_slab") for vehicle in VEHICLES for rail in ("60N", "CHN60")),
    ("metro_a", "CHN60", "metro_slab"),
    ("gz18", "60E1", "metro_slab"),
    ("manchester_1", "60E1", "ballasted"),
    ("c80", "CHN60", "ballasted"),
    *((vehicle, "60E1", "ballasted") for vehicle in ("loco_bobo", "loco_coco", "regional_emu")),
    *((wagon, "60E1", "ballasted") for wagon in ("y25_laden", "y25_empty", "wagon_32t")),
)


def _refinements(run: Run) -> dict[str, Run]:
    numerics, contact = run.numerics, run.contact
    finer = {"strips": 2 * contact.strips, "cells": 2 * contact.cells, "scan_step_mm": contact.scan_step_mm / 2}
    return {
        "half the step": replace(run, numerics=numerics.model_copy(update={"time_step_ms": numerics.time_step_ms / 2})),
        "twice the grid": replace(run, contact=contact.model_copy(update=finer)),
    }


def _changes(run: Run) -> dict[str, tuple[float, float, float]]:
    """By refinement [%]: in the worn area of both rails, in the deepest wear, and in the area of either rail."""
    usual, changes = simulate_passage(run).mean_rail_wear, {}
    for name, refined in _refinements(run).items():
        wear = simulate_passage(refined).mean_rail_wear
        total, peak, by_rail = (
            float(np.abs(percent_off(measure(wear, axis=axis), measure(usual, axis=axis))).max())
            for measure, axis in ((np.sum, None), (np.max, 1), (np.sum, 1))
        )
        changes[name] = total, peak, by_rail
    return changes


def compare_convergence() -> Comparison:
    """Vehicles on their own wheels are held to the bounds. A flange at the edge of seizure is reported beside them."""
    fast = {"irregularity": {"spectrum": "chinese_ballastless"}}
    slow = {"irregularity": {"spectrum": "fra_5"}, "support": "metro_slab"}
    open_line, tight = straight(400) + curve(7000, 150, 670, 600), curve(300, 120, 60, 300)
    groups = {
        "Crown, 300 km/h": [catalogue_run(vehicle, "60N", 300, open_line, fast) for vehicle in VEHICLES],
        "Flange, 60 km/h": [catalogue_run("metro_a", "CHN60", 60, tight, slow)],
        "Flange, 2 ms step": [catalogue_run("metro_a", "CHN60", 60, tight, slow, numerics={"time_step_ms": 2})],
        "Near seizure": [catalogue_run("metro_a", "CHN60", 60, tight, slow, wheel="S1002")],
    }
    rows = [
        (group, f"{run.vehicle.name} on {run.wheel.name}", name, *changes)
        for group, runs in groups.items()
        for run in runs
        for name, changes in _changes(run).items()
    ]
    table = pd.DataFrame(rows, columns=["Case", "Vehicle", "Refinement", "Total, %", "Peak, %", "One rail's total, %"])
    checks = [
        Check(f"{group}: {label.lower()} wear, %", table[f"{label}, %"][table["Case"] == group].max(), bound)
        for group in list(groups)[:-1]
        for label, bound in (("Total", 2), ("Peak", 5))
    ]
    return Comparison(checks, table.round(2))


def _nominal_runs() -> dict[str, Run]:
    return {
        f"{vehicle} on {rail}": catalogue_run(
            vehicle, rail, load_vehicle(vehicle).service_speed_km_h, straight(1), {"support": support}
        )
        for vehicle, rail, support in NOMINAL_TRACKS
    }


def compare_stability() -> Comparison:
    """Each catalogue vehicle at its service speed."""
    return Comparison(
        [
            Check(f"{name} at {3.6 * run.speed:.0f} km/h, mm", 1e3 * residual_amplitude(run), 1e3 * HUNTING_AMPLITUDE)
            for name, run in _nominal_runs().items()
        ]
    )


def critical_speeds() -> Comparison:
    """Each catalogue vehicle's nonlinear critical speed."""
    speeds = {name: critical_speed(run) for name, run in _nominal_runs().items()}
    rows = [(name, f"{3.6 * speed:.0f}" if speed else "above 600") for name, speed in speeds.items()]
    return Comparison(table=pd.DataFrame(rows, columns=["Vehicle", "Critical speed, km/h"]))
