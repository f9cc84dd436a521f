"""The unfinished output of `annotate`, and the record of how far it has got."""

import hashlib
import json
import os
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import CorefError, counted
from ..files.locks import try_to_lock
from ..files.outputs import beside
from ..files.source import Notify, Source
from .loading import Settings
from .work import Outcome


@dataclass(slots=True)
class Totals:
    batches: int = 0
    size: int = 0
    written: int = 0
    bad: int = 0
    losses: Counter[str] = field(default_factory=Counter)
    unread: int = 0

    def add(
        self, size: int, written: int, errors: list[str], losses: dict[str, int], unread: int
    ) -> None:
        self.batches += 1
        self.size += size
        self.written += written
        self.bad += len(errors)
        self.losses.update(losses)
        self.unread += unread


class Journal:
    """A batch is done once its line is in the log, and its bytes reach the disk before that.

    So whenever a run is killed, whatever follows the last whole line can be cut off and redone.
    """

    def __init__(self, output: Path, fingerprint: str, notify: Notify) -> None:
        self.folder = beside(output, "partial")
        self.folder.mkdir(exist_ok=True)
        self.partial = self.folder / "output"
        self.totals = Totals()
        self._notify = notify
        self._lock = FileLock(self.folder / "lock")
        try:
            is_locked = try_to_lock(self._lock, waits=False)
        except Timeout:
            raise CorefError(f"Another run is writing {output}. Wait for it, or stop it.") from None
        if not is_locked:
            notify(f"the file system has no locks, so start no second run on {output}.")
        self._log = (self.folder / "log").open("a+b")
        self.output = self.partial.open("ab")
        self._recover(fingerprint.encode() + b"\n")

    def __enter__(self) -> "Journal":
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        for file in (self.output, self._log):
            # After a write has failed, closing tries it again.
            with suppress(OSError):
                file.close()
        self._lock.release()
        if not failure or not self.totals.written:
            shutil.rmtree(self.folder)
        elif failure is KeyboardInterrupt:
            self._notify(f"stopped after {counted(self.totals.written)}. Run it again to go on.")

    def append(self, outcome: Outcome) -> None:
        size = self.output.write(outcome.output)
        self.output.flush()
        os.fsync(self.output.fileno())
        entry = size, outcome.written, outcome.errors, outcome.losses, outcome.unread
        self._log.write(json.dumps(entry).encode() + b"\n")
        self._log.flush()
        self.totals.add(*entry)

    def errors(self) -> Iterator[str]:
        self._log.seek(0)
        self._log.readline()
        for line in self._log:
            yield from json.loads(line)[2]

    def _recover(self, header: bytes) -> None:
        self._log.seek(0)
        found, good = self._log.readline(), 0
        if found == header:
            good, available = len(header), self.partial.stat().st_size
            for line in self._log:
                try:
                    entry = json.loads(line)
                except ValueError:
                    break
                if not line.endswith(b"\n") or self.totals.size + entry[0] > available:
                    break
                self.totals.add(*entry)
                good += len(line)
        elif found:
            self._notify(
                "the inputs or options differ from the stopped run's, so this starts over."
            )
        self._log.truncate(good)
        self._log.seek(good)
        self.output.truncate(self.totals.size)
        if not good:
            self._log.write(header)
            self._log.flush()


def fingerprint(files: Iterable[Source], settings: Settings, options: object) -> str:
    """Changes with anything that changes the output, and not with the number of workers."""
    digest = hashlib.sha256(repr((settings, options)).encode())
    for source in files:
        digest.update(source.content if source.content is not None else _stamp(source.path))
    for folder in settings.folders:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            digest.update(_stamp(path))
    return digest.hexdigest()


def _stamp(path: Path) -> bytes:
    status = path.stat()
    return ascii((str(path), status.st_size, status.st_mtime_ns)).encode()
