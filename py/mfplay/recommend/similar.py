"""The items most like a given one, or like a new item of which only the genres are known."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mfplay.arrays import Floats, Ints
from mfplay.data.ratings import Ratings
from mfplay.data.sets import find_genres, genre_names
from mfplay.messages import Message, PlaygroundError
from mfplay.models.base import Model
from mfplay.models.likeness import genre_cosines, vector_cosines
from mfplay.recommend.shortlist import shortlist
from mfplay.steps import Steps

MOST_ROWS = 2000  # of a whole similarity matrix


class Neighbour(NamedTuple):
    item: str
    title: str
    similarity: float  # a cosine, the model's own measure, or what `near-by` asks for
    ratings: int  # in training


class Similar(NamedTuple):
    route: Message  # what was compared
    items: list[Neighbour]
    vector: Floats | None = None  # where a new item was placed, in the space of `Factors.q`


class SimilarityMatrix(NamedTuple):
    ids: list[str]  # of the rows, and of the columns
    values: Floats  # NaN where two have too few ratings in common


def like_item(
    model: Model, item: int, n: int, min_ratings: int | None = None, by: str | None = None
) -> Steps[Similar]:
    """`by` measures the item vectors in that way. Without it, the model chooses."""
    if by:
        return _by_vectors(model, item, n, min_ratings, by)
    train, itself = model.train, np.array([item])
    title, tags = train.items.labels[item], train.items.tags
    if not train.item_counts[item]:
        if not (tags and tags[item]):
            raise PlaygroundError("error.similar.cold", name=title)
        return (yield from like_genres(model, tags[item], n, min_ratings, itself))
    basis, cosines = yield from model.likeness(item)
    route = Message(f"similar.{basis}", name=title)
    return Similar(route, _neighbours(train, cosines, itself, n, min_ratings))


def like_genres(
    model: Model,
    names: Sequence[str],
    n: int,
    min_ratings: int | None = None,
    skip: Ints | None = None,
) -> Steps[Similar]:
    train, wanted = model.train, _find_genres(model.train, names)
    q, vector = model.item_vectors(), None
    cosines = yield from genre_cosines(train, wanted)
    if q is not None:
        vector = _place(train, q, cosines)
        # Genres explain little of a vector, so most that lie near it do so by chance.
        cosines = vector_cosines(q, vector) * (cosines > 0)
    spelled = ", ".join(np.array(genre_names(train))[wanted].tolist())
    route = Message("similar.new." + ("genres" if q is None else "factors"), genres=spelled)
    skip = np.empty(0, np.intp) if skip is None else skip
    return Similar(route, _neighbours(train, cosines, skip, n, min_ratings), vector)


def is_measurable(model: Model, item: int) -> bool:
    """Whether it has a vector for `near-by` to compare."""
    factors = model.factors()
    return bool(factors and factors.q.size and model.train.item_counts[item])


def similarity_matrix(model: Model) -> Steps[SimilarityMatrix]:
    """Of the users, or the items, that have a training rating."""
    train = model.train
    if model.compares is None:
        raise PlaygroundError("error.similarities.none", model=model.settings.model)
    by_user = model.compares == "user"
    rows = np.flatnonzero(train.user_counts if by_user else train.item_counts)
    if len(rows) > MOST_ROWS:
        raise PlaygroundError("error.similarities.large", count=len(rows), limit=MOST_ROWS)
    ids = (train.users if by_user else train.items).ids
    return SimilarityMatrix(
        [ids[n] for n in rows.tolist()], (yield from model.similarities(rows, rows))
    )


def _by_vectors(model: Model, item: int, n: int, min_ratings: int | None, by: str) -> Similar:
    """The n nearest of the trained items, however far that is."""
    train, factors = model.train, model.factors()
    title = train.items.labels[item]
    if not (factors and is_measurable(model, item)):
        raise PlaygroundError("error.similar.no-vector", name=title)
    q = factors.q
    if by == "euclidean":
        values = np.sqrt(np.vecdot(q - q[item], q - q[item]))
    else:
        values = q @ q[item] if by == "dot" else vector_cosines(q, q[item])
    closeness = -values if by == "euclidean" else values
    skip = np.append(np.flatnonzero(train.item_counts == 0), item)
    near = _listed(train, closeness, values, skip, n, min_ratings)
    return Similar(Message(f"similar.by.{by}", name=title), near)


def _place(train: Ratings, q: Floats, match: Floats) -> Floats:
    """The mean vector of the trained items that share these genres.

    An item counts for its √ratings, and for far more the closer its genres match.
    """
    trust = np.sqrt(train.item_counts)
    weight = trust * match**4
    if not weight.any():  # only items with no ratings have these genres
        weight = trust
    return np.asarray(weight @ q / weight.sum())


def _find_genres(train: Ratings, names: Sequence[str]) -> Ints:
    known = genre_names(train)
    if not known:
        raise PlaygroundError("error.similar.no-genres")
    if not (found := find_genres(known, names)):
        raise PlaygroundError("error.genre.unknown", name="", words=", ".join(known[:30]))
    return np.array(found, np.intp)


def _neighbours(
    train: Ratings, cosines: Floats, skip: Ints, n: int, min_ratings: int | None
) -> list[Neighbour]:
    """An item with nothing in common is not similar, so the list may be short."""
    return _listed(train, np.where(cosines > 0, cosines, -np.inf), cosines, skip, n, min_ratings)


def _listed(
    train: Ratings, closeness: Floats, shown: Floats, skip: Ints, n: int, min_ratings: int | None
) -> list[Neighbour]:
    best = shortlist(train, closeness, skip, n, min_ratings)
    best.sort(key=lambda i: -closeness[i])  # few ratings may cost an item its place, not its rank
    ids, titles, counts = train.items.ids, train.items.labels, train.item_counts
    return [Neighbour(ids[i], titles[i], float(shown[i]), int(counts[i])) for i in best]
