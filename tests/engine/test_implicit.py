"""`popular`, `ials` and `bpr` against their plain forms, and against the implicit library."""

from dataclasses import replace

import numpy as np
import pytest
from implicit.cpu.als import AlternatingLeastSquares
from implicit.cpu.bpr import BayesianPersonalizedRanking
from implicit.evaluation import ndcg_at_k
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

import mfplay
from generated import communities
from mfplay.models import model_class
from mfplay.models.implicit import ials
from mfplay.steps import finish
from mfplay.training import climb
from mfplay.training.defaults import resolve
from plain_forms import matrices, plain
from samples import random_ratings

ALONE = {"num_threads": 1, "random_state": 0}
negatives = pytest.mark.parametrize("negatives", ["uniform", "popular"])


def untrained(train, **chosen):
    model = model_class(chosen["model"])(train, finish(resolve(train, chosen)))
    finish(model.prepare())
    return model


def sparse(ratings, values=None):
    shape = len(ratings.users), len(ratings.items)
    cells = ratings.user.astype(np.int32), ratings.item.astype(np.int32)
    return csr_matrix((ratings.value if values is None else values, cells), shape)


@pytest.mark.parametrize("confidence", ["linear", "log"])
@pytest.mark.parametrize(("k", "reg"), [(3, 0.5), (3, 0), (8, 0), (12, 0.5)])
def test_ials_equals_a_plain_loop(k, reg, confidence, monkeypatch):
    monkeypatch.setattr(ials, "CG_STEPS", 25)  # enough to arrive
    train = random_ratings(k, items=7 if k == 8 else 15)
    train = replace(train, value=train.value - 2)  # with zeros and dislikes
    model = untrained(train, model="ials", k=k, reg=reg, alpha=2.0, confidence=confidence)
    (R, _), P, Q = matrices(train), model.user_rows.copy(), model.item_rows.copy()

    def sweep():
        with monkeypatch.context() as patch:
            if not reg:  # the answer is then the shortest of many
                patch.setattr(np.linalg, "solve", lambda A, b: np.linalg.pinv(A, 1e-11) @ b)
            plain("ials").ials_sweep(R, P, Q, 2.0, reg, log=confidence == "log")

    for epoch in (1, 2):
        sweep()
        finish(model.train_epoch(epoch))
        np.testing.assert_allclose(model.rows, np.vstack([P, Q]), atol=1e-6)
    own = train.user == 0
    sweep()
    np.testing.assert_allclose(
        model.fold_in(train.item[own], train.value[own]).vector, P[0], atol=1e-6
    )


def test_a_few_cg_steps_never_raise_the_objective_and_end_near_the_exact_one(monkeypatch):
    train = mfplay.load("plays")
    r = sparse(train).toarray()

    def objectives():
        model = untrained(train, model="ials", k=16, reg=10.0, alpha=2.0)
        for epoch in range(10):
            finish(model.train_epoch(epoch + 1))
            misses = (r > 0) - model.user_rows @ model.item_rows.T
            yield ((1 + 2 * np.log1p(r)) * misses**2).sum() + 10 * (model.rows**2).sum()

    quick = list(objectives())
    monkeypatch.setattr(ials, "EXACT_UP_TO", 16)
    assert quick == sorted(quick, reverse=True)
    assert quick[-1] == pytest.approx(list(objectives())[-1], rel=1e-3)


def draws(train, negatives):
    return train.item_counts if negatives == "popular" else np.sign(train.item_counts)


@negatives
@pytest.mark.parametrize("biases", [True, False])
@pytest.mark.parametrize("users", [12, 150])  # which add up a batch's steps in different ways
def test_bpr_equals_a_plain_loop(users, biases, negatives):
    train, lr, reg = random_ratings(0, users), 0.1, 0.05
    chosen = {"k": 3, "lr": lr, "lr_decay": 1, "reg": reg, "start_std": 0.1}
    model = untrained(train, model="bpr", biases=biases, negatives=negatives, **chosen)
    b, p, q = (part.copy() for part in model.factors()[2:])
    o, model.batch_size = np.log(draws(train, negatives).clip(1)), 6
    for epoch in (1, 2):
        for n, (u, i, j) in enumerate(finish(model.triples(epoch)).T):
            if n % model.batch_size == 0:
                b0, p0, q0 = b.copy(), p.copy(), q.copy()
            old = p0[u], q0[i], q0[j], b0[i], b0[j]
            new = plain("bpr").bpr_step(*old, lr, reg, o[i], o[j])
            places = [(p, u), (q, i), (q, j), *[(b, i), (b, j)] * biases]
            for (table, row), before, after in zip(places, old, new, strict=False):
                table[row] += after - before
        finish(model.train_epoch(epoch))
    np.testing.assert_allclose(model.scores(np.arange(len(p))), b + p @ q.T, atol=1e-12)


