"""Choosing between a few candidate defaults, by a short trial on the training ratings.

Rules of thumb do well on large data. On small or narrow data they are unreliable, and a trial
is cheap.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from mfplay.arrays import Floats, Ints, random_stream
from mfplay.data.ratings import Catalog, Ratings
from mfplay.data.splits import Split
from mfplay.evaluation.gaps import mean_gap
from mfplay.messages import Message
from mfplay.models import model_class
from mfplay.settings import Choices, Settings, updated
from mfplay.steps import Progress, Steps, quietly
from mfplay.training.loop import Trainer, prepared

_FOLDS = 5
_MOST_RATINGS = 12_000  # in all the folds together: about half a second in the browser
_ENOUGH, _FEWEST = 500, 150  # ratings of one item, or user, that a sample must leave it
_STOPS = (15, 30, 60)  # epochs at which a longer run is judged as well
Tried = list[tuple[Choices, Floats]]  # with each one's squared errors


def winner(train: Ratings, usual: Settings, settled: Collection[str]) -> Steps[Choices]:
    """The first of the model's candidates that no other clearly beats, if a trial is affordable.

    There is no trial if all that it could decide is `settled` already.
    """
    candidates = yield from model_class(usual.model).candidates(train, usual)
    if all(name in settled for each in candidates for name in each if _varies(name, candidates)):
        return {}
    return (yield from train.derived(_trial, usual))


def _varies(name: str, candidates: Sequence[Choices]) -> bool:
    return len({each[name] for each in candidates}) > 1


def _trial(train: Ratings, usual: Settings) -> Steps[Choices]:
    if (sample := _sample(train)) is None:
        return {}
    candidates = yield from model_class(usual.model).candidates(train, usual)
    folds = _side_by_side(sample)
    tried = Tried()
    for number, candidate in enumerate(candidates):
        yield Progress(Message("progress.defaults"), number / len(candidates))
        tried += yield from quietly(_squared_errors(folds, usual, candidate, tried))
    if not tried:
        return {}
    return next(choices for choices, errors in tried if not _beaten(errors, tried))


def _beaten(errors: Floats, rivals: Tried) -> bool:
    """Clearly, by the best of them."""
    if not rivals:
        return False
    gap = mean_gap(errors, min((each for _, each in rivals), key=np.mean))
    return gap.mean > 0 and not gap.is_noise


def _squared_errors(
    folds: Split, usual: Settings, candidate: Choices, rivals: Tried
) -> Steps[Tried]:
    """Of the ratings set aside: at the candidate's last epoch, and then at earlier ones."""
    settings, found = updated(candidate, usual), Tried()
    trainer = Trainer(model := (yield from prepared(folds.train, settings)))
    for epoch in [*(n for n in _STOPS if n < settings.epochs), settings.epochs]:
        yield from trainer.train_to(epoch)
        predictions = model.clipped((yield from model.predict_steps(folds.heldout)))
        errors = np.square(predictions - folds.heldout.value)
        if trainer.diverged or not np.isfinite(errors).all():
            break
        found.insert(0, (candidate | {"epochs": epoch}, errors))
        if _beaten(errors, found[1:2]) and _beaten(errors, rivals):
            break  # It is behind, and getting worse.
    return found


def _sample(train: Ratings) -> Ratings | None:
    """All the ratings, or, of a narrow table, some whole rows: the rest are more of the same."""
    rows, counts, across = train.user, train.user_counts, train.item_counts
    if counts @ counts.astype(np.float64) > across @ across.astype(np.float64):
        rows, counts, across = train.item, across, counts
    typical = float(across @ (across / len(train)))  # a rating's company on the short side
    share = min(_ENOUGH / typical, _MOST_RATINGS / len(train))
    if share >= 1:
        return train
    if share * typical < _FEWEST:
        return None
    return train.select((random_stream(0, 3).random_sample(len(counts)) < share)[rows])


def _side_by_side(ratings: Ratings) -> Split:
    """Cross-validation in one run: each fold has its own copy of the users and the items."""
    n = len(ratings)
    copies = min(max(_MOST_RATINGS // n, 1), _FOLDS)
    copy, rating = np.divmod(np.arange(copies * n), n)
    user, users = _copied(ratings.user, ratings.users, copies)
    item, items = _copied(ratings.item, ratings.items, copies)
    source = replace(ratings.source, start=None)
    every = replace(
        ratings.select(rating), user=user, item=item, users=users, items=items, source=source
    )
    aside = (random_stream(0, 4).permutation(n) % _FOLDS)[rating] == copy
    return Split(every.select(~aside), every.select(aside))


def _copied(positions: Ints, catalog: Catalog, copies: int) -> tuple[Ints, Catalog]:
    """The positions in each copy, end to end, and a catalog of only those that are used."""
    used, place = catalog.in_use(np.bincount(positions))
    tags = used.tags and list(used.tags) * copies
    every = Catalog([str(n) for n in range(copies * len(used))], tags=tags)
    return (place[positions] + len(used) * np.arange(copies)[:, None]).ravel(), every
