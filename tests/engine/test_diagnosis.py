"""Each verdict on a real run, and the advice that follows it put to the test."""

import json
import math
import re

import pytest

import mfplay
from mfplay.evaluation import sample
from mfplay.messages import english
from mfplay.steps import finish
from mfplay.training.advice import advise
from samples import DATA

pytestmark = pytest.mark.filterwarnings("ignore:Training diverged")
SPLITS = {name: mfplay.split(name) for name in ("films", "music", "miniature")}
ALS = {"model": "als"}


def error(fitted):
    return math.inf if fitted.diverged_at else fitted.heldout_rmse[-1]


@pytest.mark.parametrize(
    ("data", "settings", "verdict"),
    [
        ("films", {"reg": 1000}, "diverged.decay"),
        ("films", {"reg": 500, "reg_scale": "vector"}, "diverged.decay"),
        ("films", {"reg": 0.02}, "overfitting"),
        ("films", ALS | {"reg": 0.05}, "memorizing"),
        ("films", {"lr": 0.12}, "bouncing"),
        ("films", {"epochs": 20}, "ahead.falling"),
        ("films", {"k": 0}, "level"),
        ("films", {"reg": 2}, "crushed"),
        (
            "films",
            {"start_from": "uniform", "start_min": 0, "start_max": 0.001, "epochs": 3},
            "faint",
        ),
        ("films", ALS | {"start_std": 0}, "faint"),
        ("films", {"lr": 0.0001}, "behind.falling"),
        ("films", {"model": "svd-imputed"}, "behind"),
        ("films", {"model": "svd-imputed", "fill": "zero"}, "behind.mean"),
        ("films", {"model": "biases"}, "biases"),
        ("films", {"model": "biases", "reg": 500}, "behind"),
        ("films", {"model": "mean"}, "mean"),
        ("films", {"model": "popular"}, "popular"),
        ("films", {"metric": "ndcg", "epochs": 1}, "ranking.behind"),
        ("music", {"model": "bpr"}, "ranking.level"),
        ("music", {"heldout_share": 0, "epochs": 2}, "unscored"),
        ("miniature", {"lr": 0.3, "reg": 1}, "crushed"),
    ],
)
def test_the_verdict_fits_the_run(data, settings, verdict):
    fitted = mfplay.fit(*([data] if "heldout_share" in settings else SPLITS[data]), **settings)
    assert fitted.diagnosis.key == f"diagnosis.{verdict}"
    assert "{" not in str(fitted.diagnosis)


def test_no_sentence_guesses_a_remedy():
    sentences = [text for key, text in english().items() if key.startswith("diagnosis.")]
    assert len(sentences) > 20
    assert [text for text in sentences if re.search(r"\b(Try|Raise|Switch)\b", text)] == []


@pytest.mark.parametrize(
    ("data", "settings", "moved"),
    [
        ("music", {"lr": 1}, {"lr"}),
        ("music", {"reg": 1000}, {"reg"}),
        ("music", {"lr": 0.3, "epochs": 1}, None),
        ("music", {"reg": 1, "lr": 0.5, "epochs": 5}, None),
        ("music", {"k": 0, "epochs": 30}, None),
        ("music", ALS | {"reg": 0.005}, None),
        ("music", ALS | {"reg": 1}, {"reg"}),
        ("music", ALS | {"start_std": 0}, {"start_std"}),
        ("music", ALS | {"biases": False, "k": 1}, None),
        ("miniature", {"lr": 0.3, "reg": 1, "epochs": 60}, None),
        ("films", {"model": "svd-imputed", "k": 1}, {"k"}),
        ("films", {"model": "ials", "k": 1, "epochs": 3}, None),
    ],
)
def test_advice_helps_and_a_run_with_it_gets_the_promised_score(data, settings, moved):
    before = mfplay.fit(*SPLITS[data], **settings)
    advice = before.advise()
    after = mfplay.fit(*SPLITS[data], **settings | advice.settings)
    assert after.curve[-1].heldout == pytest.approx(advice.heldout, rel=1e-12)
    if before.settings.metric == "rmse":
        assert error(after) < error(before) - 0.005
    else:
        assert advice.heldout > before.curve[-1].heldout + 0.005
    assert moved is None or set(advice.settings) == moved


def test_advice_keeps_a_presets_conventions():
    settings = {"preset": "cs246", "epochs": 3}
    advice = mfplay.fit("music", metric="rmse", **settings).advise()
    assert set(advice.settings) <= {"k", "reg", "lr", "epochs"}
    after = mfplay.fit("music", metric="rmse", **settings | advice.settings)
    assert after.heldout_rmse[-1] == pytest.approx(advice.heldout)


