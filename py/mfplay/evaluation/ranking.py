"""How good the top-N lists are. docs/evaluation.md defines each metric.

A list ranks its `candidates` by unclipped score: all the items that the user did not rate in
training, or only the user's held-out ones. The metrics are means over the judged users.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mfplay.arrays import Bools, Floats, Ints, random_stream, stable_order, starts_of
from mfplay.data.ratings import Ratings
from mfplay.data.sets import Sets, collect, rated_items
from mfplay.data.splits import Split
from mfplay.evaluation.best_items import best_items
from mfplay.evaluation.diversity import diversity
from mfplay.evaluation.roc import roc
from mfplay.evaluation.sample import Sample, in_curve
from mfplay.messages import Message
from mfplay.models.base import Model
from mfplay.models.baselines.popular import Popular
from mfplay.settings import Settings
from mfplay.settings.metrics import LIST_METRICS
from mfplay.steps import Steps, when_slow


def relevant_from(train: Ratings, settings: Settings) -> float | None:
    """The lowest relevant rating. None means any value above 0, as suits plays and clicks."""
    if settings.relevant is not None or train.source.kind != "ratings":
        return settings.relevant
    low, high = train.scale
    liked = train.value >= low + 0.75 * (high - low)
    if np.count_nonzero(liked) < 0.05 * len(train):  # a few outliers stretch the scale
        liked = train.value >= train.mean
    return float(train.value[liked].min(initial=high))


def is_relevant(values: Floats, lowest: float | None) -> Bools:
    return values > 0 if lowest is None else values >= lowest


def relevant_items(split: Split, settings: Settings) -> Steps[Sets]:
    """Each user's relevant held-out items, less any that training has: no list may hold those."""
    return split.heldout.derived(_relevant_items, split.train, settings.relevant)


def _relevant_items(heldout: Ratings, train: Ratings, relevant: float | None) -> Steps[Sets]:
    liked = is_relevant(heldout.value, relevant_from(train, Settings(relevant=relevant)))
    shape = len(train.users), len(train.items)
    sets = yield from collect(heldout.user[liked], heldout.item[liked], shape)
    user = np.arange(shape[0]).repeat(sets.sizes)
    seen = (yield from train.derived(rated_items)).holds(user, sets.members)
    return (yield from collect(user[~seen], sets.members[~seen], shape))


def _heldout_candidates(heldout: Ratings, train: Ratings) -> Steps[Ratings]:
    """One rating for each held-out pair that training lacks, by user and then by item."""
    fresh = np.flatnonzero(~Split(train, heldout).overlap())
    yield None
    pairs = heldout.user[fresh].astype(np.int64) * len(train.items) + heldout.item[fresh]
    return heldout.select(fresh[np.unique(pairs, return_index=True)[1]])


def judged_users(split: Split, settings: Settings, most: int | None = None) -> Steps[Ints]:
    """Those who have a relevant held-out item, or the same sample of them every time."""
    judged = (yield from relevant_items(split, settings)).sizes > 0
    if settings.candidates == "heldout":  # which is quick enough for everyone
        candidates = yield from split.heldout.derived(_heldout_candidates, split.train)
        return np.flatnonzero(judged & (candidates.user_counts >= settings.top_n))
    users = np.flatnonzero(judged)
    if most and len(users) > most:
        return users[random_stream(0).permutation(len(users)) < most]
    return users


def sample_of(split: Split, settings: Settings, most: int) -> Steps[Sample | None]:
    """None if everyone is judged."""
    everyone = len((yield from judged_users(split, settings)))
    return Sample(most, everyone) if settings.candidates == "all" and everyone > most else None


def curve_sample(split: Split, settings: Settings) -> Steps[Sample | None]:
    if settings.metric not in LIST_METRICS:
        return None
    return (yield from sample_of(split, settings, in_curve(split.train, settings)))


def basis_of(candidates: str, n: int, users: int, relevant: float | None) -> Message:
    """What lists were measured on."""
    key = "report.basis" + ".heldout" * (candidates == "heldout")
    if not users:
        return Message(f"{key}.nobody", n=n)
    if relevant is None:
        return Message(f"{key}.any", n=n, count=users)
    return Message(key, n=n, count=users, relevant=relevant)


class Lists(NamedTuple):
    """A row for each user."""

    items: Ints  # best first, and −1 where too few remain
    hits: Floats  # 1 where the item is relevant, and otherwise 0
    wanted: Ints  # how many relevant items the user has


