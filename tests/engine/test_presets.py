"""Presets against the same settings typed out, and Surprise's against Surprise."""

import json

import numpy as np
import pandas as pd
import pytest
import surprise

import mfplay
from generated import planted
from mfplay.messages import Message, PlaygroundError
from mfplay.models import model_class
from mfplay.page.views import compare, export
from mfplay.settings import CONVENTIONS, SPECS, check, conventions
from mfplay.settings.presets import PRESETS
from mfplay.steps import finish
from mfplay.training.advice import _Trials
from mfplay.training.defaults import resolve
from scenes import scene_of

RATINGS = mfplay.load(planted(3, 60, 40, 1200, taste=0.7, noise=0.5, rank=2))
PAIRS = [(name, model) for name, preset in PRESETS.items() for model in preset.models]


def settled(data=RATINGS, **settings):
    train, heldout = mfplay.split(data, **settings)
    values = vars(finish(resolve(train, check(settings)))) | {"preset": None}
    return len(train), len(heldout), values


@pytest.mark.parametrize(("name", "model"), PAIRS)
def test_a_preset_is_its_settings_typed_out(name, model):
    chosen = {"preset": name, "model": model}
    sets = conventions(chosen) | {"model": model}
    assert check(sets) == sets
    assert set(sets) <= set(CONVENTIONS)
    of_a_model = {each for each in sets if SPECS[each].group == "model"}
    assert of_a_model <= {"model", *model_class(model).uses}
    assert all(str(Message(f"trap.{trap}")) for trap in PRESETS[name].traps)
    whole = settled(**chosen)
    assert whole == settled(**sets)
    for each, value in sets.items():
        assert settled(**chosen | {each: value}) == whole


def test_any_setting_overrides_a_preset():
    train, heldout, settings = settled(preset="epfl", heldout_share=0.5, min_item_ratings=30)
    kept = (RATINGS.item_counts[RATINGS.item] >= 30) & (RATINGS.user_counts[RATINGS.user] >= 10)
    assert 0 < train + heldout == kept.sum() < len(RATINGS)
    assert abs(train - heldout) <= 1
    assert settings["biases"] is False
    assert settled(preset="cs246", k=5)[2]["start_max"] == 1
    assert settled(preset="cs246", k=5, start_max=0.3)[2]["start_max"] == 0.3
    # A model that it does not list keeps its own defaults, and the preset's scoring.
    assert settled(preset="cs246", model="als") == settled(model="als", clip=False)
    assert settled("worked", preset="surprise")[2]["k"] == 2  # as its start vectors have


def test_a_teachers_own_preset():
    own = "cs246, k=5, heldout-share=0.3, metric=sse"
    assert settled(preset=own) == settled(preset="cs246", k=5, heldout_share=0.3, metric="sse")
    assert settled(preset=own, model="als") == settled(model="als", heldout_share=0.3, clip=False)
    assert settled(preset={"model": "als", "k": 3}, k=4) == settled(model="als", k=4)


@pytest.mark.parametrize(
    ("preset", "said"),
    [
        ("cs999", "no preset “cs999”. There are surprise, "),
        ("k=-1", "k must be"),
        ("data=music", "“data” cannot be part"),
        ("cs246,preset=ng", "“preset” cannot be part"),
        ("cs246,biases", "“biases” cannot be part"),
    ],
)
def test_a_bad_preset_names_its_fault(preset, said):
    with pytest.raises(PlaygroundError, match=said):
        mfplay.fit("miniature", preset=preset)


def test_the_command_says_what_it_set_and_warns(cli):
    outcome = cli("fit", "music", "--preset", "cs246", "--k", 5, "--epochs", 2, "--json")
    assert " start-max=1.0 " in outcome.err
    assert " k=20" not in outcome.err
    assert "factor 2" in outcome.err
    fitted = mfplay.fit("music", preset="cs246", k=5, epochs=2)
    assert json.loads(outcome.out)["objective"] == [each.total for each in fitted.objective]


def test_the_command_says_what_it_set_for_the_k_of_a_start_file(cli):
    said = cli("fit", "miniature", "--preset", "cs246", "--epochs", 2).err
    assert f" start-max={(5 / 2) ** 0.5} " in said
    assert " k=20" not in said


def test_advice_on_k_is_scored_with_the_start_that_follows_k():
    settings = {"preset": "cs246", "metric": "rmse", "epochs": 5, "lr": 0.02}
    fitted = mfplay.fit(RATINGS, **settings)
    trials = _Trials(fitted, may_stop_early=True)
    finish(trials.add({"k": 10}))
    [advice] = trials.scores.values()
    assert advice.heldout == pytest.approx(mfplay.fit(RATINGS, k=10, **settings).heldout_rmse[-1])


def in_surprise(algorithm, fitted):
    """Its predictions of the held-out ratings, after training on the same ones."""
    train, heldout = fitted.split
    rows = zip(train.user.tolist(), train.item.tolist(), train.value.tolist(), strict=True)
    data = surprise.Dataset(surprise.Reader(rating_scale=train.scale))
    algorithm.fit(data.construct_trainset([(*row, None) for row in rows]))
    pairs = zip(heldout.user.tolist(), heldout.item.tolist(), strict=True)
    return np.array([algorithm.predict(*pair).est for pair in pairs])


