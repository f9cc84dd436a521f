"""Turns the finished journal of `annotate` into the output file."""

from pathlib import Path

from ..corpus.writing import join_docs
from ..files.compression import compress
from ..files.outputs import move_into_place
from ..files.source import Notify, Source
from .journal import Journal
from .loading import RESOLVER, Settings, cached_pipeline, names_of
from .request import Request
from .table_output import write_csv


def deliver(
    journal: Journal,
    output: Path,
    request: Request,
    settings: Settings,
    sources: list[Source],
    notify: Notify,
) -> None:
    if request.is_appended:
        move_into_place(journal.partial, output)
        return
    # In the journal's folder, so that a kill leaves nothing that the next run does not clear away.
    finished = journal.folder / "finished"
    with finished.open("wb") as stream:
        if request.target == "parquet":
            from .parquet_output import write_parquet

            write_parquet(journal.partial, stream, output, sources, notify)
        elif request.target == "spacy":
            stream.write(compress(join_docs(journal.partial).to_bytes(), output))
        elif request.target == "html":
            stream.write(compress(_page(journal.partial, settings).encode(), output))
        else:
            write_csv(
                journal.partial, stream, output, "\t" if request.target == "tsv" else ",", notify
            )
    move_into_place(finished, output)


def _page(partial: Path, settings: Settings) -> str:
    from ..render.html import render_html

    nlp = cached_pipeline(settings)
    resolver = nlp.get_pipe(names_of(nlp, RESOLVER)[-1])
    return render_html(list(join_docs(partial).get_docs(nlp.vocab)), resolver=resolver)
