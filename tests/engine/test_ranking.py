"""Ranking metrics against plain loops, and the splits that they are measured on."""

import csv
import json
import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import mfplay
from mfplay.cli import main
from mfplay.data.sets import rated_items
from mfplay.data.splits import Split
from mfplay.evaluation import best_items, diversity, ranking, sample
from mfplay.evaluation.errors import interval_coverage
from mfplay.evaluation.metrics import baseline_levels
from mfplay.evaluation.top_n import top_n
from mfplay.models.baselines.mean import Mean
from mfplay.models.factors.sgd import Sgd
from mfplay.settings import Settings, updated
from mfplay.steps import finish
from samples import random_ratings


def cells(ratings):
    return list(zip(ratings.user.tolist(), ratings.item.tolist(), ratings.value, strict=True))


def plain_metrics(model, split, n, lowest, candidates="all"):
    train, heldout = cells(split.train), cells(split.heldout)
    items, tags = range(len(split.train.items)), split.train.items.tags
    raters = [{u for u, j, _ in train if j == i} for i in items]
    traits = [set(t) for t in tags] if tags else raters
    items = sorted({i for _, i, _ in [*train, *heldout]})
    rows, listed, diverse = [], [], []
    for user in range(len(split.train.users)):
        seen = {i for u, i, _ in train if u == user}
        wanted = {i for u, i, r in heldout if u == user and r >= lowest} - seen
        own = {i for u, i, _ in heldout if u == user} - seen
        if not wanted or (candidates == "heldout" and len(own) < n):
            continue
        score = model.scores(np.array([user]))[0]
        if not seen and not model.predicts_ratings:
            score = [len(group) for group in raters]
        among = own if candidates == "heldout" else set(items) - seen
        top = [i for _, i in sorted((-score[i], i) for i in among)[:n]]
        gain = sum(1 / math.log2(rank + 2) for rank, i in enumerate(top) if i in wanted)
        ideal = sum(1 / math.log2(rank + 2) for rank in range(min(n, len(wanted))))
        hits = len(wanted & set(top))
        ranks = [rank for rank, i in enumerate(top, 1) if i in wanted]
        average = sum(m / rank for m, rank in enumerate(ranks, 1)) / min(n, len(wanted))
        first = 1 / ranks[0] if ranks else 0
        rows.append((gain / ideal, hits / n, hits / len(wanted), hits > 0, average, first))
        listed += top
        if pairs := list(combinations([traits[i] for i in top], 2)):
            diverse.append(
                1 - np.mean([len(a & b) / math.sqrt(len(a) * len(b) or 1) for a, b in pairs])
            )
    everyone = len({u for u, _, _ in train})
    names = ["ndcg", "precision", "recall", "hit-rate", "map", "mrr"]
    return dict(zip(names, np.mean(rows, 0), strict=True)) | {
        "coverage": len(set(listed)) / len(items),
        "novelty": np.mean([-math.log2((len(raters[i]) + 1) / (everyone + 1)) for i in listed]),
        "diversity": np.mean(diverse) if diverse else None,
    }


@pytest.mark.parametrize("seed", range(30))
def test_top_n_is_a_stable_sort(seed):
    random = np.random.RandomState(seed)
    scores = random.randint(0, 6, (5, random.randint(1, 70))).astype(float)
    skip, n = random.rand(*scores.shape) < random.rand(), random.randint(1, 15)
    for row, skipped, top in zip(scores, skip, top_n(scores, n, np.nonzero(skip)), strict=True):
        best = [i for i in np.argsort(-row, kind="stable") if not skipped[i]]
        assert top.tolist() == (best + [-1] * n)[:n]


@pytest.mark.parametrize("model", ["sgd", "mean", "popular", "ials"])
@pytest.mark.parametrize(
    ("seed", "n", "candidates"),
    [
        (0, 1, "all"),
        (1, 3, "all"),
        (2, 5, "all"),
        (3, 30, "all"),
        (4, 1, "heldout"),
        (5, 3, "heldout"),
    ],
)
def test_metrics_equal_a_plain_loop(model, seed, n, candidates, monkeypatch):
    monkeypatch.setattr(best_items, "_STEP_WORK", 1500)
    monkeypatch.setattr(best_items, "_FIRST_TRIED", 4)
    ratings = random_ratings(seed, users=30, items=17)
    if seed % 2 == 0:
        ratings = replace(ratings, items=replace(ratings.items, tags=None))
    held = (np.arange(len(ratings)) % 3 == 0) | (ratings.user == 1)
    # Some held-out cells are in training too, and some come twice, as in a careless file.
    heldout = ratings.select(np.r_[np.flatnonzero(held), 0:9])
    settings = {"model": model, "top_n": n, "epochs": 3, "candidates": candidates}
    fitted = mfplay.fit(ratings.select(~held), heldout, **settings)
    assert fitted.evaluate().ranking == pytest.approx(
        plain_metrics(fitted.model, fitted.split, n, 4, candidates)
    )


