"""SVD++ and timeSVD++ against their plain forms, a rating at a time."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import mfplay
from mfplay.messages import PlaygroundError
from mfplay.models import model_class
from mfplay.models.base import FOLD_IN_CHARGES
from mfplay.models.factors import timesvdpp
from mfplay.settings import Settings
from mfplay.steps import finish
from plain_forms import plain, step_as_set, triples
from samples import random_ratings, with_attributes, with_heavy_rows

DAY = 86_400


def trained(name, train, epochs=2, **chosen):
    model = model_class(name)(train, Settings(**{"k": 3, "start_std": 0.3} | chosen))
    finish(model.prepare())
    for epoch in range(1, epochs + 1):
        finish(model.train_epoch(epoch))
    return model


def evidence_of(train, u):
    """The rows of `model.x` that user u sums: N(u), and A(u)."""
    items = train.item[train.user == u]
    names = list(dict.fromkeys(tag for tags in train.users.tags or () for tag in tags))
    own = train.users.tags[u] if train.users.tags and len(items) else ()
    return items, np.array([len(train.items) + names.index(tag) for tag in own], int)


def parts(model):
    """b_u, b_i, p, q"""
    users, items = model.user_rows.copy(), model.item_rows.copy()
    return users[:, 0], items[:, 1], users[:, 2:] - model.implied, items[:, 2:]


def when(train, n):
    """Rating n's dev, and its place in `bin_bias`."""
    days, dated = train.time / DAY, plain("timesvdpp")
    d = dated.dev(days[n], days[train.user == train.user[n]].mean())
    return d, 30 * train.item[n] + dated.time_bin(days[n], days.min(), days.max())


def textbook_step(model, n, b_u, b_i, p, q):
    """`svdpp_step` on rating n, short of γ and λ. To it, a drifting taste is one more attribute."""
    [(u, i, r)] = triples(model.train, [n])
    X, Y = (model.x[rows] for rows in evidence_of(model.train, u))
    if hasattr(model, "drift"):
        d, cell = when(model.train, n)
        r, Y = (
            r - d * model.drift[u, 0] - model.bin_bias[cell],
            np.vstack([Y, d * model.drift[u, 2:]]),
        )
    return partial(plain("svdpp").svdpp_step, r, model.mean, b_u[u], b_i[i], p[u], q[i], X, Y)


both = pytest.mark.parametrize("name", ["svdpp", "timesvdpp"])


@both
@pytest.mark.parametrize("reg_scale", ["rating", "vector"])
def test_the_step_on_x_follows_the_textbook_steps_and_lowers_the_objective(name, reg_scale):
    train = with_attributes(random_ratings(1, weights=True))
    model = trained(name, train, reg_scale=reg_scale)
    reg, held, before = model.settings.reg, parts(model), finish(model.objective()).total
    each, once = (reg, 0) if reg_scale == "rating" else (0, reg)
    summed = -once * model.x
    for n, (u, c) in enumerate(zip(train.user, train.weight, strict=True)):
        moved = textbook_step(model, n, *held)(c, each / c)[4:]
        for rows, new in zip(evidence_of(train, u), moved, strict=True):
            summed[rows] += new[: len(rows)] - model.x[rows]
    np.testing.assert_allclose(finish(model.x_descent()), summed, atol=1e-9)
    finish(model.step_x(model.settings.lr))
    assert finish(model.objective()).total < before
    np.testing.assert_allclose(parts(model)[2], held[2], atol=1e-12)


@both
@pytest.mark.parametrize("reg_bias", ["same", 2.0])
@pytest.mark.parametrize("sample", [random_ratings, with_heavy_rows])
def test_an_epoch_takes_the_textbook_steps_on_b_p_and_q(name, reg_bias, sample):
    train = with_attributes(sample(2))
    model = trained(name, train, reg_bias=reg_bias, lr=0.03, reg=0.2)
    b_u, b_i, p, q = parts(model)
    for n in model.order(3):
        u, i, step = train.user[n], train.item[n], textbook_step(model, n, b_u, b_i, p, q)
        b_u[u], b_i[i], p[u], q[i] = step_as_set(step, train, model.settings, n)
    finish(model.train_epoch(3))
    for ours, slow in zip(parts(model), (b_u, b_i, p, q), strict=True):
        np.testing.assert_allclose(ours, slow, atol=1e-10)


@pytest.mark.slow
def test_svdpp_is_as_accurate_as_the_textbook_loop():
    train, heldout = mfplay.split("films", train_share=0.5)
    lr, reg, epochs = 0.02, 0.05, 20
    model = trained("svdpp", train, epochs=0, k=6, start_std=0.1, lr=lr, reg=reg)
    (b_u, b_i, p, q), x = parts(model), model.x.copy()
    N, A = zip(*(evidence_of(train, u) for u in range(len(train.users))), strict=True)

    def heldout_rmse(predictions):
        return np.sqrt(np.mean((predictions.clip(*train.scale) - heldout.value) ** 2))

    for epoch in range(1, epochs + 1):
        finish(model.train_epoch(epoch))
        ratings = triples(train, model.order(epoch))
        plain("svdpp").svdpp_epoch(ratings, N, A, train.mean, b_u, b_i, p, q, x, x, lr, reg)
    z = p + [
        x[rows].sum(0) / max(len(rows), 1) ** 0.5 + x[own].sum(0)
        for rows, own in zip(N, A, strict=True)
    ]
    u, i = heldout.user, heldout.item
    slow = heldout_rmse(train.mean + b_u[u] + b_i[i] + np.vecdot(z[u], q[i]))
    assert heldout_rmse(model.predict(u, i)) == pytest.approx(slow, abs=0.01)
    assert heldout_rmse(model.predict(u, i)) < slow + 0.003


