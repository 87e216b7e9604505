"""The Python half of the page's worker: takes requests as JSON, and works in short slices."""

import json
import math
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from time import perf_counter
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from mfplay.messages import Message, PlaygroundError
from mfplay.page.experiment import Experiment
from mfplay.page.workshop import Workshop
from mfplay.steps import Partial, Progress, Steps
from mfplay.training.spread import Spare, Spares

Json = dict[str, Any]
_HEAD_START = 0.03  # seconds of work, after which a job takes equal turns with the older ones


class _Pool(Spares):
    """One job's line to web/runtime/pool.ts."""

    def __init__(self, reply: Callable[[str, Json], None], **room: Any) -> None:
        super().__init__(**room)
        self._reply = reply

    def send(self, spares: Sequence[int], message: bytes) -> None:
        self._reply("errand", {"to": list(spares), "bytes": message})


class Dispatcher:
    """Jobs take turns. Each ends with a `done` or a `failed` reply, unless it is cancelled."""

    def __init__(self) -> None:
        self._workshop = Workshop()
        self._experiments: dict[int, Experiment] = {}
        self._jobs: dict[int, Steps[object]] = {}
        self._served: dict[int, float] = {}  # by job, its seconds so far: the least goes next
        self._pools = WeakValueDictionary[int, _Pool]()  # by job, while it lasts
        self._spare = Spare()  # for when this worker is one
        self._replies: list[Json] = []
        self._buffers: list[bytes] = []
        self._urgent = False
        self.working_on: int | None = None

    def receive(self, text: str, attached: bytes | None = None) -> None:
        request = json.loads(text)
        kind, job = request["type"], request.get("job")
        if kind == "cancel":
            self._jobs.pop(job, None)
        elif kind == "close":
            self._experiments.pop(request["owner"], None)
        elif kind == "helped":
            if pool := self._pools.get(job):
                pool.answers.append((request["spare"], attached))
        else:
            if attached:
                steps: Steps[object] = self._spare.answer(attached)
            else:
                steps = self._train(request) if kind == "train" else self._ask(request)
            # Someone is waiting to see the newest request, so it goes first.
            self._jobs = {job: steps} | self._jobs
            self._served = {each: self._served.get(each, 0.0) for each in self._jobs}
            if request.get("background"):  # It waits until there is no other.
                self._served[job] = math.inf

    def work(self, seconds: float) -> tuple[str, list[bytes], bool]:
        """Works until that time is up or a job ends.

        Returns the replies as JSON, the arrays that they refer to, and whether work remains.
        """
        self._urgent = False
        if self._jobs:
            job = self.working_on = min(self._jobs, key=self._served.__getitem__)
            if self._served[job] < _HEAD_START:
                self._served[job] = min(self._served[job] + seconds, _HEAD_START)
            with np.errstate(all="ignore"):  # divergence overflows on purpose
                self._take_turn(job, perf_counter() + seconds)
        replies, buffers = self._replies, self._buffers
        self._replies, self._buffers = [], []
        return json.dumps(replies), buffers, bool(self._jobs)

    def _experiment(self, request: Json) -> Experiment:
        return self._experiments.setdefault(request["owner"], Experiment(self._workshop))

    def _ask(self, request: Json) -> Steps[object]:
        job, pool = request["job"], None
        if room := request.get("room"):
            pool = self._pools[job] = _Pool(partial(self._reply, job), **room)
        question = (request[name] for name in ("run", "view", "epoch", "args"))
        return self._experiment(request).ask(*question, spares=pool)

    def _train(self, request: Json) -> Steps[object]:
        job, experiment = request["job"], self._experiment(request)
        steps = experiment.train(job, request["run"], request["choices"], partial(self._reply, job))
        return self._dropped_if_too_large(request["owner"], steps)

    def _dropped_if_too_large(self, owner: int, training: Steps[object]) -> Steps[object]:
        """An experiment holds on to its runs, which would leave the next one no room."""
        try:
            return (yield from training)
        except MemoryError:
            self._experiments.pop(owner, None)
            raise

    def _take_turn(self, job: int, deadline: float) -> None:
        try:
            return self._advance(job, self._jobs.pop(job), deadline)
        except PlaygroundError as error:
            why = error.message
        except MemoryError:
            why = Message("error.memory")
        except Exception as error:
            traceback.print_exc()
            why = Message("error.internal", detail=repr(error))
        # Only now has the exception let go of the failed work's arrays.
        if why.key == "error.memory":
            self._workshop.free_memory()
        return self._reply(job, "failed", why)

    def _advance(self, job: int, steps: Steps[object], deadline: float) -> None:
        news: dict[str, object] = {}
        try:
            while perf_counter() < deadline and not self._urgent:
                step = next(steps)
                if isinstance(step, Progress):
                    news["progress"] = step
                elif isinstance(step, Partial):
                    news["partial"] = step.result
        except StopIteration as end:
            self._reply(job, "done", end.value)
        else:
            for kind, body in news.items():
                self._reply(job, kind, body)
            self._jobs[job] = steps

    def _reply(self, job: int, kind: str, body: Any) -> None:
        self._replies.append({"job": job, "type": kind, "body": _plain(body, self._buffers)})
        self._urgent = kind == "errand" or (kind == "epoch" and body["epoch"] == 1)


def _plain(value: object, buffers: list[bytes]) -> object:
    """What JSON can hold. An array travels beside it, flat; NaN outside an array becomes null."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, (str, int)):  # a union would be built on every call
        return value
    if isinstance(value, dict):
        return {name: _plain(item, buffers) for name, item in value.items()}
    if isinstance(value, (list, tuple)):
        if hasattr(value, "_asdict"):
            return _plain(value._asdict(), buffers)
        return [_plain(item, buffers) for item in value]
    if isinstance(value, Message):
        return {"key": value.key, "args": _plain(value.args, buffers)}
    if isinstance(value, np.generic):
        return _plain(value.item(), buffers)
    array = np.frombuffer(value, np.uint8) if isinstance(value, bytes) else np.asarray(value)
    dtype = "f8" if array.dtype.kind == "f" else "u1" if array.itemsize == 1 else "i4"
    buffers.append(array.astype(dtype, copy=False).tobytes())
    return {"$array": len(buffers) - 1, "dtype": dtype}
