"""The kinds of study, by name. A kind's code is imported only when a config uses it."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from railwear.pipeline.settings import StudySettings
from railwear.pipeline.study import Study

KINDS = {
    "profile": "Profile",
    "alignment": "Alignment",
    "suspension": "Suspension",
    "grinding": "Grinding",
    "parametric": "Parametric",
    "line": "Line",
    "table": "Table",
}
"""Each kind's folder, and the start of its classes' names."""


def settings_model(kind: str) -> type[StudySettings]:
    """<Name>Settings, from the kind's settings.py."""
    return getattr(import_module(f"railwear.studies.{kind}.settings"), f"{KINDS[kind]}Settings")


def study_class(kind: str) -> type[Study]:
    """<Name>Study, from its study.py."""
    return getattr(import_module(f"railwear.studies.{kind}.study"), f"{KINDS[kind]}Study")


def conclusion(kind: str) -> Callable[..., dict[str, Any]]:
    """`conclude`, from its conclusion.py."""
    return import_module(f"railwear.studies.{kind}.conclusion").conclude
