from pathlib import Path

import pytest

from railwear.profiles.labels import find_labels


@pytest.mark.parametrize(
    ("name", "fields", "labels"),
    [
        ("C12_outer.csv", {}, ("C12", "outer", "")),
        ("C12-high.ban", {}, ("C12", "outer", "")),
        ("c7LOW 20260301.ban", {}, ("c7", "inner", "2026-03-01")),
        ("Curve 41b inner rail.txt", {}, ("41b", "inner", "")),
        ("12_outer.csv", {}, ("12", "outer", "")),
        ("JD5_上股.csv", {}, ("JD5", "outer", "")),
        ("C3/low.csv", {}, ("C3", "inner", "")),
        ("UIC60_highway_yellow_0001.ban", {}, ("", "", "")),
        ("high speed line/a.ban", {}, ("", "", "")),
        ("high_and_low.csv", {}, ("", "", "")),
        ("C1_outer.ban", {"curve": "A 9", "rail": "Low", "date": "08/07/2015"}, ("A 9", "inner", "08/07/2015")),
        ("a.ban", {"curve": "right", "rail": "left"}, ("", "outer", "")),
        ("a.ban", {"rail": "left"}, ("", "", "")),
    ],
)
def test_labels_are_taken_only_where_they_are_given(name, fields, labels):
    assert find_labels(Path(name), fields) == labels
