"""Dotted paths into settings, such as `track.sections.0.cant_mm`: reading a value, and replacing it.

A list is entered by a number from 0. One of three values may also be named x, y or z, or roll, pitch or yaw.
"""

import difflib
import os
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel

from railwear.errors import InputError
from railwear.files.settings import parse_yaml

_AXES = {"x": 0, "y": 1, "z": 2, "roll": 0, "pitch": 1, "yaw": 2}
_MOST_KEYS = 20


def value_at(settings: Any, path: str) -> Any:
    """The value at a path into models, mappings and lists. Defaults count as values."""
    keys = _split(path)
    for depth in range(len(keys)):
        key = _key(settings, keys, depth)
        settings = getattr(settings, key) if isinstance(settings, BaseModel) else settings[key]
    return settings


def plain_path(settings: Any, path: str) -> str:
    """The path with its axes as numbers, so that two paths to one value are equal."""
    keys = _split(path)
    holders = [value_at(settings, ".".join(keys[:depth])) if depth else settings for depth in range(len(keys))]
    return ".".join(str(_key(holder, keys, depth)) for depth, holder in enumerate(holders))


def with_values(settings: BaseModel, values: Mapping[str, Any]) -> dict[str, Any]:
    """What was written for `settings`, with the value at each path replaced, for `validate` to check.

    What was left to its default stays unwritten. A section that is unset is begun. `settings` is not changed.
    """
    changed: Any = settings
    for path, value in values.items():
        changed = _replaced(changed, _split(path), 0, value)
    return _Draft.of(changed)


def parse_overrides(options: Iterable[str] | None) -> dict[str, Any]:
    """Values by path, from a command line's KEY=VALUE. A value is read as it would be in a YAML file."""
    values = {}
    for option in options or ():
        path, _, text = map(str.strip, option.partition("="))
        if not text or path in values:
            raise InputError(f"--set {option}: give each path once, as KEY=VALUE, such as contact.friction=0.2")
        values[path] = parse_yaml(os.fsencode(text), f"--set {path}")
    return values


class _Draft(dict[str, Any]):
    """The written values of a model that is being changed. The model still gives the keys and their defaults."""

    model: BaseModel | None = None

    @classmethod
    def of(cls, node: Any) -> "_Draft":
        if isinstance(node, cls):
            return node
        draft = cls({name: getattr(node, name) for name in node.model_fields_set} if node is not None else {})
        draft.model = node
        return draft


def _replaced(node: Any, keys: list[str], depth: int, value: Any) -> Any:
    if depth == len(keys):
        return value
    if node is None or isinstance(node, BaseModel | _Draft):
        draft, key = _Draft.of(node), keys[depth]
        default = None if draft.model is None else getattr(draft.model, _key(draft.model, keys, depth))
        if key == "preset":  # the values of the old preset would outrank the new one
            draft.clear()
        draft[key] = _replaced(draft.get(key, default), keys, depth + 1, value)
        return draft
    key = _key(node, keys, depth)
    copy: Any = dict(node) if isinstance(node, Mapping) else list(node)
    copy[key] = _replaced(node[key], keys, depth + 1, value)
    return copy


def _split(path: str) -> list[str]:
    """Errors name an entry of a list as sections[0], so that is read too."""
    keys = str(path).strip().replace("[", ".").replace("]", "").split(".")
    if len(keys) > _MOST_KEYS or not all(keys):
        raise InputError(f"'{path!s:.200}' is no path; join keys with dots, as in contact.friction")
    return keys


def _key(holder: Any, keys: list[str], depth: int) -> Any:
    """The field, key or index that one part of a path names."""
    key, place = keys[depth], ".".join(keys[:depth])
    if isinstance(holder, BaseModel | Mapping):
        known = list(type(holder).model_fields if isinstance(holder, BaseModel) else map(str, holder))
        if key in known:
            return key
        close = " or ".join(f"'{name}'" for name in difflib.get_close_matches(key.lower(), known))
        fault = f"unknown key '{key}'; {f'did you mean {close}? The' if close else 'the'} keys here are "
        fault += ", ".join(known)
    elif isinstance(holder, list | tuple):
        axes = _AXES if len(holder) == 3 and isinstance(holder[0], int | float) else {}
        index = int(key) if key.isdecimal() else axes.get(key.lower(), len(holder))
        if index < len(holder):
            return index
        fault = f"{place} has {len(holder)} entries; number them from 0{', or name x, y or z' if axes else ''}"
    else:
        fault = f"{place} is {'not set' if holder is None else f'one value ({holder!r:.80})'}, and has no '{key}'"
    raise InputError(f"{'.'.join(keys)}: {fault}")
