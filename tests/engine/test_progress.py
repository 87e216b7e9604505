"""What a command shows while it works, and what it leaves if it is interrupted."""

import json
import os
import re
import sys

import pytest

from mfplay.cli import progress
from mfplay.export import tables
from mfplay.fitted import Fitted
from mfplay.models.factors.als import Als


@pytest.fixture
def slow(monkeypatch):
    """As if every step were overdue."""
    monkeypatch.delenv("TQDM_DISABLE")
    for name in "_ON_TERMINAL", "_IN_LOG":
        monkeypatch.setattr(progress, name, (0, 0))


def test_progress_goes_to_standard_error(cli, slow):
    done = cli("fit", "music", "--epochs=2", "--report", "--json")
    score = json.loads(done.out)["heldout"][0]
    assert f"Epoch 1 of 2, held-out {score:.4f}  50% [" in done.err


def test_a_terminal_s_line_is_wiped(cli, slow, monkeypatch):
    monkeypatch.setattr(type(sys.stderr), "isatty", lambda _: True, raising=False)
    monkeypatch.setattr(os, "get_terminal_size", lambda *_: os.terminal_size((40, 20)))
    monkeypatch.setattr(type(sys.stderr), "fileno", lambda _: 2, raising=False)
    shown = cli("describe", "music").err + cli("fit", "music", "--epochs=2").err
    assert "Epoch 2 of 2" in shown and "\n" not in shown and re.search(r"\r +\r$", shown)
    assert max(map(len, shown.split("\r"))) < 40


def test_errors_are_printed_before_the_lists_are_judged(cli, monkeypatch):
    def interrupted(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Fitted, "evaluate", interrupted)
    done = cli("fit", "music", "--epochs=2", "--report")
    assert (done.status, done.err) == (130, "")
    assert done.out.splitlines()[-1].startswith("held-out RMSE  ")


def test_an_interrupted_sweep_prints_its_scores_so_far(cli, monkeypatch):
    command = ["tune", "miniature", "--model=als", "--over=k=1,2", "--workers=1"]
    first, train = cli(*command).out.splitlines()[1].split()[:3], Als.train_epoch

    def interrupted(model, epoch):
        if model.settings.k == 2:
            raise KeyboardInterrupt
        return train(model, epoch)

    monkeypatch.setattr(Als, "train_epoch", interrupted)
    status, out, err = cli(*command)
    assert (status, out) == (130, "")
    rows = [line.split() for line in err.splitlines()[2:]]
    assert rows == [[*first, "1/1"], ["2", "-", "-", "0/1"]]


def test_an_interrupted_export_leaves_no_file(cli, monkeypatch, tmp_path):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(tables, "shortlists", interrupted)
    assert cli("fit", "music", "--epochs=2", "--out", tmp_path).status == 130
    assert not list(tmp_path.iterdir())
