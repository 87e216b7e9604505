"""Every sample file gives what expected.json says, from the command line."""

import json
from pathlib import Path

import pytest

from mfplay import load
from mfplay.cli import main

INPUTS = Path(__file__).parents[1] / "data" / "inputs"
EXPECTED = json.loads((INPUTS / "expected.json").read_bytes())


@pytest.mark.parametrize("name", EXPECTED)
def test_sample(name, capsys):
    expected = EXPECTED[name]
    status = main(["inspect", str(INPUTS / name), "--json"])
    out, err = capsys.readouterr()
    if "ratings" not in expected:
        assert status == 1
        assert expected.get("error", "Set missing to 0") in err
        assert name in err and str(INPUTS) not in err
        return
    assert status == 0, err
    summary = json.loads(out)
    for key in ("ratings", "users", "items", "min", "max", "mean"):
        assert summary[key] == pytest.approx(expected[key], abs=1e-6)
    assert sum(bar["count"] for bar in summary["histogram"]) == expected["ratings"]
    if "note" in expected:
        assert expected["note"] in " ".join(summary["notes"])
    if "users_include" in expected:
        assert expected["users_include"] in load(INPUTS / name).users.ids


def test_inspect_as_text(capsys):
    assert main(["inspect", str(INPUTS / "grid-of-zeros.csv"), "--missing", "0", "--swap"]) == 0
    out = capsys.readouterr().out
    assert "12 ratings, 4 users, 5 items" in out
    assert "8 values mean “not rated”" in out
