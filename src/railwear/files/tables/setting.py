"""The `columns` key of YAML files."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field


def _as_entries(value: Any) -> Any:
    if isinstance(value, dict):
        return [f"{heading}={name}" for heading, name in value.items()]
    return [value] if isinstance(value, str) else value


Columns = Annotated[
    tuple[str, ...],
    BeforeValidator(_as_entries),
    Field(description='What unknown headings hold, and in which unit, such as ["Curve R=radius_ft"].'),
]
