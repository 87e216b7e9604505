"""Nothing is dropped or merged without a count."""

from mfplay.data.readers.columns import label
from mfplay.data.readers.layout import Column
from mfplay.data.readers.table import Table
from mfplay.messages import Message


def count_notes(table: Table, counts: dict[str, int]) -> list[Message]:
    return [Message(f"note.read.{key}", file=table.name, count=n) for key, n in counts.items() if n]


def unused_note(table: Table, columns: list[Column]) -> list[Message]:
    words = ", ".join(map(label, columns[:10]))
    note = Message("note.read.unused", file=table.name, count=len(columns), words=words)
    return [note] if columns else []
