"""EASE (Steck, 2019): one regression that predicts each item from all the others."""

import math
import sys

import numpy as np

from mfplay.arrays import Floats, Ints, chunks, gather, ranges, stable_order, totals, two_digits
from mfplay.data.ratings import Ratings
from mfplay.data.sets import Sets, rated_items, raters
from mfplay.kernels.inverse import invert
from mfplay.kernels.sparse import product
from mfplay.messages import Message, PlaygroundError
from mfplay.models.base import Model, Newcomer, Objective
from mfplay.models.implicit.choices import choice_shift
from mfplay.models.likeness import Likeness
from mfplay.models.notation import lines
from mfplay.models.terms import MOST_TERMS, Term, lumped
from mfplay.models.trial import Trial
from mfplay.settings import Choices, Settings
from mfplay.steps import Steps, finish

MOST_ROWS = 4000 if sys.platform == "emscripten" else 12_000  # of the inverse: 128 MB, or 1.2 GB
_STEP_NUMBERS = 500_000


def ease_weights(X: Floats, reg: float) -> Floats:
    """X is users × items, with 1 for a choice and 0 elsewhere. The scores are X @ B."""
    P = np.linalg.inv(X.T @ X + reg * np.eye(X.shape[1]))
    B: Floats = -P / np.diag(P)
    np.fill_diagonal(B, 0)
    return B


