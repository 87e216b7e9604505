"""Sweeps against separate runs of `fit`, and the error breakdown against a plain loop."""

import json
from dataclasses import replace

import numpy as np
import pytest

import mfplay
from generated import planted
from mfplay.api import tune
from mfplay.evaluation.breakdown import error_by_count
from mfplay.models import model_class
from mfplay.models.factors.sgd import Sgd
from mfplay.settings import Settings
from mfplay.steps import Partial, Progress, finish
from mfplay.training import loop
from mfplay.training import sweep as sweeps
from mfplay.training.grids import make_grid

TRAIN, HELDOUT = mfplay.split(planted(7, 100, 60, 2500, taste=0.7, noise=0.5, rank=2))
FIXED = {"k": 3, "reg": 0.05, "lr": 0.03, "epochs": 6, "start_std": 0.1}


def folds_of(count):
    return [finish(sweeps._fold(TRAIN, "random", 0, fold, count)) for fold in range(count)]


@pytest.mark.parametrize("folds", [1, 3])
@pytest.mark.parametrize(("metric", "pick"), [("rmse", min), ("mae", min), ("ndcg", max)])
def test_each_point_equals_a_run_of_its_own(folds, metric, pick):
    over = {"epochs": [2, 9], "reg": [0.01, 0.3]}
    result = tune(TRAIN, HELDOUT, over=over, folds=folds, metric=metric, **FIXED)
    assert len(result.points) == 4
    for point in result.points:
        runs = [
            mfplay.fit(*fold, metric=metric, **FIXED | point.values) for fold in folds_of(folds)
        ]
        scores = [run.curve[-1].heldout for run in runs]
        assert point.validation == pytest.approx(np.mean(scores))
        assert point.spread == (pytest.approx(np.std(scores, ddof=1)) if folds > 1 else None)
    assert result.best.validation == pick(point.validation for point in result.points)


def test_folds_validate_each_rating_once_and_never_train_on_it():
    def cells(ratings):
        return sorted(zip(ratings.user.tolist(), ratings.item.tolist(), strict=True))

    assert sorted(cell for _, aside in folds_of(4) for cell in cells(aside)) == cells(TRAIN)
    for kept, aside in folds_of(4) + folds_of(1):
        assert sorted(cells(kept) + cells(aside)) == cells(TRAIN)


def test_the_heldout_set_never_picks_the_winner():
    # Held-out ratings that equal the mean favour the largest λ.
    flat = replace(HELDOUT, value=np.full(len(HELDOUT), TRAIN.mean))
    settings, regs = {"model": "als", "reg_bias": "same"}, [0.1, 100]
    errors = [mfplay.fit(TRAIN, flat, reg=reg, **settings).heldout_rmse[-1] for reg in regs]
    assert errors[1] < errors[0]
    results = [
        tune(TRAIN.select(slice(None)), h, over={"reg": regs}, **settings) for h in (HELDOUT, flat)
    ]
    assert results[0] == results[1]
    assert results[1].best.values == {"reg": 0.1}


def test_the_default_grid_brackets_the_best_lambda():
    result = tune("music", model="als", over="reg")
    first, *_, last = result.points
    assert result.best.validation + 0.05 < min(first.validation, last.validation)


def test_results_arrive_coarse_first_with_steady_progress():
    steps = list(sweeps.sweep(TRAIN, FIXED, {"k": [4, 3, 2, 1, 0]}))
    arrived = [
        point.values["k"]
        for step in steps
        if isinstance(step, Partial)
        for point in step.result.points
        if point.folds
    ]
    assert list(dict.fromkeys(arrived)) == [0, 4, 2, 1, 3]
    shares = [step.share for step in steps if isinstance(step, Progress)]
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_a_sweep_over_epochs_is_one_run_scored_where_asked(monkeypatch):
    trained, scored = [], []
    tune(TRAIN, HELDOUT, over={"epochs": [1]})  # so that the trial of the defaults is over
    train, score = Sgd.train_epoch, loop.score_epoch
    monkeypatch.setattr(Sgd, "train_epoch", lambda m, n: trained.append(n) or train(m, n))
    monkeypatch.setattr(loop, "score_epoch", lambda n, *a: scored.append(n) or score(n, *a))
    tune(TRAIN, HELDOUT, over={"epochs": [5, 2]})
    assert (trained, scored) == ([1, 2, 3, 4, 5], [2, 5])


@pytest.mark.parametrize("metric", ["rmse", "ndcg"])
def test_a_diverged_point_is_marked_and_never_wins(metric):
    result = tune(TRAIN, HELDOUT, over={"lr": [0.02, 1]}, folds=2, metric=metric)
    assert [(p.diverged, p.validation is None) for p in result.points] == [(0, 0), (1, 1)]
    assert result.best.values == {"lr": 0.02}


