"""Strict reading of users' YAML files, with errors that name the file, the place and the remedy."""

import difflib
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from railwear.errors import InputError
from railwear.files.text import read_bytes

MAX_YAML_BYTES = 1_000_000
MAX_YAML_DEPTH = 20
MAX_YAML_VALUES = 200_000
_STEEPEST_SLOPE = 0.1
_LISTED_FAULTS = 20
_REMEDIES = {
    "float_parsing": "write it like 1200.5, with no comma and no unit",
    "missing": "add it",
}
_YAML_REMEDIES = {
    "character '\\t'": "indent with spaces, not tabs",
    "escape": "write a path with / between its folders, or put text with a backslash in single quotes",
}


class Settings(BaseModel):
    """Base of every model that users write: immutable, finite numbers only, no unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, BaseModel):
            return data
        known = [field.alias or name for name, field in cls.model_fields.items()]
        if not isinstance(data, dict):
            raise ValueError(
                f"write entries as key: value, with a space after the colon; the keys here are {', '.join(known)}"
            )
        for key in data:
            if key not in known:
                close = difflib.get_close_matches(str(key).lower(), known, n=1)
                remedy = f"did you mean '{close[0]}'?" if close else f"the keys here are {', '.join(known)}"
                if data[key] is None and str(key)[:1].isdigit():
                    remedy = "a comma splits a number here, so write it like 1200.5"
                raise ValueError(f"unknown key '{key}'; {remedy}")
        return data


def with_preset(value: Any, presets: Mapping[str, dict[str, Any]]) -> Any:
    """Settings laid over those of the `preset` that they name. A name alone stands for that preset."""
    given = {"preset": value} if isinstance(value, str) else value
    return presets.get(str(given.get("preset")), {}) | given if isinstance(given, dict) else value


def _beside_its_file(name: str, info: ValidationInfo) -> str:
    """A relative path counts from the folder of the file that names it."""
    context: dict[str, Any] = info.context or {}
    path = context.get("folder", Path()) / os.path.expanduser(name)  # noqa: PTH111 (Path's raises on ~$book.xlsx)
    return str(path) if os.path.isfile(path) else name  # noqa: PTH113 (Path.is_file raises on an unreachable path)


def read_ratio(value: Any) -> Any:
    """1/40, 1:40 and "1 in 40" as a number; anything else as it is."""
    ratio = re.fullmatch(r"\s*1\s*(?:[:/]|in)\s*([1-9]\d*\.?\d*)\s*", value) if isinstance(value, str) else None
    return 1 / float(ratio[1]) if ratio else value


def _is_a_slope(value: float) -> float:
    if value > _STEEPEST_SLOPE:
        raise ValueError(f"must be a slope of at most {_STEEPEST_SLOPE}, written like 0.025, 1/40 or 1:40")
    return value


NameOrFile = Annotated[str, AfterValidator(_beside_its_file)]
Inclination = Annotated[float, Field(ge=0), BeforeValidator(read_ratio), AfterValidator(_is_a_slope)]

S = TypeVar("S", bound=BaseModel)


def validate(model: type[S], data: Any, source: str | Path, folder: Path = Path()) -> S:
    """Check `data` against `model`. `source` names it in errors, and its relative paths start at `folder`."""
    try:
        return model.model_validate(data, context={"folder": folder})
    except ValidationError as error:
        raise InputError("\n".join(f"{source}: {fault}" for fault in _faults(error))) from None


def _faults(error: ValidationError) -> Iterator[str]:
    for fault in error.errors()[:_LISTED_FAULTS]:
        place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in fault["loc"])
        message = fault["msg"].removeprefix("Value error, ")
        if isinstance(fault["input"], str | int | float):
            message += f" (found {fault['input']!r:.80})"
        if fault["type"] in _REMEDIES:
            message += f"; {_REMEDIES[fault['type']]}"
        yield f"{place.lstrip('.')}: {message}" if place else message
    if error.error_count() > _LISTED_FAULTS:
        yield f"and {error.error_count() - _LISTED_FAULTS} more faults"


def read_yaml(path: Path) -> Any:
    """The content of a YAML file within the size limits above, in which no key is given twice."""
    return parse_yaml(read_bytes(path, MAX_YAML_BYTES), path)


def parse_yaml(content: bytes, path: str | Path) -> Any:
    """As `read_yaml`, for text from elsewhere. `path` names it in errors."""
    try:
        _check_size(content, path)
        return yaml.load(content, _Loader)
    except InputError:
        raise
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = ", ".join(filter(None, (error.context, error.problem)))
        remedy = next((text for cause, text in _YAML_REMEDIES.items() if cause in problem), "correct the YAML there")
        raise InputError(f"{path}, line {line}: {problem}; {remedy}") from None
    except (yaml.YAMLError, ValueError) as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"{path}: not readable as YAML ({reason}); save it as UTF-8 text") from None


def _check_size(content: bytes, path: str | Path) -> None:
    """Refuse deep nesting, and aliases that expand without bound, before anything is built."""
    values = 0
    open_collections: list[tuple[str | None, int]] = []
    anchored_values: dict[str | None, int] = {}
    for event in yaml.parse(content, yaml.SafeLoader):
        values += anchored_values.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = open_collections.pop()
            anchored_values[anchor] = values - start
        if len(open_collections) > MAX_YAML_DEPTH or values > MAX_YAML_VALUES:
            raise InputError(
                f"{path}: beyond the limits of {MAX_YAML_DEPTH} levels and {MAX_YAML_VALUES} values; simplify it"
            )


class _Loader(yaml.SafeLoader):
    """Leaves as text what YAML 1.1 would misread: 0350 as 232, 1:40 as 100, no as 0. The models then read it."""

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        kind = node.tag.rpartition(":")[2]
        if kind in ("bool", "timestamp") or (kind in ("int", "float") and re.match(r"[+-]?0\d|.*:", str(node.value))):
            return self.construct_yaml_str(node)
        return super().construct_object(node, deep)

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"'{key.value}' is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return node
