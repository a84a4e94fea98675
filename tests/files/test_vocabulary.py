from pathlib import Path

import pytest
import yaml

from railwear.files.tables import read_known_table, vocabulary

KINDS = yaml.safe_load(Path(vocabulary.__file__).with_suffix(".yaml").read_text(encoding="utf-8"))["kinds"]


@pytest.mark.parametrize("name", KINDS)
def test_every_name_that_a_message_offers_is_understood(name):
    kind = vocabulary.table_kind(name)
    for column in kind.columns.values():
        assert {*column.covered_by, *(name for need in kind.needs for name in need)} <= set(kind.columns)
        for unit in ["", *column.sizes]:
            if column.label(unit) != "transition_in":  # which is the entry transition
                assert (column.name, unit) in kind.readings(column.label(unit))


@pytest.mark.parametrize("name", [name for name, entry in KINDS.items() if "template" in entry])
def test_a_template_has_only_known_columns(name):
    assert read_known_table(Path(__file__).parents[2] / KINDS[name]["template"], name).warnings == []
