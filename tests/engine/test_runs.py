"""Runs as the page's worker drives them, and the published numbers."""

import gc
import json
import subprocess
import sys
import weakref
from itertools import count
from pathlib import Path

import numpy as np
import pytest

import mfplay
from mfplay.page.dispatcher import Dispatcher
from mfplay.page.workshop import Workshop
from mfplay.steps import finish
from mfplay.training import history
from samples import DATA

MINIATURE = DATA / "miniature"
PUBLISHED = (
    *(MINIATURE / "train.csv", "--heldout", MINIATURE / "heldout.csv"),
    *("--start", MINIATURE / "start.csv", "--no-shuffle", "--lr", 0.03, "--reg", 0.05),
    *("--epochs", 300, "--json"),
)


def replies_of(dispatcher):
    replies, busy = [], True
    while busy:
        text, _, busy = dispatcher.work(0.01)
        # Whether progress is sent depends on the clock.
        replies += [reply for reply in json.loads(text) if reply["type"] != "progress"]
    return replies


def train(dispatcher, job, shown=0, **choices):
    request = {"type": "train", "owner": 1, "job": job, "run": shown, "choices": choices}
    dispatcher.receive(json.dumps(request))


@pytest.mark.parametrize(("k", "rmse"), [(0, 0.5786), (2, 0.3691)])
def test_the_miniature_gives_the_published_numbers(cli, k, rmse):
    result = json.loads(cli("fit", *PUBLISHED, "--k", k).out)
    assert len(result["train_rmse"]) == len(result["heldout_rmse"]) == 300
    assert result["heldout_rmse"][-1] == pytest.approx(rmse, abs=5e-5)
    assert result["baselines"]["mean"] == pytest.approx(0.7989, abs=5e-5)
    assert mfplay.fit("miniature", k=k).heldout_rmse == pytest.approx(result["heldout_rmse"])


def test_one_step_of_the_worked_example(tmp_path):
    (tmp_path / "one.csv").write_text("user,item,rating\nu,i,4\n")
    (tmp_path / "start.csv").write_text("side,id,f1,f2\nuser,u,1.2,0.8\nitem,i,1.5,0.5\n")
    settings = {"biases": False, "clip": False, "lr": 0.1, "reg": 0.02, "epochs": 1}
    fitted = mfplay.fit(tmp_path / "one.csv", start=tmp_path / "start.csv", **settings)
    assert fitted.factors.p[0] == pytest.approx([1.4676, 0.8884])
    assert fitted.factors.q[0] == pytest.approx([1.713, 0.643])
    assert fitted.predict("u", "i") == pytest.approx(3.08524)


def test_the_built_in_films():
    assert repr(mfplay.load("films")) == "<Ratings: 34,460 by 662 users of 300 items>"
    full = mfplay.load("films-full")
    assert len(full) == 100_004
    assert "The Matrix (1999)" in full.items.titles


def test_changing_the_seed_leaves_the_split_alone():
    a, b = (mfplay.fit("music", seed=seed, epochs=1) for seed in (0, 1))
    assert a.baselines == b.baselines
    assert a.heldout_rmse != b.heldout_rmse


def test_command_errors_are_short_and_have_a_status(cli):
    assert cli("fit", "films", "--k", 201) == (
        1,
        "",
        "mfplay: k must be a whole number from 0 to 200, not “201”.\n",
    )
    assert cli("fit", "films", "--nonsense").status == 2
    status, out, err = cli("fit", "films", "--lr", 1, "--json")
    assert (status, json.loads(out)["diverged_at"]) == (1, 1)
    assert "learning rate" in err


