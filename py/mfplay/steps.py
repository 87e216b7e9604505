"""Long work is a generator of short steps, so that a newer slider position can interrupt it.

A function that returns `Steps[T]` does a few milliseconds of work between yields, and returns
a T. Call it with `yield from` inside other steps, or with `finish` anywhere else.
"""

from collections.abc import Callable, Generator
from contextvars import ContextVar
from time import perf_counter
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from mfplay.messages import Message

T = TypeVar("T")


class Progress(NamedTuple):
    doing: Message
    share: float


class Partial(NamedTuple):
    """A result so far, for the page to show while the work goes on."""

    result: object


Steps = Generator[Progress | Partial | None, None, T]


class Watcher(Protocol):
    def step(self, news: Progress | None) -> None: ...
    def rest(self) -> None: ...


watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
"""Hears of every step that `finish` takes, and of each end: the command's progress bar."""


def finish(
    steps: Steps[T],
    on_progress: Callable[[float], object] | None = None,
    on_partial: Callable[[Any], object] | None = None,
) -> T:
    watching, outer = watcher.get(), watcher.set(None)  # what the steps finish is part of them
    # Divergence overflows on purpose. The run checks for it after every epoch.
    with np.errstate(all="ignore"):
        try:
            while True:
                news = step if isinstance(step := next(steps), Progress) else None
                if news and on_progress:
                    on_progress(news.share)
                if on_partial and isinstance(step, Partial):
                    on_partial(step.result)
                if watching:
                    watching.step(news)
        except StopIteration as end:
            result: T = end.value
            return result
        finally:
            watcher.reset(outer)
            if watching:
                watching.rest()


def at_once(result: T) -> Steps[T]:
    """Steps for a result that needs no work."""
    yield from ()
    return result


def quietly(steps: Steps[T]) -> Steps[T]:
    """One part of a longer job, without its own progress, which would send ours back and forth."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: T = end.value
            return result
        yield None


def when_slow(steps: Steps[T]) -> Steps[T]:
    """With its progress only from half a second on, so that work which is usually quick does not
    make the page flicker.
    """
    shown_from = perf_counter() + 0.5
    while True:
        try:
            step = next(steps)
        except StopIteration as end:
            result: T = end.value
            return result
        yield step if perf_counter() > shown_from else None


def timed(steps: Steps[T]) -> Steps[tuple[T, float]]:
    """The result, and the seconds spent in these steps and not between them."""
    seconds = 0.0
    while True:
        began = perf_counter()
        try:
            progress = next(steps)
        except StopIteration as end:
            return end.value, seconds + perf_counter() - began
        seconds += perf_counter() - began
        yield progress


class Shared(Generic[T]):
    """Work that several callers wait for. A caller that gives up leaves it for the next one."""

    def __init__(self, steps: Steps[T]) -> None:
        self._steps = steps
        self._results: list[T] = []
        self.failure: BaseException | None = None

    def wait(self) -> Steps[T]:
        while not self._results:
            if self.failure:
                raise self.failure
            try:
                progress = next(self._steps)
            except StopIteration as end:
                self._results.append(end.value)
            except BaseException as error:
                self.failure = error
                raise
            else:
                yield progress
        return self._results[0]


class Recent(Generic[T]):
    """The results of the last few pieces of work, by key. Work that failed starts afresh."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._work: dict[object, Shared[T]] = {}

    def get(self, key: object, steps: Steps[T]) -> Steps[T]:
        work = self._work.pop(key, None)
        self._work[key] = work if work and not work.failure else Shared(steps)
        while len(self._work) > self._size:
            del self._work[next(iter(self._work))]
        return self._work[key].wait()

    def drop(self, unwanted: Callable[[Any], bool]) -> bool:
        """Forgets work that failed, and work with such a key. Says whether there was any."""
        before = len(self._work)
        self._work = {k: w for k, w in self._work.items() if not (w.failure or unwanted(k))}
        return len(self._work) < before
