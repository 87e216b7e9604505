"""Sparse rows: each user's items, each item's raters, or each item's genres."""

from typing import NamedTuple

import numpy as np

from mfplay.arrays import Ints, stable_order
from mfplay.data.ratings import Ratings
from mfplay.steps import Steps


class Sets(NamedTuple):
    members: Ints  # set after set, each in 0 … width−1
    starts: Ints
    sizes: Ints
    width: int

    def cells(self, owners: Ints) -> tuple[Ints, Ints]:
        """Every member of those sets, after the place in `owners` of the set that it is from."""
        sizes = self.sizes.take(owners)
        place = np.arange(len(owners)).repeat(sizes)
        shift = self.starts.take(owners) - (sizes.cumsum() - sizes)
        return place, self.members.take(np.arange(len(place)) + shift.repeat(sizes))


def collect(owner: Ints, member: Ints, shape: tuple[int, int]) -> Steps[Sets]:
    """The members that are paired with each owner, in order and without repeats."""
    order = stable_order(member)
    yield None
    order = order[stable_order(owner[order])]
    yield None
    owner, member = owner[order], member[order]
    fresh = (np.diff(owner, prepend=-1) != 0) | (np.diff(member, prepend=-1) != 0)
    sizes = np.bincount(owner[fresh], minlength=shape[0])
    return Sets(member[fresh], sizes.cumsum() - sizes, sizes, shape[1])


def rated_items(train: Ratings) -> Steps[Sets]:
    return collect(train.user, train.item, (len(train.users), len(train.items)))


def raters(train: Ratings) -> Steps[Sets]:
    return collect(train.item, train.user, (len(train.items), len(train.users)))


def genre_names(train: Ratings) -> list[str]:
    return sorted(set().union(*train.items.tags or ()))


def genres(train: Ratings) -> Steps[Sets]:
    """Members are positions in `genre_names`."""
    number = {name: n for n, name in enumerate(genre_names(train))}
    pairs = [(i, number[tag]) for i, tags in enumerate(train.items.tags or ()) for tag in tags]
    item, genre = np.array(pairs, np.intp).reshape(-1, 2).T
    return collect(item, genre, (len(train.items), len(number)))