@pytest.mark.parametrize("model", ["sgd", "als", "biases", "ials", "knn-item", "svd-imputed"])
def test_every_setting_has_a_default_grid(model):
    for name in model_class(model).uses:
        assert len(make_grid({name: None}, Settings(model=model))[name]) >= 2


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ({"over": ["k", "reg", "lr"]}, "one setting, or two"),
        ({"over": "lr", "model": "als"}, "als has no setting “lr”"),
        ({"model": "mean"}, "no settings to sweep"),
        ({"over": {"k": [1, 999]}}, "k must be a whole number"),
        ({"over": {"k": []}}, "not 0"),
        ({"over": {"k": range(30), "seed": range(30)}}, "not 900"),
        ({"folds": 0}, "from 1 to 10"),
        ({"over": {"seed": "1..9999999"}}, "not 9,999,999"),
        ({"judge": "test"}, "validation or heldout"),
        ({"judge": "heldout", "folds": 3}, "not by both"),
        ({"judge": "heldout", "heldout_share": 0}, "No ratings are held out"),
        ({"over": {"k": "1..21"}, "curves": True}, "at most 20 runs"),
        ({"over": {"model": ["sgd", "bpr"]}, "metric": "mae"}, "bpr"),
        ({"data": "worked", "folds": 6}, "too few"),
    ],
)
def test_a_bad_sweep_names_its_fault(arguments, text):
    with pytest.raises(mfplay.PlaygroundError, match=text):
        tune(**{"data": "music"} | arguments)


def test_the_command_reports_the_winner_and_its_heldout_score(cli):
    command = ("tune", "music", "--model", "als", "--over", "k=0,2", "--over", "reg-bias=same,3")
    answer = json.loads(cli(*command, "--json").out)
    assert len(answer["points"]) == 4
    assert answer["best"]["values"]["k"] == 2
    expected = mfplay.fit("music", model="als", **answer["best"]["values"]).heldout_rmse[-1]
    assert answer["heldout"] == pytest.approx(expected)
    table = cli(*command).out
    assert f"{answer['best']['validation']:.4f}  best" in table
    assert f"held-out RMSE of {expected:.4f}" in table


def test_the_command_fails_when_every_point_diverges(cli):
    status, out, err = cli("tune", "music", "--over", "lr=1")
    assert (status, "diverged" in out, "No point" in err) == (1, True, True)


@pytest.mark.parametrize("side", ["user", "item"])
@pytest.mark.parametrize(("metric", "power"), [("rmse", 2), ("mae", 1)])
def test_the_breakdown_equals_a_plain_loop(side, metric, power):
    train = TRAIN.select((TRAIN.user > 3) & (TRAIN.item > 3))
    fitted = mfplay.fit(train, HELDOUT, metric=metric, **FIXED)
    simple = mfplay.fit(train, HELDOUT, model="biases")
    bands = finish(error_by_count(fitted.model, fitted.split, side))
    assert (bands[0].low, bands[0].high) == (0, 0)
    assert sum(band.ratings for band in bands) == len(HELDOUT)
    counts = np.array([np.sum(getattr(train, side) == row) for row in getattr(HELDOUT, side)])
    for band in bands:
        part = HELDOUT.select((band.low <= counts) & (counts <= band.high))
        for model, error in (fitted, band.error), (simple, band.baseline):
            misses = np.abs(model.predict(part.user, part.item) - part.value)
            assert error == pytest.approx(np.mean(misses**power) ** (1 / power))


def test_judged_on_the_heldout_ratings_each_point_is_a_plain_fit():
    over = {"k": ["1..5:2"], "reg": [0, 0.2]}
    result = tune(TRAIN, HELDOUT, over=over, judge="heldout", metric="sse", **FIXED)
    assert (result.grid["k"], result.table()[0][3]) == ([1, 3, 5], "heldout_sse")
    for point in result.points:
        last = mfplay.fit(TRAIN, HELDOUT, metric="sse", **FIXED | point.values).curve[-1]
        assert (point.train, point.validation) == (last.train, last.heldout)


def test_seeds_keep_their_curves_and_objectives():
    settings = FIXED | {"epochs": 30, "stop_below": 0.05, "metric": "objective"}
    result = tune(TRAIN, HELDOUT, over={"seed": "0..2"}, judge="heldout", curves=True, **settings)
    fits = [mfplay.fit(TRAIN, HELDOUT, seed=seed, **settings) for seed in range(3)]
    for point, fitted in zip(result.points, fits, strict=True):
        assert 1 < len(point.curve) < 30
        assert [epoch.objective for epoch in point.curve] == [e.total for e in fitted.objective]
        assert [epoch.validation for epoch in point.curve] == list(fitted.heldout_rmse)
        assert point.objective == fitted.objective[-1].total
    scores = [fitted.heldout_rmse[-1] for fitted in fits]
    assert result.over_seeds == pytest.approx((np.mean(scores), np.std(scores, ddof=1)))


def test_several_models_are_cross_validated_on_the_same_folds():
    result = tune(TRAIN, HELDOUT, over={"model": ["item-mean", "sgd"]}, folds=3, **FIXED)
    for point in result.points:
        scores = [mfplay.fit(*f, **FIXED | point.values).heldout_rmse[-1] for f in folds_of(3)]
        expected = np.mean(scores), np.std(scores, ddof=1)
        assert (point.validation, point.spread) == pytest.approx(expected)
    assert tune(TRAIN, HELDOUT, over={"model": ["mean", "popular"]}).metric == "ndcg"


def test_the_command_judges_on_the_heldout_ratings_and_says_the_cost(cli):
    flags = "music", "--model", "als", "--train-share", 0.5, "--judge", "heldout", "--json"
    outcome = cli("tune", *flags, "--over", "k=1..2")
    assert "no longer an honest test" in outcome.err
    fits = (mfplay.fit("music", model="als", train_share=0.5, k=k) for k in (1, 2))
    scores = [point["validation"] for point in json.loads(outcome.out)["points"]]
    assert scores == [fitted.heldout_rmse[-1] for fitted in fits]
