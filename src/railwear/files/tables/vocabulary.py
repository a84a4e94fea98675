"""The kinds of table, with their columns, headings and units, as vocabulary.yaml lists them."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from railwear.files.text import fold

_LONGEST_UNIT = 24  # letters


@cache
def _vocabulary() -> dict[str, Any]:
    text = Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def unit_sizes(quantity: str) -> dict[str, float]:
    """The units of a quantity, each with its size."""
    return _vocabulary()["units"][quantity]


def _spelt_out(patterns: Iterable[str]) -> list[str]:
    """Every spelling, folded, of patterns in which {a,b} stands for either word."""
    return [
        "".join(words)
        for pattern in patterns
        for words in product(*([fold(word) for word in part.split(",")] for part in re.split("[{}]", pattern)))
    ]


@dataclass(frozen=True)
class KnownColumn:
    """A column that a kind of table may have; vocabulary.yaml explains the fields."""

    name: str
    headings: Sequence[str] = ()
    sizes: Mapping[str, float] = field(default_factory=dict)
    """Of the units that it may state."""
    unit: str = ""
    headings_in: Mapping[str, Sequence[str]] = field(default_factory=dict)
    range: Sequence[float] = ()
    words: Mapping[str, Sequence[str]] = field(default_factory=dict)
    hints: Sequence[str] = ()
    covered_by: Sequence[str] = ()
    repeats: bool = False

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Its folded headings, each with the unit that it implies, if any."""
        implied = {text: unit for unit, patterns in self.headings_in.items() for text in _spelt_out(patterns)}
        return dict.fromkeys([fold(self.name), *_spelt_out(self.headings)], "") | implied

    @cached_property
    def unit_spellings(self) -> dict[str, str]:
        """Its units by their folded spellings, also after "in"."""
        others = _vocabulary()["unit_spellings"]
        spellings = {text: unit for unit in self.sizes for text in _spelt_out([unit, *others.get(unit, ())])}
        return {f"in{text}": unit for text, unit in spellings.items()} | spellings

    @cached_property
    def meanings(self) -> dict[str, str]:
        """What each folded word of its cells means."""
        return {text: meaning for meaning, patterns in self.words.items() for text in _spelt_out(patterns)}

    def label(self, unit: str | None = None) -> str:
        """Its name with a unit, by default its own, as in a template."""
        unit = self.unit if unit is None else unit
        return f"{self.name}_{unit.replace('/', '_').replace('%', 'percent')}" if unit else self.name


@dataclass(frozen=True)
class TableKind:
    """The columns that a reader looks for; vocabulary.yaml explains the fields."""

    columns: Mapping[str, KnownColumn]
    needs: Sequence[Sequence[str]]
    name: str = ""
    title: str = ""
    template: str = ""
    note_rows: bool = False
    ends_at_total: bool = False
    not_hints: Sequence[str] = ()

    @classmethod
    def of(
        cls,
        required: Sequence[str],
        optional: Sequence[str],
        aliases: Mapping[str, Iterable[str]],
        units: Collection[str],
    ) -> "TableKind":
        """A kind that the vocabulary lacks, as when the user names the columns."""
        columns = {
            name: KnownColumn(name, [fold(alias) for alias in aliases.get(name, ())], dict.fromkeys(units, 1.0))
            for name in [*required, *optional]
        }
        return cls(columns, [[name] for name in required])

    def readings(self, heading: str) -> list[tuple[str, str]]:
        """The columns that a heading may be, each with the unit that the heading states, if any."""
        text = fold(heading)
        for cut in range(len(text), max(len(text) - _LONGEST_UNIT, 0), -1):
            stem, ending = text[:cut], text[cut:]
            found = [
                (column.name, column.unit_spellings[ending] if ending else column.spellings[stem])
                for column in self._by_heading.get(stem, ())
                if not ending or ending in column.unit_spellings
            ]
            if found:
                return found
        return []

    def lacks(self, names: Collection[str]) -> list[Sequence[str]]:
        """The needs that these columns do not meet."""
        return [need for need in self.needs if not any(name in names for name in need)]

    def hints_at(self, column: KnownColumn, heading: str) -> bool:
        """Whether an unknown heading suggests this column."""
        text = fold(heading)
        return any(hint in text for hint in column.hints) and not any(
            part in text for part in _spelt_out(self.not_hints)
        )

    @cached_property
    def _by_heading(self) -> dict[str, list[KnownColumn]]:
        columns: dict[str, list[KnownColumn]] = {}
        for column in self.columns.values():
            for text in column.spellings:
                columns.setdefault(text, []).append(column)
        return columns


@cache
def table_kind(name: str) -> TableKind:
    """A kind of table that vocabulary.yaml lists."""
    entry = _vocabulary()["kinds"][name]
    columns = {}
    for column, keys in entry["columns"].items():
        fields = dict(keys)
        sizes = unit_sizes(fields.pop("measures")) if "measures" in fields else {}
        columns[column] = KnownColumn(column, sizes=sizes, **fields)
    return TableKind(**entry | {"columns": columns, "name": name})
