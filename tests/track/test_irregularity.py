import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import welch

from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.track import SPECTRA, Irregularity, generate_irregularity


def rms_mm(name, shortest, longest):
    frequency = np.geomspace(1 / longest, 1 / shortest, 4000)
    return 1e3 * np.sqrt(np.trapezoid(SPECTRA[name].density(frequency), frequency, axis=0))


@pytest.mark.parametrize(
    ("name", "band", "expected"),
    [
        ("german_low", (1, 80), (1.50, 2.07, 1.17 * 1.5, 0.32)),
        ("german_high", (1, 80), (2.56, 3.39, 1.92 * 1.5, 0.45)),
        ("chinese_ballastless", (2, 200), (0.67, 1.22, 0.52, 0.34)),
        ("fra_1", (1 / 0.333, 1 / 0.024), (20.35, 12.21)),
        ("fra_2", (1 / 0.333, 1 / 0.024), (12.21, 11.19)),
        ("fra_3", (1 / 0.333, 1 / 0.024), (7.13, 9.16)),
        ("fra_4", (1 / 0.333, 1 / 0.024), (6.10, 8.13)),
        ("fra_5", (1 / 0.333, 1 / 0.024), (3.06, 5.08)),
        ("fra_6", (1 / 0.333, 1 / 0.024), (2.04, 2.04)),
    ],
)
def test_spectra_have_their_known_rms(name, band, expected):
    assert rms_mm(name, *band)[: len(expected)] == pytest.approx(expected, abs=0.008)


def test_fra_cross_level_and_gauge_have_their_closed_form_variance():
    a_vertical, wc, ws = 0.2095, 0.8245, 0.8209
    expected_mm = 10 * np.sqrt(a_vertical * np.pi * wc / (2 * ws * (wc + ws)))
    assert rms_mm("fra_5", 1e-3, 1e6)[2:] == pytest.approx(expected_mm, rel=1e-4)


@pytest.mark.parametrize("name", ["german_low", "fra_5", "chinese_ballastless"])
def test_generated_track_has_its_spectrum_in_independent_channels(name):
    irregularity = Irregularity(spectrum=name, seed=1)
    shortest, longest = irregularity.band_m
    channels = generate_irregularity(irregularity, 30_000, 0.25)
    assert 1e3 * channels.std(axis=0) == pytest.approx(rms_mm(name, shortest, longest), rel=0.03)
    assert np.corrcoef(channels.T) == pytest.approx(np.eye(4), abs=0.1)
    frequency, density = welch(channels, fs=4, nperseg=8192, axis=0)
    edges = np.geomspace(1.2 / longest, 0.9 / shortest, 7)
    for part in np.split(np.arange(frequency.size), np.searchsorted(frequency, edges))[1:-1]:
        ratio = density[part] / SPECTRA[name].density(frequency[part])
        assert ratio.mean(axis=0) == pytest.approx(1, abs=0.1)
    assert density[frequency > 1.1 / shortest].sum() < 1e-6 * density.sum()


@settings(derandomize=True, deadline=None, max_examples=15)
@given(seed=st.integers(0, 2**40), length=st.floats(1, 500), step=st.floats(0.05, 1), parts=st.integers(2, 5))
def test_the_step_does_not_change_the_track(seed, length, step, parts):
    irregularity = Irregularity(spectrum="fra_5", seed=seed)
    coarse = generate_irregularity(irregularity, length, step)
    fine = generate_irregularity(irregularity, length, step / parts)[::parts]
    assert length - 1e-9 <= (len(coarse) - 1) * step < length + step + 1e-9
    np.testing.assert_allclose(fine, coarse[: len(fine)], atol=1e-12)


def test_seed_and_scale():
    def generate(**keys):
        return generate_irregularity(Irregularity(spectrum="fra_6", **keys), 200, 0.5)

    np.testing.assert_allclose(generate(seed=1, scale=2), 2 * generate(seed=1))
    assert np.abs(generate(seed=1) - generate(seed=2)).max() > 1e-3


def test_the_track_does_not_repeat_itself():
    vertical = generate_irregularity(Irregularity(spectrum="fra_6"), 4096, 1)[:, 1]
    stretches = np.lib.stride_tricks.sliding_window_view(vertical, 30)
    assert np.abs(stretches[1:] - stretches[0]).max(axis=1).min() > 1e-4


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"spectrum": "fra_7"}, "choose from german_low"),
        ({"spectrum": "fra_6", "min_wavelength_m": 50}, r"below max_wavelength_m \(41.7\)"),
        ({"spectrum": "fra_6", "max_wavelength_m": 0}, "below max_wavelength_m"),
        ({"spectrum": "fra_6", "seed": -1}, "seed"),
    ],
)
def test_bad_settings_are_explained(keys, message):
    with pytest.raises(InputError, match=message):
        validate(Irregularity, keys, "case.yaml")
