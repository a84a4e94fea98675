import numpy as np
import pytest

from railwear.contact.settings import ContactSettings
from railwear.contact.single import roll_ellipse, solved_patches
from railwear.wear.archard import make_law, strip_wear
from railwear.wear.settings import WearChart, WearSettings

CHART = WearChart(mild=1e-4, severe=2e-4, oxidative=3e-4, seizure=4e-4, step_width=0.25)


def coefficient(creepage, speed, radius=6e-3, on_face=0, **wear):
    """The k for which Archard's law gives the volume that a circular patch under 100 kN loses."""
    contact = roll_ellipse(radius, radius, 1e5, creepage, ContactSettings())
    contact.patches["rolling_speed"] = speed
    contact.patches["on_face"] = on_face
    (patch,) = solved_patches(contact)
    depths = strip_wear(contact, 0, make_law(WearSettings(**{"chart": CHART, "scale": 1} | wear)))
    return depths @ patch["width"] / (patch["work"] / 0.3)


@pytest.mark.parametrize(("slip_speed", "k"), [(0.1, 1e-4), (0.2, 1.5e-4), (0.4, 2e-4), (0.7, 2.5e-4), (1.5, 3e-4)])
def test_a_sliding_patch_takes_the_coefficient_of_its_slip_speed(slip_speed, k):
    assert coefficient((0.1, 0, 0), slip_speed / 0.1) == pytest.approx(k, rel=0.01)


@pytest.mark.parametrize("creepage", [(1e-5, 0, 0), (0, 1e-4, 0), (0, 0, 0.02)])
def test_small_creepage_is_mild_even_at_300_km_h_and_loses_no_work(creepage):
    assert coefficient(creepage, 83) == pytest.approx(1e-4, rel=1e-4)


@pytest.mark.parametrize("radius", [4.2e-3, 3.5e-3, 2.5e-3])
def test_the_load_above_the_seizure_pressure_seizes(radius):
    peak = 1.5e5 / (np.pi * radius**2)
    pressure = np.linspace(0, peak, 1001)  # the load at each pressure goes as its square
    step = np.clip((pressure / (0.8 * 2.94e9) - 1) / 0.5, 0, 1)
    share = np.average(step**2 * (3 - 2 * step), weights=pressure**2)
    assert (coefficient((0.5, 0, 0), 0.1, radius) - 1e-4) / 3e-4 == pytest.approx(share, abs=0.02)


def test_scale_multiplies_the_chart():
    assert coefficient((0.1, 0, 0), 1, scale=0.25) == pytest.approx(0.25e-4, rel=1e-4)


@pytest.mark.parametrize(("on_face", "scale"), [(0, 0.5), (0.5, 0.3), (1, 0.1)])
def test_the_scale_goes_from_the_tops_to_the_gauge_faces(on_face, scale):
    k = coefficient((0.1, 0, 0), 1, on_face=on_face, top_scale=0.5, face_scale=0.1)
    assert k == pytest.approx(scale * 1e-4, rel=1e-4)
