"""A project folder in which the real workflow runs on a copy of the package."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]


@dataclass
class Outcome:
    output: str
    simulated: int
    """Cache entries that were written, new or anew."""
    stages: set[str]
    """As `study stage`, those that finished."""


class Project:
    def __init__(self, scratch):
        self.folder, self.package = scratch / "voie ferrée 1", scratch / "code" / "railwear"
        shutil.copytree(ROOT / "src" / "railwear", self.package)
        (self.folder / "config").mkdir(parents=True)
        self.environment = os.environ | {"PYTHONPATH": str(self.package.parent)}
        self.studies = {}

    def add_short_study(self, name, samples, **keys):
        """One short passage for each sample, at another speed and friction."""
        track = {"sections": [{"kind": "straight", "length_m": 5}], "irregularity": None}
        case = {"vehicle": "crh380a", "rail": "60N", "speed_km_h": 160, "track": track, "numerics": {"time_step_ms": 2}}
        case |= {"wheel_ages": "new"} | keys
        parameters = {
            "speed": {"sets": "speed_km_h", "range": [0.8 * case["speed_km_h"], 1.2 * case["speed_km_h"]]},
            "friction": {"sets": "contact.friction", "range": [0.2, 0.4]},
        }
        simulation = {"case": case, "parameters": parameters}
        self.studies[name] = {"kind": "parametric", "samples": samples, "simulation": simulation}
        return self.studies[name]

    def add_profile_study(self):
        tiny = yaml.safe_load((ROOT / "config" / "test" / "tiny.yaml").read_text())["studies"]["profile"]
        tiny["simulation"]["numerics"] = {"time_step_ms": 2}
        self.studies["profile"] = tiny | {"samples": 8, "batch_size": 4, "verify": {"max_rounds": 1}}
        return self.studies["profile"]

    def append(self, source, line):
        with (self.package / source).open("a") as file:
            file.write(f"{line}\n")

    def start(self, *arguments, cores=2, **options):
        config, text = self.folder / "config" / "config.yaml", yaml.safe_dump({"studies": self.studies})
        if not config.exists() or yaml.safe_load(config.read_text()) != yaml.safe_load(text):
            config.write_text(text)
        command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", f"--cores={cores}", *arguments]
        options |= {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "start_new_session": True}
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, **options)

    def run(self, *arguments, fails=False, **options):
        entries, stages = self.entries(), self._written("*/provenance/*.json")
        process = self.start(*arguments, **options)
        output = process.communicate()[0]
        assert bool(process.returncode) == fails, output
        finished = dict(self._written("*/provenance/*.json").items() - stages.items())
        return Outcome(
            output,
            len(self.entries().items() - entries.items()),
            {f"{path.parts[0]} {path.stem}" for path in finished},
        )

    def planned(self, *arguments):
        """The rules that a dry run lists, without those that only keep the books."""
        lines = self.run("--dry-run", *arguments).output.splitlines()
        return {line.split()[1][:-1] for line in lines if line.startswith(("rule ", "localrule "))} - {"all", "stamp"}

    def entries(self):
        return self._written("cache/entries/*/[!.]*.npy")

    def read(self, name):
        return (self.folder / "results" / name).read_text(encoding="utf-8")

    def _written(self, pattern):
        results = self.folder / "results"
        return {path.relative_to(results): path.stat().st_mtime_ns for path in results.glob(pattern)}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="module")
def shared_project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("shared"))