@pytest.mark.parametrize(
    ("negatives", "lr", "epochs"), [("uniform", 0.05, 5), ("popular", 0.2, 12)]
)
def test_bpr_ends_as_low_as_the_plain_epochs_do(negatives, lr, epochs):
    train = mfplay.split("plays", train_share=0.2).train
    chosen = {"k": 4, "lr": lr, "lr_decay": 1, "reg": 0.01, "start_std": 0.1}
    model = untrained(train, model="bpr", negatives=negatives, **chosen)
    slow, (R, _), random = model.snapshot(), matrices(train), np.random.RandomState(0)
    start, (_, _, b, P, Q) = finish(model.objective()).total, slow.factors()
    for epoch in range(epochs):
        finish(model.train_epoch(epoch + 1))
        plain("bpr").bpr_epoch(R, P, Q, b, lr, 0.01, random, negatives == "popular")
    ours, theirs = (finish(each.objective()).total for each in (model, slow))
    assert abs(ours - theirs) < 0.025 * start
    assert theirs < 0.85 * start


@negatives
def test_bpr_draws_exactly_the_unchosen_items_as_often_as_it_says(negatives):
    train = random_ratings(4)
    model, chosen = untrained(train, model="bpr", negatives=negatives), sparse(train).toarray() > 0
    drawn, weight = np.zeros(chosen.shape), draws(train, negatives)
    for epoch in range(400):
        u, i, j = finish(model.triples(epoch))
        assert chosen[u, i].all()
        np.add.at(drawn, (u, j), 1)
    expected = 400 * np.outer(chosen.sum(1), weight / weight.sum()) * ~chosen
    assert (abs(drawn - expected) <= 4 * np.sqrt(expected)).all()


@negatives
def test_bpr_folds_in_at_the_minimum_of_its_objective(negatives):
    model = mfplay.fit("plays", model="bpr", k=3, epochs=15, negatives=negatives).model
    _, _, b, _, q = model.factors()
    chosen, weight = np.array([3, 50, 77]), draws(model.train, negatives)
    rivals = np.setdiff1d(np.flatnonzero(weight), chosen)

    def objective(p):
        s = b + q @ p - np.log(weight.clip(1))
        losses = np.logaddexp(0, s[rivals] - s[chosen, None]).mean(0)
        return np.average(losses, weights=weight[rivals]) + model.settings.reg / 2 * p @ p

    folded = model.fold_in(chosen, np.ones(3)).vector
    np.testing.assert_allclose(folded, minimize(objective, np.zeros(3)).x, atol=1e-3)


def ndcg_of(peer, split, confidence):
    with threadpool_limits(1):
        peer.fit(confidence, show_progress=False)
        if isinstance(peer, BayesianPersonalizedRanking):
            peer.item_factors[:, -1] += np.log(split.train.item_counts.clip(1))
        return ndcg_at_k(peer, confidence, sparse(split.heldout), 10, show_progress=False)


@pytest.mark.lengthy
def test_ials_is_as_accurate_as_implicits():
    fitted = mfplay.fit("films", model="ials", k=16, epochs=20, relevant=0)
    settings, train = fitted.settings, fitted.split.train
    confidence = sparse(train, 1 + settings.alpha * np.log1p(train.value))
    with threadpool_limits(1):
        peer = AlternatingLeastSquares(16, settings.reg, iterations=20, use_cg=False, **ALONE)
    theirs = ndcg_of(peer, fitted.split, confidence)
    assert fitted.evaluate().ranking["ndcg"] == pytest.approx(theirs, rel=0.02)


@pytest.mark.lengthy
def test_bpr_is_as_accurate_as_implicits_with_popularity():
    fitted = mfplay.fit("films", model="bpr", relevant=0)
    peer = BayesianPersonalizedRanking(**ALONE)
    theirs = ndcg_of(peer, fitted.split, sparse(fitted.split.train))
    assert fitted.evaluate().ranking["ndcg"] > 0.99 * theirs


