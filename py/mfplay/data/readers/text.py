"""Text files, cut into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from io import BytesIO, TextIOWrapper
from itertools import chain, islice

import numpy as np

from mfplay.data.readers.fetch import File
from mfplay.data.readers.numbers import looks_numeric
from mfplay.data.readers.table import Block, Cells, Table, padded, question, trimmed
from mfplay.messages import PlaygroundError
from mfplay.settings import Choices, Settings
from mfplay.settings.reading import SEPARATORS

# Left to choose among all that it knows, chardet garbles Spanish.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "cp932", "gb18030")
_BLOCK_CHARACTERS = 100_000
_NO_TABLE = re.compile(r'\s*(<[!?]|<html|[{\[]\s*[{\["]|%PDF)', re.IGNORECASE)  # HTML, JSON, PDF
_UNIT = "\x1f"  # stands in for "::", since parsers take one character


def text_table(file: File, settings: Settings) -> Table:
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

    found: Choices = {"encoding": encoding}
    declared = re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', head[0], re.IGNORECASE)
    if declared:
        head[0] = "\n"
    if head[0].lower().startswith("%%matrixmarket"):
        found |= _matrix_market(head, file.name)
    skipped = settings.skip_lines or 0
    head[:skipped] = ["\n"] * len(head[:skipped])
    word = settings.separator or found.get("separator") or _guess_separator(head)
    separator = declared[1] if declared and not settings.separator else SEPARATORS[str(word)]
    found["separator"] = next((w for w, mark in SEPARATORS.items() if mark == separator), None)

    def blocks() -> Iterator[Block]:
        lines, done = head, 0
        try:
            while lines:
                cells = _even_cells(lines, separator)
                if cells is None:
                    cells, starts = _any_cells(lines, stream, separator, done, table)
                else:
                    starts = np.arange(len(lines))
                yield Block(cells, starts + done + 1, raw.tell() / max(len(file.data), 1))
                done += len(lines)
                lines = stream.readlines(_BLOCK_CHARACTERS)
        except UnicodeError:
            raise _undecodable(file, encoding) from None

    table = Table(file.name, blocks(), found)
    return table


def _detect(file: File) -> str:
    size = max(len(file.data), 1)
    import chardet  # arrays and frames are read without it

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
    return {"separator": "space", "layout": "list", "header": False, "rows": int(sizes[2][:18])}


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


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if separator == "::":  # MovieLens has no quoting, and titles that start with a quote
        return (line.rstrip("\r\n").split("::") for line in lines)
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _even_cells(lines: list[str], separator: str) -> Cells | None:
    """NumPy's parser is twice as fast as `csv`, but needs every line to be one row of one width."""
    text = "".join(lines)
    if not lines[0].strip() or (separator != " " and '"' in text and f'{separator} "' in text):
        return None
    try:
        cells = np.loadtxt(
            # A quote that the last line leaves open swallows the extra line, and so shows.
            [
                *(text.replace("::", _UNIT).splitlines() if separator == "::" else lines),
                lines[0].replace("::", _UNIT),
            ],
            dtype=object,
            delimiter={"::": _UNIT, " ": None}.get(separator, separator),
            quotechar=None if separator == "::" else '"',
            comments=None,
            ndmin=2,
        )
    except (ValueError, TypeError):
        return None
    return cells[:-1] if len(cells) == len(lines) + 1 else None


def _any_cells(
    lines: list[str], rest: Iterator[str], separator: str, done: int, table: Table
) -> tuple[Cells, np.ndarray]:
    """The rows, and the line on which each starts. `lines` grows if a quote runs on past it."""
    used, count = 0, len(lines)

    def feed() -> Iterator[str]:
        nonlocal used
        for line in chain(lines[:], rest):
            used += 1
            if used > count:
                lines.append(line)
            yield line

    rows, starts, start = [], [], 0
    try:
        for row in _reader(feed(), separator):
            if used > start + 1:  # A stray quote must not swallow the rows after it.
                list(_reader(lines[start:used], separator, strict=True))
            if row:
                rows.append(row)
                starts.append(start)
            start = used
            if used >= count:
                break
    except csv.Error:
        raise table.fault("quote", done + start + 1) from None
    return padded(rows, table.name), np.array(starts, np.intp)
