"""Studies as earlier releases wrote them, brought to today's form."""

from copy import deepcopy
from pathlib import Path
from typing import Any

from railwear.files.settings import validate


def migrated(study: dict[str, Any], place: str, folder: Path) -> dict[str, Any]:
    """`place` names the study in errors, and its files lie in `folder`."""
    if study.get("kind") == "profile" and "grinding" in _section(study, "simulation"):
        return _grinding_of_format_1(deepcopy(study), place, folder)
    if study.get("kind") == "suspension" and isinstance(_section(study, "objective").get("fresh_tracks"), int):
        return _suspension_of_format_1(deepcopy(study))
    return study


def _section(settings: dict[str, Any], name: str) -> dict[str, Any]:
    """Anything but a mapping is left for the validation to refuse."""
    return settings[name] if isinstance(settings.get(name), dict) else {}


def _grinding_of_format_1(study: dict[str, Any], place: str, folder: Path) -> dict[str, Any]:
    """It was of kind `profile`, with a `grinding` section in its `simulation` that held each rail's lubrication."""
    from railwear.simulation.rails import turn_of
    from railwear.track import Track

    simulation, objective = study["simulation"], _section(study, "objective")
    grinding = _section(simulation, "grinding")
    rails = [_section(grinding, side) for side in ("left", "right")]
    lubrication = [rail.pop("lubrication", {}) for rail in rails]
    if any(lubrication):
        track = validate(Track, simulation.get("track"), f"{place}.simulation.track", folder=folder)
        roles = ("inner", "outer") if turn_of(track) == "left" else ("outer", "inner")
        simulation["lubrication"] = dict(zip(roles, lubrication, strict=True))
    for rail in rails:
        if not (rail.get("side_wear_mm") or rail.get("vertical_wear_mm")):  # two zeros meant that none was stated
            rail.update(side_wear_mm=None, vertical_wear_mm=None)
    grinding.setdefault("interval_mt", (20, 320))
    if isinstance(tolerances := objective.pop("tolerances_mm", None), list) and tolerances:
        grinding["tolerance_mm"] = tolerances[0]
    objective.pop("max_crack_share", None)  # it stood in for faster growth, which is now simulated
    if objective.get("fresh_tracks") == 1:  # an interval needs two
        objective["fresh_tracks"] = 2
    return study | {"kind": "grinding"}


def _suspension_of_format_1(study: dict[str, Any]) -> dict[str, Any]:
    """Its fit was sized by `fresh_tracks`: up to 32 for an ordinary one, and 96 for one to rely on."""
    if study["objective"].pop("fresh_tracks") > 32:
        study["objective"].setdefault("runs", 1024)
    return study
