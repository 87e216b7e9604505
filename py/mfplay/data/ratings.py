"""Ratings as parallel arrays, with the names of the users and items that they point to."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, Literal, TypedDict, TypeVar

import numpy as np

from mfplay.arrays import Bools, Floats, Ints
from mfplay.messages import Message
from mfplay.settings import Choices
from mfplay.steps import Recent, Steps, at_once

T = TypeVar("T")
Kind = Literal["ratings", "counts", "pairs"]


@dataclass(frozen=True, eq=False)
class Catalog:
    """The users, or the items. Ids are text, and everything else refers to their positions."""

    ids: Sequence[str]
    titles: Sequence[str] | None = None
    tags: Sequence[tuple[str, ...]] | None = None  # an item's genres, or a user's attributes
    serial: int = field(init=False, default_factory=count().__next__)  # tells catalogs apart

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def position(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.ids)}

    @property
    def labels(self) -> Sequence[str]:
        return self.titles or self.ids

    def including(self, ids: Sequence[str]) -> Catalog:
        """This catalog, with those of `ids` that it lacks at its end."""
        new = [name for name in ids if name not in self.position]
        if not new:
            return self
        titles = [*self.titles, *new] if self.titles else None
        tags = [*self.tags, *[()] * len(new)] if self.tags else None
        return Catalog([*self.ids, *new], titles, tags)

    def in_use(self, counts: Ints) -> tuple[Catalog, Ints]:
        """Those that have ratings, with no titles, and each one's place among them or −1."""
        used = np.flatnonzero(counts)
        place, kept = np.full(len(self), -1, np.intp), used.tolist()
        place[used] = np.arange(len(used))
        tags = self.tags and [self.tags[n] for n in kept]
        return Catalog([self.ids[n] for n in kept], tags=tags), place

    def find(self, ids: Sequence[str]) -> Ints:
        """The position of each id, or −1."""
        return np.array([self.position.get(name, -1) for name in ids], np.intp)


@dataclass(frozen=True, eq=False)
class StartFactors:
    """Vectors to start training from, by id."""

    users: dict[str, Floats]
    items: dict[str, Floats]

    @property
    def k(self) -> int:
        return max(map(len, [*self.users.values(), *self.items.values()]))


class ColumnSeen(TypedDict):
    name: str  # what selects it in an option
    heading: str
    role: str | None
    cells: list[str]  # the first few


class RowSeen(TypedDict):
    line: int
    role: str
    cells: list[str]


class Preview(TypedDict):
    """Both ends of a table, with the role that each column and row was given."""

    file: str
    layout: str
    unfolded: bool  # The rows were put together from the file's lines.
    columns: list[ColumnSeen]
    hidden: int  # columns in the middle
    rows: list[RowSeen]


@dataclass(frozen=True, eq=False)
class Understood:
    """How the data was read, to show to the user."""

    ratings: Ratings  # all of them, before any split
    options: Choices = field(default_factory=dict)  # the reading options in force
    columns: Sequence[ColumnSeen] = ()
    preview: Preview | None = None
    plain: bool = False  # Any CSV reader finds the same ratings in the file, given `options`.


@dataclass(frozen=True, eq=False)
class Source:
    """What came with the ratings. Every part of a split shares it."""

    name: str = ""
    kind: Kind = "ratings"  # the last two are implicit feedback
    notes: tuple[Message, ...] = ()
    heldout: Ratings | None = None  # a fixed held-out set
    drawn_with: Choices = field(default_factory=dict)  # a saved split's settings
    start: StartFactors | None = None
    model: str | None = None  # the default one, where the kind does not decide
    presets: dict[str, Choices] = field(default_factory=dict)  # defaults, by model
    planted: dict[str, Floats] = field(default_factory=dict)  # synthetic items' true axes
    noise: float | None = None  # the RMSE that the true model would have
    understood: Understood | None = None
    paths: tuple[str, ...] = ()  # of the files that were read, which no export may replace


@dataclass(frozen=True, eq=False, repr=False)
class Ratings:
    """Rating n says that user `user[n]` gave item `item[n]` the value `value[n]`."""

    user: Ints
    item: Ints
    value: Floats
    users: Catalog
    items: Catalog
    time: Floats | None = None  # seconds since 1970
    weight: Floats | None = None  # the confidence c in each rating
    source: Source = field(default_factory=Source)

    def __len__(self) -> int:
        return len(self.value)

    def __repr__(self) -> str:
        users, items = np.count_nonzero(self.user_counts), np.count_nonzero(self.item_counts)
        return f"<Ratings: {len(self):,} by {users:,} users of {items:,} items>"

    def select(self, rows: Ints | Bools | slice) -> Ratings:
        """Some of the ratings, with the same catalogs."""
        return replace(
            self,
            user=self.user[rows],
            item=self.item[rows],
            value=self.value[rows],
            time=None if self.time is None else self.time[rows],
            weight=None if self.weight is None else self.weight[rows],
        )

    @cached_property
    def mean(self) -> float:
        return float(self.value.mean())

    @cached_property
    def scale(self) -> tuple[float, float]:
        return float(self.value.min()), float(self.value.max())

    @cached_property
    def user_counts(self) -> Ints:
        return np.bincount(self.user, minlength=len(self.users))

    @cached_property
    def item_counts(self) -> Ints:
        return np.bincount(self.item, minlength=len(self.items))

    def derived(self, build: Callable[..., Steps[T]], *args: object) -> Steps[T]:
        """`build(self, *args)`, worked out once and kept with the ratings for later runs."""
        kept: Recent[T] = self._derived.setdefault(build, Recent(size=3))

        def when_needed() -> Steps[T]:  # `build` may work before its first step
            return (yield from build(self, *args))

        return kept.get(args, when_needed())

    def assume(self, build: Callable[..., Steps[T]], result: T) -> None:
        """Spares `derived(build)` its work, which was done elsewhere."""
        self._derived.setdefault(build, Recent(size=3)).get((), at_once(result))

    def __getstate__(self) -> dict[str, object]:
        """A pickle or a copy leaves out what is derived, which may be half done."""
        return {name: value for name, value in vars(self).items() if name != "_derived"}

    @cached_property
    def _derived(self) -> dict[object, Recent[Any]]:
        return {}
