"""Numbers as people write them: 4.5, 4,5, 1.234,5, −3, or a blank."""

import math
import re
from contextlib import suppress
from unicodedata import normalize

import numpy as np

from mfplay.arrays import Floats, Ints
from mfplay.data.readers.ids import Numbering
from mfplay.data.readers.table import Cells, Table, question
from mfplay.settings import Settings

BLANKS = {"", "na", "n/a", "#n/a", "#nv", "<na>", "nan", "nat", "null", "none", "\\n"}
BLANKS |= {"?", "-", "--", "–", "—", "."}
_TRUTH = {"true": 1, "verdadero": 1, "wahr": 1, "false": 0, "falso": 0, "falsch": 0}
_LARGEST = 1e15
_NUMBER = re.compile(r"[-+−]?([.,]?\d[\d.,'’]*(e[-+]?\d+)?|inf(inity)?)", re.I | re.A)
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234 and 1.234 have two meanings each
_GROUPED = {  # by the decimal mark
    "point": re.compile(r"[-+]?[1-9]\d{0,2}([,'’ ]\d{3})+(\.\d*)?"),
    "comma": re.compile(r"[-+]?[1-9]\d{0,2}([.'’ ]\d{3})+(,\d*)?"),
}


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in BLANKS


def looks_numeric(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None or cell.lower() in _TRUTH


class NumberReader:
    def __init__(self, table: Table, settings: Settings, what: str = "number") -> None:
        self._table, self._what = table, what
        self.decimal = settings.decimal or table.found.get("decimal")
        self._missing = (settings.missing or "").strip().lower() if what == "rating" else ""
        # Semicolons suggest a country where 1.234 is over a thousand.
        self._doubt_points = table.found.get("separator") == "semicolon"

    def __call__(self, cells: Cells, lines: Ints) -> Floats:
        """Rows of cells as numbers, with NaN for a blank."""
        texts = cells.ravel().tolist()
        values = None
        plain = self.decimal == "point" or not (self.decimal or self._doubt_points)
        if plain and "_" not in "".join(texts):  # To Python, 4_5 is 45.
            with suppress(ValueError):
                values = np.fromiter(map(float, texts), np.float64, len(texts))
        if values is None:
            values = self._each_spelling(texts, lines)
        if (wild := np.flatnonzero(np.abs(values) > _LARGEST)).size:
            key = f"infinite.{self._what}" if np.isinf(values[wild[0]]) else "huge"
            raise self._table.fault(key, lines[wild[0] * len(lines) // len(texts)])
        return values.reshape(cells.shape)

    def _each_spelling(self, texts: list[str], lines: Ints) -> Floats:
        numbering = Numbering()
        codes = numbering(texts)
        spellings = [normalize("NFKC", text).strip().replace("−", "-") for text in numbering.seen]
        for text in spellings:
            if not self.decimal and looks_numeric(text) and not _EITHER.fullmatch(text):
                self.decimal = _decimal_mark(text)
        values = np.empty(len(spellings))
        for code, text in enumerate(spellings):
            doubtful = not self.decimal and ("," in text or self._doubt_points)
            number = None if doubtful and _EITHER.fullmatch(text) else self._number(text)
            if number is None:
                line = lines[int((codes == code).argmax()) * len(lines) // len(texts)]
                if _EITHER.fullmatch(text):
                    where = {"file": self._table.name, "line": str(line), "value": text}
                    raise question("decimal", "decimal", ["point", "comma"], **where)
                raise self._table.fault("word", line, value=" ".join(text[:40].split()))
            values[code] = number
        return values[codes]

    def _number(self, text: str) -> float | None:
        if is_blank(text) or (text.lower() == self._missing and not looks_numeric(text)):
            return math.nan
        if text.lower() in _TRUTH:
            return _TRUTH[text.lower()]
        text = text.removeprefix("'")
        if _GROUPED[str(self.decimal or "point")].fullmatch(text):
            text = re.sub(r"[^-+\d,]" if self.decimal == "comma" else r"[^-+\d.]", "", text)
        with suppress(ValueError):
            return float(text.replace(",", ".")) if looks_numeric(text) else None
        return None


def _decimal_mark(text: str) -> str | None:
    """The last mark is the decimal one, unless it comes twice, as in 1,234,567."""
    marks = re.findall("[.,]", text)
    if not marks:
        return None
    return "point" if (marks[-1] == ".") == (marks.count(marks[-1]) == 1) else "comma"