@pytest.mark.lengthy
def test_the_default_k_of_ials_follows_the_number_of_communities():
    few, many = mfplay.fit("plays"), mfplay.fit(communities(1, 400, 900, 100))
    assert few.settings.k == 16 and many.settings.k >= 50
    narrow = mfplay.fit(*many.split, k=16)
    assert many.curve[-1].heldout > 1.1 * narrow.curve[-1].heldout


def test_default_bpr_finds_small_communities_from_a_few_choices_each():
    random = np.random.RandomState(0)
    pairs = [(u, u % 20 * 15 + i) for u in range(400) for i in random.permutation(15)[:7]]
    split = mfplay.split([{"user": f"u{u}", "item": f"i{i}"} for u, i in pairs])
    bpr, ease = (mfplay.fit(*split, model=model) for model in ("bpr", "ease"))
    assert bpr.curve[-1].heldout > 0.9 * ease.curve[-1].heldout
    lighter = mfplay.fit(*split, model="bpr", reg=bpr.settings.reg / 10)
    assert bpr.settings.lr <= 0.4 and lighter.curve[-1].heldout > 0.9 * ease.curve[-1].heldout
    textbook = {"model": "bpr", "negatives": "uniform"}
    rules = finish(model_class("bpr").defaults(split.train, textbook))
    assert finish(resolve(split.train, textbook)).lr == rules["lr"]


@pytest.mark.parametrize("model", ["ials", "ease"])
def test_a_trial_sees_no_slider_and_no_heldout_rating(model):
    train, heldout = mfplay.split(communities(2, 120, 120, 4))
    alone = mfplay.fit(train, heldout, model=model).settings
    assert alone.reg != finish(model_class(model).defaults(train, {}))["reg"]  # It took place.
    assert mfplay.fit(replace(train), heldout.select(slice(9)), model=model).settings == alone
    usual = finish(resolve(train, {"model": model}))
    for name in {"k", "reg", "alpha", "epochs", "seed"} & set(model_class(model).uses):
        for value in getattr(usual, name), 3:
            typed = finish(resolve(replace(train), {"model": model, name: value}))
            assert typed == replace(usual, **{name: value})


def test_a_trial_on_a_sample_of_users_scales_lambda_up_to_them_all(monkeypatch):
    split = mfplay.split(communities(3, 1500, 150, 10))
    whole = mfplay.fit(*split).curve[-1].heldout
    monkeypatch.setattr(climb, "_MOST_RATINGS", len(split.train) // 4)
    assert mfplay.fit(replace(split.train), split.heldout).curve[-1].heldout > 0.97 * whole


@pytest.mark.parametrize("data", ["films", "plays"])
@pytest.mark.parametrize("model", ["ials", "bpr"])
@pytest.mark.lengthy
def test_defaults_beat_popular(model, data):
    report = mfplay.fit(data, model=model).evaluate()
    assert report.ranking["ndcg"] > 1.3 * report.popular["ndcg"]


def test_bpr_stays_near_popular_where_users_have_few_choices():
    uniform = {"negatives": "uniform"}
    usual, careful, bold = (
        mfplay.fit("films", model="bpr", train_share=0.15, **chosen).evaluate()
        for chosen in ({}, uniform, uniform | {"lr": 0.05, "reg": 0.05})
    )
    assert usual.ranking["ndcg"] > 0.9 * usual.popular["ndcg"]
    assert careful.ranking["ndcg"] > 0.9 * usual.popular["ndcg"]
    assert bold.ranking["ndcg"] < 0.75 * usual.popular["ndcg"]


@pytest.mark.parametrize("model", ["ials", "bpr"])
@pytest.mark.parametrize("odd", [{"k": 0}, {"k": 0, "biases": False}, {"k": 30, "reg": 0},
                                 {"start_std": 0, "reg": 0}, {"reg": 1}])  # fmt: skip
def test_odd_settings_still_rank(model, odd):
    fitted = mfplay.fit("miniature", model=model, epochs=5, **odd)
    assert fitted.diverged_at is None
    assert 0 < fitted.curve[-1].heldout <= 1


def test_popular_counts_training_ratings():
    fitted = mfplay.fit(random_ratings(), model="popular")
    counts = plain("popular").popular(matrices(fitted.split.train)[1]).tolist()
    assert fitted.predict("u0", fitted.split.train.items.ids).tolist() == counts


def test_plays_are_heavy_tailed_counts_of_the_music_catalogue():
    plays = mfplay.load("plays")
    assert plays.items.titles == mfplay.load("music").items.titles
    assert (plays.value % 1 == 0).all() and plays.value.min() == 1
    assert plays.value.max() > 30 * np.median(plays.value)
