"""What a user can ask of a vehicle: its weight, its natural frequencies and its stability."""

from typing import Any

from railwear.dynamics.modes import natural_modes
from railwear.dynamics.multibody import Multibody
from railwear.dynamics.setup import Run
from railwear.simulation.case import conicity_of, notes
from railwear.simulation.stability import HUNTING_AMPLITUDE, critical_speed, residual_amplitude

HIGHEST_SPEED_KM_H = 600


def summarise_vehicle(run: Run, find_critical_speed: bool) -> dict[str, Any]:
    """Stability is judged on the run's profiles, support and friction, at its speed."""
    vehicle, multibody = run.vehicle, Multibody(run.vehicle)
    summary = {
        "name": vehicle.name,
        "mass_kg": vehicle.mass_kg,
        "axle_load_kn": vehicle.axle_load_n / 1e3,
        "bodies": len(multibody.bodies),
        "degrees_of_freedom": multibody.freedoms,
        "modes": [mode._asdict() for mode in natural_modes(vehicle)],
        "wheel": run.wheel.name,
        "rail": run.rails[1].name,
        "equivalent_conicity_3mm": conicity_of(run),
        "speed_km_h": round(3.6 * run.speed, 6),
        "stable": residual_amplitude(run) <= HUNTING_AMPLITUDE,
        "notes": notes(run),
    }
    if find_critical_speed:
        speed = critical_speed(run, HIGHEST_SPEED_KM_H / 3.6)
        summary["critical_speed_km_h"] = speed and round(3.6 * speed)
    return summary
