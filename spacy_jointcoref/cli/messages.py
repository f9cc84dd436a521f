"""What the commands print: results on standard output, and all else on standard error."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tqdm import tqdm

from ..errors import FormatError, counted

_LOG_SECONDS = 30


def print_result(text: str) -> None:
    """Writes all of it, or raises. As bytes, so that neither the locale nor Windows changes it."""
    try:
        if sys.stdout is None:
            raise OSError(errno.EBADF, os.strerror(errno.EBADF))
        # A buffer would keep what failed, and fail again as Python exits.
        stream = getattr(sys.stdout.buffer, "raw", sys.stdout.buffer)
        rest = memoryview(text.encode(errors="replace"))
        while rest:
            # One write may take only a part. The next then says why.
            rest = rest[stream.write(rest) or 0 :]
        stream.flush()
    except OSError as error:
        raise OSError(error.errno, error.strerror, "standard output") from None


def say(message: str) -> None:
    tqdm.write(message.encode(errors="backslashreplace").decode(), file=sys.stderr)


def note(message: str) -> None:
    say(f"note: {message}")


def warn(message: str) -> None:
    say(f"warning: {message}")


@contextmanager
def progress() -> Iterator[Callable[[int], None]]:
    """Counts documents: in place on a terminal, and with a line now and then in a log."""
    done, logged = 0, time.monotonic()

    def advance(documents: int) -> None:
        nonlocal done, logged
        done += documents
        bar.update(documents)
        if bar.disable and time.monotonic() - logged > _LOG_SECONDS:
            logged = time.monotonic()
            say(f"{counted(done)} so far")

    with tqdm(unit=" documents", leave=False, disable=None) as bar:
        yield advance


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


def bad_document_reporter(skip_bad: bool) -> Callable[[str], None]:
    return lambda error: say(f"{'skipped' if skip_bad else 'error'}: {error}")
