"""Studies as earlier releases wrote them, brought to today's form."""

from typing import Any


def migrated(study: dict[str, Any]) -> dict[str, Any]:
    """In format 1, a grinding study was of kind `profile`, with a `grinding` section in its `simulation`."""
    simulation = study.get("simulation")
    if study.get("kind") == "profile" and isinstance(simulation, dict) and "grinding" in simulation:
        return study | {"kind": "grinding"}
    return study
