"""The whole workflow at its test size, and then every command of the job pages in that project."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from railwear.profiles import load_profile, write_profile

ROOT = Path(__file__).parents[1]
PAGES = (
    "tutorial",
    "simulate",
    "rail-profile",
    "grinding",
    "route-wear",
    "wagon-calibration",
    "vehicles",
    "route-files",
    "profile-files",
    "calibration",
)
SMALLER = {
    "config/grinding.yaml": "config/config.yaml",
    "samples: 64": "samples: 16",
    "length_m: 725": "length_m: 450",
    "runs: 512": "runs: 32\n      uncertainty: {wheel_age: [0, 0]}",
    "results/my_wagon/optimum/vehicle.yaml": "c80",  # a fit from so few runs is rejected
    "max_rounds: 4": "max_rounds: 1",
}
OUTPUTS = {
    "profile": {"objective"},
    "alignment": {"inner_wear_mm", "outer_wear_mm"},
    "suspension": {"rho_vertical", "rho_lateral"},
    "grinding": {"objective"},
}


def run(command, folder):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, f"{command[-1]}\n{done.stdout}\n{done.stderr}"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    for name in ("Snakefile", "workflow", "profiles", "scripts", "envs"):
        (folder / name).symlink_to(ROOT / name)
    shutil.copytree(ROOT / "config", folder / "config")
    shutil.copy(ROOT / "config" / "test" / "tiny.yaml", folder / "config" / "config.yaml")
    shutil.copy(ROOT / "config" / "test" / "tiny_route.csv", folder / "config")
    write_profile(load_profile("LMA", "wheel"), folder / "wheel.whl")
    write_profile(load_profile("CHN60", "rail"), folder / "rail.ban")
    run(["snakemake", "--cores", "all"], folder)
    return folder


@pytest.mark.parametrize("study", OUTPUTS)
def test_every_kind_gives_its_summary_and_its_part_of_the_report(project, study):
    summary = json.loads((project / "results" / study / "summary.json").read_text())
    assert summary["samples"]["simulated"] == summary["samples"]["requested"]
    assert all(summary["optimum"][key] > 0 for key in ("baseline", "predicted", "simulated"))
    for output in OUTPUTS[study]:
        scores = summary["surrogates"][output]
        assert {"test_mape_pct", "test_r2"} <= set(scores["models"][scores["chosen"]])
        assert all({"S1", "ST", "ST_conf"} <= set(index) for index in summary["sobol"][output].values())
    assert f">{study}</h2>" in (project / "results" / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES)
def test_every_command_of_a_page_runs(project, page):
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    for old, new in SMALLER.items():
        text = text.replace(old, new)
    ran = 0
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if named := re.match(r"# (\S+\.yaml)\n", block):
            (project / named[1]).write_text(block, encoding="utf-8")
        elif language in ("sh", "python"):
            run(["bash", "-ec", block] if language == "sh" else [sys.executable, "-c", block], project)
            ran += 1
    assert ran


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "config" / "README.md"]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
