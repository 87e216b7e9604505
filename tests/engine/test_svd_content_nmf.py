"""Filled-in SVD, genre profiles and NMF against their plain forms and Surprise."""

from dataclasses import replace

import numpy as np
import pytest
import surprise
from hypothesis import given, settings
from hypothesis import strategies as st

import mfplay
from mfplay.data.ratings import Catalog, Ratings
from mfplay.messages import PlaygroundError
from mfplay.models.baselines.biases import baseline
from mfplay.steps import finish
from plain_forms import dense, matrices, plain, surprise_rmse
from samples import random_ratings

quick = settings(max_examples=40, deadline=None, derandomize=True)
seeds, reg_scales = st.integers(0, 1000), st.sampled_from(["rating", "vector"])


def fitted(train, **chosen):
    return mfplay.fit(train, heldout_share=0, **chosen).model


def own_ratings(train, user):
    return train.item[train.user == user], train.value[train.user == user]


@quick
@given(
    seed=seeds,
    shape=st.sampled_from([(14, 11), (6, 20), (150, 130), (120, 200)]),
    k=st.sampled_from([0, 1, 3, 16, 30]),
    fill=st.sampled_from(["mean", "item-mean", "zero"]),
)
def test_svd_imputed_equals_the_svd_of_the_filled_matrix(seed, shape, k, fill):
    train = random_ratings(seed, *shape)
    known = np.ix_(train.user_counts > 0, train.item_counts > 0)
    P, Q = plain("svd-imputed").svd_imputed(*(each[known] for each in matrices(train)), k, fill)
    model = fitted(train, model="svd-imputed", k=k, fill=fill)
    scores = model.scores(np.arange(shape[0]))
    np.testing.assert_allclose(scores[known], P @ Q.T, atol=1e-5)
    np.testing.assert_allclose(model.fold_in(*own_ratings(train, 0)).scores, scores[0], atol=1e-5)


def test_svd_imputed_is_exact_at_a_large_k_with_no_large_eigenproblem(monkeypatch):
    sizes, eigh = [], np.linalg.eigh
    monkeypatch.setattr(np.linalg, "eigh", lambda matrix: sizes.append(len(matrix)) or eigh(matrix))
    train = random_ratings(0, 500, 400, density=0.1)
    known = np.ix_(train.user_counts > 0, train.item_counts > 0)
    U, S, Vt = np.linalg.svd(np.nan_to_num(dense(train)[known]), full_matrices=False)
    scores = fitted(train, model="svd-imputed", k=100, fill="zero").scores(np.arange(500))
    np.testing.assert_allclose(scores[known], U[:, :100] * S[:100] @ Vt[:100], atol=1e-5)
    assert len(sizes) > 1
    assert max(sizes) == 212


def test_svd_imputed_finds_a_repeated_singular_value_every_time():
    ids, values = np.arange(120), np.array([5.0] * 6 + [1.0, 2.0] * 57)
    names = Catalog([str(n) for n in ids])
    model = fitted(Ratings(ids, ids, values, names, names), model="svd-imputed", k=6, fill="zero")
    np.testing.assert_allclose(model.scores(ids), np.diag(values * (values == 5)), atol=1e-8)


@quick
@given(seed=seeds, reg=st.sampled_from([0.0, 0.3, 8.0]), reg_scale=reg_scales)
def test_content_equals_a_ridge_regression_for_each_user(seed, reg, reg_scale):
    train = random_ratings(seed)
    model = fitted(train, model="content", reg=reg, reg_scale=reg_scale)
    G = np.array([[genre in tags for genre in model.genres] for tags in train.items.tags], float)
    expected = finish(baseline(train)).scores(np.arange(len(train.users)))
    for user in np.unique(train.user):
        items, values = own_ratings(train, user)
        penalty = reg * (len(items) if reg_scale == "rating" else 1)
        expected[user] = plain("content").content_user(values, items, expected[user], G, penalty)
    np.testing.assert_allclose(model.scores(np.arange(len(expected))), expected, atol=1e-8)
    np.testing.assert_allclose(model.fold_in(*own_ratings(train, 0)).scores, expected[0], atol=1e-5)


def test_content_scores_an_item_that_nobody_rated():
    items = Catalog("abcd", tags=[("Action",), ("Drama",)] * 2)
    user, item = np.indices((2, 2)).reshape(2, -1)
    train = Ratings(user, item, np.array([5.0, 1, 1, 5]), Catalog("xy"), items)
    scores = fitted(train, model="content", reg=1).scores(np.array([0, 1]))
    np.testing.assert_allclose(scores[:, 2:], [[4, 2], [2, 4]])


@pytest.mark.parametrize("tags", [None, [()] * 11])
def test_content_without_genres_says_what_to_load(tags):
    train = random_ratings()
    with pytest.raises(PlaygroundError, match="Load an items file"):
        fitted(replace(train, items=Catalog(train.items.ids, tags=tags)), model="content")


@quick
@given(
    seed=seeds,
    k=st.integers(0, 6),
    reg=st.sampled_from([0.0, 0.06, 2.0]),
    reg_scale=reg_scales,
    shift=st.sampled_from([0, -3]),
)
def test_nmf_equals_the_plain_loop_and_never_raises_its_objective(shift, **chosen):
    train = random_ratings(chosen["seed"])
    train = replace(train, value=train.value + shift)
    model = fitted(train, model="nmf", epochs=1, **chosen).snapshot()
    R, mask = matrices(replace(train, value=train.value - min(train.value.min(), 0)))
    P, Q, nmf, reg = model.factors().p.copy(), model.factors().q.copy(), plain("nmf"), chosen["reg"]
    for epoch in 2, 3, 4:
        if chosen["reg_scale"] == "rating":
            P, Q = nmf.nmf_epoch(R, mask, P, Q, reg)
        else:
            P = nmf.nmf_users(R, mask, P, Q, reg / train.user_counts.clip(1)[:, None])
            Q = nmf.nmf_users(R.T, mask.T, Q, P, reg / train.item_counts.clip(1)[:, None])
        before = finish(model.objective()).total
        finish(model.train_epoch(epoch))
        assert finish(model.objective()).total <= before + 1e-9
    np.testing.assert_allclose(model.rows, np.vstack([P, Q]), atol=1e-10)
    assert (model.rows >= 0).all()


@pytest.mark.parametrize("chosen", [{}, {"k": 15, "reg": 0.06, "epochs": 50}])
def test_nmf_is_as_accurate_as_surprise(chosen):
    train, heldout = mfplay.split("music")
    ours = mfplay.fit(train, heldout, model="nmf", **chosen).heldout_rmse[-1]
    assert ours <= surprise_rmse(surprise.NMF(random_state=0), train, heldout)


@pytest.mark.parametrize("start_from", ["random", "uniform"])
def test_nmf_starts_from_a_file_unless_that_has_negative_numbers(start_from):
    def start(data):
        fitted = mfplay.fit(data, model="nmf", start_from=start_from, epochs=1)
        return type(fitted.model)(fitted.split.train, fitted.settings)

    assert start("miniature").rows.min() >= 0
    model = start("worked")
    for name, vector in model.train.source.start.users.items():
        assert model.user_rows[model.train.users.position[name]].tolist() == vector.tolist()
