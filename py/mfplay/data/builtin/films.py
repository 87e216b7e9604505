"""Real film ratings from MovieLens. NOTICE.md, beside this file, has their terms."""

import json
from pathlib import Path

import numpy as np

from mfplay.data.ratings import Catalog, Ratings, Source


def films() -> Ratings:
    """The 300 most-rated films."""
    return _load("films", __file__)


def films_full() -> Ratings:
    from mfplay.data.builtin import full_set

    return _load("films-full", full_set.__file__)


def _load(name: str, beside: str) -> Ratings:
    with np.load(Path(beside).with_name(f"{name}.npz")) as file:
        names = json.loads(file["names"].tobytes())
        return Ratings(
            user=file["user"].astype(np.intp),
            item=file["item"].astype(np.intp),
            value=file["half_stars"] / 2,
            time=file["time"].astype(np.float64),
            users=Catalog(names["users"]),
            items=Catalog(names["items"], names["titles"], [tuple(g) for g in names["genres"]]),
            source=Source(name),
        )
