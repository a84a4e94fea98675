"""The reference of every key that a user can write, made from the models that check them.

Run `python -m railwear.report.config_reference > docs/config.md` after changing a model.
"""

import inspect
import json
from collections.abc import Iterator
from typing import Any

from pydantic.json_schema import models_json_schema

from railwear.simulation.case import Case
from railwear.studies.kinds import KINDS, settings_model
from railwear.vehicles import Vehicle

_BOUNDS = {"minimum": "from", "exclusiveMinimum": "above", "maximum": "to", "exclusiveMaximum": "below"}
_INTRODUCTION = """# Config reference

Generated from the models that check every file; edit those, not this page. An unknown key is an error. [R] marks a
recalled value and [E] an estimated one: both are unverified.
"""


def _link(name: str) -> str:
    return f"[{name}](#{name.lower()})"


def _type(schema: dict[str, Any]) -> str:
    if "$ref" in schema:
        return _link(schema["$ref"].rsplit("/")[-1])
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return " or ".join(dict.fromkeys(_type(choice) for choice in choices if choice.get("type") != "null"))
    if values := schema.get("enum") or ([schema["const"]] if "const" in schema else []):
        return ", ".join(f"`{value}`" for value in values)
    if "prefixItems" in schema:
        return f"list of {len(schema['prefixItems'])}"
    if isinstance(inner := schema.get("items") or schema.get("additionalProperties"), dict):
        return f"{'list' if 'items' in schema else 'mapping'} of {_type(inner)}"
    bounds = [f"{word} {schema[key]:.10g}" for key, word in _BOUNDS.items() if key in schema]
    return " ".join([schema.get("type", "anything").replace("string", "text"), *bounds])


def _default(schema: dict[str, Any], required: bool, models: dict[str, Any]) -> str:
    default = schema.get("default")
    if "$ref" in schema and isinstance(default, dict):  # only what differs from that model's own defaults
        own = models[schema["$ref"].rsplit("/")[-1]]["properties"]
        default = {key: value for key, value in default.items() if value != own[key].get("default")} or None
    return "required" if required else "" if default is None else f"`{json.dumps(default)}`"


def _lines() -> Iterator[str]:
    studies = {f"A study of kind `{kind}`": settings_model(kind) for kind in KINDS}
    roots: dict[str, Any] = {"A case file": Case, "A vehicle file": Vehicle} | studies
    models = models_json_schema([(model, "validation") for model in roots.values()])[1]["$defs"]
    yield _INTRODUCTION
    yield from (f"- {label}: {_link(model.__name__)}" for label, model in roots.items())
    for name, model in models.items():
        yield f"\n## {name}\n\n{inspect.cleandoc(model.get('description', ''))}".rstrip()
        yield "\n| Key | Takes | Default | Notes |\n|---|---|---|---|"
        for key, schema in model["properties"].items():
            default = _default(schema, key in model.get("required", ()), models)
            yield f"| `{key}` | {_type(schema)} | {default} | {schema.get('description', '')} |"


def config_reference() -> str:
    """The page as Markdown."""
    return "\n".join(_lines()) + "\n"


if __name__ == "__main__":
    print(config_reference(), end="")