def test_the_dated_prediction_drift_and_bins_equal_the_plain_ones():
    train, dated = random_ratings(3), plain("timesvdpp")
    model = trained("timesvdpp", train)
    d, cell = map(np.array, zip(*(when(train, n) for n in range(len(train))), strict=True))
    b_u, b_i, _, q = parts(model)

    def errors(drift, bins):
        z, found = model.user_rows[:, 2:], []
        for n, (u, i, r) in enumerate(triples(train)):
            numbers = b_u[u], drift[u, 0], b_i[i], bins[cell[n]], z[u], drift[u, 2:], q[i]
            found.append(r - dated.timesvdpp_predict(d[n], train.mean, *numbers))
        return np.array(found)

    ours = train.value - model.predict(train.user, train.item, train.time)
    np.testing.assert_allclose(ours, errors(model.drift, model.bin_bias), atol=1e-9)
    left = errors(model.drift, 0 * model.bin_bias)
    best = [dated.best_bin_bias(left[cell == each], timesvdpp.BIN_REG) for each in cell]
    np.testing.assert_allclose(model.bin_bias[cell], best, atol=1e-12)
    finish(model.solve_drift())
    left = errors(0 * model.drift, model.bin_bias)
    for u in np.unique(train.user):
        own, regs = train.user == u, model.drift_penalty[u, [0, -1]]
        alpha, a = dated.best_drift(left[own], d[own], q[train.item[own]], *regs)
        np.testing.assert_allclose(model.drift[u], [alpha, 0, *a], atol=1e-12)


def test_drift_and_bins_are_solved_exactly_with_weights_too():
    model = trained("timesvdpp", random_ratings(3, weights=True))
    np.testing.assert_allclose(finish(model.gradient())["bin_bias"], 0, atol=1e-8)
    finish(model.solve_drift())
    assert model.drift.any() and model.bin_bias.any()
    np.testing.assert_allclose(finish(model.gradient())["drift"], 0, atol=1e-7)


def test_dates_after_training_count_as_its_end():
    train = random_ratings(4)
    model = trained("timesvdpp", train)
    now = model.predict(train.user, train.item)
    np.testing.assert_array_equal(model.predict(train.user, train.item, train.time + 1e9), now)
    assert not np.allclose(model.predict(train.user, train.item, train.time), now)


def test_timesvdpp_says_what_to_load_without_dates():
    with pytest.raises(PlaygroundError, match="timestamp column"):
        mfplay.fit(replace(random_ratings(), time=None), model="timesvdpp")


@both
def test_scores_and_factors_agree_with_predict(name):
    train = with_attributes(random_ratings(5))
    model = trained(name, train)
    user, item = np.indices((len(train.users), len(train.items)))
    expected = model.predict(user.ravel(), item.ravel()).reshape(user.shape)
    mean, b_u, b_i, z, q = model.factors()
    np.testing.assert_allclose(model.scores(user[:, 0]), expected)
    np.testing.assert_allclose(mean + b_u[:, None] + b_i + z @ q.T, expected)
    np.testing.assert_allclose(expected[-1], mean + b_i)


@both
def test_a_snapshot_trains_on_as_the_model_does(name):
    model = trained(name, random_ratings(6))
    copy = model.snapshot()
    for each in model, copy:
        for epoch in 3, 4:
            finish(each.train_epoch(epoch))
    np.testing.assert_array_equal(copy.scores(np.arange(14)), model.scores(np.arange(14)))


@both
def test_divergence_is_reported(name):
    with pytest.warns(RuntimeWarning):
        assert mfplay.fit("films", model=name, lr=1, epochs=5).diverged_at


def test_fold_in_adds_the_chosen_items_to_a_fitted_p():
    model = trained("svdpp", random_ratings(7), reg=0.2)
    items, values = np.array([0, 2, 5]), np.array([5.0, 1, 4])
    scores, bias, z = model.fold_in(items, values)
    mean, _, b_i, _, q = model.factors()
    np.testing.assert_allclose(scores, mean + bias + b_i + q @ z)
    p = z - model.x[items].sum(axis=0) / 3**0.5
    np.testing.assert_allclose((values - scores[items]) @ q[items], 0.2 * FOLD_IN_CHARGES * p)


def test_ratings_of_a_single_day_are_ranked_as_they_are_predicted():
    train = random_ratings()
    model = trained("timesvdpp", replace(train, time=np.full(len(train), 1e9)))
    assert model.bin_bias.any()
    wanted = model.predict(*np.indices((14, 11)).reshape(2, -1))
    np.testing.assert_allclose(model.scores(np.arange(14)).ravel(), wanted)