def test_a_closed_pipe_leaves_no_traceback():
    command = [sys.executable, "-m", "mfplay", "fit", "worked", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=Path(mfplay.__file__).parents[1], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_history_keeps_to_its_budget_and_replays_exactly(monkeypatch):
    monkeypatch.setattr(history, "BUDGET_BYTES", 400_000)
    _, run = finish(Workshop().run_for({"data": "music", "k": 8}))
    finish(run.reach(100))
    assert run.history.nbytes <= 400_000
    for epoch in 37, 38, 5, 100:
        fresh = mfplay.fit("music", k=8, epochs=epoch).model
        np.testing.assert_array_equal(finish(run.history.model_at(epoch)).rows, fresh.rows)


def test_a_run_cancelled_in_mid_epoch_resumes_and_reports_every_epoch():
    dispatcher = Dispatcher()
    train(dispatcher, 1, k=100, epochs=3)
    while '"epoch"' not in dispatcher.work(1e-4)[0]:
        pass
    dispatcher.work(1e-4)
    dispatcher.receive(json.dumps({"type": "cancel", "job": 1}))
    train(dispatcher, 2, k=100, epochs=5)
    replies = replies_of(dispatcher)
    assert {reply["job"] for reply in replies} == {2}
    curve = [reply["body"]["heldoutRmse"] for reply in replies if reply["type"] == "epoch"]
    assert curve == mfplay.fit("films", k=100, epochs=5).heldout_rmse


def test_running_out_of_memory_is_a_message_and_the_next_run_works(monkeypatch):
    def exhausted(self, epoch):
        raise MemoryError

    dispatcher = Dispatcher()
    with monkeypatch.context() as patch:
        patch.setattr("mfplay.models.factors.sgd.Sgd.train_epoch", exhausted)
        train(dispatcher, 1, data="worked")
        assert replies_of(dispatcher)[-1]["body"]["key"] == "error.memory"
    train(dispatcher, 2, data="worked")
    assert replies_of(dispatcher)[-1]["type"] == "done"


def test_a_run_that_runs_out_of_memory_is_freed_and_its_data_kept(monkeypatch):
    runs = []

    def exhausted(run):
        runs.append(weakref.ref(run))
        yield
        raise MemoryError

    dispatcher = Dispatcher()
    with monkeypatch.context() as patch:
        patch.setattr("mfplay.training.run.Run._train_next", exhausted)
        train(dispatcher, 1, data="worked")
        started, failed = (reply["body"] for reply in replies_of(dispatcher))
    assert (failed["key"], [run() for run in runs]) == ("error.memory", [None])
    train(dispatcher, 2, shown=1, data="worked")
    assert replies_of(dispatcher)[0]["body"]["data"]["id"] == started["data"]["id"]


def test_advice_that_nobody_asked_for_waits_for_all_other_work():
    dispatcher = Dispatcher()
    train(dispatcher, 1, data="music", model="als", epochs=2)
    replies_of(dispatcher)
    train(dispatcher, 2, shown=1, data="music", epochs=30)
    advice = {"type": "ask", "run": 1, "view": "advice.search", "epoch": 2, "args": {}}
    dispatcher.receive(json.dumps(advice | {"owner": 1, "job": 3, "background": True}))
    served = []
    while dispatcher.work(0.001)[2]:
        served.append(dispatcher.working_on)
    assert served == sorted(served) and set(served) == {2, 3}


def test_a_new_question_goes_first_and_then_takes_turns_with_training(monkeypatch):
    monkeypatch.setattr("mfplay.page.views.export.offer", lambda scene: (None for _ in count()))
    dispatcher = Dispatcher()
    train(dispatcher, 1, data="worked")
    replies_of(dispatcher)
    question = {"type": "ask", "owner": 1, "run": 1, "view": "export.offer", "epoch": 0, "args": {}}
    served = []
    for job in 2, 3:
        dispatcher.receive(json.dumps(question | {"job": job}))
        for _ in range(8):
            dispatcher.work(0.008)
            served.append(dispatcher.working_on)
    assert served == [2] * 8 + [3, 3, 3, 3, 2, 3, 2, 3]


def test_an_answer_too_large_to_send_is_a_message(monkeypatch):
    petabytes = np.broadcast_to(0.0, 2**50)
    monkeypatch.setattr("mfplay.page.views.export.offer", lambda scene: petabytes)
    dispatcher = Dispatcher()
    train(dispatcher, 1, data="worked")
    replies_of(dispatcher)
    question = {"type": "ask", "owner": 1, "job": 2, "run": 1, "epoch": 0, "args": {}}
    dispatcher.receive(json.dumps(question | {"view": "export.offer"}))
    assert [reply["body"]["key"] for reply in replies_of(dispatcher)] == ["error.memory"]


def test_data_is_let_go_once_its_file_is_gone(tmp_path):
    file = tmp_path / "ratings.csv"
    file.write_bytes((DATA / "inputs/clean.csv").read_bytes())
    workshop = Workshop()
    train = weakref.ref(finish(workshop.run_for({"data": str(file)}))[1].split.train)
    finish(workshop.run_for({"data": "worked"}))
    assert train() is not None
    file.unlink()
    finish(workshop.run_for({"data": "worked"}))
    assert train() is None


def test_a_saved_experiment_as_data_trains_its_own_model(tmp_path):
    fitted = mfplay.fit("miniature", model="als", k=1, reg=3, reg_scale="vector")
    fitted.save(tmp_path / "run.mfplay")
    assert mfplay.fit(tmp_path / "run.mfplay").heldout_rmse == fitted.heldout_rmse


@pytest.mark.lengthy
def test_dropped_runs_are_freed_without_the_automatic_collector():
    workshop, runs = Workshop(), []
    gc.disable()
    try:
        for seed in range(60):
            _, run = finish(workshop.run_for({"seed": seed, "k": 100}))
            runs.append(weakref.ref(run))
        held = sum(ref().nbytes for ref in runs if ref())
    finally:
        gc.enable()
    assert held < 3 * history.BUDGET_BYTES
