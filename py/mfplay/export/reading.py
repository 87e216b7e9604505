"""Reads a saved experiment, and trusts nothing in it."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from mfplay.arrays import Ints
from mfplay.data import limits
from mfplay.data.fetch import File, fetch, paths_of
from mfplay.data.ratings import Catalog, Ratings, StartFactors, Understood
from mfplay.data.splits import Split
from mfplay.evaluation.metrics import Epoch
from mfplay.export.archive import Archive, require
from mfplay.export.saved import (
    CHECKED_TRAINING,
    FORMAT,
    MOST_PINS,
    VERSION,
    LostRule,
    Pin,
    Saved,
    SavedSource,
    in_force,
)
from mfplay.messages import Message, PlaygroundError
from mfplay.models.base import Factors
from mfplay.settings import SPECS, Choices, check, names_in, updated
from mfplay.settings.own_model import OwnModel
from mfplay.steps import Steps


def read_saved(where: object, model: object = None) -> Steps[Saved]:
    """From a path or a URL. `model` is the class, if the user's own was trained."""
    file = fetch(where, "experiment")
    if not isinstance(file, File):
        raise TypeError("A saved experiment is opened by its path or URL.")
    try:
        archive = Archive(file.data)
        about = archive.text("experiment")
        require(
            about["format"] == FORMAT and type(about["version"]) is int and about["version"] > 0
        )
        if about["version"] > VERSION:
            found = str(about["version"])[:20]
            raise PlaygroundError("error.saved.newer", file=file.name, found=found, known=VERSION)
        if about.get("own_model"):
            if not isinstance(model, type | OwnModel):
                name = str(about["settings"]["model"])[:40]
                raise PlaygroundError("error.saved.own", file=file.name, name=name)
            about["settings"]["model"] = model
        return (yield from _version_1(archive, about, file.name, paths_of(where)))
    except (PlaygroundError, MemoryError):
        raise
    except Exception as error:  # zipfile, json and NumPy's header parser raise a dozen kinds
        raise PlaygroundError("error.saved.damaged", file=file.name) from error


def _version_1(
    archive: Archive, about: dict[str, Any], name: str, paths: tuple[str, ...]
) -> Steps[Saved]:
    # No checksum covers a member's name, and an optional array must not go missing unnoticed.
    require(all(map(archive.has, about["arrays"])))
    settings, names = _settings(about["settings"], name), archive.text("names")
    users, items = _catalog(names["users"]), _catalog(names["items"])
    yield None
    train = yield from _ratings(archive, "train", users, items)
    heldout = yield from _ratings(archive, "heldout", users, items)
    require(len(train))
    limits.check(max(len(train), len(heldout)), limits.RATINGS, "ratings", name)

    data, model = about["data"], str(settings["model"])
    require(data["kind"] in ("ratings", "counts", "pairs"))
    axes = _texts(data["planted"])
    planted = archive.array("planted", len(axes), None) if axes else ()
    require(all(len(axis) <= len(items) for axis in planted))
    source = SavedSource(
        name,
        data["kind"],
        drawn_with={n: settings[n] for n in names_in("split") if n in settings and n != "edits"},
        start=_start(archive, names) if archive.has("start/users") else None,
        presets={model: in_force(updated(settings))},
        planted=dict(zip(axes, planted, strict=True)),
        noise=_number(data["noise"]),
        model=model,
        paths=paths,
    )
    if count := int(Split(train, heldout).overlap().sum()):
        note = Message("note.saved.overlap", count=count, total=len(heldout))
        source = replace(source, notes=(note,))
    rule = LostRule(str(about["own_rule"])[:40]) if about.get("own_rule") else None
    if rule:
        note = Message("note.saved.rule", name=rule.__name__)
        source = replace(source, notes=(*source.notes, note))
    heldout = replace(heldout, source=source)
    source = replace(source, heldout=heldout, understood=Understood(replace(train, source=source)))

    curve, diverged_at = _curve(about["curve"]), about["diverged_at"]
    require(diverged_at is None or (type(diverged_at) is int and diverged_at == len(curve) + 1))
    require(len(curve) <= updated(settings).epochs and len(about["pins"]) <= MOST_PINS)
    saved = Saved(
        settings,
        Split(replace(train, source=source), heldout),
        curve,
        diverged_at,
        _number(about["seconds"]) or 0.0,
        _factors(archive, len(users), len(items)) if archive.has("factors/p") else None,
        {
            "train": archive.array("predictions/train", min(len(train), CHECKED_TRAINING)),
            "heldout": archive.array("predictions/heldout", len(heldout)),
        },
        [_pin(pin) for pin in about["pins"]],
        rule,
    )
    source.saved.append(saved)
    return saved


