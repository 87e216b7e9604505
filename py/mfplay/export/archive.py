"""The container of a saved experiment: an uncompressed zip of JSON texts and .npy arrays.

Nothing is compressed, so nothing in a file can be larger than the file.
"""

import json
import math
from io import BytesIO
from typing import IO, Any
from zipfile import ZIP_STORED, ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from mfplay.arrays import chunks
from mfplay.steps import Steps

_STEP_NUMBERS = 200_000
_MOST_MEMBERS = 1000


def write_archive(
    out: IO[bytes], texts: dict[str, object], arrays: dict[str, NDArray[Any]]
) -> Steps[None]:
    """Members carry no date, so the same experiment gives the same bytes."""
    with ZipFile(out, "w") as archive:
        for name, value in texts.items():
            archive.writestr(ZipInfo(f"{name}.json"), json.dumps(value, allow_nan=False))
            yield None
        for name, array in arrays.items():
            flat = array.ravel()
            parts = [flat[part] for part in chunks(array.size, _STEP_NUMBERS)]
            dtype = yield from _narrowest(parts)
            header = {"descr": dtype, "fortran_order": False, "shape": array.shape}
            with archive.open(ZipInfo(f"{name}.npy"), "w") as member:
                npy.write_array_header_1_0(member, header)
                for part in parts:
                    member.write(part.astype(dtype).tobytes())
                    yield None


def _narrowest(parts: list[NDArray[Any]]) -> Steps[str]:
    """The smallest type that holds every value exactly."""
    for dtype in ("|u1", "<u2", "<u4", "<f4"):
        with np.errstate(all="ignore"):
            if all(np.array_equal(part.astype(dtype), part) for part in parts):
                return dtype
        yield None
    return "<f8"


class Archive:
    """Raises some built-in exception at the first thing that is amiss."""

    def __init__(self, data: bytes) -> None:
        # The end record has the size of the directory, which zipfile would read however long.
        end = data[-22:]
        require(end[:4] == b"PK\5\6" and int.from_bytes(end[12:16], "little") < 200 * _MOST_MEMBERS)
        self._zip = ZipFile(BytesIO(data))
        members = self._zip.infolist()
        require(all(m.compress_type == ZIP_STORED for m in members))
        require(sum(max(m.file_size, m.compress_size) for m in members) <= len(data))

    def has(self, name: str) -> bool:
        return f"{name}.npy" in self._zip.namelist()

    def text(self, name: str) -> Any:
        return json.loads(self._zip.read(f"{name}.json"))

    def array(self, name: str, *shape: int | None) -> NDArray[np.float64]:
        """Finite numbers in this shape, where None is any length."""
        data = self._zip.read(f"{name}.npy")
        stream = BytesIO(data)
        require(npy.read_magic(stream) == (1, 0))
        found, by_column, dtype = npy.read_array_header_1_0(stream)
        require(dtype.kind in "uif" and not by_column)
        require(all(size in (None, n) for size, n in zip(shape, found, strict=True)))
        require(math.prod(found) * dtype.itemsize == len(data) - stream.tell())
        array = np.frombuffer(data, dtype, offset=stream.tell()).reshape(found).astype(np.float64)
        require(np.isfinite(array).all())
        return array


def require(condition: object) -> None:
    if not condition:
        raise ValueError
