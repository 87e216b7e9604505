"""One model's measures as tables: errors by part, lists by their length, and ROC by threshold."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mfplay.arrays import Bools
from mfplay.data.ratings import Ratings
from mfplay.data.splits import Split
from mfplay.evaluation.errors import error_in
from mfplay.evaluation.ranking import (
    accuracy,
    can_rank,
    judged_lists,
    judged_users,
    relevant_from,
    sample_of,
)
from mfplay.evaluation.roc import Roc, roc
from mfplay.messages import PlaygroundError
from mfplay.models.base import Model
from mfplay.settings import SPECS, Settings
from mfplay.settings.metrics import ERRORS
from mfplay.steps import Steps

LONGEST = 25
MOST_THRESHOLDS = 8
_USUAL_THRESHOLDS = 4


class Errors(NamedTuple):
    part: str  # `train` or `heldout`
    selected: bool  # only the ratings of the selected items
    ratings: int
    scores: dict[str, float | None]  # by metric


class AtLength(NamedTuple):
    n: int
    users: int  # how many were judged
    scores: dict[str, float]  # by metric
    margin: float | None = None  # the widest of the scores', if those users are only a sample


class AtThreshold(NamedTuple):
    threshold: float
    relevant: int  # how many held-out ratings reach it
    curve: Roc | None  # None if they all do, or none does


def errors_by_part(model: Model, split: Split, selection: Bools | None) -> Steps[list[Errors]]:
    """On all the items, and then on any selection. Empty for a model that only ranks."""
    if not model.predicts_ratings:
        return []
    predictions = yield from model.predict_both(split.heldout)
    rows = []
    for among in [None] if selection is None else [None, selection]:
        for name, part, predicted in zip(Split._fields, split, predictions, strict=True):
            if name == "train" and not model.knows_all:
                continue
            count = len(part) if among is None else int(part.item_counts[among].sum())
            scores = {metric: error_in(predicted, model, part, metric, among) for metric in ERRORS}
            rows.append(Errors(name, among is not None, count, scores))
            yield None
    return rows


def lists_by_length(
    model: Model, split: Split, settings: Settings, most: int
) -> Steps[list[AtLength]]:
    """For N = 1 … `top_n`, as far as anyone can be judged. A shorter list starts a longer one."""
    users = yield from judged_users(split, replace(settings, top_n=1), most)
    sample = yield from sample_of(split, settings, most)
    if not (len(users) and can_rank(model, settings)):
        return []
    items, hits, wanted = yield from judged_lists(model, split, users, settings)
    judged, rows = (items >= 0) | (settings.candidates == "all"), []
    sums = {name: (each * judged).sum(0).tolist() for name, each in accuracy(hits, wanted)}
    for n, count in enumerate(judged.sum(0).tolist(), 1):
        if count:
            scores = {name: each[n - 1] / count for name, each in sums.items()}
            margin = max(sample.margin(*each) or 0 for each in scores.items()) if sample else None
            rows.append(AtLength(n, count, scores, margin))
    return rows


def roc_by_threshold(
    model: Model, split: Split, thresholds: Iterable[object] | None = None
) -> Steps[list[AtThreshold]]:
    given = _usual_thresholds(split.train, model.settings) if thresholds is None else thresholds
    levels = sorted({float(str(SPECS["relevant"].parse("thresholds", each))) for each in given})
    if len(levels) > MOST_THRESHOLDS:
        raise PlaygroundError("error.thresholds", most=MOST_THRESHOLDS)
    scores, rows = (yield from model.predict_steps(split.heldout)), []
    best_first = np.argsort(-scores)  # once, which leaves `roc` little to sort
    scores, ratings = scores[best_first], split.heldout.value[best_first]
    for level in levels:
        relevant = ratings >= level
        rows.append(AtThreshold(level, int(relevant.sum()), roc(scores, relevant)))
        yield None
    return rows


def _usual_thresholds(train: Ratings, settings: Settings) -> list[float]:
    """The ratings up to the usual `relevant`, such as 2.5, 3, 3.5 and 4, and any chosen one."""
    chosen = [] if settings.relevant is None else [settings.relevant]
    if (top := relevant_from(train, Settings())) is None:
        return chosen
    values = np.unique(train.value[train.value <= top])[1:]
    # On a fine scale, neighbouring ratings would give the same curve four times.
    apart = max(1, math.ceil(len(values) / (2 * _USUAL_THRESHOLDS)))
    return [*values[::-apart][:_USUAL_THRESHOLDS].tolist(), *chosen]
