"""What the commands say on standard error."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from ..errors import FormatError

_LOG_SECONDS = 30


def say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def note(message: str) -> None:
    say(f"note: {message}")


def warn(message: str) -> None:
    say(f"warning: {message}")


@contextmanager
def progress(done: int = 0) -> Iterator[Callable[[int], None]]:
    """Counts documents: in place on a terminal, and with a line now and then in a log."""
    logged = time.monotonic()

    def advance(documents: int) -> None:
        nonlocal done, logged
        done += documents
        bar.update(documents)
        if bar.disable and time.monotonic() - logged > _LOG_SECONDS:
            logged = time.monotonic()
            say(f"{counted(done)} so far")

    with tqdm(initial=done, unit=" documents", leave=False, disable=None) as bar:
        yield advance


def counted(number: int, noun: str = "document") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def report_losses(output: Path, losses: Counter[str]) -> None:
    for what, number in sorted(losses.items()):
        note(f"{output} does not hold {what}: {number:,}")


@dataclass(slots=True)
class BadDocuments:
    """Stops at the first bad document, or with --skip-bad lists each."""

    skip: bool
    count: int = 0

    def __call__(self, error: FormatError) -> None:
        if not self.skip:
            raise error
        self.count += 1
        say(f"skipped: {error}")
