"""A run's numbers as tables. Each is written a block of rows at a time."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import IO

import numpy as np

from mfplay.arrays import Floats, Ints, chunks
from mfplay.data.ratings import Catalog, Ratings
from mfplay.data.sets import rated_items
from mfplay.evaluation.ranking import curve_sample
from mfplay.export.spreadsheet import STEP_CELLS, Row, csv_file, csv_lines, tsv_lines
from mfplay.messages import Message
from mfplay.models.baselines.popular import Popular
from mfplay.recommend.shortlist import shortlists
from mfplay.settings.metrics import METRICS
from mfplay.steps import Progress, Steps, quietly
from mfplay.training.trained import Trained

Writer = Callable[[Trained, IO[bytes]], Steps[None]]


def curves(fitted: Trained, out: IO[bytes]) -> Steps[None]:
    metric = fitted.settings.metric
    header = ["epoch", "train_rmse", "heldout_rmse"]
    if metric != "rmse":
        header += [f"train_{metric}", f"heldout_{metric}"]
    rows = [list[object](epoch[: len(header)]) for epoch in fitted.curve]
    if METRICS[metric].kind == "list":
        header.append("candidates")
        rows = [[*row, fitted.settings.candidates] for row in rows]
    if sample := (yield from curve_sample(fitted.split, fitted.settings)):
        header += ["sampled_users", "margin"]
        for row, epoch in zip(rows, fitted.curve, strict=True):
            row += [sample.users, sample.margin(metric, epoch.heldout)]
    out.write(csv_file(header, rows))


def split_part(which: str, fitted: Trained, out: IO[bytes]) -> Steps[None]:
    """In training order. The two files give the same split again."""
    ratings: Ratings = getattr(fitted.split, which)
    columns = _values(ratings) | {"timestamp": ratings.time, "weight": ratings.weight}
    return _by_rating(ratings, columns, out)


def predictions(fitted: Trained, out: IO[bytes]) -> Steps[None]:
    """Of the held-out ratings, exactly as they were scored."""
    model, heldout = fitted.model, fitted.split.heldout
    scores = model.clipped((yield from model.predict_steps(heldout)))
    columns = {"score": scores}
    if model.predicts_ratings:
        columns = {"prediction": scores, "error": heldout.value - scores}
    yield from _by_rating(heldout, _values(heldout) | columns, out)


def recommendations(fitted: Trained, out: IO[bytes]) -> Steps[None]:
    """Every user's top N, as `Fitted.recommend` lists them."""
    model, (train, heldout) = fitted.model, fitted.split
    ids, titles, counts = train.items.ids, train.items.labels, train.item_counts
    rated = (yield from train.derived(rated_items)), (yield from heldout.derived(rated_items))
    out.write(csv_file(["user", "rank", "item", "title", "score", "prediction", "ratings"], []))
    n, popular = fitted.settings.top_n, Popular(train, fitted.settings)
    # Where few items have to be scored, it takes many users to repay finding out which.
    size = max(100, len(ids) // 20) if model.score_factors() else 50
    for part in chunks(len(train.users), size):
        users = np.arange(len(train.users))[part]
        known = train.user_counts[users] > 0
        items, scores = np.empty((len(users), n), np.intp), np.empty((len(users), n))
        for scorer, whom in (model, known), (popular, ~known):
            items[whom], scores[whom] = yield from quietly(
                shortlists(scorer, users[whom], rated, n)
            )
        shown = np.where(known[:, None] & model.predicts_ratings, model.clipped(scores), np.nan)
        cells = np.argwhere(items >= 0)
        for piece in chunks(len(cells), STEP_CELLS // 7):
            row, rank = cells[piece].T
            item = items[row, rank]
            names = _ids(train.users, users[row]), (rank + 1).tolist(), _ids(train.items, item)
            numbers = (
                each.tolist() for each in (scores[row, rank], shown[row, rank], counts[item])
            )
            labels = [titles[i] for i in item.tolist()]
            out.write(csv_lines(zip(*names, labels, *numbers, strict=True)))
            yield _progress(slice(int(users[row[0]]), None), len(train.users))


def factors(fitted: Trained, out: IO[bytes]) -> Steps[None]:
    """Loads back as `start`, which passes over the titles and the biases."""
    train, (_, user_bias, item_bias, p, q) = fitted.split.train, fitted.factors
    out.write(
        csv_file(["side", "id", "title", "bias", *(f"f{f + 1}" for f in range(len(q.T)))], [])
    )
    for side, names, bias, vectors in (
        ("user", train.users, user_bias, p),
        ("item", train.items, item_bias, q),
    ):
        for part in chunks(len(names), STEP_CELLS // (len(q.T) + 4)):
            columns = names.ids[part], names.labels[part], bias[part].tolist()
            rows = zip(*columns, vectors[part].tolist(), strict=True)
            out.write(csv_lines((side, *about, *vector) for *about, vector in rows))
            yield _progress(part, len(names))


def projector_vectors(fitted: Trained, out: IO[bytes]) -> Steps[None]:
    for items, progress in _placed_items(fitted):
        out.write(tsv_lines(fitted.factors.q[items].tolist()))
        yield progress


def projector_metadata(fitted: Trained, out: IO[bytes]) -> Steps[None]:
    train = fitted.split.train
    names = train.items
    out.write(tsv_lines([["title", "id", "genres", "ratings"]]))
    for items, progress in _placed_items(fitted):
        rows: list[Row] = [
            (names.labels[i], names.ids[i], "|".join(names.tags[i] if names.tags else ()), count)
            for i, count in zip(items.tolist(), train.item_counts[items].tolist(), strict=True)
        ]
        out.write(tsv_lines(rows))
        yield progress


TABLES: dict[str, Writer] = {
    "curves.csv": curves,
    "predictions.csv": predictions,
    "recommendations.csv": recommendations,
    "train.csv": partial(split_part, "train"),
    "heldout.csv": partial(split_part, "heldout"),
    "factors.csv": factors,
    "vectors.tsv": projector_vectors,
    "metadata.tsv": projector_metadata,
}


def lacking(fitted: Trained) -> dict[str, Message]:
    """The tables that this run has no numbers for, and why."""
    reasons: dict[str, Message] = {}
    if not len(fitted.split.heldout):
        why = Message("error.export.no-heldout")
        reasons |= dict.fromkeys(["predictions.csv", "heldout.csv"], why)
    if fitted.diverged_at:
        why = Message("error.recommend.diverged", epoch=fitted.diverged_at)
        reasons["recommendations.csv"] = why
    found = fitted.model.factors()
    if found is None or not found.q.size:
        why = Message("error.export.no-vectors")
        reasons |= dict.fromkeys(["factors.csv", "vectors.tsv", "metadata.tsv"], why)
    return reasons


def _placed_items(fitted: Trained) -> Iterator[tuple[Ints, Progress]]:
    """An item with no vector would only pile up at the origin."""
    q = fitted.factors.q
    items = np.flatnonzero((fitted.split.train.item_counts > 0) | q.any(1))
    for part in chunks(len(items), STEP_CELLS // (len(q.T) + 4)):
        yield items[part], _progress(part, len(items))


def _values(ratings: Ratings) -> dict[str, Floats | None]:
    """Named so that the file reads back as the same kind of feedback."""
    kind = ratings.source.kind
    return {} if kind == "pairs" else {"count" if kind == "counts" else "rating": ratings.value}


def _by_rating(ratings: Ratings, columns: dict[str, Floats | None], out: IO[bytes]) -> Steps[None]:
    present = {name: column for name, column in columns.items() if column is not None}
    out.write(csv_file(["user", "item", *present], []))
    for part in chunks(len(ratings), STEP_CELLS // (len(present) + 2)):
        ids = _ids(ratings.users, ratings.user[part]), _ids(ratings.items, ratings.item[part])
        numbers = (_numbers(column[part]) for column in present.values())
        out.write(csv_lines(zip(*ids, *numbers, strict=True)))
        yield _progress(part, len(ratings))


def _ids(catalog: Catalog, positions: Ints) -> list[str]:
    return [catalog.ids[n] for n in positions.tolist()]


def _numbers(values: Floats) -> Sequence[float]:
    return [int(value) if value.is_integer() else value for value in values.tolist()]


def _progress(part: slice, total: int) -> Progress:
    return Progress(Message("progress.export"), part.start / total)
