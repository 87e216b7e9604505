"""The defaults of a ranking model: from the rules' guess, uphill in NDCG on ratings set aside.

The best settings differ a hundredfold between data with a few broad tastes and data with many
small communities, and no simple count tells the two apart.
"""

from collections.abc import Callable, Collection, Mapping
from functools import partial

import numpy as np

from mfplay.arrays import random_stream, two_digits
from mfplay.data.ratings import Ratings, Source
from mfplay.data.splits import Split
from mfplay.evaluation.ranking import ranking_scores
from mfplay.messages import Message
from mfplay.models import model_class
from mfplay.models.implicit.choices import choice_shift
from mfplay.models.trial import FEWEST_RATINGS
from mfplay.settings import SPECS, Choices, Settings, updated
from mfplay.steps import Progress, Steps, quietly
from mfplay.training.loop import trained

Times = dict[str, float]  # multiples of some settings
_FOLDS, _MOST_FOLDS = 5, 2
_ENOUGH, _MOST_RATINGS = 45_000, 150_000  # in all the folds together
_MOST_USERS, _MOST_JUDGED = 20_000, 5000
_MOST_TRIES = 14
_QUICK_K = 64
_MUCH_BETTER = 1.015  # a gain that is worth another try


def summit(train: Ratings, usual: Settings, settled: Collection[str]) -> Steps[Choices]:
    """There is no trial if all that it could decide is `settled` already."""
    trial = yield from model_class(usual.model).trial(train, usual)
    if trial is None or len(train) < FEWEST_RATINGS:
        return {}
    if all(name in settled for move in trial.moves for name in move):
        return {}
    return (yield from train.derived(_climb, usual))


def _climb(train: Ratings, usual: Settings) -> Steps[Choices]:
    model, sample, start = model_class(usual.model), train, usual
    trial = yield from model.trial(train, usual)
    assert trial
    share = min(_MOST_RATINGS / len(train), _MOST_USERS / np.count_nonzero(train.user_counts))
    if share < 1:  # What some users need, against the rules, goes for all.
        kept = random_stream(0, 3).random_sample(len(train.users)) < share
        sample = train.select(kept[train.user])
        if len(sample) < FEWEST_RATINGS:
            return {}
        guess = yield from model.defaults(sample, {"confidence": usual.confidence})
        start = updated({"reg": guess["reg"]}, usual)
    folds = yield from _folds(sample, trial.items)
    scores: dict[Settings, float] = {}

    def score(times: Times, most: Mapping[str, float]) -> Steps[float]:
        settings = updated(_moved(start, times, most) | {"epochs": trial.epochs}, start)
        if settings not in scores and len(scores) < _MOST_TRIES:
            yield Progress(Message("progress.defaults"), 1 - 0.8 ** len(scores))
            scores[settings] = yield from quietly(_ndcg(folds, settings))
        return scores.get(settings, 0.0)

    times = {name: 1.0 for move in trial.moves for name in move}
    quick = {**trial.most, "k": min(trial.most.get("k", _QUICK_K), _QUICK_K)}
    times = yield from _uphill(partial(score, most=quick), times, trial.moves)
    if usual.k * times.get("k", 0) >= _QUICK_K:  # It still gains. Tries are slow from here on.
        times["k"] = 2 * _QUICK_K / usual.k
        only_reg = [{"reg": 1 / 1.3}, {"reg": 1.3}]
        scores.clear()
        times = yield from _uphill(partial(score, most=trial.most), times, only_reg)
    return _moved(usual, times, trial.most)


def _uphill(
    score: Callable[[Times], Steps[float]], times: Times, moves: list[Times]
) -> Steps[Times]:
    """Makes each move for as long as it pays, and goes round again after a clear gain."""
    best, before = (yield from score(times)), 0.0
    while best > _MUCH_BETTER * before:
        before = best
        for move in moves:
            promising = True
            while promising:
                further = {name: times[name] * move.get(name, 1) for name in times}
                found = yield from score(further)
                promising = found > _MUCH_BETTER * best
                # Factors cost time, so it takes a clear gain to start adding them.
                if promising or (found > best and ("k" not in move or times["k"] > 1)):
                    times, best = further, found
    return times


def _moved(settings: Settings, times: Times, most: Mapping[str, float]) -> Choices:
    """Those multiples of the settings, to two digits."""
    moved: Choices = {}
    for name, multiple in times.items():
        highest = most.get(name, SPECS[name].high)
        exact = np.clip(getattr(settings, name) * multiple, SPECS[name].low, highest)
        value = two_digits(exact)
        moved[name] = int(value) if name == "k" else value
    return moved


def _ndcg(folds: list[Split], settings: Settings) -> Steps[float]:
    total = 0.0
    for fold in folds:
        model = yield from trained(fold.train, settings)
        total += (yield from ranking_scores(model, fold, ["ndcg"], _MOST_JUDGED))["ndcg"] or 0.0
    return total


def _folds(ratings: Ratings, most_items: int) -> Steps[list[Split]]:
    """Of the most rated items. As counts, every choice that is set aside is relevant."""
    head = np.zeros(len(ratings.items), np.bool_)
    head[np.argsort(-ratings.item_counts, kind="stable")[:most_items]] = True
    shift, ratings = choice_shift(ratings), ratings.select(head[ratings.item])
    users, user_place = ratings.users.in_use(ratings.user_counts)
    items, item_place = ratings.items.in_use(ratings.item_counts)
    user, item = user_place[ratings.user], item_place[ratings.item]
    yield None
    counts = Ratings(user, item, ratings.value + shift, users, items, source=Source(kind="counts"))
    fold = random_stream(0, 4).permutation(len(counts)) % _FOLDS
    return [
        Split(counts.select(fold != n), counts.select(fold == n))
        for n in range(min(max(_ENOUGH // len(counts), 1), _MOST_FOLDS))
    ]
