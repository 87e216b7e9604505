"""The items that the `select-…` settings pick out. Every view and measure shares this choice."""

from typing import NamedTuple

import numpy as np

from mfplay.arrays import Bools, Floats, Ints, totals
from mfplay.data.profile import Profile, profile
from mfplay.data.ratings import Catalog, Ratings
from mfplay.data.sets import find_genres, tag_names
from mfplay.data.splits import Split
from mfplay.messages import PlaygroundError
from mfplay.models.base import Model
from mfplay.settings import Settings, names_in
from mfplay.steps import Steps, finish


class ItemStats(NamedTuple):
    """Of each item's training and held-out ratings together. NaN where it has none."""

    count: Ints  # type: ignore[assignment]  # hides tuple.count
    mean: Floats
    variance: Floats  # divided by the count, as in `np.var`


def item_stats(split: Split) -> ItemStats:
    return finish(split.train.derived(_stats, split.heldout))


def profile_of(split: Split, settings: Settings, model: Model | None = None) -> Profile:
    """Of the selected items' ratings, or of all."""
    stats, chosen = item_stats(split), selected(split, settings, model)
    if chosen is not None and not chosen.any():
        raise PlaygroundError("error.select.empty")
    return profile(split, stats.variance, stats.count > 0 if chosen is None else chosen)


def is_selecting(settings: Settings) -> bool:
    """`sort` and `ascending` alone leave nothing out."""
    filters = (name for name in names_in("selection") if name.startswith("select_"))
    return any(getattr(settings, name) not in (None, "") for name in filters)


def selected(split: Split, settings: Settings, model: Model | None = None) -> Bools | None:
    """True for each selected item, or None if the settings select nothing in particular.

    `model` is needed only for the first few by bias, length or a factor.
    """
    if not is_selecting(settings):
        return None
    if settings.select_first is None:
        return _passing(split, settings)
    mask = np.zeros(len(split.train.items), np.bool_)
    mask[in_order(split, settings, model)] = True
    return mask


def in_order(split: Split, settings: Settings, model: Model | None = None) -> Ints:
    """The selected items' positions, by `sort`. Of two that tie, the more rated comes first."""
    items = np.flatnonzero(_passing(split, settings))
    key = column(split, settings.sort, model)[items]
    order = np.lexsort((-item_stats(split).count[items], key if settings.ascending else -key))
    return items[order][: settings.select_first]


def column(split: Split, name: str | int, model: Model | None) -> Floats:
    """Every item's value of one `sort`. A title's is its place in the alphabet."""
    if name == "title":
        titles = np.array([title.casefold() for title in split.train.items.labels], object)
        return titles.argsort(kind="stable").argsort().astype(np.float64)
    if name in ItemStats._fields:
        return np.asarray(getattr(item_stats(split), str(name)), np.float64)
    if (values := learned_columns(model).get(name)) is None:
        raise PlaygroundError("error.select.sort", name=str(name))
    return values


def needs_model(settings: Settings) -> bool:
    """Whether the selection depends on what is learned."""
    return bool(settings.select_first) and settings.sort not in ("title", *ItemStats._fields)


def learned_columns(model: Model | None) -> dict[str | int, Floats]:
    """Whichever of `bias`, `length` and the factors 1 … k it has. NaN for an untrained item."""
    factors = model.factors() if model else None
    if not (model and factors):
        return {}
    columns: dict[str | int, Floats] = {"bias": factors.item_bias} if model.biased else {}
    if factors.q.size:
        columns["length"] = np.sqrt(np.vecdot(factors.q, factors.q))
        columns.update(enumerate(factors.q.T, 1))
    trained = model.train.item_counts > 0
    return {name: np.where(trained, values, np.nan) for name, values in columns.items()}


def picked(items: Catalog, text: str | None) -> Ints:
    """The positions of the ids in `select-items`."""
    ids = _names(text or "")
    for name in ids:
        if name not in items.position:
            raise PlaygroundError("error.select.item", name=name[:40])
    return items.find(ids)


def _names(text: str) -> list[str]:
    """Commas separate them. Within one, %2C is a comma and %25 a percent sign."""
    parts = filter(None, map(str.strip, text.split(",")))
    return [part.replace("%2C", ",").replace("%25", "%") for part in parts]


def _passing(split: Split, settings: Settings) -> Bools:
    """The rated items that meet every condition."""
    stats, items = item_stats(split), split.train.items
    mask = stats.count >= max(settings.select_min_count or 0, 1)
    if settings.select_max_count is not None:
        mask &= stats.count <= settings.select_max_count
    if settings.select_min_variance is not None:
        # A variance of exactly 2 must not miss `≥ 2` by a rounding error.
        mask &= stats.variance >= settings.select_min_variance * (1 - 1e-12)
    if settings.select_genre:
        mask &= _of_genres(items, settings.select_genre)
    if settings.select_items:
        mask &= np.isin(np.arange(len(items)), picked(items, settings.select_items))
    return mask


def _of_genres(items: Catalog, text: str) -> Bools:
    """Those with any of these genres."""
    if not (known := tag_names(items)):
        raise PlaygroundError("error.select.no-genres")
    wanted = {known[n] for n in find_genres(known, _names(text))}
    return np.array([not wanted.isdisjoint(tags) for tags in items.tags or ()])


def _stats(train: Ratings, heldout: Ratings) -> Steps[ItemStats]:
    yield None
    parts, size = (train, heldout), len(train.items)
    count = train.item_counts + heldout.item_counts
    divisor = np.where(count > 0, count, np.nan)
    mean = sum(totals(part.item, part.value, size) for part in parts) / divisor
    squares = sum(totals(part.item, (part.value - mean[part.item]) ** 2, size) for part in parts)
    return ItemStats(count, mean, squares / divisor)
