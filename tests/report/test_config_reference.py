from pathlib import Path

from railwear.report.config_reference import config_reference

PAGE = Path(__file__).parents[2] / "docs" / "config.md"


def test_page_is_what_the_models_give():
    remedy = "run: python -m railwear.report.config_reference > docs/config.md"
    assert PAGE.read_text(encoding="utf-8") == config_reference(), remedy


def test_keys_show_their_range_and_default():
    assert "| `time_step_ms` | number from 0.01 to 4 | `1` |" in config_reference()