def _settings(given: dict[str, Any], name: str) -> Choices:
    try:
        settings = check(given)
    except PlaygroundError as error:
        raise PlaygroundError("error.saved.setting", file=name, cause=str(error)) from None
    known = names_in("split", "model", "scoring", "selection")
    require("model" in settings and set(settings) <= set(known))
    return settings


def _catalog(names: dict[str, Any]) -> Catalog:
    ids, titles, tags = _texts(names["ids"]), names["titles"], names["tags"]
    catalog = Catalog(
        ids, _texts(titles) if titles else None, [tuple(_texts(t)) for t in tags] if tags else None
    )
    require(len(catalog.position) == len(ids) == len(titles or ids) == len(tags or ids))
    return catalog


def _ratings(archive: Archive, part: str, users: Catalog, items: Catalog) -> Steps[Ratings]:
    value = archive.array(f"{part}/value", None)
    columns = {}
    for column in ("user", "item", "time", "weight"):
        if archive.has(f"{part}/{column}"):
            columns[column] = archive.array(f"{part}/{column}", len(value))
            yield None

    def positions(column: str, catalog: Catalog) -> Ints:
        found = columns.pop(column)
        require(((found >= 0) & (found < len(catalog)) & (found == np.rint(found))).all())
        return found.astype(np.intp)

    user, item, weight = positions("user", users), positions("item", items), columns.get("weight")
    require(weight is None or (weight >= 0).all())
    return Ratings(user, item, value, users, items, columns.get("time"), weight)


def _start(archive: Archive, names: dict[str, Any]) -> StartFactors:
    sides = []
    for side in ("users", "items"):
        ids = _texts(names[side]["start"])
        sides.append(dict(zip(ids, archive.array(f"start/{side}", len(ids), None), strict=True)))
    start = StartFactors(*sides)
    require(start.k <= SPECS["k"].high)
    return start


def _factors(archive: Archive, users: int, items: int) -> Factors:
    p = archive.array("factors/p", users, None)
    return Factors(
        float(archive.array("factors/mean")),
        archive.array("factors/user_bias", users),
        archive.array("factors/item_bias", items),
        p,
        archive.array("factors/q", items, p.shape[1]),
    )


def _pin(pin: dict[str, Any]) -> Pin:
    require(all(isinstance(value, str | int | float) for value in pin["settings"].values()))
    scores = {name: _number(score) for name, score in pin.get("scores", {}).items()}
    return Pin(pin["settings"], _curve(pin["curve"]), bool(pin["same_data"]), scores)


def _curve(epochs: list[dict[str, Any]]) -> list[Epoch]:
    require(len(epochs) <= SPECS["epochs"].high)
    scores = ("train_rmse", "heldout_rmse", "train", "heldout")
    return [Epoch(n, *(_number(epoch[s]) for s in scores)) for n, epoch in enumerate(epochs, 1)]


def _number(value: Any) -> float | None:
    require(value is None or math.isfinite(value))
    return None if value is None else float(value)


def _texts(values: Any) -> list[str]:
    require(isinstance(values, list))
    "".join(values).encode()  # fails for anything but well-formed text
    return list(values)