class Ease(Model):
    """X is 1 where a user's value for an item is above 0. The scores XB only rank.

    B minimizes ‖X − XB‖² + λ‖B‖² with a zero diagonal, so that no item may predict itself. It is
    never stored: for any row x, xB = x − xP / diag(P), where P = (XᵀX + λI)⁻¹.

    With fewer users than items, P is not stored either. Woodbury's identity gives the *dual* form
    P = (I − XᵀKX) / λ from the smaller K = (XXᵀ + λI)⁻¹. `inverse` is whichever is held, over the
    users and items that have a 1 in X. Any other user or item scores 0.
    """

    uses = ("reg",)
    predicts_ratings = False
    reads_choices = True
    plain = (ease_weights,)
    sum_notes = ("ease",)

    @classmethod
    def defaults(cls, train: Ratings, chosen: Choices) -> Steps[Choices]:
        """On film ratings, the best λ is near 2.5 times X's largest singular value."""
        x, _, _ = yield from train.derived(_ones)
        v, strongest = np.ones(len(x.items)), 0.0
        for _ in range(5 * bool(len(x))):  # the power method
            by_user = totals(x.user, (v / np.linalg.norm(v))[x.item], len(x.users))
            v = totals(x.item, by_user[x.user], len(x.items))
            strongest = math.sqrt(np.linalg.norm(v))
            yield None
        return {"reg": two_digits(max(2.5 * strongest, 1))}

    @classmethod
    def trial(cls, train: Ratings, usual: Settings) -> Steps[Trial | None]:
        x, _, _ = yield from train.derived(_ones)
        rows = min(len(x.users), len(x.items))
        # A try with a third of the rows costs a 27th of the fit.
        moves = [{"reg": 2.5}, {"reg": 1 / 2.5}]
        return Trial(moves, items=int(np.clip(rows / 3, 500, 1500))) if rows <= MOST_ROWS else None

    def formulas(self) -> dict[str, str]:
        return {
            "prediction": lines(r"s_{ui} = \sum_j x_{uj} B_{ji}", r"x_{uj} = [r_{uj} > 0]"),
            "objective": r"\sum_u \sum_i (x_{ui} - s_{ui})^2 + \lambda \sum_j \sum_i B_{ji}^2",
            "update": lines(
                r"P = (X^\top X + \lambda I)^{-1}", r"B_{ji} = -[j \ne i]\,P_{ji} / P_{ii}"
            ),
        }

    def prepare(self) -> Steps[None]:
        if not self.settings.reg:
            raise PlaygroundError("error.ease.reg")
        self.x, self._user_place, self._item_place = yield from self.train.derived(_ones)
        n_users, n_items = len(self.x.users), len(self.x.items)
        if min(n_users, n_items) > MOST_ROWS:
            raise PlaygroundError("error.ease.size", users=n_users, items=n_items, limit=MOST_ROWS)
        self.dual = n_users < n_items
        self._chosen = yield from self.x.derived(rated_items)
        choosers = yield from self.x.derived(raters)
        sides = (self._chosen, choosers) if self.dual else (choosers, self._chosen)
        gram = yield from _overlaps(*sides)
        np.einsum("ii->i", gram)[...] += self.settings.reg
        self.inverse = yield from invert(gram, Message("progress.ease"))
        self.diagonal = (yield from self._dual_diagonal()) if self.dual else self.inverse.diagonal()

    def _dual_diagonal(self) -> Steps[Floats]:
        """diag(P), from that of XᵀKX."""
        total = np.zeros(len(self.x.items))
        for users in self._in_pieces(np.arange(len(self.x.users))):
            place, item = self._chosen.cells(users)
            total += totals(item, (yield from self._xp(users))[place, item], len(total))
        return (1 - total) / self.settings.reg

    def _in_pieces(self, users: Ints) -> list[Ints]:
        return [users[part] for part in chunks(len(users), _STEP_NUMBERS // len(self.train.items))]

    def _xp(self, users: Ints) -> Steps[Floats]:
        """Those rows of XP, which equals KX."""
        if self.dual:
            return (yield from product(self.x, "item", self.inverse.take(users, 1))).T
        rows = np.empty((len(users), len(self.x.items)))
        for n, user in enumerate(users.tolist()):
            rows[n] = self._summed_rows(self._chosen.of(user))
            if n % 16 == 0:
                yield None
        return rows

    def _summed_rows(self, items: Ints) -> Floats:
        """xP, for the row x that has its ones at these items."""
        x, size = self.x, len(self.x.items)
        if not self.dual:
            parts = chunks(len(items), _STEP_NUMBERS // (size + 1))
            return sum((gather(self.inverse, items[part]).sum(0) for part in parts), np.zeros(size))
        row = np.bincount(items, minlength=size).astype(np.float64)
        by_user = self.inverse @ totals(x.user, row[x.item], len(x.users))
        return (row - totals(x.item, by_user[x.user], size)) / self.settings.reg

    def _for_every_item(self, values: Floats) -> Floats:
        table = np.zeros((*values.shape[:-1], len(self.train.items)))
        table[..., self._item_place >= 0] = values
        return table

    def score_steps(self, users: Ints) -> Steps[Floats]:
        places = self._user_place[users]
        known = np.flatnonzero(places >= 0)
        scores = np.zeros((len(users), len(self.x.items)))
        scores[known] = -(yield from self._xp(places[known])) / self.diagonal
        place, item = self._chosen.cells(places[known])
        scores[known[place], item] += 1
        return self._for_every_item(scores)

    def scores(self, users: Ints) -> Floats:
        return finish(self.score_steps(users))

    def predict(self, user: Ints, item: Ints, time: Floats | None = None) -> Floats:
        return finish(self._pairs(user, item))

    def predict_steps(self, ratings: Ratings) -> Steps[Floats]:
        return self._pairs(ratings.user, ratings.item)

    def _pairs(self, user: Ints, item: Ints) -> Steps[Floats]:
        """One score costs as much as all of a user's, so each user is scored once."""
        order, predictions = stable_order(user), np.empty(len(user))
        in_order = user[order]
        for users in self._in_pieces(np.flatnonzero(np.bincount(user))):
            pairs = order[slice(*in_order.searchsorted([users[0], users[-1] + 1]))]
            scores = yield from Ease.score_steps(self, users)  # A subclass's may call `predict`.
            predictions[pairs] = scores[users.searchsorted(user[pairs]), item[pairs]]
        return predictions

    def objective(self) -> Steps[Objective]:
        """X − XB = XP / diag(P), and with the penalty it comes to Σ (1/P_jj − λ)."""
        error = 0.0
        for users in self._in_pieces(np.arange(len(self.x.users))):
            error += float(np.square((yield from self._xp(users)) / self.diagonal).sum())
        total = float((1 / self.diagonal - self.settings.reg).sum())
        return Objective(error, max(total - error, 0.0))

    def fold_in(self, items: Ints, values: Floats) -> Newcomer:
        """Exact: B needs no vector for a user."""
        return Newcomer(self._summed_weights(items[values + choice_shift(self.train) > 0]))

    def _summed_weights(self, items: Ints) -> Floats:
        """The sum of those rows of B."""
        chosen = self._item_place[items]
        chosen = chosen[chosen >= 0]
        scores = -self._summed_rows(chosen) / self.diagonal
        scores[chosen] += 1
        return self._for_every_item(scores)

    def likeness(self, item: int) -> Steps[Likeness]:
        yield None
        return Likeness("weights", self._summed_weights(np.array([item])))

    def terms(self, user: int, item: int, prediction: float) -> list[Term]:
        """B_ji for each of the user's other items j."""
        u, i = self._user_place[user], self._item_place[item]
        chosen = self._chosen.of(u) if min(u, i) >= 0 else np.empty(0, np.intp)
        if not len(chosen := chosen[chosen != i]):
            return [Term("no-choices", prediction)]
        weights = -self._summed_rows(np.array([i]))[chosen] / self.diagonal[i]
        largest = np.argsort(-np.abs(weights), kind="stable")[:MOST_TERMS]
        items, titles = np.flatnonzero(self._item_place >= 0)[chosen], self.train.items.labels
        terms = [
            Term("choice", float(weights[n]), name=titles[items[n]], side="item") for n in largest
        ]
        return terms + lumped("choices", weights, largest)

    @property
    def trainer_bytes(self) -> int:
        return super().trainer_bytes + self.inverse.nbytes


def _ones(train: Ratings) -> Steps[tuple[Ratings, Ints, Ints]]:
    """X without its empty rows and columns, and each user's and item's place in it, or −1."""
    chosen = train.select(train.value + choice_shift(train) > 0)
    yield None
    users, user_place = train.users.in_use(chosen.user_counts)
    items, item_place = train.items.in_use(chosen.item_counts)
    user, item = user_place[chosen.user], item_place[chosen.item]
    return Ratings(user, item, np.ones(len(user)), users, items), user_place, item_place


def _overlaps(own: Sets, others: Sets) -> Steps[Floats]:
    """How many members each two of `own` share. `others` is the same pairs, turned round."""
    gram, work = np.empty((len(own.sizes), len(own.sizes))), 0
    for row in range(len(gram)):
        members = own.of(row)
        sharers = others.members[ranges(others.starts[members], others.sizes[members])]
        gram[row] = np.bincount(sharers, minlength=len(gram))
        if (work := work + len(sharers) + len(gram)) > _STEP_NUMBERS:
            work = 0
            yield None
    return gram


MODEL = Ease
