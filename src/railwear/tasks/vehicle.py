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


def describe_vehicle(summary: dict[str, Any]) -> str:
    """The summary as text."""
    lines = [
        "{name}: {mass_kg:.0f} kg, {axle_load_kn:.1f} kN an axle, {bodies} bodies, "
        "{degrees_of_freedom} degrees of freedom".format(**summary),
        "Natural frequencies, undamped, with the wheelsets held:",
        *("  {frequency_hz:7.2f} Hz  {body} {motion} ({share:.0%})".format(**mode) for mode in summary["modes"]),
        "{wheel} on {rail} (conicity {equivalent_conicity_3mm:.3f}) at {speed_km_h:g} km/h: ".format(**summary)
        + ("stable" if summary["stable"] else "HUNTS"),
    ]
    if "critical_speed_km_h" in summary:
        lines.append(f"Critical speed: {summary['critical_speed_km_h'] or f'above {HIGHEST_SPEED_KM_H}'} km/h")
    return "\n".join(lines + summary["notes"])