def test_the_command_gives_its_advice_by_flag_names(cli):
    flags = ["fit", "music", "--model", "als", "--start-std", 0, "--advise"]
    advice = json.loads(cli(*flags, "--json").out)["advice"]
    [(flag, value)] = advice["settings"].items()
    followed = json.loads(cli(*flags[:-1], f"--{flag}", value, "--json").out)
    assert followed["heldout_rmse"][-1] == pytest.approx(advice["heldout"])
    assert "advice" not in followed
    assert cli(*flags).out.endswith(f"start-std={value} gives {advice['heldout']:.4f}\n")


def test_where_there_is_only_bias_it_says_so_and_advises_nothing(cli):
    flags = ["fit", DATA / "runs/biases-only.csv", "--advise"]
    result = json.loads(cli(*flags, "--json").out)
    assert "factors add nothing" in result["diagnosis"]
    assert result["advice"] is None
    assert re.search(r"None of \d+ changes did clearly better\.\n$", cli(*flags).out)


def test_the_sentence_has_the_figures_of_the_table(cli, monkeypatch):
    *table, sentence = cli("fit", DATA / "runs/many-users-pairs.csv").out.splitlines()
    [row] = [line.split()[1:] for line in table if line.startswith("NDCG")]
    assert list(map(float, re.findall(r"0\.\d+", sentence))) == list(map(float, row))
    monkeypatch.setattr(sample, "CURVE_CELLS", 0)
    sentence = cli("fit", DATA / "runs/many-users-pairs.csv").out.splitlines()[-1]
    assert re.findall(r"\d[\d,.]*\d", sentence) == ["1,000"]


@pytest.mark.parametrize("data", ["films", "music"])
@pytest.mark.parametrize("model", ["sgd", "als"])
def test_a_lead_is_stated_truly(data, model):
    fitted = mfplay.fit(*SPLITS[data], model=model)
    assert fitted.diagnosis.key == "diagnosis.ahead"
    gain = fitted.baselines["biases"] - error(fitted)
    assert fitted.diagnosis.args["gap"] == pytest.approx(gain, rel=0.05)


@pytest.mark.parametrize("model", ["sgd", "als"])
def test_a_wide_gap_is_no_fault_where_the_gain_carries_over(model):
    fitted = mfplay.fit(*SPLITS["miniature"], model=model)
    assert fitted.train_rmse[-1] < 0.3 * error(fitted)
    assert fitted.diagnosis.key.startswith("diagnosis.ahead")


def test_overfitting_names_the_best_epoch_and_the_rise():
    fitted = mfplay.fit(*SPLITS["films"], reg=0.03)
    least = min(fitted.heldout_rmse)
    assert f"since epoch {fitted.heldout_rmse.index(least) + 1}," in str(fitted.diagnosis)
    assert fitted.diagnosis.args["rise"] == pytest.approx(error(fitted) - least, rel=0.05)


def test_one_lucky_epoch_is_not_overfitting_on_any_seed():
    noisy = {"k": 20, "reg": 0.1, "lr": 0.03, "epochs": 20, "biases": False}
    for seed in range(8):
        assert "Overfitting" not in str(mfplay.fit(*SPLITS["films"], seed=seed, **noisy).diagnosis)


def test_nothing_is_claimed_or_advised_from_a_handful_of_ratings():
    train, heldout = SPLITS["music"]
    enough, few = (mfplay.fit(train, heldout.select(slice(n)), **ALS, reg=1) for n in (20, 19))
    assert (enough.advise() is None, few.advise() is None) == (False, True)
    assert mfplay.fit(train, few.split.heldout).diagnosis.key == "diagnosis.few"
    assert mfplay.fit(train, enough.split.heldout).diagnosis.key.startswith("diagnosis.ahead")


def test_a_tie_with_popular_is_not_called_the_same_list():
    rows = [{"user": f"u{u}", "item": f"i{i}"} for u in range(6) for i in range(2)]
    ease, popular = (mfplay.fit(rows, model=model) for model in ("ease", "popular"))
    assert ease.curve[-1].heldout == popular.curve[-1].heldout
    assert ease.diagnosis.key == "diagnosis.ranking.level"
    assert popular.diagnosis.key == "diagnosis.popular"


def test_an_objective_gets_no_advice_even_if_it_diverged():
    assert mfplay.fit("music", metric="objective", lr=5).advise() is None


def test_advice_stops_a_run_early_only_if_epochs_has_a_control():
    fitted = mfplay.fit("music", reg=0, k=20, epochs=200)
    assert finish(advise(fitted, ["seed"])).advice is None
    assert list(finish(advise(fitted, ["epochs"])).advice.settings) == ["epochs"]
