"""Runs batches here, in a pool of processes or on a Dask cluster, and gives results in order."""

import logging
import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import partial
from typing import Any

from .. import __version__
from ..errors import CorefError, UsageError
from ..files.source import Notify
from .inputs import Job
from .loading import Settings
from .request import Request
from .work import Outcome, annotate_batch

_BATCHES_AHEAD = 4
"""For each worker: enough that one long document does not leave the others idle."""
_CONNECT_SECONDS = 10
_GO_ON = "Run the same command again to go on from here."
_Work = Callable[[list[Job]], Outcome]


@dataclass(frozen=True, slots=True)
class Workers:
    n_process: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.scheduler and self.n_process > 1:
            raise UsageError("Give --scheduler or --n-process, and not both.")

    def run(
        self, batches: Iterable[list[Job]], settings: Settings, request: Request, notify: Notify
    ) -> Generator[Outcome, None, None]:
        work = partial(annotate_batch, settings=settings, request=request)
        if self.scheduler:
            yield from _run_on_dask(batches, work, self.scheduler, notify)
        elif self.n_process > 1:
            yield from _run_in_pool(batches, work, self.n_process)
        else:
            yield from map(work, batches)


def _in_order(
    batches: Iterable[list[Job]], submit: Callable[[list[Job]], Any], workers: Callable[[], int]
) -> Iterator[Any]:
    """Reads only a little ahead of the output, so memory does not grow with the corpus."""
    pending: deque[Any] = deque()
    for batch in batches:
        pending.append(submit(batch))
        while pending and (pending[0].done() or len(pending) >= _BATCHES_AHEAD * workers()):
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _run_in_pool(batches: Iterable[list[Job]], work: _Work, n_process: int) -> Iterator[Outcome]:
    # Spawned, because a fork can inherit a lock that one of HiGHS's or tqdm's threads holds.
    context = multiprocessing.get_context("spawn")
    lifeline, held_open = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(n_process, context, initializer=_follow_parent, initargs=(lifeline,))
    try:
        yield from _in_order(batches, lambda batch: pool.submit(work, batch), lambda: n_process)
        pool.shutdown()
    except BrokenProcessPool:
        cause = "A worker process died, perhaps for lack of memory. A lower --n-process needs less."
        raise CorefError(f"{cause} {_GO_ON}") from None
    finally:
        held_open.close()
        pool.shutdown(cancel_futures=True)


def _follow_parent(lifeline: Any) -> None:
    """Ends this worker once the command closes its end of the pipe, or is killed."""

    def wait() -> None:
        try:
            lifeline.poll(None)
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def _run_on_dask(
    batches: Iterable[list[Job]], work: _Work, address: str, notify: Notify
) -> Iterator[Outcome]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        cure = "Install it with:\n    pip install 'spacy-jointcoref[dask]'"
        raise CorefError(f"--scheduler needs Dask. {cure}") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        cure = "Start one with `dask scheduler`, and give the address that it prints."
        raise CorefError(f"No Dask scheduler answers at {address}. {cure}") from None
    with client:
        if not client.nthreads():
            notify(f"waiting for a worker. Start one with `dask worker {address} --nthreads 1`.")
        task = _portable_task()

        def submit(batch: list[Job]) -> Any:
            return client.submit(task, pickle.dumps((work, batch)), pure=False)

        try:
            # The scheduler gives a dead worker's batches to another.
            for result in _in_order(batches, submit, lambda: max(len(client.nthreads()), 1)):
                if isinstance(result, str):
                    raise CorefError(f"{result}\nInstall what it lacks, or stop it. {_GO_ON}")
                yield pickle.loads(result)
        except CorefError:
            raise
        except KilledWorker:
            cause = "Several workers died on the same batch. Give them a higher --memory-limit."
            raise CorefError(f"{cause} {_GO_ON}") from None
        except Exception as error:
            # Dask has many exceptions for a lost connection, and they vary with its version.
            if client.status == "running" and not isinstance(error, CancelledError | OSError):
                raise
            # It would log a traceback of its attempt to reconnect.
            logging.disable(logging.ERROR)
            raise CorefError(f"The scheduler at {address} has gone away. {_GO_ON}") from None


def _portable_task() -> Callable[[bytes], bytes | str]:
    """Makes a pickled call on a worker, and gives its pickled result or what the worker lacks.

    Dask sends an inner function with its code. So this runs where the plugin is not installed,
    where Dask would otherwise fail to load the task, and say nothing.
    """
    release = f"spacy-jointcoref {__version__}"

    def annotate(call: bytes) -> bytes | str:
        from distributed import get_worker

        worker = get_worker()
        name = " at ".join(dict.fromkeys([str(worker.name), worker.address]))
        try:
            function, *arguments = pickle.loads(call)
        except Exception as error:
            return f"The Dask worker {name} lacks {release} or a library of it ({error})."
        try:
            return pickle.dumps(function(*arguments))
        except Exception as error:
            return f"The Dask worker {name} cannot do the work. {str(error) or repr(error)}"

    return annotate
