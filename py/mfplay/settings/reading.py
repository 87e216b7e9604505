"""The rows of the settings table that say how to read a file. Unset, the file decides."""

from dataclasses import dataclass

from mfplay.settings.spec import Spec, setting


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = setting(None, Spec("text", "reading"))
