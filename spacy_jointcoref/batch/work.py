"""What a worker does: a batch of jobs in, the output's bytes out. Every way of running calls it."""

import threading
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import CorefError, FormatError, NotEnglishWarning
from ..files.compression import compress
from ..files.source import Notify, RestUnread
from .inputs import Job
from .loading import Settings, cached_pipeline
from .request import COLLECTION, Request

if TYPE_CHECKING:
    from spacy.language import Language

# A Dask worker may run several threads, and they share the one pipeline.
_PIPELINE_LOCK = threading.Lock()


@dataclass(slots=True)
class Outcome:
    output: bytes = b""
    written: int = 0
    errors: list[str] = field(default_factory=list)
    losses: Counter[str] = field(default_factory=Counter)
    unread: int = 0
    """How many of the errors left the rest of a file unread."""
    warnings: dict[str, str] = field(default_factory=dict)
    """Each with the documents that it arose among."""
    foreign: list[str] = field(default_factory=list)
    """The places of the documents that are not English."""


def annotate_batch(jobs: list[Job], settings: Settings, request: Request) -> Outcome:
    if request.target != COLLECTION:
        return _resolve_batch(jobs, settings, request)
    from .collection_lines import stored_line

    lines = [stored_line(job.content) for job in jobs]
    rest = [job for job, line in zip(jobs, lines, strict=True) if not line]
    outcome = _resolve_batch(rest, settings, request) if rest else Outcome()
    outcome.output += b"".join(lines)
    outcome.written += len(jobs) - len(rest)
    return outcome


def _resolve_batch(jobs: list[Job], settings: Settings, request: Request) -> Outcome:
    warned: list[str] = []
    with _PIPELINE_LOCK:
        nlp = cached_pipeline(settings)
        # Without the zone, the vocabulary would keep every word of the corpus.
        with nlp.memory_zone(), warnings_to(warned.append):
            warnings.simplefilter("ignore", NotEnglishWarning)
            outcome = _annotate_or_isolate(nlp, jobs, request)
    if request.is_appended and outcome.output:
        outcome.output = compress(outcome.output, Path(request.output_name))
    outcome.unread = sum(isinstance(job.content, RestUnread) for job in jobs)
    places = [job.where for job in jobs if not isinstance(job.content, FormatError)]
    where = f"from {places[0]} to {places[-1]}" if len(places) > 1 else "".join(places)
    outcome.warnings = dict.fromkeys(warned, where)
    return outcome


@contextmanager
def warnings_to(notify: Notify) -> Iterator[None]:
    """Hands on what libraries warn their users of, without a line of source code."""
    show = warnings.showwarning

    def hand_on(message: Warning | str, category: type[Warning], *place: Any) -> None:
        if issubclass(category, UserWarning):
            notify(str(message))
        else:
            show(message, category, *place)

    with warnings.catch_warnings():
        warnings.showwarning = hand_on  # type: ignore[assignment]
        yield


def _annotate_or_isolate(nlp: "Language", jobs: list[Job], request: Request) -> Outcome:
    try:
        return _annotate(nlp, jobs, request)
    except ImportError:
        # The installation is at fault, and every document would fail.
        raise
    except Exception as error:
        # Whatever one document sets off, in any component, must not cost the others.
        if len(jobs) == 1:
            cause = error if isinstance(error, CorefError) else f"{type(error).__name__}: {error}"
            return Outcome(errors=[f"{jobs[0].where}: {cause}"])
    parts = [_annotate_or_isolate(nlp, [job], request) for job in jobs]
    return Outcome(
        b"".join(part.output for part in parts),
        sum(part.written for part in parts),
        [error for part in parts for error in part.errors],
        sum((part.losses for part in parts), Counter()),
        foreign=[where for part in parts for where in part.foreign],
    )


def _annotate(nlp: "Language", jobs: list[Job], request: Request) -> Outcome:
    # Imported here, so that a process that only hands out work never loads spaCy.
    from ..text.clusters import read_info
    from ..text.long_texts import resolve_parsed
    from .results import encode_result, parse_contents

    outcome = Outcome(errors=[str(j.content) for j in jobs if isinstance(j.content, FormatError)])
    good = [(job, job.content) for job in jobs if not isinstance(job.content, FormatError)]
    docs = resolve_parsed(nlp, parse_contents(nlp, [content for _, content in good]))
    encoded = []
    for (job, content), doc in zip(good, docs, strict=True):
        encoded.append(encode_result(content, doc, request, job.number, outcome.losses))
        outcome.foreign += [job.where] * ("skipped" in read_info(doc))
    outcome.output, outcome.written = b"".join(encoded), len(encoded)
    return outcome
