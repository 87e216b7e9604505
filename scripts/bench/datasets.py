"""The data that the benchmarks run on. Real sets are found in the folders that the user names."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import RandomState

import mfplay
from mfplay.arrays import Ints
from mfplay.data.ratings import Ratings

Pairs = tuple[Ints, Ints]  # users and items


class Files(NamedTuple):
    name: str
    train: Path
    heldout: Path | None = None
    items: Path | None = None
    users: Path | None = None

    @property
    def settings(self) -> dict[str, str]:
        files = {
            "data": self.train,
            "heldout": self.heldout,
            "items": self.items,
            "users": self.users,
        }
        return {name: str(path) for name, path in files.items() if path and path.exists()}

    @property
    def given(self) -> dict[str, str]:
        """The same, or the name of a built-in set."""
        return self.settings or {"data": self.name}


class Datasets:
    def __init__(self, folders: list[Path], scratch: Path) -> None:
        self._scratch = scratch

        def find(name: str) -> list[Path]:
            return [path.resolve() for folder in folders for path in sorted(folder.rglob(name))]

        self.folds = [
            Files(f"MovieLens 100K {path.stem}", path, path.with_suffix(".test"))
            for path in find("u[1-5].base")[:5]
        ]
        self.others = [
            Files(path.parent.name, path, items=path.with_stem("movies"))
            for path in find("ratings.csv") + find("ratings.dat")
        ]
        # Settings are searched for on one fold, and timed on another.
        self.tuning, self.main = self.folds[:2] if len(self.folds) > 1 else [self.skewed()] * 2

    def skewed(self) -> Files:
        """`films-full`, which has a few very heavy users."""
        train, heldout = self._scratch / "train.csv", self._scratch / "heldout.csv"
        for path, part in zip((train, heldout), mfplay.split("films-full"), strict=True):
            frame(part).to_csv(path, index=False)
        return Files("films-full", train, heldout)

    def communities(self) -> Files:
        """Bare pairs: 2,500 users, each in one or two of 100 communities of uneven sizes."""
        random, n, path = RandomState(0), 2500, self._scratch / "communities.csv"
        sizes, appeal = random.lognormal(0, 0.6, 100), random.lognormal(0, 1, n)
        home, first, second = random.choice(100, (3, n), p=sizes / sizes.sum())
        second = np.where(random.rand(n) < 0.3, second, first)
        inside = (first[:, None] == home) | (second[:, None] == home)
        chance = appeal * np.where(inside, 0.6, 0.001) * random.lognormal(0, 0.5, (n, 1))
        user, item = np.nonzero(random.rand(n, n) < chance)
        pd.DataFrame({"user": user, "item": item}).to_csv(path, index=False)
        return Files("100 communities", path)

    def generated(self, size: int, shape: str = "ordinary", mirrored: bool = False) -> Files:
        """That many ratings in one of the `SHAPES`. `mirrored` swaps the users and the items."""
        name = f"{shape}{', mirrored' * mirrored}"
        path = self._scratch / f"{shape}{'-mirrored' * mirrored}-{size}" / "generated.csv"
        if not path.exists():
            path.parent.mkdir()
            random = RandomState(size)
            user, item = SHAPES[shape](random, size)[:: -1 if mirrored else 1]
            size = len(user)  # A small table may not have room for them all.
            p, q = (random.normal(0, 0.45, (side.max() + 1, 6)) for side in (user, item))
            liking = p[user, 0] + q[item, 0] + np.vecdot(p[user, 1:], q[item, 1:])
            rating = (3.5 + liking + random.normal(0, 0.75, size)).round().clip(1, 5).astype(int)
            time = random.randint(10**9, 11 * 10**8, size)
            table = {"user": user, "item": item, "rating": rating, "timestamp": time}
            pd.DataFrame(table).iloc[random.permutation(size)].to_csv(path, index=False)
            ids = np.unique(item)
            genres = [f"g{a}|g{b}" for a, b in random.randint(18, size=(len(ids), 2)).tolist()]
            about = pd.DataFrame({"item": ids, "title": ids, "genres": genres})
            about.to_csv(path.with_name("items.csv"), index=False)
        return Files(f"{size:,}, {name}", path)


def _skewed(random: RandomState, size: int, n_users: int, n_items: int) -> Pairs:
    """Like MovieLens: a few heavy users, a few hits, and a long tail of each."""
    activity, appeal = random.lognormal(0, 1, n_users), random.lognormal(0, 1.4, n_items)
    user = random.choice(n_users, 3 * size, p=activity / activity.sum())
    item = random.choice(n_items, 3 * size, p=appeal / appeal.sum())
    return np.divmod(random.permutation(np.unique(user * n_items + item))[:size], n_items)


def _heavy_user(random: RandomState, size: int) -> Pairs:
    """User 0 has half the ratings, one of every item."""
    n_items = size // 2
    user, item = _skewed(random, size - n_items, size // 100, n_items)
    return np.append(np.zeros(n_items, int), user + 1), np.append(np.arange(n_items), item)


SHAPES: dict[str, Callable[[RandomState, int], Pairs]] = {
    "ordinary": lambda random, size: _skewed(random, size, size // 150, int(4 * size**0.5)),
    "heavy-user": _heavy_user,
    "three-items": lambda _, size: np.divmod(np.arange(size), 3),
    "dense": lambda _, size: np.divmod(np.arange(size), int(size**0.5)),
    # Many of these are never drawn: a million ratings have about 460,000 users and 320,000 items.
    "sparse": lambda random, size: _skewed(random, size, int(0.9 * size), int(0.68 * size)),
}


def frame(ratings: Ratings) -> pd.DataFrame:
    return pd.DataFrame({"user": ratings.user, "item": ratings.item, "rating": ratings.value})
