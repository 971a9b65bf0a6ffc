from pathlib import Path

import msgspec
import pytest

from memory_core.detectors.thresholds import Thresholds

FIELDS = msgspec.json.schema(Thresholds)["$defs"]["Thresholds"]["properties"]
MANUAL = (Path(__file__).parents[3] / "docs" / "findings.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", FIELDS)
def test_each_threshold_is_bounded_and_in_the_manual(name):
    field = FIELDS[name]
    assert field["minimum"] <= field["default"] <= field["maximum"]
    assert f"| `{name}` | {field['default']} | {field['description']} |" in MANUAL
