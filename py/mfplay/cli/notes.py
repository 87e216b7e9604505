"""What a command says on standard error, beside its result."""

import sys
from collections.abc import Collection, Iterator

from mfplay.cli.terminal import printable
from mfplay.data.ratings import Ratings
from mfplay.messages import Message
from mfplay.models import model_class
from mfplay.models.implicit.choices import choice_notes
from mfplay.selection import is_selecting
from mfplay.settings import (
    Choices,
    conventions,
    names_in,
    public,
    read_preset,
    spelled,
    updated,
    with_preset,
)
from mfplay.settings.table import overruled


def print_notes(train: Ratings, model: str, given: Choices, swept: Collection[str] = ()) -> None:
    """What was noticed in the files, and each flag that changes nothing."""
    for note in (*train.source.notes, *choice_notes(model_class(model), train)):
        print(printable(note), file=sys.stderr)
    start, k = train.source.start, given.get("k")
    if "preset" in given:
        firm: Choices = {"k": start.k, **given} if start else given  # A start file says k too.
        kept = {name: value for name, value in conventions(firm).items() if name not in firm}
        print(Message("preset.note", settings=spelled(kept)), file=sys.stderr)
        for trap in read_preset(given)[0].traps_for(model):
            print(Message(f"trap.{trap}"), file=sys.stderr)
    if start and isinstance(k, int) and k != start.k and "start_std" in model_class(model).uses:
        key = "note.start.more" if start.k > k else "note.start.fewer"
        print(Message(key, given=start.k, k=k), file=sys.stderr)
    causes = overruled(with_preset(given))
    for name, key in _idle(train, model, given, swept):
        flag = "--" + "no-" * (given[name] is False) + public(name)
        print(
            Message(key, flag=flag, model=model, other=public(causes.get(name, ""))),
            file=sys.stderr,
        )


def note_idle_selection(given: Choices) -> None:
    """For a command that selects items only in order to measure on them."""
    if is_selecting(settings := updated(given)) and settings.errors_on == "all":
        print(Message("note.unused.selection"), file=sys.stderr)


def _idle(
    train: Ratings, model: str, given: Choices, swept: Collection[str]
) -> Iterator[tuple[str, str]]:
    uses, start = model_class(model).uses, train.source.start
    fixed = train.source.heldout is not None and not train.source.heldout.source.drawn_with
    causes = overruled(with_preset(given))
    for name, value in given.items():
        if name in swept:
            yield name, "note.unused.swept"
        elif name in names_in("model") and name not in ("model", *uses):
            yield name, "note.unused"
        elif (name, value) == ("start_from", "ratings") and not model_class(model).head_start:
            yield name, "note.unused.head-start"
        elif name in causes and causes[name] not in swept:
            yield name, "note.unused.overruled"
        # A sweep divides the training ratings again, as `split` says.
        elif fixed and value and (name == "heldout_share" or (name == "split" and not swept)):
            yield name, "note.unused.fixed"
        elif (name == "start_from" and start) or (name == "start_std" and _all_given(train, given)):
            yield name, "note.unused.start"


def _all_given(train: Ratings, given: Choices) -> bool:
    """Whether the start file leaves nothing to draw at random."""
    start = train.source.start
    return bool(
        start
        and int(str(given.get("k", 0))) <= start.k
        and start.users.keys() >= set(train.users.ids)
        and start.items.keys() >= set(train.items.ids)
    )
