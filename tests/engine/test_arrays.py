import numpy as np
import pytest

from mfplay.arrays import gather, ranges, repeated


@pytest.mark.parametrize("seed", range(20))
def test_runs_equal_plain_loops(seed):
    random = np.random.RandomState(seed)
    lengths = random.randint(0, 4, seed)
    starts = random.randint(0, 1000, seed)
    before = starts.copy()
    expected = [
        n
        for start, length in zip(starts, lengths, strict=True)
        for n in range(start, start + length)
    ]
    assert ranges(starts, lengths).tolist() == expected
    assert starts.tolist() == before.tolist()
    floats = random.choice([-1e30, -0.1, -0.0, 1e-30, 3.5, np.inf], seed)
    for values in starts, floats, floats.astype(np.float32), floats[::-1]:
        assert repeated(values, lengths).tobytes() == values.repeat(lengths).tobytes()


def test_gather_takes_minus_one_as_the_last_row():
    table, rows = np.arange(6.0).reshape(3, 2), np.array([[2, 0], [1, -1]])
    assert gather(table, rows).tolist() == table[rows].tolist()
