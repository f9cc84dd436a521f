"""`jointcoref annotate`."""

import sys
from contextlib import closing
from itertools import islice
from pathlib import Path

from ..corpus.reading import find_files
from ..corpus.source import Source
from ..corpus.writing import join_docs
from ..errors import FormatError
from .inputs import TEXT_SUFFIXES, read_batches
from .journal import Journal, fingerprint
from .loading import RESOLVER, Settings, cached_pipeline, names_of
from .messages import counted, note, progress, report_losses, say
from .outputs import check_output, move_into_place, output_format, replacing
from .runners import run_batches


def annotate(
    inputs: list[Path],
    output: Path,
    settings: Settings,
    *,
    protected: list[Path],
    n_process: int,
    scheduler: str | None,
    encoding: str | None,
    skip_bad: bool,
) -> None:
    target = output_format(output, html=True)
    sources = _find_sources(inputs, encoding)
    check_output(output, [*protected, *(source.path for source in sources)])
    journal = Journal(output, fingerprint(sources, settings, encoding))
    totals, delivered = journal.totals, False
    label = "skipped" if skip_bad else "error"
    try:
        if totals.batches:
            note(f"going on after the {counted(totals.written)} of a stopped run.")
        for error in journal.errors():
            say(f"{label}: {error}")
        batches = islice(read_batches(sources), totals.batches, None)
        outcomes = run_batches(batches, settings, target, n_process, scheduler)
        with closing(outcomes), progress(totals.written) as advance:
            for outcome in outcomes:
                journal.append(outcome)
                advance(outcome.written)
                for error in outcome.errors:
                    say(f"{label}: {error}")
        if not totals.written:
            raise FormatError("The inputs hold no document that can be annotated. Check them.")
        if totals.bad and not skip_bad and output.exists():
            raise FormatError(
                f"{counted(totals.bad)} failed, so the earlier {output} is unchanged. Repair the "
                f"input, or add --skip-bad to write the {totals.written:,} that are done."
            )
        _deliver(journal, output, target, settings)
        delivered = True
    except KeyboardInterrupt:
        note(f"stopped after {counted(totals.written)}. The same command goes on from there.")
        raise
    finally:
        journal.close(keep=not delivered and totals.written > 0)
    report_losses(output, totals.losses)
    skipped = f", and skipped {totals.bad:,}" if totals.bad else ""
    say(f"Wrote {counted(totals.written)} to {output}{skipped}.")
    if totals.bad and not skip_bad:
        raise FormatError(
            f"{output} is incomplete. Repair the input, or accept it with --skip-bad."
        )


def _find_sources(inputs: list[Path], encoding: str | None) -> list[Source]:
    sources = []
    for path in inputs:
        if str(path) == "-":
            sources.append(Source(Path("stdin"), note, encoding, sys.stdin.buffer.read()))
            continue
        for file in find_files(path, note, also=TEXT_SUFFIXES):
            content = None if file.is_file() else file.read_bytes()
            sources.append(Source(file, note, encoding, content))
    return sources


def _deliver(journal: Journal, output: Path, target: str, settings: Settings) -> None:
    journal.close_output()
    if target not in ("spacy", "html"):
        move_into_place(journal.partial, output)
        return
    docs = join_docs(journal.partial)
    with replacing(output) as scratch:
        if target == "spacy":
            scratch.write_bytes(docs.to_bytes())
        else:
            from ..render.html import render_html

            nlp = cached_pipeline(settings)
            resolver = nlp.get_pipe(names_of(nlp, RESOLVER)[-1])
            page = render_html(list(docs.get_docs(nlp.vocab)), resolver=resolver)
            scratch.write_bytes(page.encode())
