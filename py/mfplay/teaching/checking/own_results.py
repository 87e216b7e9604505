"""Makes a model of a student's results: a table of factors, or of predictions."""

from typing import ClassVar

import numpy as np

from mfplay.arrays import Floats, Ints, row_dots
from mfplay.data.fetch import fetch, paths_of
from mfplay.data.ratings import Catalog, Ratings
from mfplay.data.readers.ids import clean_ids
from mfplay.data.readers.names import meaning_of
from mfplay.data.readers.numbers import NumberReader
from mfplay.data.readers.opening import open_table
from mfplay.messages import PlaygroundError
from mfplay.models.base import Factors, Model
from mfplay.models.notation import BIASES, plus
from mfplay.settings import SPECS, Settings
from mfplay.steps import Steps, finish

_LARGEST = 1e9  # A spreadsheet in another language may have dropped the decimal point.


class _Results(Model):
    file: ClassVar[str]
    keys: ClassVar[list[list[str]]]  # the two columns that name a row
    numbers: ClassVar[Floats]  # the others that count


class _Factors(_Results):
    """Each row of `numbers` is a bias and then a vector."""

    def __init__(self, train: Ratings, settings: Settings) -> None:
        super().__init__(train, settings)
        users = self._rows("user", train.users, train.user_counts)
        items = self._rows("item", train.items, train.item_counts)
        self.biased = bool(self.numbers[:, 0].any())
        biases = users[:, 0], items[:, 0]
        self._factors = Factors(train.mean * self.biased, *biases, users[:, 1:], items[:, 1:])

    def _rows(self, side: str, catalog: Catalog, counts: Ints) -> Floats:
        sides, ids = self.keys
        at, own = catalog.find(ids), np.array(sides) == side
        own &= at >= 0
        lacking = counts > 0
        lacking[at[own]] = False
        if lacking.any():
            name, count = catalog.ids[int(lacking.argmax())], int(lacking.sum())
            raise PlaygroundError(f"own.lacks.{side}", file=self.file, count=count, name=name)
        rows = np.zeros((len(catalog), self.numbers.shape[1]))
        rows[at[own]] = self.numbers[own]
        return rows

    def formulas(self) -> dict[str, str]:
        return {"prediction": r"\hat r_{ui} = " + plus(BIASES * self.biased, r"p_u \cdot q_i")}

    def factors(self) -> Factors:
        return self._factors

    def predict(self, user: Ints, item: Ints, time: Floats | None = None) -> Floats:
        mean, b_u, b_i, P, Q = self._factors
        predictions = mean + b_u[user] + b_i[item] + row_dots(P, user, Q, item)
        if not self.biased:  # as the built-in models do, where there is no vector to go by
            predictions[~P[user].any(axis=1) | ~Q[item].any(axis=1)] = self.train.mean
        return predictions


class _Predictions(_Results):
    def __init__(self, train: Ratings, settings: Settings) -> None:
        super().__init__(train, settings)
        user, item = train.users.find(self.keys[0]), train.items.find(self.keys[1])
        known = (user >= 0) & (item >= 0)
        cells = self._cell(user[known], item[known])
        self._cells, first = np.unique(cells, return_index=True)
        self._values = self.numbers[known, 0][first]
        self.knows_all = len(self._cells) == len(train.users) * len(train.items)

    def _cell(self, user: Ints, item: Ints) -> np.ndarray:
        return user.astype(np.int64) * len(self.train.items) + item

    def predict(self, user: Ints, item: Ints, time: Floats | None = None) -> Floats:
        cells = self._cell(user, item)
        if not np.isin(cells, self._cells).all():
            raise PlaygroundError("own.partial", file=self.file)
        return self._values[self._cells.searchsorted(cells)]

    def predict_both(self, heldout: Ratings) -> Steps[tuple[Floats, Floats]]:
        lacking = ~np.isin(self._cell(heldout.user, heldout.item), self._cells)
        if lacking.any():
            counts = {"count": int(lacking.sum()), "total": len(heldout)}
            raise PlaygroundError("own.lacks.heldout", file=self.file, **counts)
        train = (yield from self.predict_steps(self.train)) if self.knows_all else np.empty(0)
        return train, (yield from self.predict_steps(heldout))


def results(table: object) -> type[Model]:
    """A model for `fit` that only repeats these factors or predictions: a path, or a frame."""
    model = finish(model_of(fetch(table, "start")))
    model.paths = paths_of(table)
    return model


def _columns(header: list[str]) -> tuple[type[_Results], list[int], list[int]] | None:
    """The kind of table, the two columns that name a row, and those with its numbers."""
    names = [cell.lower() for cell in header]
    if "side" in names and "id" in names:
        others = ("side", "id", "title", "bias", "")  # pandas' index has no name
        factors = [n for n, name in enumerate(names) if name not in others]
        bias = [names.index("bias")] if "bias" in names else []
        if 0 < len(factors) <= SPECS["k"].high:
            return _Factors, [names.index("side"), names.index("id")], bias + factors
    meanings = list(map(meaning_of, names))
    if "prediction" in names and "user" in meanings and "item" in meanings:
        naming = [meanings.index("user"), meanings.index("item")]
        return _Predictions, naming, [names.index("prediction")]
    return None


def model_of(file: object) -> Steps[type[Model]]:
    """The table has the headings of an exported factors.csv or predictions.csv."""
    table = yield from open_table(file, Settings(), "start")
    head = table.head()
    # Any rows above the header are titles.
    at = next((n for n, row in enumerate(head[:-1]) if _columns(row.cells)), None)
    if at is None or not (columns := _columns(head[at].cells)):
        raise PlaygroundError("own.columns", file=table.name, limit=SPECS["k"].high)
    names = [cell.lower() for cell in head[at].cells]
    kind, naming, places = columns
    read, keys, numbers = NumberReader(table, Settings()), [], []
    for block in table.body(head[at + 1].line, len(names)):
        filled = (block.cells != "").any(axis=1)
        cells, lines = block.cells[filled], block.lines[filled]
        numbers.append(read(cells[:, places], lines))
        for key, bad in ("blank", np.isnan(numbers[-1])), ("huge", abs(numbers[-1]) > _LARGEST):
            if bad.any():
                line = str(lines[bad.any(axis=1).argmax()])
                raise PlaygroundError(f"own.{key}", file=table.name, line=line)
        keys += cells[:, naming].tolist()
        yield table.progress(block)
    first, second = (clean_ids(column) for column in zip(*keys, strict=True))
    values = np.concatenate(numbers)
    if kind is _Factors:
        first = [meaning_of(side) or side for side in first]
        values = np.pad(values, ((0, 0), (int("bias" not in names), 0)))
    rows = set(zip(first, second, map(bytes, values), strict=True))
    if len({row[:2] for row in rows}) < len(rows):
        raise PlaygroundError("own.twice", file=table.name)
    return type(
        "Results", (kind,), {"file": table.name, "keys": [first, second], "numbers": values}
    )
