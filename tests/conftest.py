from typing import NamedTuple

import pytest

from mfplay.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Runs `mfplay` with these arguments."""

    def run(*args):
        try:
            status = main([str(arg) for arg in args])
        except SystemExit as end:
            status = end.code
        return Outcome(status, *capsys.readouterr())

    return run
