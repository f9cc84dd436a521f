"""Annotates files, a batch at a time, so that a stopped run can go on."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from ..corpus.writing import join_docs, report_losses
from ..errors import FormatError, counted
from ..files.compression import compress
from ..files.outputs import check_output, move_into_place
from ..files.source import Notify, Source
from .inputs import Inputs, read_batches
from .journal import Journal, Totals, fingerprint
from .loading import DEFAULT_PIPELINE, RESOLVER, Settings, cached_pipeline, make_settings, names_of
from .request import Request, make_request
from .runners import Workers
from .table_output import write_csv


def annotate_files(
    paths: str | Path | Iterable[str | Path],
    output: str | Path,
    *,
    pipeline: str = DEFAULT_PIPELINE,
    text_field: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    chunk_size: int | None = None,
    singletons: bool = False,
    descriptions: bool = False,
    once: bool = False,
    first_and_second_person: bool = False,
    n_process: int = 1,
    scheduler: str | None = None,
    skip_bad: bool = False,
    notify: Notify = warnings.warn,
    on_error: Notify | None = None,
    progress: Callable[[int], object] | None = None,
    **config: Any,
) -> Totals:
    """Does what `jointcoref annotate` does. After a stop, the same call goes on from there.

    The keywords are the command's options.

    Args:
        notify: Hears of whatever is guessed or left out.
        on_error: Hears of each bad document, in place of `notify`.
        progress: Is called with the number of documents that each batch adds.
        config: Settings of `joint_coref`, such as `weights`. `known_names` may be a file's path.

    Returns:
        The counts of the documents that were `written`, and of those that were `bad`.

    Raises:
        FormatError: The output is incomplete, or an earlier one was left in place.
    """
    output = Path(output)
    workers = Workers(n_process, scheduler)
    rewriting = {"descriptions": descriptions, "first_and_second_person": first_and_second_person}
    request = make_request(output, chunk_size, singletons, once=once, **rewriting)
    settings = make_settings(pipeline, notify, **config)
    paths = [paths] if isinstance(paths, str | Path) else paths
    inputs = Inputs(list(map(Path, paths)), format, encoding, text_field)
    sources = inputs.find(notify)
    names = [Path(given)] if isinstance(given := config.get("known_names"), str | Path) else []
    check_output(output, [*names, *(source.path for source in sources)])
    listener = Listener(notify, on_error or notify, progress or (lambda count: None))
    with finished_work(sources, inputs, output, settings, request, workers, listener) as journal:
        totals = journal.totals
        if not totals.written:
            raise FormatError("The inputs hold no document that can be annotated. Check them.")
        if output.exists():
            check_complete(totals, skip_bad, f"The earlier {output} is unchanged.")
        finished = journal.partial
        if not request.is_appended:
            # In the journal's folder, so that the next run clears away whatever a kill leaves.
            finished = journal.folder / "finished"
            with finished.open("wb") as stream:
                _write(journal.partial, stream, output, request.target, settings, sources, notify)
        move_into_place(finished, output)
    report_losses(output, totals.losses, notify)
    check_complete(totals, skip_bad, f"{output} is incomplete.")
    return totals


def _write(
    partial: Path,
    stream: BinaryIO,
    output: Path,
    target: str,
    settings: Settings,
    sources: list[Source],
    notify: Notify,
) -> None:
    if target == "parquet":
        from .parquet_output import write_parquet

        write_parquet(partial, stream, output, sources, notify)
    elif target == "spacy":
        stream.write(compress(join_docs(partial).to_bytes(), output))
    elif target == "html":
        from ..render.html import render_html

        nlp = cached_pipeline(settings)
        docs = list(join_docs(partial).get_docs(nlp.vocab))
        page = render_html(docs, resolver=nlp.get_pipe(names_of(nlp, RESOLVER)[-1]))
        stream.write(compress(page.encode(), output))
    else:
        write_csv(partial, stream, output, "\t" if target == "tsv" else ",", notify)


@dataclass(frozen=True, slots=True)
class Listener:
    notify: Notify
    on_error: Notify
    progress: Callable[[int], object]


@contextmanager
def finished_work(
    sources: list[Source],
    inputs: Inputs,
    output: Path,
    settings: Settings,
    request: Request,
    workers: Workers,
    listener: Listener,
) -> Iterator[Journal]:
    """The journal, with every batch in it. It stays for the next run unless the block ends well."""
    options = (request, inputs.format, inputs.encoding, inputs.text_field)
    with Journal(output, fingerprint(sources, settings, options), listener.notify) as journal:
        totals = journal.totals
        if totals.batches:
            listener.notify(f"going on after the {counted(totals.written)} of a stopped run.")
            listener.progress(totals.written)
        for error in journal.errors():
            listener.on_error(error)
        batches = islice(read_batches(sources, inputs, request), totals.batches, None)
        noted: set[str] = set()
        with closing(workers.run(batches, settings, request, listener.notify)) as outcomes:
            for outcome in outcomes:
                journal.append(outcome)
                listener.progress(outcome.written)
                for error in outcome.errors:
                    listener.on_error(error)
                for warning in outcome.warnings.keys() - noted:
                    listener.notify(f"{outcome.warnings[warning]}: {warning}")
                    noted.add(warning)
                for where in outcome.foreign:
                    # One note for a file, however many of its records are like this.
                    if (file := re.sub(r", \w+ \d+( \(line \d+\))?$", "", where)) not in noted:
                        listener.notify(f"{where}: skipped, as it does not look English.")
                        noted.add(file)
        journal.output.close()
        yield journal


def check_complete(totals: Totals, skip_bad: bool, outcome: str) -> None:
    if totals.unread:
        raise FormatError(
            f"{outcome} {counted(totals.unread, 'file')} could not be read to the end, and "
            "--skip-bad does not accept that. Repair the input."
        )
    if totals.bad and not skip_bad:
        raise FormatError(
            f"{outcome} {counted(totals.bad)} failed. Repair the input, or add --skip-bad to "
            f"accept the {totals.written:,} that are done."
        )
