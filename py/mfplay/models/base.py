"""What every model can do. Users and items are positions in the training catalogs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from copy import copy
from typing import ClassVar, NamedTuple, Self

import numpy as np

from mfplay.arrays import Floats, Ints, row_dots
from mfplay.data.ratings import Ratings
from mfplay.kernels.ridge import solve_ridge
from mfplay.kernels.row_groups import Side
from mfplay.models.likeness import Likeness, column_cosines, vector_cosines
from mfplay.models.penalties import bias_penalty, factor_penalty
from mfplay.models.terms import Term, product_terms
from mfplay.models.trial import Trial
from mfplay.settings import Choices, Settings
from mfplay.steps import Steps, at_once

FOLD_IN_CHARGES = 15  # a newcomer pays λ for at least this many ratings
_SAMPLED_USERS = 32  # who stand for all, where a model says nothing about itself
_FAINT = 0.004  # p·q, as a share of the ratings' spread


class Factors(NamedTuple):
    """r̂[u, i] = mean + user_bias[u] + item_bias[i] + p[u] · q[i]"""

    mean: float
    user_bias: Floats
    item_bias: Floats
    p: Floats  # users × k
    q: Floats  # items × k


class Newcomer(NamedTuple):
    """A user who was not in training, placed from a few ratings."""

    scores: Floats  # of every item, unclipped
    bias: float = 0.0
    vector: Floats | None = None  # in the space of `Factors.p`


class Objective(NamedTuple):
    """What training minimizes, in its two parts."""

    error: float
    penalty: float

    @property
    def total(self) -> float:
        return self.error + self.penalty


class Model(ABC):
    """A subclass must have `predict`. The rest has defaults, which claim no more than is known."""

    uses: ClassVar[tuple[str, ...]] = ()  # its settings; without "epochs" it fits in one
    sliders: ClassVar[dict[str, tuple[float, float]]] = {}  # where the table's ranges do not suit
    plain: ClassVar[tuple[Callable[..., object], ...]] = ()  # its specification: see plain.py
    may_differ: ClassVar[tuple[str, ...]] = ()  # settings, among the runs of `prepare_together`
    learned: ClassVar[tuple[str, ...]] = ()  # the arrays that an epoch changes
    predicts_ratings: ClassVar[bool] = True  # otherwise its scores only rank
    reads_choices: ClassVar[bool] = False  # it takes any value above 0 for a like
    head_start: ClassVar[bool] = False  # it has a start for `start-from=ratings`
    quick_lists: ClassVar[bool] = True  # otherwise reports on large data judge fewer users
    step_view: ClassVar[str | None] = None  # how the One step panel shows its training
    remainder: ClassVar[str] = "rest"  # the kind of term for what it predicts beyond `factors`
    sum_notes: ClassVar[tuple[str, ...]] = ()  # texts `matrix.note.NAME`, shown under its terms
    paths: ClassVar[tuple[str, ...]] = ()  # of any files that it is made from
    knows_all = True  # otherwise it can predict the held-out ratings, and perhaps no others
    biased = True  # the biases in `factors` are learned, and not only zeros

    def __init__(self, train: Ratings, settings: Settings) -> None:
        """Quick: long work belongs in `prepare`. Nothing may depend on `settings.epochs`."""
        self.train = train
        self.settings = settings

    @classmethod
    def defaults(cls, train: Ratings, chosen: Choices) -> Steps[Choices]:
        """Settings that suit these training ratings, given the choices that have no slider.

        They may follow from a choice's value, but never from whether it was typed.
        """
        return at_once({})

    @classmethod
    def candidates(cls, train: Ratings, usual: Settings) -> Steps[list[Choices]]:
        """Defaults to try against each other on small data, the safest first."""
        return at_once([])

    @classmethod
    def trial(cls, train: Ratings, usual: Settings) -> Steps[Trial | None]:
        """How to look for defaults that rank better than those of `defaults`."""
        return at_once(None)

    def formulas(self) -> dict[str, str]:
        """In LaTeX: the `prediction`, and any `objective` and `update` in force."""
        return {}

    def prepare(self) -> Steps[None]:
        """Work before the first epoch, which leaves a model that can predict."""
        return at_once(None)

    @classmethod
    def prepare_together(cls, models: Sequence[Self]) -> Steps[None]:
        """A model with `may_differ` shares a sweep's work. Its runs take each epoch in turn."""
        raise NotImplementedError

    def train_epoch(self, epoch: int) -> Steps[None]:
        """Epochs count from 1. Randomness may depend on the seed and the epoch alone."""
        return at_once(None)

    @abstractmethod
    def predict(self, user: Ints, item: Ints, time: Floats | None = None) -> Floats:
        """An unclipped prediction for each pair."""

    def objective(self) -> Steps[Objective | None]:
        """Over the training ratings, as the model stands. None if it minimizes nothing."""
        return at_once(None)

    def gradient(self) -> Steps[dict[str, Floats] | None]:
        """Of the objective's total, for each array in `learned` that is free to move.

        Training does without it. It is there to hold a model's steps against its objective.
        """
        return at_once(None)

    def errors(self) -> Steps[Floats]:
        """r − r̂ for each training rating."""
        return self.train.value - (yield from self.predict_steps(self.train))

    def predict_steps(self, ratings: Ratings) -> Steps[Floats]:
        """`predict` for many pairs."""
        predictions = np.empty(len(ratings))
        for start in range(0, len(ratings), 100_000):
            part = slice(start, start + 100_000)
            time = None if ratings.time is None else ratings.time[part]
            predictions[part] = self.predict(ratings.user[part], ratings.item[part], time)
            yield None
        return predictions

    def predict_both(self, heldout: Ratings) -> Steps[tuple[Floats, Floats]]:
        """Of the training ratings and of those, for a model that can share work between them."""
        return (yield from self.predict_steps(self.train)), (yield from self.predict_steps(heldout))

    def scores(self, users: Ints) -> Floats:
        """Unclipped scores of every item, for a few users at a time: users × items."""
        n_items = len(self.train.items)
        every_item = np.tile(np.arange(n_items), len(users))
        scores = np.asarray(self.predict(users.repeat(n_items), every_item), np.float64)
        return scores.reshape(len(users), n_items)

    def score_steps(self, users: Ints) -> Steps[Floats]:
        """`scores`, for a model to cut into shorter steps if it is slow."""
        yield None
        return self.scores(users)

    def score_factors(self) -> Factors | None:
        """Factors that add up to exactly `scores`, if any do. They make long lists far quicker."""
        return None

    def factors(self) -> Factors | None:
        return None

    def from_score(self, scores: Floats) -> Floats:
        """What it predicts where its `factors` add up to these."""
        return scores

    def take_factors(self, factors: Factors) -> bool:
        """Puts saved factors in place of training, if they are all that it learns."""
        return False

    def predict_unseen(self, user: Ints, item: Ints) -> Floats:
        """For pairs in which the user, the item or both are −1, which is in no catalog.

        That is μ plus whichever bias is known. With no factors to say, it is the model's average
        score for the known one, if it tells that side apart at all.
        """
        predictions = np.full(len(user), self.train.mean * self.predicts_ratings)
        if factors := self.factors():
            biases = factors.user_bias[user] * (user >= 0) + factors.item_bias[item] * (item >= 0)
            return np.asarray(predictions + biases)
        sample, rated = self._sampled_scores(), self.train.item_counts > 0
        if _varies(sample, axis=1):
            predictions[item >= 0] = sample.mean(axis=0)[item[item >= 0]]
        if _varies(sample, axis=0):
            for known in np.unique(user[user >= 0]):
                predictions[user == known] = self.scores(np.array([known]))[0, rated].mean()
        return predictions

    def is_personal(self) -> bool:
        """Whether two users can get their items in different orders."""
        if factors := self.factors():
            return factors.q.size > 0
        sample = self._sampled_scores()
        return _varies(sample - sample[:, :1] + sample[0, 0], axis=0)

    def _sampled_scores(self) -> Floats:
        users = np.flatnonzero(self.train.user_counts)
        return self.scores(users[:: len(users) // _SAMPLED_USERS + 1])

    def terms(self, user: int, item: int, prediction: float) -> list[Term]:
        """They add up to `prediction`, which is unclipped and may be for a date."""
        factors, train = self.factors(), self.train
        if factors is None:
            return [Term("whole", prediction)]
        terms = [Term("floor", factors.mean)] if factors.mean else []
        if self.biased:
            terms = [Term("mean", factors.mean), Term("user-bias", float(factors.user_bias[user]))]
            terms = [term for term in terms if self.predicts_ratings or term.value]
            terms.append(Term("item-bias", float(factors.item_bias[item])))
        terms += product_terms(factors.p[user], factors.q[item])
        extra = prediction - sum(term.value for term in terms)
        if abs(extra) > 1e-9 * sum(abs(term.value) for term in terms):
            seen = train.user_counts[user] and train.item_counts[item]
            fell_back = not seen and prediction == train.mean
            terms.append(Term("unknown" if fell_back else self.remainder, extra))
        return terms

    def item_vectors(self) -> Floats | None:
        """What it has learned about each item, in which a new item could be placed."""
        factors = self.factors()
        return factors.q if factors and factors.q.any() and not self.is_faint() else None

    def is_faint(self) -> bool:
        """It has vectors, but p·q hardly moves its scores. Magnified, they would pass for taste."""
        factors, train = self.factors(), self.train
        if factors is None or not factors.q.size:
            return False
        some = slice(None, None, 1 + len(train) // 2000)
        taste = row_dots(factors.p, train.user[some], factors.q, train.item[some])
        spread = train.value[some].std() if self.predicts_ratings else 0.01
        return bool(np.sqrt(np.mean(np.square(taste))) < _FAINT * spread)

    def likeness(self, item: int) -> Steps[Likeness]:
        """How like this one every item is, by what the model knows of them."""
        if (q := self.item_vectors()) is None:
            return Likeness("ratings", (yield from column_cosines(self.train, item)))
        yield None
        return Likeness("factors", vector_cosines(q, q[item]))

    @property
    def compares(self) -> Side | None:
        """Whose `similarities` it predicts from, if anyone's."""
        return None

    def similarities(self, rows: Ints, others: Ints) -> Steps[Floats]:
        """Of each of those users or items with each of the others. NaN where there is none."""
        return at_once(np.full((len(rows), len(others)), np.nan))

    def interval(self, user: Ints, item: Ints) -> tuple[Floats, Floats] | None:
        """Where the model expects each rating to fall 9 times in 10, if it can tell."""
        return None

    def newcomer_interval(
        self, rated: Ints, listed: Ints, scores: Floats
    ) -> tuple[Floats, Floats] | None:
        """Like `interval`, about the `scores` that `fold_in` gave the listed items."""
        return None

    def can_fold_in(self) -> bool:
        """Otherwise `fold_in` gives every newcomer the average user's scores."""
        has_its_own = type(self).fold_in is not Model.fold_in
        return has_its_own or (self.predicts_ratings and self.factors() is not None)

    def fold_in(self, items: Ints, values: Floats) -> Newcomer:
        """Fits one new user to at least one rating, with all the items held still."""
        factors = self.factors()
        if factors is None or not self.predicts_ratings:
            return Newcomer(self._sampled_scores().mean(axis=0))
        design, target, penalty = self.fold_in_problem(factors, items, values, len(items))
        [x] = solve_ridge(design[None], target[None], penalty[None])
        scores = factors.mean + factors.item_bias + x[0] + factors.q @ x[1:]
        return Newcomer(scores, float(x[0]), x[1:])

    def fold_in_problem(
        self, factors: Factors, items: Ints, values: Floats, count: int
    ) -> tuple[Floats, Floats, Floats]:
        """The design, target and penalty of a ridge regression for (b_u, p_u).

        λ is charged for `count` ratings. Without biases, b_u has a column of zeros and so stays 0.
        """
        biased = self.settings.biases or "biases" not in self.uses
        # A per-rating λ hardly restrains one or two ratings. Without biases there is no sensible
        # prediction to shrink towards.
        counts = np.array([max(count, FOLD_IN_CHARGES * biased)])
        design = np.column_stack([np.full(len(items), float(biased)), factors.q[items]])
        penalty = factor_penalty(self.settings, counts).repeat(design.shape[1])
        if biased:
            penalty[:1] = bias_penalty(self.settings, counts)
        return design, values - (factors.mean + factors.item_bias[items]), penalty

    def clipped(self, predictions: Floats) -> Floats:
        """Predictions as they are shown and scored. Ranking uses the unclipped ones."""
        if not (self.settings.clip and self.predicts_ratings):
            return predictions
        return predictions.clip(*self.settings.rating_scale(self.train.scale))

    def snapshot(self) -> Self:
        """A copy that keeps today's values, and can train on from them."""
        frozen = copy(self)
        for name in self.learned:
            setattr(frozen, name, getattr(self, name).copy())
        return frozen

    @property
    def nbytes(self) -> int:
        """What a snapshot costs."""
        return sum(getattr(self, name).nbytes for name in self.learned)

    @property
    def trainer_bytes(self) -> int:
        """Roughly, what all its snapshots share: a few numbers for each rating."""
        return 64 * len(self.train)


def _varies(scores: Floats, axis: int) -> bool:
    """By more than rounding."""
    return bool(np.ptp(scores, axis).max() > 1e-9 * np.abs(scores).max())
