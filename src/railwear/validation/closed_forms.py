"""The simulator against results that can be written down."""

from dataclasses import replace

import numpy as np
from scipy.optimize import brentq
from scipy.signal import periodogram
from scipy.special import elliprd

from railwear.contact.conicity import equivalent_conicity
from railwear.contact.elasticity import CONTACT_MODULUS, SHEAR_MODULUS, kalker_coefficients
from railwear.contact.settings import ContactSettings
from railwear.contact.single import lower_wheel, roll_ellipse, solved_patches
from railwear.dynamics.track_errors import TrackErrors
from railwear.profiles import Profile
from railwear.track import SPECTRA, Irregularity, generate_irregularity
from railwear.validation.comparison import Check, Comparison, percent_off
from railwear.validation.contact import rolling_wheel
from railwear.validation.runs import catalogue_run, curve, straight
from railwear.vehicles import Vehicle
from railwear.vehicles.schema import GRAVITY
from railwear.wear.bins import BIN
from railwear.wear.passage import record_passage, simulate_passage
from railwear.wear.settings import WearChart, WearSettings


def cone(taper: float) -> Profile:
    """A conical tread, with a flange well clear of the rail."""
    y = np.linspace(-0.060, 0.060, 2401)
    return Profile("cone", "wheel", y, -taper * y + np.maximum(-0.050 - y, 0))


def round_rail(radius: float, centre: float) -> Profile:
    """A laid rail whose head is one arc of this radius [m], with its top `centre` [m] from the track's middle."""
    angle = np.arcsin(min(0.035 / radius, 0.6)) * np.linspace(-1, 1, 1401)
    return Profile("arc", "rail", centre + radius * np.sin(angle), radius * (1 - np.cos(angle)))


def hertz_ellipse(radius_along: float, radius_across: float, load: float) -> tuple[float, float]:
    """Hertz's semi-axes [m] along and across, by Carlson's integral, for radii [m] and a load [N]."""
    squared = brentq(lambda k: elliprd(0, 1, k) / elliprd(0, k, 1) - radius_along / radius_across, 1e-4, 1e4)
    a = (load * radius_along * elliprd(0, squared, 1) / (np.pi * CONTACT_MODULUS)) ** (1 / 3)
    return a, a * np.sqrt(squared)


def _worst(name: str, ours: object, exact: object, bound: float) -> Check:
    return Check(f"{name}, %", np.abs(percent_off(np.array(ours), np.array(exact))).max(), bound)


def _hertz() -> Check:
    ours, exact = [], []
    for model in ("hertz", "kik_piotrowski"):
        for radius, load in ((0.08, 100e3), (0.3, 70e3), (1.0, 20e3)):
            contact = rolling_wheel(cone(0), round_rail(radius, 0.75), ContactSettings(model=model, friction=1e-5))
            lower_wheel(contact, load)
            patch, (a, b) = solved_patches(contact)[0], hertz_ellipse(0.46, radius, load)
            ours.append([patch["a"], patch["b"], patch["area"], patch["pressure_per_length"] * patch["longest"]])
            exact.append([a, b, np.pi * a * b, 1.5 * load / (np.pi * a * b)])
    return _worst("Hertz's semi-axes, area and peak pressure, both models", ours, exact, 1)


def _kalker() -> Check:
    ours, exact = [], []
    for ratio in (0.3, 1.0, 3.0):
        a, b = 6e-3 * np.sqrt(ratio), 6e-3 / np.sqrt(ratio)
        tiny = np.diag([1e-7, 1e-7, 1e-7 / 6e-3])
        for row, force in zip(tiny, ("force_x", "force_y", "force_y"), strict=True):
            ours.append(solved_patches(roll_ellipse(a, b, 1e5, tuple(row), ContactSettings()))[0][force])
        exact += list(-SHEAR_MODULUS * a * b * 1e-7 * kalker_coefficients(np.array([ratio]))[:, 0])
    return _worst("Kalker's linear theory: C11, C22 and C23", ours, exact, 3)


