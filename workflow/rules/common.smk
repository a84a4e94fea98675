import os
import sys
from pathlib import Path

from railwear.collector import collect_as_usual, collect_less

collect_less()  # before the large imports

from railwear.errors import InputError
from railwear.pipeline import plan, results_folder
from railwear.studies.config import PROJECT_CONFIG, RESULTS, open_study, read_config

# Without --configfile the default is read; with it, only the files given.
try:
    if not (workflow.configfiles or PROJECT_CONFIG.exists()):
        raise InputError(f"{PROJECT_CONFIG} is not here; enter a project, or start one with: railwear init .")
    config_files = [Path(os.path.relpath(name)) for name in workflow.configfiles] or [PROJECT_CONFIG]
    resolved = read_config(config_files, dict(workflow.config_settings.config))
    STUDIES = {name: open_study(resolved, name) for name in resolved["studies"]}
    if workflow.is_main_process:
        results_folder.refuse_losses(STUDIES.values())
except InputError as error:
    print(f"error: {error}", file=sys.stderr)
    sys.exit(2)  # a WorkflowError would come with a traceback
collect_as_usual()
config.clear()
config.update(resolved)

KEYS = {name: plan.stage_keys(study) for name, study in STUDIES.items()}
STAMPS = {name: {stage: f"results/{name}/.stamps/{stage}.{key}" for stage, key in KEYS[name].items()} for name in KEYS}
REPORT_STAMP = f"results/.stamps/report.{plan.names_key(STUDIES)}"

# Without its stamp, a stage runs again.
for name, study in STUDIES.items():
    if workflow.is_main_process and results_folder.has_damaged_models(study):
        Path(STAMPS[name]["train"]).unlink(missing_ok=True)


wildcard_constraints:
    study="|".join(STUDIES),
    stage="[a-z]+",
    key="[0-9a-f]+",
    first=r"\d+",
    stop=r"\d+",


def stamp(stage):
    """An input whose name changes whenever the stage's settings or code do."""
    return lambda wildcards: STAMPS[wildcards.study][stage]


def batch_markers(wildcards):
    limits = workflow.resource_settings
    workers = limits.nodes if limits.nodes and limits.nodes < sys.maxsize else limits.cores or 1
    return [str(path) for path in plan.batch_markers(STUDIES[wildcards.study], workers)]


def share_of_cores(wildcards):
    """For each of the studies that run together. Beyond 8, a stage's own Python would hold its simulations up."""
    running = set(workflow.dag_settings.targets) & set(STUDIES) or STUDIES
    return min(max((workflow.resource_settings.cores or 1) // len(running), 1), 8)


def screening(wildcards):
    return rules.screen.output if STUDIES[wildcards.study].screens else []


def search_or_dataset(wildcards):
    return rules.optimise.output if STUDIES[wildcards.study].searches else rules.dataset.output


def sobol_indices(wildcards):
    return rules.sensitivity.output if STUDIES[wildcards.study].searches else []
