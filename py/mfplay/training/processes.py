"""Spare workers as processes, which run this file.

`multiprocessing` would either fork, which is unsafe beside threads, or run the user's script again.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import IO, Self

from mfplay.messages import PlaygroundError
from mfplay.steps import finish
from mfplay.training.spread import Spare, Spares

MOST_WORKERS = 64
START_SECONDS = 0.4
_USUAL_WORKERS, _USUAL_BYTES = 8, 1e9  # a shared server shows more than one user may have
# BLAS threads spin between calls, on the other workers' cores. Fewer would round sums differently.
_NO_SPINNING = {"OPENBLAS_THREAD_TIMEOUT": "18", "KMP_BLOCKTIME": "0"}


class Processes(Spares):
    """They end with the `with` block, or with this process, however that ends."""

    def __init__(self, workers: int | None) -> None:
        """`workers` counts this process. Unless told, there is one for each core."""
        if workers is None:
            allowed = getattr(os, "sched_getaffinity", None)
            cores = len(allowed(0)) if allowed else os.cpu_count() or 1
            super().__init__(min(cores, _USUAL_WORKERS) - 1, _USUAL_BYTES, START_SECONDS)
        elif workers in range(1, MOST_WORKERS + 1):
            super().__init__(int(workers) - 1, float("inf"), START_SECONDS)
        else:
            raise PlaygroundError("error.sweep.workers", most=MOST_WORKERS, value=str(workers)[:40])
        self._running: dict[int, tuple[subprocess.Popen[bytes], SimpleQueue[bytes]]] = {}

    def send(self, spares: Sequence[int], message: bytes) -> None:
        if not Path(sys.executable or "").name.lower().startswith("python"):
            return  # Python is inside another program.
        with suppress(OSError, RuntimeError):  # The system allows no more processes, or threads.
            for spare in spares:
                if spare not in self._running:
                    self._start(spare)
                self._running[spare][1].put(message)

    def _start(self, spare: int) -> None:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=_NO_SPINNING | dict(os.environ, PYTHONPATH=os.pathsep.join(map(str, sys.path))),
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        messages = SimpleQueue[bytes]()
        self._running[spare] = process, messages
        Thread(target=self._talk, args=(spare, process, messages), daemon=True).start()

    def _talk(self, spare: int, process: subprocess.Popen[bytes], due: SimpleQueue[bytes]) -> None:
        assert process.stdin and process.stdout
        with suppress(Exception), process:  # which closes the pipes
            while message := due.get():
                _write(message, process.stdin)
                self.answers.append((spare, pickle.load(process.stdout)))
        self.answers.append((spare, None))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process, messages in self._running.values():
            process.kill()
            messages.put(b"")
        for process, _messages in self._running.values():
            process.wait()


def _write(message: bytes, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _serve() -> None:
    spare, messages = Spare(), SimpleQueue[bytes]()
    # On Windows, loading a library can hang while a thread waits on the standard input itself.
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def listen() -> None:
        """The pipe closes when the parent ends, even if that is in the middle of a task."""
        try:
            while True:
                messages.put(pickle.load(pipe))
        finally:
            os._exit(0)

    Thread(target=listen, daemon=True).start()
    while True:
        _write(finish(spare.answer(messages.get())), sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