def ours(fitted):
    heldout = fitted.split.heldout
    return fitted.model.clipped(fitted.model.predict(heldout.user, heldout.item))


def test_surprise_svd_from_the_same_start_and_order():
    by_user = RATINGS.select(np.argsort(RATINGS.user, kind="stable"))
    train, _ = mfplay.split(by_user)
    random, lines = np.random.RandomState(0), []
    for side, positions, ids in (
        ("user", train.user, train.users.ids),
        ("item", train.item, train.items.ids),
    ):
        seen = dict.fromkeys(positions.tolist())  # Surprise numbers them as they come.
        vectors = random.normal(0, 0.1, (len(seen), 100))
        lines += [[side, ids[n], *vector] for n, vector in zip(seen, vectors, strict=True)]
    fitted = mfplay.fit(by_user, preset="surprise", start=pd.DataFrame(lines))
    assert ours(fitted) == pytest.approx(
        in_surprise(surprise.SVD(random_state=0), fitted), abs=1e-9
    )


@pytest.mark.parametrize(
    ("preset", "model", "algorithm", "options"),
    [
        ("surprise", "knn-user", surprise.KNNBasic, {}),
        ("surprise", "knn-item", surprise.KNNBasic, {"user_based": False}),
        ("ece219", "knn-user", surprise.KNNWithMeans, {"name": "pearson"}),
    ],
)
def test_surprise_neighbours(preset, model, algorithm, options):
    fitted = mfplay.fit(RATINGS, preset=preset, model=model)
    theirs = in_surprise(algorithm(sim_options=options, verbose=False), fitted)
    assert ours(fitted) == pytest.approx(theirs, abs=1e-5)


@pytest.mark.parametrize(
    ("model", "algorithm"),
    [("sgd", surprise.SVD), ("svdpp", surprise.SVDpp), ("nmf", surprise.NMF)],
)
def test_surprise_factor_models_have_its_defaults_and_about_its_error(model, algorithm):
    fitted, theirs = mfplay.fit(RATINGS, preset="surprise", model=model), algorithm(random_state=0)
    names = {"k": "n_factors", "epochs": "n_epochs", "reg": "reg_pu"}
    uniform, normal = (
        {"start_min": "init_low", "start_max": "init_high"},
        {"lr": "lr_pu", "start_std": "init_std_dev"},
    )
    for name, their_name in (names | (uniform if model == "nmf" else normal)).items():
        assert getattr(fitted.settings, name) == getattr(theirs, their_name)
    errors = in_surprise(theirs, fitted) - fitted.split.heldout.value
    assert fitted.heldout_rmse[-1] == pytest.approx(np.sqrt(np.mean(errors**2)), rel=0.05)


def test_what_the_page_exports_has_the_presets_settings_spelled_out(tmp_path):
    scene = scene_of(data="films", preset="epfl", epochs=1)
    assert "min_item_ratings=10" in export.code(scene, "mfplay", {})["script"]
    pins = [
        {"choices": own, "curve": [], "scores": {}}
        for own in ({"preset": "epfl"}, {"preset": "cs246"})
    ]
    (tmp_path / "run.mfplay").write_bytes(
        finish(export.experiment(scene, pins, {"preset": "epfl"}))
    )
    same, other = mfplay.Fitted.open(tmp_path / "run.mfplay").pins
    assert (same.same_data, same.settings["lr-decay"]) == (True, 1 / 1.2)
    assert (other.same_data, other.settings["k"]) == (False, "20")


def test_compared_runs_keep_their_own_presets_and_share_the_split():
    scene = scene_of(data="music", preset="epfl", epochs=2)
    plain = finish(compare.pinned(scene, {"model": "als", "epochs": "2"}))
    alike = mfplay.fit("music", model="als", epochs=2, heldout_share=0.1)
    assert plain["scores"]["rmse"] == pytest.approx(alike.heldout_rmse[-1])

    scene = scene_of(data="miniature", preset="cs246", metric="rmse")
    tried = {each["model"]: each.get("result") for each in finish(compare.every_model(scene))}
    assert (tried["sgd"]["settings"]["biases"], tried["sgd"]["settings"]["metric"]) == (
        False,
        "rmse",
    )
    assert tried["als"]["settings"]["biases"] is True


def test_a_trap_is_named_only_for_the_models_that_it_is_about(cli):
    def said(preset, model):
        return cli("fit", "films", "--preset", preset, "--model", model, "--epochs", 1).err

    assert "geometric mean" in (als := said("epfl", "als"))
    assert "γ / 1.2" not in als
    assert "does not name this model" in (other := said("cs246", "als"))
    assert "factor 2" not in other
    assert "rank only each user's held-out items" in said("ece219", "als")


def test_a_setting_that_the_preset_leaves_without_effect_is_not_passed_over():
    with pytest.warns(UserWarning, match=r"start_std has no effect, .* start_from='uniform'"):
        mfplay.fit("miniature", preset="cs246", start_std=1, epochs=1)
    with pytest.raises(PlaygroundError, match=r"“start-std” has no effect .* “start-from”"):
        mfplay.tune("miniature", preset="cs246", over="start_std")


def test_a_rising_likelihood_is_called_better():
    fitted = mfplay.fit(RATINGS, preset="columbia", epochs=3)
    assert fitted.curve[0].train < fitted.curve[-1].train
    assert str(fitted.diagnosis).endswith("higher is better.")
