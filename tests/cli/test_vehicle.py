import json
from pathlib import Path

import pytest


def test_frequencies_and_critical_speed_as_json(railwear):
    status, output, _ = railwear("vehicle", "manchester_1", "--rail", "60E1", "--critical-speed", "--json")
    summary = json.loads(output)
    assert (status, summary["stable"], summary["degrees_of_freedom"], len(summary["modes"])) == (0, True, 42, 18)
    assert summary["speed_km_h"] < summary["critical_speed_km_h"] < 400


def test_hunting_is_told(railwear):
    output = railwear("vehicle", "manchester_1", "--speed-km-h", 350)[1]
    assert "1.07  car_body bounce" in output
    assert "350 km/h: HUNTS" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["tgv"], "crh5"), (["crh5", "--support", "mud"], "ballasted"), (["crh5", "--speed-km-h", 0], "speed_km_h")],
)
def test_bad_options_are_explained(arguments, message, railwear):
    status, _, error = railwear("vehicle", *arguments)
    assert status == 2
    assert message in error


def test_the_manuals_vehicle_runs(railwear, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "vehicles.md").read_text(encoding="utf-8")
    (tmp_path / "my_coach.yaml").write_text(manual.split("```yaml")[1].split("```")[0])
    assert "120 km/h: stable" in railwear("vehicle", tmp_path / "my_coach.yaml", "--rail", "60E1")[1]
