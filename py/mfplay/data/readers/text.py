"""Text files, cut into cells."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from io import BytesIO, StringIO, TextIOWrapper
from itertools import chain, count, islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mfplay.arrays import Ints
from mfplay.data.fetch import File
from mfplay.data.readers.formats import json_table
from mfplay.data.readers.numbers import looks_numeric
from mfplay.data.readers.table import Block, Cells, Table, padded, question, trimmed
from mfplay.messages import Message, PlaygroundError
from mfplay.settings import Choices, Settings
from mfplay.settings.reading import SEPARATORS

if TYPE_CHECKING:
    from _csv import Reader

# Left to choose among all that it knows, chardet garbles Spanish.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1250", "cp1251", "cp932", "gb18030")
_BLOCK_CHARACTERS = 30_000
_NO_TABLE = re.compile(r"\s*(<[!?]|<html|%PDF)", re.IGNORECASE)
_JSON = re.compile(r'\s*[{\[]\s*[{\["]')
_RULE = re.compile(r"(?=.*---)[\s|:+-]+")  # under the header, in Markdown or from a database
_LEADING_ZERO = re.compile(r",0\d")
_UNIT = "\x1f"  # stands in for "::", since `csv` takes one character
_END = "\x01"  # a cell that stands in for the end of a line


def text_table(file: File, settings: Settings, whole_lines: bool = False) -> Table:
    encoding = settings.encoding or _detect(file)
    raw = BytesIO(file.data)
    try:
        stream = TextIOWrapper(raw, encoding, newline="")
    except (LookupError, ValueError):
        raise question("encoding.name", "encoding", _ENCODINGS, value=encoding[:40]) from None
    try:
        head = list(islice(stream, 120)) or [""]
    except UnicodeError:
        raise _undecodable(file, encoding) from None
    head[0] = head[0].removeprefix("\ufeff")
    if _NO_TABLE.match("".join(head[:3])):
        raise PlaygroundError("error.read.format", file=file.name)

    def share() -> float:
        return raw.tell() / max(len(file.data), 1)

    def later() -> Iterator[str]:
        """The rest of the text, in pieces that end with a line."""
        try:
            while piece := stream.read(_BLOCK_CHARACTERS) + stream.readline():
                yield piece
        except UnicodeError:
            raise _undecodable(file, encoding) from None

    if _JSON.match("".join(head[:3])):
        return json_table(head, chain.from_iterable(map(_lines, later())), file.name, share)

    found: Choices = {"encoding": encoding}
    declared = re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', head[0], re.IGNORECASE)
    if declared:
        head[0] = "\n"
    if head[0].lower().startswith("%%matrixmarket"):
        found |= _matrix_market(head, file.name)
    head = ["\n" if _RULE.fullmatch(line) else line for line in head]
    skipped = settings.skip_lines or 0
    head[:skipped] = ["\n"] * len(head[:skipped])
    word = settings.separator or found.get("separator") or _guess_separator(head)
    separator = declared[1] if declared and not settings.separator else SEPARATORS[str(word)]
    found["separator"] = next((w for w, mark in SEPARATORS.items() if mark == separator), None)

    def blocks() -> Iterator[Block]:
        done, pieces = 0, chain(["".join(head)], later())
        mark = _UNIT if whole_lines else separator
        for piece in pieces:
            # The last rows stay text, for the preview.
            early = len(file.data) - raw.tell() > 2 * len(piece)
            cells = _records(piece, mark, table.record) if table.record and early else None
            if cells is not None or (cells := _even_cells(piece, mark)) is not None:
                starts = np.arange(len(cells) + 1)
            else:
                cells, starts = _any_cells(_lines(piece), pieces, mark, done, table)
            yield Block(cells, starts[:-1] + done + 1, share())
            done += int(starts[-1])

    table = Table(file.name, blocks(), found)
    if not (settings.encoding or encoding.startswith("utf") or file.data.isascii()):
        table.notes.append(Message("note.read.encoding", file=file.name, value=encoding))
    return table


def _detect(file: File) -> str:
    if file.data.isascii() and b"\0" not in file.data:
        return "utf-8"  # which spares the page a download of 700 kB
    size = max(len(file.data), 1)
    import chardet

    encoding = chardet.detect(file.data, max_bytes=size, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise PlaygroundError("error.read.format", file=file.name)
    return encoding.lower()


def _undecodable(file: File, encoding: str) -> PlaygroundError:
    return question("encoding", "encoding", _ENCODINGS, file=file.name, value=encoding)


def _matrix_market(head: list[str], name: str) -> Choices:
    """Blanks the banner, comments and sizes, which leaves a list of row, column and value."""
    banner = head[0].lower().split()
    content = [n for n, line in enumerate(head) if line.strip() and not line.startswith("%")]
    sizes = head[content[0]].split() if content else []
    plain = banner[2:3] == ["coordinate"] and banner[4:] == ["general"] and "complex" not in banner
    if not plain or len(sizes) != 3 or not sizes[2].isdecimal():
        raise PlaygroundError("error.read.matrix-market", file=name)
    head[: content[0] + 1] = ["\n"] * (content[0] + 1)
    return {"separator": "space", "layout": "list", "header": False, "promised": int(sizes[2][:18])}


def _guess_separator(head: list[str]) -> str:
    """The one that cuts most lines alike and leaves numbers whole. The first wins a tie."""
    lines = [line[:2000] for line in head if line.strip() and not line.startswith("#")][:60]

    def merit(word: str) -> float:
        cut = [list(_reader([line], SEPARATORS[word])) for line in lines]
        rows = [row for rows in cut for row in rows if len(row) > 1]
        if word == "space":  # Names have spaces too, so any other mark but a decimal one rules.
            rows = [row for row in rows if not re.search(r"[;|]|\D,|,\D", " ".join(row))]
        alike = max(Counter(map(len, rows)).values(), default=0)
        numbers = sum(min(sum(map(looks_numeric, trimmed(row))), 3) for row in rows)
        triples = sum(len(row) > 2 for row in rows)
        return (len(rows) + alike / 2 + (numbers + triples) / 8) * (0.95 if word == "space" else 1)

    return max(SEPARATORS, key=merit)


def _lines(text: str) -> list[str]:
    return StringIO(text, newline="").readlines()


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> "Reader":
    if separator == "::":  # MovieLens has no quoting, and titles that start with a quote
        marked = (line.replace("::", _UNIT) for line in lines)
        return csv.reader(marked, delimiter=_UNIT, quoting=csv.QUOTE_NONE)
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _records(text: str, separator: str, record: np.dtype[np.void]) -> NDArray[Any] | None:
    """Lines of unsigned numbers, where nothing is lost with their spelling: 007 is not 7."""
    if separator != "," and "," in text:
        return None
    text = text.replace(separator, ",")
    if text.encode().translate(None, b"0123456789.,\r\n"):
        return None
    lines = text.splitlines()
    if not all(lines) or _LEADING_ZERO.search("," + ",".join(lines)):
        return None
    try:
        # Before 2.3, NumPy only warns as it cuts 4.5 down to fit a column of integers.
        with warnings.catch_warnings(action="error"):
            return np.loadtxt(lines, record, delimiter=",", ndmin=1)
    except ValueError:
        return None


def _even_cells(text: str, separator: str) -> Cells | None:
    """Lines that are rows of one width. Parsed as one long row, they take half the time."""
    if _END in text or not text.endswith("\n"):
        return None
    text = text.replace("\r\n", "\n") if "\r" in text else text
    try:
        [cells] = _reader([text.replace("\n", separator + _END + separator)], separator)
    except csv.Error:
        return None
    height = text.count("\n")
    step = len(cells) // height  # A quote that runs past its line has swallowed an end.
    even = (
        step > 0
        and cells[step - 1 :: step].count(_END) == height
        and len(cells) - height * step < 2
    )
    return np.fromiter(cells, object, height * step).reshape(height, step)[:, :-1] if even else None


def _any_cells(
    lines: list[str], pieces: Iterator[str], separator: str, done: int, table: Table
) -> tuple[Cells, Ints]:
    """The rows, and the line on which each starts, and the next would."""
    rows, starts = [], [0]

    def feed() -> Iterator[str]:
        """A quote that is still open at the last line takes in the next piece."""
        for number in count():
            if number == len(lines) > starts[-1]:
                lines.extend(_lines(next(pieces, "")))
            if number == len(lines):
                return
            yield lines[number]

    try:
        for row in (reader := _reader(feed(), separator)):
            if reader.line_num > starts[-1] + 1:  # A stray quote must not swallow the next rows.
                list(_reader(lines[starts[-1] : reader.line_num], separator, strict=True))
            rows.append(row)
            starts.append(reader.line_num)
    except csv.Error:
        raise table.fault("quote", done + starts[-1] + 1) from None
    return padded(rows, table.name), np.array(starts, np.intp)
