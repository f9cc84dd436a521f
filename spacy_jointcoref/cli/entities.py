"""`jointcoref entities`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ..batch.loading import DEFAULT_PIPELINE, make_settings
from ..errors import FormatError, UsageError, counted
from . import options as o
from .messages import bad_document_reporter, note, progress, say


def entities(
    inputs: o.InputPaths,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the two tables.")
    ],
    find: Annotated[
        str | None, typer.Option(metavar="NAME", help="Keep only those who go by this name.")
    ] = None,
    pipeline: o.Pipeline = DEFAULT_PIPELINE,
    weights: o.Weights = None,
    encoder: o.Encoder = None,
    decoder: o.Decoder = None,
    min_confidence: o.MinConfidence = None,
    known_names: o.KnownNames = None,
    text_field: o.TextField = None,
    format: o.InputFormat = None,
    n_process: o.NProcess = 1,
    scheduler: o.Scheduler = None,
    encoding: o.Encoding = None,
    skip_bad: o.SkipBad = False,
    # So that the options of an `annotate` command can be left as they are.
    singletons: Annotated[bool, typer.Option("--singletons", hidden=True)] = True,
    rewriting: Annotated[
        bool, typer.Option("--descriptions", "--once", "--first-and-second-person", hidden=True)
    ] = False,
    chunk_size: Annotated[int | None, typer.Option(hidden=True)] = None,
) -> None:
    """Say who is who across many documents, or across the output of `annotate`.

    Writes entities.csv and mentions.csv. Correct entities.csv in a spreadsheet, and give it to the
    next run as --known-names. If a run is stopped, the same command goes on from where it was.
    """
    from ..batch.annotating import Listener, check_complete, finished_work
    from ..batch.collection_tables import Collection
    from ..batch.inputs import Inputs
    from ..batch.request import COLLECTION, Request
    from ..batch.runners import Workers
    from ..files.finding import passed_over
    from ..files.outputs import check_output, keep_copy, replacing

    report = bad_document_reporter(skip_bad)
    if find is not None and not any(map(str.isalnum, find)):
        raise UsageError('--find needs a name, as in --find "Ilse Brandt".')
    if output.exists() and not output.is_dir():
        raise FormatError(f"The output {output} is a file. Give the name of a folder.")
    if rewriting or chunk_size:
        note("the tables hold no resolved text or chunks, so their options change nothing.")
    workers, request = Workers(n_process, scheduler), Request(COLLECTION, output.name)
    config = {"weights": weights, "encoder": encoder, "decoder": decoder}
    settings = make_settings(pipeline, note, known_names=known_names, **config)
    tables = output / "entities.csv", output / "mentions.csv"
    given = Inputs(inputs, format, encoding, text_field)
    # The tables of an earlier run may lie in a folder that is read.
    own = {path.resolve() for path in (*tables, known_names) if path and path not in inputs}
    sources = [source for source in given.find(note) if source.path.resolve() not in own]
    paths = [source.path for source in sources]
    unread = passed_over(inputs, [*paths, *own]) if find else []
    if find:
        # A table with no text is passed over in a folder, but is an error if given by name.
        given = replace(given, paths=paths)
    output.mkdir(parents=True, exist_ok=True)
    for table in tables:
        check_output(table, paths)

    with (
        progress() as advance,
        finished_work(
            sources, given, tables[1], settings, request, workers, Listener(note, report, advance)
        ) as journal,
    ):
        if not journal.totals.written:
            raise FormatError("The inputs hold no document that can be read. Check them.")
        known = json.loads(settings.resolver_config).get("known_names", ())
        found = Collection(journal.partial, known, find, min_confidence or 0)
        foreign = found.foreign if find else []
        unread += [f"{name}: it does not look English. Translate it." for name in foreign]
        for error in unread:
            report(error)
        totals = replace(journal.totals, bad=journal.totals.bad + len(unread))
        totals.written -= len(foreign)
        missed = f", and could not read {totals.bad:,}" if totals.bad else ""
        say(f"{'Searched' if find else 'Read'} {counted(totals.written)}{missed}.")
        if tables[0].exists():
            check_complete(totals, skip_bad, f"The earlier tables in {output} are unchanged.")
        with replacing(tables[0]) as first, replacing(tables[1]) as second:
            found.write(first, second)
            if known_names and tables[0].exists() and tables[0].samefile(known_names):
                keep_copy(tables[0], note)
    if found.lacks_singletons:
        note("`annotate` left out those who are named once in a document. Give it --singletons.")
    rows = counted(len(found.entities), "row") + (f" for {find}" if find else "")
    say(f"Wrote {rows} to {tables[0]}, and their mentions to {tables[1]}.")
    check_complete(totals, skip_bad, f"The tables in {output} are incomplete.")
