"""Sparse rows: each user's items, each item's raters, or each item's genres."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from mfplay.arrays import Bools, Ints, order_by, ranges, starts_of
from mfplay.data.ratings import Catalog, Ratings
from mfplay.messages import PlaygroundError
from mfplay.steps import Steps


class Finder:
    """Looks cells up in sparse rows, whose members are in rising order."""

    def __init__(self, sizes: Ints, members: Ints, width: int) -> None:
        self._firsts = np.arange(len(sizes), dtype=np.int64) * width
        self._cells = np.append(self._firsts.repeat(sizes) + members, 2**62)

    def find(self, owner: Ints, member: Ints) -> Ints:
        """Where each is in `members`, or −1."""
        wanted = self._firsts[owner] + member
        places = self._cells.searchsorted(wanted)
        return np.where(self._cells[places] == wanted, places, -1)


class Sets(NamedTuple):
    members: Ints  # set after set, each in 0 … width−1
    starts: Ints
    sizes: Ints
    width: int

    def of(self, owner: int) -> Ints:
        return self.members[self.starts[owner] : self.starts[owner] + self.sizes[owner]]

    def cells(self, owners: Ints) -> tuple[Ints, Ints]:
        """Every member of those sets, after the place in `owners` of the set that it is from."""
        sizes = self.sizes[owners]
        place = np.arange(len(owners)).repeat(sizes)
        return place, self.members[ranges(self.starts[owners], sizes)]

    def holds(self, owner: Ints, member: Ints) -> Bools:
        """Whether each owner's set has that member."""
        return Finder(self.sizes, self.members, self.width).find(owner, member) >= 0


class Lines(NamedTuple):
    """Like `Sets`, for work that needs each rating's value too. It takes twice the memory."""

    starts: Ints  # line a is `starts[a]:starts[a + 1]` of the other two
    others: Ints  # rising, within a line
    ratings: Ints  # positions in the training set

    @classmethod
    def of(cls, own: Ints, other: Ints, counts: Ints) -> "Lines":
        order = order_by(own, other)
        return cls(starts_of(counts), other[order], order)

    def line(self, index: int) -> slice:
        return slice(self.starts[index], self.starts[index + 1])

    def spans(self, indexes: Ints) -> tuple[Ints, Ints]:
        """Where each of these lines starts, and its length."""
        starts = self.starts[indexes]
        return starts, self.starts[indexes + 1] - starts


def collect(owner: Ints, member: Ints, shape: tuple[int, int]) -> Steps[Sets]:
    """The members that are paired with each owner, in order and without repeats."""
    order = order_by(owner, member)
    yield None
    owner, member = owner[order], member[order]
    fresh = (np.diff(owner, prepend=-1) != 0) | (np.diff(member, prepend=-1) != 0)
    sizes = np.bincount(owner[fresh], minlength=shape[0])
    return Sets(member[fresh], sizes.cumsum() - sizes, sizes, shape[1])


def rated_items(train: Ratings) -> Steps[Sets]:
    return collect(train.user, train.item, (len(train.users), len(train.items)))


def raters(train: Ratings) -> Steps[Sets]:
    return collect(train.item, train.user, (len(train.items), len(train.users)))


def rating_lines(train: Ratings) -> Steps[tuple[Lines, Lines]]:
    """By user, and by item."""
    by_user = Lines.of(train.user, train.item, train.user_counts)
    yield None
    return by_user, Lines.of(train.item, train.user, train.item_counts)


def tag_names(catalog: Catalog) -> list[str]:
    return list(dict.fromkeys(tag for tags in catalog.tags or () for tag in tags))


def tag_pairs(catalog: Catalog) -> tuple[Ints, Ints, list[str]]:
    """The row and the tag of each tagging, and the tags' names."""
    names = tag_names(catalog)
    number = {name: n for n, name in enumerate(names)}
    tagged = enumerate(catalog.tags or ())
    pairs = [(row, number[tag]) for row, tags in tagged for tag in dict.fromkeys(tags)]
    rows, tags = np.array(pairs, np.intp).reshape(-1, 2).T
    return rows, tags, names


def find_genres(known: Sequence[str], names: Iterable[str]) -> list[int]:
    """Their positions among `known`, in any letter case. Blank names are passed over."""
    position, found = {name.casefold(): n for n, name in enumerate(known)}, set()
    for name in filter(None, map(str.strip, names)):
        if name.casefold() not in position:
            words = ", ".join(known[:30])
            raise PlaygroundError("error.genre.unknown", name=name[:40], words=words)
        found.add(position[name.casefold()])
    return sorted(found)


def genre_names(train: Ratings) -> list[str]:
    return tag_names(train.items)


def genres(train: Ratings) -> Steps[Sets]:
    """Members are positions in `genre_names`."""
    item, genre, names = tag_pairs(train.items)
    return collect(item, genre, (len(train.items), len(names)))