@pytest.mark.parametrize("seed", range(6))
def test_leaving_out_hopeless_items_changes_no_list(seed, monkeypatch):
    monkeypatch.setattr(best_items, "_FIRST_TRIED", 8)
    train, random = random_ratings(seed, 40, 700, density=0.02), np.random.RandomState(seed)
    model = Sgd(train, Settings(k=3))
    # Whole numbers, for ties, and of very unequal sizes.
    sizes = random.lognormal(0, seed / 4, (len(model.rows), 1))
    for part in model.factors()[1:]:
        rows = sizes[: len(part)] if part.ndim == 2 else seed % 3
        part[...] = (random.normal(size=part.shape) * rows).round()
    users, items = np.arange(len(train.users)), random.permutation(len(train.items))[:600]
    rated = finish(rated_items(train))
    best = finish(best_items.best_items(model, users, items, [rated], 5))
    for user, scores in enumerate(model.scores(users)):
        unrated = [i for i in items.tolist() if i not in train.item[train.user == user]]
        top = sorted(unrated, key=lambda i: -scores[i])[:5]
        assert best.items[user].tolist() == top
        assert best.scores[user] == pytest.approx(scores[top])


def test_diversity_over_more_raters_than_are_compared_at_once(monkeypatch):
    monkeypatch.setattr(diversity, "_TRAITS_AT_ONCE", 128)
    monkeypatch.setattr(diversity, "_STEP_WORDS", 2000)
    ratings = random_ratings(0, users=300, items=12)
    ratings = replace(ratings, items=replace(ratings.items, tags=None))
    fitted = mfplay.fit(ratings, top_n=4, epochs=1)
    plain = plain_metrics(fitted.model, fitted.split, 4, 4)["diversity"]
    assert fitted.evaluate().ranking["diversity"] == pytest.approx(plain)


@pytest.mark.parametrize(
    ("values", "lowest"),
    [(range(1, 6), 4), (np.arange(0.5, 5.5, 0.5), 4), (range(11), 8), ([0, 1], 1), ([3], 3),
     ([1] * 20 + [30] * 20 + [500], 30)],
)  # fmt: skip
def test_what_is_relevant_by_default(values, lowest):
    train = replace(random_ratings(), value=np.array(values, float))
    assert ranking.relevant_from(train, Settings()) == lowest
    assert ranking.relevant_from(train, Settings(relevant=2.5)) == 2.5


def test_curves_sample_users_and_reports_do_not(monkeypatch):
    monkeypatch.setattr(sample, "FEWEST_USERS", 40)
    monkeypatch.setattr(sample, "CURVE_CELLS", 0)
    fitted = mfplay.fit("plays", model="popular")
    level = finish(baseline_levels(fitted.split, fitted.settings, "ndcg"))["popular"]
    report = fitted.evaluate()
    assert fitted.curve[0].heldout == level != report.ranking["ndcg"] == report.popular["ndcg"]
    assert report.users == len(set(fitted.split.heldout.user))
    assert fitted.baselines == {"mean": None, "biases": None}


def test_a_report_on_large_data_says_that_it_is_of_a_sample(monkeypatch):
    fitted = mfplay.fit("plays", model="ials", epochs=2)
    whole = fitted.evaluate()
    assert (whole.sample, whole.margins(), fitted.by_length(3)[2].margin) == (None, {}, None)
    for name, value in {"FEWEST_PRUNED": 100, "REPORT_CELLS": 0, "WHOLE_REPORT": 0}.items():
        monkeypatch.setattr(sample, name, value)
    some = fitted.evaluate()
    assert some.sample == (100, whole.users)
    train, heldout = fitted.split
    theirs = np.isin(heldout.user, finish(ranking.judged_users(fitted.split, fitted.settings, 100)))
    alone = finish(ranking.ranking_scores(fitted.model, Split(train, heldout.select(theirs))))
    assert [some.ranking[name] for name in some.margins()] == [alone[name] for name in sample.MEANS]
    assert some.popular == mfplay.fit("plays", model="popular").evaluate().ranking != whole.popular
    assert fitted.by_length(10)[9].margin == pytest.approx(max(some.margins().values()))
    assert fitted.evaluate(judged_users=10_000).ranking == whole.ranking
    assert fitted.evaluate(candidates="heldout", top_n=1).sample is None