def can_rank(model: Model, settings: Settings) -> bool:
    """A file of predictions may cover the held-out ratings alone."""
    return model.knows_all or settings.candidates == "heldout"


def judged_lists(model: Model, split: Split, users: Ints, settings: Settings) -> Steps[Lists]:
    if settings.candidates == "heldout":
        lists = yield from _heldout_lists(model, split, users, settings.top_n)
    else:
        lists = yield from when_slow(_top_lists(model, users, _in_data(split), settings.top_n))
    relevant = yield from relevant_items(split, settings)
    filled = lists >= 0
    hits = np.zeros(lists.shape)
    hits[filled] = relevant.holds(users.repeat(filled.sum(1)), lists[filled])
    return Lists(lists, hits, relevant.sizes[users])


def accuracy(hits: Floats, wanted: Ints) -> Iterator[tuple[str, Floats]]:
    """The metrics that depend only on where the hits are: users × N, for each length up to N."""
    ranks, wanted = np.arange(1, hits.shape[1] + 1), wanted[:, None]
    found, possible, discount = hits.cumsum(1), np.minimum(wanted, ranks), 1 / np.log2(ranks + 1)
    yield "ndcg", (hits * discount).cumsum(1) / discount.cumsum()[possible - 1]
    yield "precision", found / ranks
    yield "recall", found / wanted
    yield "hit-rate", found.clip(max=1)
    yield "map", (hits * found / ranks).cumsum(1) / possible
    yield "mrr", np.maximum.accumulate(hits / ranks, 1)


def ranking_scores(
    model: Model, split: Split, metrics: Sequence[str] = LIST_METRICS, most: int | None = None
) -> Steps[dict[str, float | None]]:
    """Those metrics, over at most that many of the judged users. None if there is no such user."""
    train = split.train
    users = yield from judged_users(split, model.settings, most)
    if not (len(users) and can_rank(model, model.settings)):
        return dict.fromkeys(metrics)
    lists, hits, wanted = yield from judged_lists(model, split, users, model.settings)
    listed = lists[lists >= 0]
    # One is added so that an item that nobody rated is not infinitely novel.
    known_by = (train.item_counts[listed] + 1) / (np.count_nonzero(train.user_counts) + 1)
    scores: dict[str, float | None] = {
        **{name: float(each[:, -1].mean()) for name, each in accuracy(hits, wanted)},
        "coverage": int(np.count_nonzero(np.bincount(listed))) / int(_in_data(split).sum()),
        "novelty": float(np.log2(1 / known_by).mean()),
    }
    if "diversity" in metrics:
        scores["diversity"] = yield from diversity(train, lists)
    return {name: scores[name] for name in metrics}


def auc_of(model: Model, split: Split) -> Steps[float | None]:
    relevant = is_relevant(split.heldout.value, relevant_from(split.train, model.settings))
    curve = roc((yield from model.predict_steps(split.heldout)), relevant)
    return curve.auc if curve else None


def _in_data(split: Split) -> Bools:
    """An item that only a file of titles lists can never be a hit, so it does not compete."""
    return split.train.item_counts + split.heldout.item_counts > 0


def _heldout_lists(model: Model, split: Split, users: Ints, n: int) -> Steps[Ints]:
    """users × N: the best of the items that each has held out."""
    train = split.train
    own = yield from split.heldout.derived(_heldout_candidates, train)
    scores = yield from model.predict_steps(own)
    if not model.predicts_ratings:
        scores = np.where(train.user_counts[own.user] == 0, train.item_counts[own.item], scores)
    order = np.argsort(-scores, kind="stable")
    yield None
    ranked = own.item[order[stable_order(own.user[order])]]
    places = starts_of(own.user_counts)[users, None] + np.arange(n)
    return np.where(
        np.arange(n) < own.user_counts[users, None], ranked.take(places, mode="clip"), -1
    )


def _top_lists(model: Model, users: Ints, among: Bools, n: int) -> Steps[Ints]:
    """users × N: the best items that each has not rated, and −1 where too few remain."""
    train, items = model.train, np.flatnonzero(among)
    rated = yield from train.derived(rated_items)
    lists = np.empty((len(users), n), np.intp)
    placed = (train.user_counts[users] > 0) | model.predicts_ratings
    for scorer, whom in (model, placed), (Popular(train, model.settings), ~placed):
        lists[whom] = (yield from best_items(scorer, users[whom], items, [rated], n)).items
    return lists
