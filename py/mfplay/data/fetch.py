"""The bytes of a file or a URL."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Protocol

from mfplay.data import limits
from mfplay.data.builtin import BUILT_IN
from mfplay.messages import PlaygroundError


class Stream(Protocol):
    def read(self, size: int, /) -> bytes: ...


@dataclass(frozen=True)
class File:
    name: str  # with no folder: in the page, the folder is not the user's
    data: bytes


def fetch(source: object, role: str) -> object:
    """A File for a path or a URL. Anything else is in memory already."""
    if not isinstance(source, str | os.PathLike):
        return source
    where = str(source)
    if where.lower().startswith(("http://", "https://")):
        return _download(where)
    name = Path(where).name or where
    try:
        with Path(os.path.expanduser(where)).open("rb") as stream:  # noqa: PTH111 (never raises)
            size = os.fstat(stream.fileno()).st_size  # 0 for a pipe
            limits.check(size, limits.BYTES, "bytes", name)
            return File(name, stream.read()) if size else gather(stream, name)
    except IsADirectoryError:
        raise PlaygroundError("error.read.folder", file=name) from None
    except (OSError, ValueError) as error:
        if isinstance(error, PlaygroundError):
            raise
        if role == "data" and isinstance(error, FileNotFoundError):
            words = ", ".join(BUILT_IN)
            raise PlaygroundError("error.data.unknown", name=name, words=words) from None
        cause = getattr(error, "strerror", None) or str(error)
        raise PlaygroundError("error.read.open", file=name, cause=cause) from None


def paths_of(*sources: object) -> tuple[str, ...]:
    """Where those that are files lie, so that no export replaces one."""
    named = (where for where in sources if isinstance(where, str | os.PathLike))
    return tuple(os.path.realpath(os.path.expanduser(where)) for where in named)  # noqa: PTH111


def pieces(stream: Stream, name: str) -> Iterator[bytes]:
    size = 0
    while piece := stream.read(limits.LINE_BYTES):
        size += len(piece)
        limits.check(size, limits.BYTES, "bytes", name)
        yield piece


def gather(stream: Stream, name: str) -> File:
    whole = BytesIO()
    whole.writelines(pieces(stream, name))
    return File(name, whole.getvalue())


def _download(url: str) -> File:
    from http.client import HTTPException
    from urllib.parse import quote, unquote
    from urllib.request import urlopen

    name = unquote(PurePosixPath(url.partition("#")[0].partition("?")[0]).name)
    try:
        with urlopen(quote(url, safe="%/:?#[]@!$&'()*+,;="), timeout=30) as response:
            limits.check(response.length or 0, limits.BYTES, "bytes", name)
            file = gather(response, name)
            if response.length:  # still to come, so the connection broke
                raise PlaygroundError("error.read.damaged", file=name)
            return file
    except PlaygroundError:
        raise
    except (OSError, ValueError, HTTPException) as error:
        raise PlaygroundError("error.read.open", file=name, cause=str(error)) from None