@pytest.mark.parametrize("share", [0.004, 0.1, 0.5])
def test_a_margin_holds_19_times_in_20(share):
    drawn = np.random.RandomState(0).hypergeometric(5000 * share, 5000 * (1 - share), 1000, 4000)
    margins = [sample.Sample(1000, 5000).margin("hit-rate", hits / 1000) for hits in drawn]
    assert 0.94 < np.mean(np.abs(drawn / 1000 - share) <= margins) < 0.995


def test_a_sampled_curve_is_exported_with_its_margin(tmp_path):
    mfplay.fit("plays", model="popular", judged_users=100).export(tmp_path, ["curves"])
    [row] = csv.DictReader((tmp_path / "curves.csv").read_text("utf-8-sig").splitlines())
    assert row["sampled_users"] == "100" and 0.03 < float(row["margin"]) < 0.1
    swept = mfplay.tune("plays", model="ials", over={"epochs": [1]}, judged_users=100)
    header, [row] = swept.table()
    assert (header[-2:], row[-2]) == (["sampled_users", "margin"], 100)
    assert f"±{row[-1]:.2g} " in str(swept.sample_note)


def test_the_command_says_that_a_winners_heldout_score_is_a_samples(capsys):
    command = ["tune", "plays", "--model", "ease", "--over", "reg=100", "--judged-users", "100"]
    main(command)
    *_, winner, note = capsys.readouterr().out.splitlines()
    everyone = mfplay.fit("plays", model="popular").evaluate().users
    assert "held-out NDCG" in winner and f"100 of the {everyone} users" in note
    main([*command, "--json"])
    users, out_of, margin = json.loads(capsys.readouterr().out)["heldout_sample"].values()
    assert (users, out_of) == (100, everyone) and f"±{margin:.2g} " in note


@pytest.mark.parametrize("metric", ["rmse", "ndcg"])
def test_a_slider_recomputes_no_level(metric):
    split = mfplay.split("music")
    assert list(baseline_levels(split, Settings(), metric))
    assert not list(baseline_levels(split, updated({"k": 3, "reg": 1.0}), metric))
    assert list(baseline_levels(split, updated({"top_n": 3}), metric))


def test_interval_coverage():
    class Unsure(Mean):
        def interval(self, user, item):
            return np.full(len(user), 2.0), np.full(len(user), 4.0)

    ratings = mfplay.load("music")
    inside = sum(2 <= r <= 4 for r in ratings.value) / len(ratings)
    assert finish(interval_coverage(Unsure(ratings, Settings()), ratings)) == inside
    assert finish(interval_coverage(Mean(ratings, Settings()), ratings)) is None


def test_fit_reports_a_ranking_beside_popular(cli):
    result = json.loads(cli("fit", "plays", "--json").out)
    report = result["report"]
    assert result["heldout"][-1] == report["ranking"]["ndcg"] > report["popular"]["ndcg"]
    assert report["rmse"] is None
    assert "4 or more is relevant" in cli("fit", "films", "--model", "biases", "--report").out
    assert "no list can be judged" in cli("fit", "worked", "--metric", "ndcg").out


@pytest.mark.parametrize("how", ["random", "user", "latest"])
def test_a_split_divides_the_ratings(how):
    ratings = random_ratings(users=60, items=40)
    train, heldout = mfplay.split(ratings, split=how, heldout_share=0.25)
    assert sorted(cells(train) + cells(heldout)) == sorted(cells(ratings))
    assert cells(heldout) == cells(mfplay.split(ratings, split=how, heldout_share=0.25, seed=5)[1])
    if how == "user":
        assert np.abs(heldout.user_counts - ratings.user_counts / 4).max() <= 0.5
        assert (train.user_counts > 0).tolist() == (ratings.user_counts > 0).tolist()
    else:
        assert len(heldout) == round(len(ratings) / 4)
    assert (heldout.time.min() >= train.time.max()) == (how == "latest")


def test_split_seed_and_missing_dates():
    assert cells(mfplay.split("music").train) != cells(mfplay.split("music", split_seed=1).train)
    with pytest.raises(mfplay.PlaygroundError, match="needs dates"):
        mfplay.split("music", split="latest")


@pytest.mark.parametrize("model", ["popular", "ials", "bpr", "sgd"])
def test_heldout_ratings_change_no_model(model):
    train, heldout = mfplay.split(random_ratings(users=30, items=20))
    changed = Split(train, replace(heldout, value=6 - heldout.value, item=heldout.item[::-1]))
    one, other = (mfplay.fit(*s, model=model, metric="ndcg") for s in [(train, heldout), changed])
    assert np.array_equal(one.model.scores(np.arange(30)), other.model.scores(np.arange(30)))
    assert one.curve != other.curve
