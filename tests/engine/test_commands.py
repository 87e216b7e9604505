"""The commands and the Python functions, as a hurried user calls them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import mfplay


@pytest.mark.parametrize(
    ("command", "note"),
    [
        ("fit miniature --model als --lr 0.1", "--lr has no effect: als does not use it."),
        ("recommend worked --model als --no-shuffle", "--no-shuffle has no effect: als"),
        ("tune miniature --model als --alpha 2", "--alpha has no effect: als"),
        ("tune miniature --model als --reg 2", "--reg has no effect: the sweep"),
        ("fit miniature --heldout-share 0.5", "--heldout-share has no effect: the held-out"),
        ("fit miniature --split user", "--split has no effect: the held-out"),
        ("fit worked --model als --start-from ratings", "--start-from has no effect: the start"),
        ("fit worked --k 3 --start-std 3", "The start file gives 2 of the 3 factors."),
        ("fit worked --k 1", "The start file gives 2 factors, and k is 1."),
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


def run_apart(*args, stdout=subprocess.PIPE, **env):
    env = os.environ | env | {"PYTHONPATH": str(Path(mfplay.__file__).parents[1])}
    command = [sys.executable, "-m", "mfplay", *map(str, args)]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=env, check=False)


@pytest.mark.parametrize(
    "command", ["fit miniature --epochs 1000 --json --save", "tune miniature --model als --csv"]
)
def test_a_closed_pipe_loses_no_file(command, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    file = tmp_path / "result.mfplay"
    done = run_apart(*command.split(), file, stdout=writer, PYTHONUNBUFFERED="1")
    os.close(writer)
    assert done.stderr == b""
    assert file.stat().st_size


def test_a_pipe_gets_greek_letters_whatever_the_code_page(tmp_path):
    rows = "user,item,rating\nλ,a,4\nλ,b,2\nμ,a,5\nμ,Łódź,3\nπ,b,1\n"
    (data := tmp_path / "own.csv").write_text(rows, "utf-8")
    done = run_apart("recommend", data, "--user=λ", PYTHONIOENCODING="cp1252")
    assert done.returncode == 0 and "Łódź" in done.stdout.decode()
    assert "λ.csv" in run_apart("fit", "λ.csv", PYTHONIOENCODING="cp1252").stderr.decode()


def test_ctrl_c_during_start_up_leaves_no_traceback(cli, monkeypatch):
    def interrupted(name):
        raise KeyboardInterrupt

    monkeypatch.setattr("mfplay.cli.import_module", interrupted)
    assert cli("fit", "worked") == (130, "", "")


def test_ids_from_a_row_of_floats_are_the_ids_that_were_read():
    fitted = mfplay.fit("miniature", model="als")
    assert fitted.predict(1.0, 2.0) == fitted.predict("1", "2") != fitted.predict("1.0", "2.0")
    assert fitted.recommend(1.0).items == fitted.recommend(1).items
    assert fitted.similar(2.0).items == fitted.similar(2).items
    grid = fitted.predict([[1], [2]], [3, 4, 5])
    assert grid.tolist() == [fitted.predict(user, [3, 4, 5]).tolist() for user in (1, 2)]


def test_none_is_not_taken_for_the_films():
    with pytest.raises(mfplay.PlaygroundError, match="None is not a table"):
        mfplay.fit(None)


@pytest.mark.parametrize("value", [12, "12"])
def test_a_sweep_takes_a_single_value(value):
    assert mfplay.tune("miniature", over={"epochs": value}).grid == {"epochs": [12]}


@pytest.mark.parametrize("value", ["-1", "2.5", "many"])
def test_min_ratings_is_a_count(cli, value):
    outcome = cli("recommend", "worked", f"--min-ratings={value}")
    assert outcome.status == 1
    assert (
        f"min-ratings must be a whole number from 0 to 1,000,000,000, not “{value}”" in outcome.err
    )


def test_min_ratings_is_a_count_in_python_too():
    fitted = mfplay.fit("worked", epochs=1)
    for ask in fitted.recommend, lambda **options: fitted.similar(genres="Drama", **options):
        with pytest.raises(mfplay.PlaygroundError, match="min-ratings must be a whole number"):
            ask(min_ratings=-1)


def test_a_switch_with_a_value_is_told_how_to_be_written(cli):
    outcome = cli("fit", "worked", "--shuffle=false")
    assert outcome.status == 2 and "Write --shuffle or --no-shuffle." in outcome.err


@pytest.mark.parametrize("command", ["fit", "items", "measure", "recommend"])
def test_no_command_passes_over_a_diverged_run(cli, command):
    done = cli(command, "music", "--lr", 5)
    assert done.status == 1 and "diverged" in done.err


def test_similarities_are_those_of_a_saved_model(cli, tmp_path):
    mfplay.fit("miniature", model="knn-item").save(tmp_path / "run.mfplay")
    assert cli("similarities", tmp_path / "run.mfplay").out.startswith('"item"')
    assert cli("similarities", "miniature").out.startswith('"user"')


def test_no_note_is_about_a_flag_that_nobody_typed(cli):
    assert cli("recommend", "films", "--model", "mean", "--split", "user-last").err == ""


def test_ids_may_come_in_any_collection_and_counts_as_whole_floats():
    fitted = mfplay.fit("miniature", epochs=2)
    user, items = fitted.split.train.users.ids[0], dict.fromkeys(fitted.split.train.items.ids)
    wanted = sorted(fitted.predict(user, list(items)))
    for given in set(items), items.keys(), iter(items):
        assert sorted(fitted.predict(user, given)) == wanted
    assert mfplay.tune("miniature", over={"k": [1, 2]}, folds=2.0, workers=1.0).folds == 2
    with pytest.raises(mfplay.PlaygroundError, match="above"):
        fitted.evaluate(rating_min=6)