def _cone_checks() -> list[Check]:
    """Wheelsets free to yaw and sway, on a rail head so sharp that the contact stays where it is."""
    taper, half_spacing, radius = 0.05, 0.7465, 0.42
    run = catalogue_run("metro_a", "CHN60", 18, straight(60), {"support": "rigid"})
    keys = run.vehicle.model_dump()
    keys["elements"]["primary_spring"]["stiffness_n_m"] = (2e3, 2e3, 1.4e6)
    keys["drive"] = {}
    rail, kick = round_rail(0.03, half_spacing), np.zeros((100, 4))
    kick[:, 0] = 1e-3 * np.sin(np.linspace(0, np.pi, 100)) ** 2
    free = replace(run, vehicle=Vehicle.model_validate(keys), wheel=cone(taper), rails=(rail, rail))
    samples = record_passage(replace(free, irregularity=TrackErrors(kick, 0.05)))[1]
    samples = samples[samples["distance"] > 5]
    rising = np.flatnonzero(np.diff(np.sign(samples["yaw"][:, 0])) > 0)
    # The wheelset's roll adds to the travel of the contact across the cone.
    effective = taper * half_spacing / (half_spacing - radius * taper)
    conicity = equivalent_conicity(cone(taper), rail, rail, half_spacing, radius)
    klingel = 2 * np.pi * np.sqrt(radius * half_spacing / effective)
    return [
        _worst("Klingel's wavelength", np.diff(samples["distance"][rising]).mean(), klingel, 2),
        _worst("Conicity of a cone", conicity, effective, 1),
    ]


def _static_load() -> Check:
    run = catalogue_run("gz18", "60E1", 80, straight(30))  # it has no running resistance to pitch it
    return _worst("Static wheel load", record_passage(run)[1]["Q"][-1], run.vehicle.axle_load_n / 2, 0.1)


def _curve_checks() -> list[Check]:
    radius, cant, speed = 400, 60, 20.0
    uniform = WearSettings(scale=1, chart=WearChart(mild=1e-3, severe=1e-3, oxidative=1e-3, seizure=1e-3))
    run, mirrored = (
        catalogue_run("metro_a", "CHN60", 3.6 * speed, curve(radius, cant, 60, 240, turn)) for turn in ("right", "left")
    )
    passage, samples = record_passage(run, uniform, edges=(0, 200, 300))
    steady = samples[samples["distance"] > 220]
    roll, inward = np.arcsin(cant / 1500), speed**2 / radius
    balance = run.vehicle.mass_kg * np.array([[inward, -GRAVITY], [GRAVITY, inward]]) @ [np.cos(roll), np.sin(roll)]
    # Archard's k N s / H, with N s = frictional work / mu.
    volume = 1e-3 * steady["work"].sum(axis=1).mean() / run.contact.friction / (uniform.rail_hardness_gpa * 1e9)
    other = simulate_passage(mirrored, uniform).mean_rail_wear[::-1]
    return [
        _worst("Sums of Y and Q in a curve", [steady[force].sum(axis=1).mean() for force in "YQ"], balance, 1),
        Check(
            "Left and right curves: wear, % of its peak",
            100 * np.ptp(other - passage.mean_rail_wear) / other.max(),
            0.1,
        ),
        _worst("Archard's volume off the rails", BIN * passage.rail_wear[1].sum(), volume, 0.5),
    ]


def _spectra() -> Check:
    ours, exact = [], []
    for name, spectrum in SPECTRA.items():
        channels = generate_irregularity(Irregularity(spectrum=name), 32_000, 0.25)
        frequency, density = periodogram(channels, 4, "hann", axis=0)
        for longest in (32, 16, 8):
            octave = (frequency >= 1 / longest) & (frequency < 2 / longest)
            ours.append(density[octave].sum(axis=0))
            exact.append(spectrum.density(frequency[octave]).sum(axis=0))
    return _worst("Irregularities: RMS by octave, every spectrum and channel", np.sqrt(ours), np.sqrt(exact), 5)


def compare_closed_forms() -> Comparison:
    """The worst error of each."""
    return Comparison([_hertz(), _kalker(), *_cone_checks(), _static_load(), *_curve_checks(), _spectra()])
