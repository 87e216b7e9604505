"""The N highest scores of each row, without sorting the row."""

import math

import numpy as np

from mfplay.arrays import Floats, Ints, gather


def top_n(scores: Floats, n: int, skip: tuple[Ints, Ints] | None = None) -> Ints:
    """Each row's best columns, best first, and −1 once none is left. Ties go to the first column.

    `skip` holds the rows and columns of cells to leave out.

    It is a tournament. A row is cut into heats of about √length cells, and the best winner of a
    heat is the row's best. Once that cell is struck out, only its own heat has to be run again.
    """
    n_rows, length = scores.shape
    size = math.isqrt(length) + 1
    n_heats = length // size + 1
    table = np.empty((n_rows, n_heats * size))
    table[:, :length], table[:, length:] = scores, -np.inf
    if skip is not None:
        table[skip] = -np.inf
    heats, cells = table.reshape(-1, size), table.ravel()
    winner = heats.argmax(1) + np.arange(0, table.size, size)  # as cells of the whole table
    best = cells[winner]
    finals, first_heat = best.reshape(n_rows, n_heats), np.arange(n_rows) * n_heats
    lists = np.full((n_rows, n), -1, np.intp)
    row_start = first_heat * size
    for rank in range(min(n, length)):
        heat = finals.argmax(1) + first_heat
        cell = winner[heat]
        lists[:, rank] = np.where(best[heat] > -np.inf, cell - row_start, -1)
        cells[cell] = -np.inf
        winner[heat] = cell = gather(heats, heat).argmax(1) + heat * size
        best[heat] = cells[cell]
    return lists
