"""Which kind of file is this? Its first bytes say, whatever its name."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile

from mfplay.data import limits
from mfplay.data.fetch import File, gather, pieces
from mfplay.data.readers.formats import npy_table, refuse_foreign
from mfplay.data.readers.memory import memory_table
from mfplay.data.readers.table import Table, question
from mfplay.data.readers.text import text_table
from mfplay.messages import Message, PlaygroundError
from mfplay.settings import Settings
from mfplay.steps import Progress, Steps

_GZIP, _ZIP, _OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MOVIELENS = {
    "rating": ("u.data", "ratings.dat", "ratings.csv"),
    "item": ("u.item", "movies.dat", "movies.csv"),
    "user": ("u.user", "users.dat", "users.csv"),
}


def open_table(file: object, settings: Settings, role: str) -> Steps[Table]:
    """The cells of a file, or of an object in memory. `role` picks among an archive's files.

    For the role "title", each line of a text is one cell.
    """
    if not isinstance(file, File):
        return memory_table(file)
    found = {}
    with _unpacking(file):
        if file.data.startswith(_GZIP):
            file = yield from _unpack(gzip.GzipFile(fileobj=BytesIO(file.data)), file.name)
        refuse_foreign(file)
        if archive := _archive(file):
            found["sheet"] = member = _choose(archive, file.name, settings.sheet, role)
            file = yield from _member(archive, member)
            refuse_foreign(file)
        if file.data.startswith((_ZIP, _OLD_EXCEL)):
            from mfplay.data.readers.sheets import sheet_table

            return (yield from sheet_table(file, None if found else settings.sheet, role))
    if file.data.startswith(b"\x93NUMPY"):
        return npy_table(file)
    yield from _survey(BytesIO(file.data), file.name)
    table = text_table(file, settings, whole_lines=role == "title")
    table.found |= found
    return table


def companions(file: object) -> Steps[dict[str, object]]:
    """The titles and the user attributes that a MovieLens archive has beside its ratings."""
    found: dict[str, object] = {}
    if isinstance(file, File):
        with _unpacking(file):
            archive = _archive(file)
            for role in ("item", "user"):
                if archive and _usual(archive, "rating") and (names := _usual(archive, role)):
                    found[f"{role}s"] = yield from _member(archive, names[0])
    return found


@contextmanager
def _unpacking(file: File) -> Iterator[None]:
    try:
        yield
    except PlaygroundError:
        raise
    except (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise PlaygroundError("error.read.damaged", file=file.name) from None


def _archive(file: File) -> ZipFile | None:
    """Spreadsheets are zip files too, but not archives."""
    if not file.data.startswith(_ZIP):
        return None
    archive = ZipFile(BytesIO(file.data))
    return None if {"[Content_Types].xml", "content.xml"} & set(archive.namelist()) else archive


def _members(archive: ZipFile) -> list[str]:
    hidden = (".", "readme", "license")
    names = (name for name in archive.namelist() if not name.endswith("/"))
    return [name for name in names if not PurePosixPath(name).name.lower().startswith(hidden)]


def _usual(archive: ZipFile, role: str) -> list[str]:
    usual = _MOVIELENS.get(role, ())
    return [name for name in _members(archive) if PurePosixPath(name).name.lower() in usual]


def _choose(archive: ZipFile, file: str, wanted: str | None, role: str) -> str:
    members = _members(archive)
    if not members:
        raise PlaygroundError("error.read.nothing", file=file)
    fitting = _usual(archive, role) or members
    if wanted:
        fitting = [name for name in members if wanted in (name, PurePosixPath(name).name)]
    if len(fitting) != 1 and role != "rating":  # `sheet` is for the ratings alone
        raise PlaygroundError("error.read.several", file=file)
    if len(fitting) != 1:
        raise question("member", "sheet", members, file=file)
    return fitting[0]


def _member(archive: ZipFile, member: str) -> Steps[File]:
    name = PurePosixPath(member).name
    limits.check(archive.getinfo(member).file_size, limits.BYTES, "bytes", name)
    return (yield from _unpack(archive.open(member), name))


def _unpack(stream: IO[bytes] | gzip.GzipFile, name: str) -> Steps[File]:
    """Looks through it once, keeping nothing, so that too large a file costs no memory."""
    with stream:
        yield from _survey(stream, name)
        stream.seek(0)
        return gather(stream, name)


def _survey(stream: IO[bytes] | gzip.GzipFile, name: str) -> Steps[None]:
    lines, json = 0, False
    for piece in pieces(stream, name):
        ends = piece.count(b"\n") or piece.count(b"\r")
        json = not lines and (json or piece.startswith((b"[", b"{")))  # It may be one long line.
        if not (ends or json):
            limits.check(len(piece) + 1, limits.LINE_BYTES, "line", name)
        lines += ends
        limits.check(lines - 200, limits.RATINGS, "ratings", name)  # 200 for titles and a header
        yield Progress(Message("progress.opening", file=name), 0)
