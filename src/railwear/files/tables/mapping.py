"""The user's word on a table's columns, HEADING=NAME, and the messages that offer it ready to paste."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from railwear.errors import InputError
from railwear.files.tables.vocabulary import KnownColumn, TableKind
from railwear.files.text import fold, printable

IGNORE = "ignore"
_NUMBERED = re.compile(r"#(\d{1,6})")
_SPECIAL_IN_QUOTES = re.compile("[\"'`$\\\\!\u201c-\u201e]")  # to a shell, YAML or Python; matching drops them anyway
_LONGEST_HEADING = 200


@dataclass(frozen=True)
class ColumnChoice:
    """One HEADING=NAME. The heading may be #3 for the third column; the name may be a unit alone, or `ignore`."""

    text: str
    heading: str
    target: str

    @classmethod
    def parse(cls, text: str) -> "ColumnChoice":
        heading, _, target = (part.strip() for part in text.rpartition("="))
        if not heading or not target:
            raise InputError(f'the column {text!r} is not HEADING=NAME; write it like "Curve R=radius_ft"')
        return cls(text, heading, target)

    def reading(self, kind: TableKind, index: int, heading: str) -> tuple[str, str] | None:
        """The name and unit that it gives to this column of a header, or None if it is not about that column."""
        numbered, own, text = _NUMBERED.fullmatch(self.heading), fold(self.heading), fold(heading)
        is_named = int(numbered[1]) == index + 1 if numbered else text == own != ""
        if fold(self.target) == IGNORE:
            return (IGNORE, "") if is_named else None
        for name, _ in kind.readings(heading):
            unit = kind.columns[name].unit_spellings.get(fold(self.target))
            if unit and (is_named or own == fold(name)):
                return name, unit
        if not (is_named or (own and text.startswith(own))) or not (readings := kind.readings(self.target)):
            return None
        name, unit = next((found for found in readings if fold(found[0]) == fold(self.target)), readings[0])
        if is_named:
            return name, unit or dict(kind.readings(heading)).get(name) or _unit_at_end(heading, kind.columns[name])
        stated = kind.columns[name].unit_spellings.get(text.removeprefix(own))  # "Rad" names "Rad (ft)" too
        return (name, unit or stated) if stated else None


def _unit_at_end(heading: str, column: KnownColumn) -> str:
    """The unit in the last words of an unknown heading, as in "Rad. (ft)"."""
    words = re.split(r"[\s_(\[\uff08]+", heading)
    if words[-1].casefold() == "in" and column.unit != "mm":  # as in "Easement In"
        return ""
    endings = (fold("".join(words[start:])) for start in range(1, len(words)))
    return next((column.unit_spellings[ending] for ending in endings if ending in column.unit_spellings), "")


def entry(headings: Sequence[str], index: int, target: str) -> str:
    """HEADING=NAME for a column, by its number where its heading does not single it out."""
    heading = " ".join(_SPECIAL_IN_QUOTES.sub("", printable(headings[index])).split())
    is_own = [fold(other) for other in headings].count(fold(heading)) == 1 and 0 < len(fold(heading)) < _LONGEST_HEADING
    return f"{heading if is_own and not heading.startswith(('#', '-')) else f'#{index + 1}'}={target}"


def offer(entries: Iterable[str], given: Iterable[ColumnChoice] = ()) -> str:
    """The lines to paste. They repeat the choices `given` so far, but for those that they replace."""
    new = [ColumnChoice.parse(text) for text in entries]
    replaced = {fold(choice.heading) for choice in new}
    kept = [choice for choice in given if fold(choice.heading) not in replaced]
    texts = [_SPECIAL_IN_QUOTES.sub("", printable(choice.text)) for choice in [*kept, *new]]
    return f"\n  {as_options(texts)}\n  or in YAML, columns: {json.dumps(texts, ensure_ascii=False)}"


def as_options(entries: Iterable[str]) -> str:
    return " ".join(f'--column "{text}"' for text in entries)


def likeness(heading: str, column: KnownColumn) -> float:
    """From 0 to 1: how near a heading is to any of a column's."""
    text = fold(re.sub(r"[(\[\uff08].*", "", heading[:_LONGEST_HEADING])) or fold(heading[:_LONGEST_HEADING])
    matcher, best = SequenceMatcher(b=text), 0.0
    for spelling in column.spellings:
        matcher.set_seq1(spelling)
        if len(spelling.encode()) > 3 and spelling in text:
            best = max(best, 0.7 + 0.3 * len(spelling) / len(text))
        elif matcher.real_quick_ratio() > best and matcher.quick_ratio() > best:
            best = max(best, matcher.ratio())
    return best


def label_for(heading: str, column: KnownColumn) -> str:
    """The name to offer for an unknown heading. It has a unit only if the heading does, so that none is guessed."""
    return column.label(_unit_at_end(heading, column))
