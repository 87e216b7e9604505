"""What every kind of file turns into: rows of text cells, a block at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mfplay.arrays import Ints
from mfplay.data.readers import limits
from mfplay.messages import Argument, Message, PlaygroundError
from mfplay.settings import Choices
from mfplay.steps import Progress

Cells = NDArray[np.object_]
BLOCK_CELLS = 20_000
_HEAD_ROWS, _HEAD_CELLS = 300, 200_000


class Block(NamedTuple):
    cells: Cells  # rows × columns
    lines: Ints  # where each row is in the file, counting from 1
    share: float  # of the file, read so far


class Row(NamedTuple):
    line: int
    cells: list[str]  # without stray spaces, or blank cells at the end


@dataclass
class Table:
    name: str
    blocks: Iterator[Block]
    found: Choices = field(default_factory=dict)  # the options that the file itself settled

    def head(self) -> list[Row]:
        """The first rows that are not blank. They stay in `blocks`."""
        seen, size = [], 0
        rows: list[Row] = []
        for block in self.blocks:
            seen.append(block)
            size += block.cells.size
            for line, cells in zip(block.lines.tolist(), block.cells, strict=True):
                if len(rows) < _HEAD_ROWS and (filled := trimmed(cells)):
                    rows.append(Row(line, filled))
            if len(rows) >= _HEAD_ROWS or (size > _HEAD_CELLS and len(rows) > 10):
                break
            limits.check(size, limits.SHEET_CELLS, "cells", self.name)
        self.blocks = chain(seen, self.blocks)
        return rows

    def body(self, first_line: int, width: int) -> Iterator[Block]:
        """The rows from that line on, `width` cells each. Nothing may stand beyond them."""
        for cells, lines, share in self.blocks:
            start = lines.searchsorted(first_line)
            cells, lines = cells[start:], lines[start:]
            for row in np.flatnonzero((cells[:, width:] != "").any(axis=1)):
                if len(trimmed(cells[row])) > width:
                    raise self.fault("ragged", lines[row], columns=width)
            if (lacking := width - cells.shape[1]) > 0:
                limits.check(len(cells) * width, limits.SHEET_CELLS, "cells", self.name)
                cells = np.pad(cells, ((0, 0), (0, lacking)), constant_values="")  # type: ignore[call-overload,unused-ignore]
            if len(cells):
                yield Block(cells[:, :width], lines, share)

    def progress(self, block: Block) -> Progress:
        return Progress(Message("progress.reading", file=self.name), block.share)

    def fault(self, key: str, line: int, **args: Argument) -> PlaygroundError:
        return PlaygroundError(f"error.read.{key}", file=self.name, line=str(line), **args)


def trimmed(cells: Iterable[str]) -> list[str]:
    row = [cell.strip() for cell in cells]
    while row and not row[-1]:
        row.pop()
    return row


def padded(rows: Sequence[list[str]], name: str) -> Cells:
    """Rows of any lengths, as a rectangle."""
    width = max(map(len, rows), default=0)
    limits.check(len(rows) * width, limits.SHEET_CELLS, "cells", name)
    flat = chain.from_iterable(row + [""] * (width - len(row)) for row in rows)
    return np.fromiter(flat, object, len(rows) * width).reshape(len(rows), width)


def question(key: str, setting: str, answers: Sequence[str], **args: Argument) -> PlaygroundError:
    """An ambiguity, which any of `answers` settles as the value of `setting`."""
    answers = answers[:30]
    return PlaygroundError(
        f"ask.{key}", setting=setting, answers="|".join(answers), words=", ".join(answers), **args
    )
