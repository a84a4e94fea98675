from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from railwear.profiles import load_profile
from railwear.validation import against_orvd, command, convergence, manchester, page, profile_paper
from railwear.validation.closed_forms import hertz_ellipse
from railwear.validation.comparison import Check, Comparison
from railwear.validation.groups import GROUPS, Group
from railwear.validation.half_space import half_space_pressure


def assert_holds(comparison):
    assert comparison.bounded
    assert comparison.failed == []


@pytest.mark.parametrize("name", [name for name, group in GROUPS.items() if group.needs])
def test_other_codes_are_matched_on_their_own_files(name, reference, tmp_path):
    comparison = GROUPS[name].run(reference)
    assert_holds(comparison)
    (tmp_path / "page.md").touch()
    page.write_comparison(tmp_path / "page.md", name, comparison)
    assert (tmp_path / "page" / f"{name}.png").stat().st_size > 5000


@pytest.mark.parametrize("table", ["steady_curving.csv", "steady_curving_constant_mu.csv"])
def test_curving_is_matched_on_orvds_own_profiles(table, reference):
    assert_holds(against_orvd.compare_curving(reference / "vehicle" / table))


def test_a_missing_wheel_fails_the_bounds(monkeypatch):
    columns = ["case", "wheelset", "side", "shift_mm", "yaw_mrad", "Q_kN", "Y_kN", "X_kN"]
    monkeypatch.setattr(against_orvd, "solve_table", lambda kind, path: pd.read_csv(path)[columns][1:])
    assert len(against_orvd.compare_curving().failed) == 5


@pytest.mark.parametrize(
    "name",
    [
        "hertz",
        "manchester_contact",
        "curving",
        "half_space",
        "manchester_vehicle",
        "closed_forms",
        "convergence",
        "stability",
    ],
)
def test_bounds_hold_without_outside_files(name, tmp_path):
    assert_holds(GROUPS[name].run(tmp_path))


def test_the_page_has_a_place_for_every_group():
    assert [name for name in GROUPS if not page.has_block(Path(__file__).parents[2] / "docs/validation.md", name)] == []


def test_every_catalogue_vehicle_is_tested_for_stability():
    shipped = {file.name.removesuffix(".yaml") for file in (files("railwear.vehicles") / "catalogue").iterdir()}
    assert {vehicle for vehicle, *_ in convergence.NOMINAL_TRACKS} == shipped


def test_the_manchester_coach_hunts_near_the_recalled_band_on_rigid_track():
    rigid, elastic = (check.value for check in manchester.manchester_critical_speed().checks)
    assert 0.9 * 70 < rigid < 1.1 * 80
    assert elastic < rigid


def test_the_papers_peak_forces_lie_among_ours():
    table = profile_paper.compare_peak_forces().table.set_index(["Source", "Spectrum"])
    published, ours = table[:2], table[2:]
    assert ((ours.min() < published) & (published < ours.max())).all(axis=None)


def test_the_papers_first_crown_is_60n_and_its_objective_has_the_papers_order():
    assert np.abs(profile_paper.paper_crown(0).z - load_profile("60N", "rail").z).max() < 1e-5
    assert 0.1 < profile_paper.compare_objective(crowns=2).table["Crown 1, 1e-7 mm"][1] / 13.858 < 10


def test_the_half_space_solver_gives_hertzs_pressure():
    a, b = hertz_ellipse(0.46, 0.1, 1e5)
    x, y = 1.2 * a * np.linspace(-1, 1, 61), 1.2 * b * np.linspace(-1, 1, 61)
    pressure = half_space_pressure(x[:, None] ** 2 / 0.92 + y**2 / 0.2, x[1] - x[0], y[1] - y[0], 1e5)
    assert pressure.max() == pytest.approx(1.5e5 / (np.pi * a * b), rel=0.002)


@pytest.fixture
def validate(tmp_path, monkeypatch, capsys):
    """Runs the command on two made-up groups, and returns its status, its output and the page."""
    path = tmp_path / "page.md"
    path.write_text("before\n<!-- near -->\nold\n<!-- end -->\n<!-- far -->\nstale\n<!-- end -->\nafter\n")

    def run(value, *names):
        near = Group(lambda: Comparison([Check("Error", value, 1), Check("Count", 2400)]))
        monkeypatch.setattr(command, "GROUPS", {"near": near, "far": Group(None, ("a/b.csv",)), "lost": near})
        status = command.main([*names, "--page", str(path), "--reference", str(tmp_path)])
        return status, capsys.readouterr().out, path.read_text()

    return run


@pytest.mark.parametrize(("value", "status", "holds"), [(0.5, 0, "yes"), (np.nan, 1, "**no**"), (1.5, 1, "**no**")])
def test_only_a_named_group_is_rewritten(validate, value, status, holds):
    returned, output, text = validate(value, "near")
    assert returned == status
    assert f"{1 - status} passed, {status} failed, 0 skipped" in output
    assert f"| Error | {value} | ≤ 1 | {holds} |\n| Count | 2400 |  |  |" in text
    assert "\nold\n" not in text
    assert text.endswith("stale\n<!-- end -->\nafter\n")


def test_a_skip_is_counted_leaves_no_old_figures_and_fails_if_asked_for(validate):
    status, output, text = validate(0.5, "near", "far")
    assert status == 1
    assert "1 passed, 0 failed, 1 skipped" in output
    assert "**Skipped.**" in text
    assert "stale" not in text


@pytest.mark.parametrize(("name", "message"), [("lost", "add the lines <!-- lost -->"), ("nearr", "choose from near")])
def test_an_unknown_group_and_one_without_a_place_are_refused(validate, capsys, name, message):
    with pytest.raises(SystemExit, match="2"):
        validate(0.5, name)
    assert message in capsys.readouterr().err
