"""A run's tables, scripts and saved experiment, as files."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import IO

from mfplay.data.builtin import BUILT_IN
from mfplay.data.sources import is_experiment
from mfplay.export.code import LIBRARIES, notebook, script
from mfplay.export.code.script import SAVED_DATA
from mfplay.export.files import Where, check_not_input, is_input, replacing
from mfplay.export.leftovers import exported_in, set_aside
from mfplay.export.saved import Pin, saved_in
from mfplay.export.saving import write_experiment
from mfplay.export.tables import TABLES, Writer, lacking
from mfplay.messages import Message, PlaygroundError
from mfplay.settings import Choices, check, names_in
from mfplay.steps import Steps, finish
from mfplay.training.trained import Trained

FILES_OF = {
    "curves": ["curves.csv"],
    "predictions": ["predictions.csv"],
    "recommendations": ["recommendations.csv"],
    "split": ["train.csv", "heldout.csv"],
    "factors": ["factors.csv"],
    "projector": ["vectors.tsv", "metadata.tsv"],
    "notebook": ["run_mfplay.ipynb"],
    **{library: [f"run_{library}.py"] for library in LIBRARIES},
}
# What a script may need beside it.
NEEDED: dict[str, Writer] = TABLES | {SAVED_DATA: lambda run, out: write_experiment(run, [], out)}


def check_names(only: Iterable[str]) -> None:
    for name in only:
        if name not in FILES_OF:
            raise PlaygroundError("error.export.name", name=name, words=", ".join(FILES_OF))


def check_suffix(where: Where) -> None:
    """The ending is how `data` is known to be an experiment."""
    if not is_experiment(where):
        raise PlaygroundError("error.export.suffix", file=str(where))


def save(fitted: Trained, pins: Sequence[Pin], where: Where) -> None:
    check_suffix(where)
    with replacing(where) as out:
        finish(write_experiment(fitted, pins, out))


def input_files(fitted: Trained, given: Mapping[str, object]) -> Choices:
    """What a script is to read. Unless `given` has paths, the files are named with no folder."""
    source = fitted.split.train.source
    known = {name: getattr(fitted.settings, name) for name in names_in("data", "reading")}
    known["swap"] = known["swap"] or None
    if fitted.from_memory and "data" not in given:
        return {}
    if not (saved_in(fitted.split) and is_experiment(known["data"])):
        known["data"] = source.name
    if source.heldout is not None and source.heldout.source.name not in (source.name, *BUILT_IN):
        known["heldout"] = source.heldout.source.name
    return check(known) | check(given)


def write_folder(fitted: Trained, folder: Where, only: list[str], files: Choices) -> list[Path]:
    """Those that are named in `only`, or else all that this run has."""
    check_names(only)
    writers: dict[str, Writer] = {}
    for name in only or FILES_OF:
        try:
            writers |= _writers(fitted, name, files)
        except PlaygroundError as error:
            if only:
                raise
            if name in ("mfplay", "notebook"):  # The user's own code is not to be had as text.
                warnings.warn(f"{FILES_OF[name][0]}: {error}", RuntimeWarning, stacklevel=3)

    place = Path(folder).expanduser()
    inputs = [path for part in fitted.split for path in part.source.paths] + [*fitted.model.paths]
    for name in writers:
        check_not_input(place / name, inputs)
    place.mkdir(parents=True, exist_ok=True)
    stale = [
        path
        for path in exported_in(place, [*chain(*FILES_OF.values()), SAVED_DATA])
        if path.name not in writers
        and not is_input(path, inputs)
        and not _is_of(fitted, path, files)
    ]
    # No file is replaced until all are written, so that a failure leaves no mixture of two runs.
    with ExitStack() as drafts:
        for name, write in writers.items():
            out = drafts.enter_context(replacing(place / name))
            finish(write(fitted, out))
            out.flush()
    if stale:
        names = ", ".join(path.name for path in stale)
        note = Message("note.export.moved", names=names, folder=str(set_aside(stale)))
        warnings.warn(str(note), RuntimeWarning, stacklevel=3)
    return [place / name for name in writers]


def _writers(fitted: Trained, name: str, files: Choices) -> dict[str, Writer]:
    """For the files of one `--only` name. Raises if the run has none of them."""
    first = FILES_OF[name][0]
    if first in TABLES:
        reasons = lacking(fitted)
        if first in reasons:
            raise PlaygroundError(reasons[first].key, **reasons[first].args)
        return {table: TABLES[table] for table in FILES_OF[name] if table not in reasons}
    written = script(fitted, "mfplay" if name == "notebook" else name, files)
    text = notebook(written) if name == "notebook" else written.text()
    return {need: NEEDED[need] for need in written.needs} | {first: partial(_write_text, text)}


def _write_text(text: str, fitted: Trained, out: IO[bytes]) -> Steps[None]:
    out.write(text.encode())
    yield None


def _is_of(fitted: Trained, path: Path, files: Choices) -> bool:
    """Whether this run would write the very same file, as an earlier `--only` may have."""
    name = next((name for name, names in FILES_OF.items() if path.name in names), "mfplay")
    try:
        finish(_writers(fitted, name, files)[path.name](fitted, out := BytesIO()))
    except (PlaygroundError, KeyError):
        return False
    return out.getvalue() == path.read_bytes()
