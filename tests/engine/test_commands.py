"""What the commands say about flags that change nothing, and what `tune` writes."""

import json

import pandas as pd
import pytest


@pytest.mark.parametrize(
    ("command", "note"),
    [
        ("fit miniature --model als --lr 0.1", "--lr has no effect: als does not use it."),
        ("recommend worked --model als --no-shuffle", "--no-shuffle has no effect: als"),
        ("tune miniature --model als --alpha 2", "--alpha has no effect: als"),
        ("tune miniature --model als --reg 2", "--reg has no effect: the sweep"),
        ("fit miniature --heldout-share 0.5", "--heldout-share has no effect: the held-out"),
        ("fit miniature --split user", "--split has no effect: the held-out"),
        ("fit worked --start-std 3", "--start-std has no effect: the start factors"),
    ],
)
def test_a_flag_that_changes_nothing_says_so(cli, command, note):
    status, out, err = cli(*command.split(), "--json")
    assert status == 0
    assert json.loads(out)
    [line] = err.splitlines()
    assert line.startswith(note)


@pytest.mark.parametrize(
    "command",
    [
        "fit music --epochs 1 --split user --heldout-share 0.1 --start-std 0.2",
        "recommend worked --lr 0.01",
        "tune miniature --model als --split user",
    ],
)
def test_a_flag_that_counts_draws_no_note(cli, command):
    assert cli(*command.split())[::2] == (0, "")


def test_tune_writes_what_it_prints_as_csv(cli, tmp_path):
    flags = [
        "--model",
        "als",
        "--over",
        "reg=0.1,1",
        "--over",
        "reg-scale",
        "--folds",
        "2",
        "--json",
    ]
    points = json.loads(cli("tune", "miniature", *flags, "--csv", tmp_path / "s.csv").out)["points"]
    table = pd.read_csv(tmp_path / "s.csv")
    assert table[["reg", "reg-scale"]].to_dict("records") == [p["values"] for p in points]
    assert list(table.validation_rmse) == pytest.approx([p["validation"] for p in points])


def test_tune_needs_no_flag_for_a_model_without_lambda(cli):
    best = json.loads(cli("tune", "miniature", "--model", "knn-user", "--json").out)["best"]
    assert list(best["values"]) == ["neighbours"]


@pytest.mark.parametrize("rating", [3, 0.1, 3.7])
def test_equal_ratings_are_not_called_underfitting(cli, tmp_path, rating):
    rows = "".join(f"u{u},i{i},{rating}\n" for u in range(6) for i in range(6))
    (tmp_path / "equal.csv").write_text("user,item,rating\n" + rows)
    assert "nothing to learn" in cli("fit", tmp_path / "equal.csv").out


def test_an_error_stays_on_one_line(cli):
    status, _, err = cli("recommend", "worked", "--item", "a\nb\n\x1b[2Jc")
    assert status == 1
    assert err.removesuffix("\n").isprintable()
