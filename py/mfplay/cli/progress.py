"""What a command is doing, on standard error, once it has taken a second."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from tqdm import tqdm

from mfplay.cli.terminal import printable
from mfplay.messages import Message
from mfplay.steps import Progress, watcher

# The seconds until the first news, and from one to the next.
_ON_TERMINAL, _IN_LOG = (1.0, 0.1), (2.0, 5.0)


class _Meter:
    """A terminal gets one line, which is gone before anything is printed. A log gets a few."""

    def __init__(self) -> None:
        self._terminal, self._began = sys.stderr.isatty(), perf_counter()
        delay, self._interval = _ON_TERMINAL if self._terminal else _IN_LOG
        self._due = self._began + delay
        self._news: Progress | None = None
        self._drawn = 0  # characters

    def step(self, news: Progress | None) -> None:
        self._news = news or self._news
        if (now := perf_counter()) < self._due:
            return
        self._due = now + self._interval
        doing, share = self._news or (Message("progress.working"), 0)
        shape = "{desc}" + " {percentage:3.0f}%" * bool(share) + " [{elapsed}]"
        if self._terminal:
            self._drawn = min(os.get_terminal_size(sys.stderr.fileno()).columns or 80, 100) - 1
            shape += " |{bar}|" * bool(share)
        about = {"prefix": printable(doing), "bar_format": shape, "ncols": self._drawn or None}
        line = tqdm.format_meter(share, 1, now - self._began, **about)  # type: ignore[arg-type]
        sys.stderr.write(f"\r{line:{self._drawn}.{self._drawn}}" if self._terminal else f"{line}\n")
        sys.stderr.flush()

    def rest(self) -> None:
        if self._drawn:
            print(f"\r{'':{self._drawn}}\r", end="", file=sys.stderr, flush=True)
        self._news, self._drawn = None, 0


@contextmanager
def showing_progress() -> Iterator[None]:
    before = watcher.set(None if os.environ.get("TQDM_DISABLE") else _Meter())
    try:
        yield
    finally:
        watcher.reset(before)
