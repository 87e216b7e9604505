"""Each verdict on a real run, and its advice put to the test."""

import math

import pytest

import mfplay

pytestmark = pytest.mark.filterwarnings("ignore:Training diverged")
SPLITS = {name: mfplay.split(name) for name in ("films", "music", "miniature")}
ALS = {"model": "als"}


def error(fitted):
    return math.inf if fitted.diverged_at else fitted.heldout_rmse[-1]


@pytest.mark.parametrize(
    ("data", "settings", "verdict", "advice"),
    [
        ("films", {"lr": 1}, "diverged", {"lr": 0.02}),
        ("films", {"reg": 1000}, "diverged.decay", {"reg": 0.1}),
        ("films", {"reg": 500, "reg_scale": "vector"}, "diverged.decay", {"reg": 10}),
        ("films", {"reg": 0.02}, "overfitting", {"reg": 0.06}),
        ("films", {"reg": 0.02}, "overfitting", {"epochs": 15}),
        ("music", ALS | {"reg": 0.02}, "overfitting", {"reg": 0.06}),
        ("films", ALS | {"reg": 0.05}, "memorizing", {"reg": 0.1}),
        ("films", ALS | {"reg": 0.05}, "memorizing", {"k": 2}),
        ("films", ALS | {"reg": 0.07}, "gap", {"reg": 0.12}),
        ("music", ALS | {"reg": 0}, "gap", {"k": 2}),
        ("films", {"lr": 0.12}, "bouncing", {"lr": 0.03}),
        ("music", {"lr": 0.3}, "bouncing.ahead", {"lr": 0.05}),
        ("films", {"epochs": 15}, "improving", {"epochs": 40}),
        ("films", {"k": 0}, "underfitting.k", {"k": 2}),
        ("films", {"reg": 1}, "underfitting.reg", {"reg": 0.2}),
        ("music", ALS | {"reg": 1}, "underfitting.reg", {"reg": 0.2}),
        ("films", {"lr": 0.0001}, "underfitting.lr", {"lr": 0.001}),
        # These two rest on the level that the error keeps until the factors have grown.
        ("films", {"lr": 0.002}, "underfitting.lr", {"lr": 0.01}),
        ("films", {"epochs": 5}, "underfitting.lr", {"epochs": 25}),
        ("films", ALS | {"epochs": 1}, "underfitting.epochs", {"epochs": 4}),
        ("films", ALS | {"start_std": 0}, "underfitting.start", {"start_std": 0.1}),
        ("films", ALS | {"biases": False, "k": 1}, "underfitting.biases", {"biases": True}),
        ("films", {"model": "svd-imputed"}, "level.filled", {"model": "sgd"}),
        ("films", {"model": "nmf", "train_share": 0.3}, "level.nmf", {"model": "sgd"}),
    ],
)
def test_the_verdict_fits_and_its_advice_helps(data, settings, verdict, advice):
    before = mfplay.fit(*SPLITS[data], **settings)
    assert before.diagnosis.key == f"diagnosis.{verdict}"
    assert "{" not in str(before.diagnosis)
    assert error(mfplay.fit(*SPLITS[data], **settings | advice)) < error(before) - 0.005


@pytest.mark.parametrize("data", ["films", "music"])
@pytest.mark.parametrize("model", ["sgd", "als"])
def test_a_good_fit_states_its_true_gain(data, model):
    fitted = mfplay.fit(*SPLITS[data], model=model)
    assert fitted.diagnosis.key == "diagnosis.good"
    gain = fitted.baselines["biases"] - error(fitted)
    assert fitted.diagnosis.args["gain"] == pytest.approx(gain, rel=0.05)


@pytest.mark.parametrize(("model", "verdict"), [("sgd", "improving"), ("als", "good")])
def test_a_wide_gap_is_no_fault_where_the_gain_carries_over(model, verdict):
    fitted = mfplay.fit(*SPLITS["miniature"], model=model)
    assert fitted.train_rmse[-1] < 0.3 * error(fitted)
    assert fitted.diagnosis.key == f"diagnosis.{verdict}"


@pytest.mark.parametrize(("model", "verdict"), [("sgd", "behind"), ("bpr", "level")])
def test_only_a_rating_model_is_told_to_try_a_ranking_model(model, verdict):
    fitted = mfplay.fit(*SPLITS["films"], model=model, metric="ndcg", epochs=1)
    assert fitted.diagnosis.key == f"diagnosis.ranking.{verdict}"


def test_overfitting_names_the_best_epoch():
    fitted = mfplay.fit(*SPLITS["films"], reg=0.03)
    best = fitted.heldout_rmse.index(min(fitted.heldout_rmse)) + 1
    assert f"since epoch {best}," in str(fitted.diagnosis)


def test_nothing_is_claimed_without_heldout_ratings():
    assert mfplay.fit("music", heldout_share=0, epochs=2).diagnosis.key == "diagnosis.unscored"


def test_a_lead_on_a_handful_of_ratings_is_not_called_a_good_fit():
    train, heldout = SPLITS["music"]
    for count, verdict in (20, "good"), (19, "few"):
        fitted = mfplay.fit(train, heldout.select(slice(count)), model="knn-user")
        assert fitted.diagnosis.key == f"diagnosis.{verdict}"
