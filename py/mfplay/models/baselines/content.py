"""Recommending from what items are, and not from who else liked them."""

from collections import Counter

import numpy as np

from mfplay.arrays import Floats, Ints, chunks, gather, row_dots
from mfplay.data import sets
from mfplay.data.ratings import Ratings
from mfplay.kernels.ridge import solve_ridge
from mfplay.kernels.row_groups import build_row_groups, padded
from mfplay.messages import PlaygroundError
from mfplay.models.base import Factors, Model, Newcomer, Objective
from mfplay.models.baselines.biases import baseline
from mfplay.models.baselines.newcomers import newcomer_bias
from mfplay.models.likeness import Likeness, genre_cosines
from mfplay.models.notation import BIASES, SQUARED_ERROR
from mfplay.models.penalties import factor_penalty
from mfplay.models.terms import Term
from mfplay.settings import Choices
from mfplay.steps import Steps, at_once

MOST_GENRES = 100


def content_user(r: Floats, rated: Ints, start: Floats, genres: Floats, reg: float) -> Floats:
    """A user's score for every item, from their ratings r of `rated`.

    start is μ + b_u + b_i for every item. genres has a row an item,
    with 1 for each genre that it has.
    """
    G = genres / np.sqrt(genres.sum(axis=1, keepdims=True).clip(1))
    V, y = G[rated], r - start[rated]
    p = np.linalg.pinv(V.T @ V + reg * np.eye(G.shape[1]), 1e-10) @ V.T @ y
    scores: Floats = start + G @ p  # p is their taste for each genre
    return scores


class Content(Model):
    """r̂ = μ + b_u + b_i + p_u · g_i, where g_i marks item i's genres and has length 1.

    The biases are the baseline's. Each profile p_u is a ridge regression: it minimizes
    Σ (r − r̂)² + λ‖p_u‖² over that user's ratings. Both `profiles` (users × genres) and `features`
    (items × genres) follow `genres`: those of the rated items, commonest first, up to 100.

    An unknown user gets μ + b_i. An item that nobody rated has no bias, but still has its genres.
    """

    plain = (content_user,)
    uses = ("reg", "reg_scale")

    @classmethod
    def defaults(cls, train: Ratings, chosen: Choices) -> Steps[Choices]:
        # Profiles are linear in the ratings, so one λ suits every rating scale.
        per_rating = chosen.get("reg_scale") == "rating"
        return at_once({"reg_scale": "vector", "reg": 0.2 if per_rating else 6.0})

    def formulas(self) -> dict[str, str]:
        count = "n_u " * (self.settings.reg_scale == "rating")
        return {
            "prediction": rf"\hat r_{{ui}} = {BIASES} + p_u \cdot g_i",
            "objective": rf"{SQUARED_ERROR} + \lambda \sum_u {count}\|p_u\|^2",
        }

    def prepare(self) -> Steps[None]:
        train = self.train
        self.genres, self.features = yield from train.derived(_genre_features)
        self.baseline = yield from baseline(train)
        residuals = padded((yield from self.baseline.errors()))
        features, penalty = padded(self.features), self._penalty(train.user_counts)
        self.profiles = np.zeros(penalty.shape)
        for group in (yield from train.derived(build_row_groups, "user")):
            for users, items, ratings, _ in group.pieces(len(self.genres)):
                design, target = gather(features, items), residuals[ratings]
                self.profiles[users] = solve_ridge(design, target, penalty[users])
                yield None

    def _penalty(self, counts: Ints) -> Floats:
        return factor_penalty(self.settings, counts)[:, None].repeat(len(self.genres), 1)

    def predict(self, user: Ints, item: Ints, time: Floats | None = None) -> Floats:
        taste = row_dots(self.profiles, user, self.features, item)
        return self.baseline.predict(user, item) + taste

    def objective(self) -> Steps[Objective]:
        errors = yield from self.errors()
        penalty = np.vdot(self._penalty(self.train.user_counts), self.profiles**2)
        return Objective(float(errors @ errors), float(penalty))

    def scores(self, users: Ints) -> Floats:
        mean, user_bias, item_bias, p, g = self.factors()
        return p[users] @ g.T + (mean + item_bias) + user_bias[users, None]

    def factors(self) -> Factors:
        return self.baseline.factors()._replace(p=self.profiles, q=self.features)

    def terms(self, user: int, item: int, prediction: float) -> list[Term]:
        return [
            term._replace(name=self.genres[term.number]) if term.kind == "factor" else term
            for term in super().terms(user, item, prediction)
        ]

    def item_vectors(self) -> None:
        """Genres are given, not learned."""

    def likeness(self, item: int) -> Steps[Likeness]:
        _, own = (yield from self.train.derived(sets.genres)).cells(np.array([item]))
        return Likeness("genres", (yield from genre_cosines(self.train, own)))

    def fold_in(self, items: Ints, values: Floats) -> Newcomer:
        bias = newcomer_bias(self.baseline, items, values)
        start = self.train.mean + bias + self.baseline.item_bias
        penalty = self._penalty(np.array([len(items)]))
        [p] = solve_ridge(self.features[items][None], (values - start[items])[None], penalty)
        return Newcomer(start + self.features @ p, bias, p)


def _genre_features(train: Ratings) -> Steps[tuple[list[str], Floats]]:
    tags = train.items.tags or [()] * len(train.items)
    rated = np.flatnonzero(train.item_counts).tolist()
    counts = Counter(genre for item in rated for genre in tags[item])
    if not counts:
        raise PlaygroundError("error.content.genres")
    genres = sorted(counts, key=lambda genre: (-counts[genre], genre))[:MOST_GENRES]
    column = {genre: n for n, genre in enumerate(genres)}
    features = np.zeros((len(tags), len(genres)))
    for part in chunks(len(tags), 2_000):
        yield None
        for line, own in zip(features[part], tags[part], strict=True):
            for genre in own:
                if genre in column:
                    line[column[genre]] = 1
    return genres, features / np.sqrt(features.sum(axis=1, keepdims=True).clip(1))


MODEL = Content
