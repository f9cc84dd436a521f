"""`jointcoref annotate`."""

from contextlib import closing
from itertools import islice
from pathlib import Path

from ..batch.delivery import check_writable, deliver
from ..batch.inputs import Inputs, read_batches
from ..batch.journal import Journal, Totals, fingerprint
from ..batch.request import Request
from ..batch.runners import run_batches
from ..errors import FormatError
from ..files.outputs import check_output
from .loading import Settings
from .messages import counted, note, progress, report_losses, say


def annotate(
    inputs: Inputs,
    output: Path,
    settings: Settings,
    request: Request,
    *,
    protected: list[Path],
    n_process: int = 1,
    scheduler: str | None = None,
    skip_bad: bool = False,
) -> None:
    check_writable(request)
    sources = inputs.find()
    check_output(output, [*protected, *(source.path for source in sources)])
    options = (request, inputs.format, inputs.encoding, inputs.text_field)
    journal = Journal(output, fingerprint(sources, settings, options))
    totals, delivered = journal.totals, False
    label = "skipped" if skip_bad else "error"
    noted: set[str] = set()
    try:
        if totals.batches:
            note(f"going on after the {counted(totals.written)} of a stopped run.")
        for error in journal.errors():
            say(f"{label}: {error}")
        batches = islice(read_batches(sources, inputs, request), totals.batches, None)
        outcomes = run_batches(batches, settings, request, n_process, scheduler)
        with closing(outcomes), progress(totals.written) as advance:
            for outcome in outcomes:
                journal.append(outcome)
                advance(outcome.written)
                for error in outcome.errors:
                    say(f"{label}: {error}")
                for warning in outcome.warnings.keys() - noted:
                    note(f"{outcome.warnings[warning]}: {warning}")
                    noted.add(warning)
        _check_totals(totals, output, skip_bad)
        deliver(journal, output, request, settings, sources)
        delivered = True
    except KeyboardInterrupt:
        note(f"stopped after {counted(totals.written)}. The same command goes on from there.")
        raise
    finally:
        journal.close(keep=not delivered and totals.written > 0)
    report_losses(output, totals.losses)
    skipped = f", and skipped {totals.bad:,}" if totals.bad else ""
    say(f"Wrote {counted(totals.written)} to {output}{skipped}.")
    if totals.unread:
        raise FormatError(f"{output} is incomplete. {_unread_message(totals)}")
    if totals.bad and not skip_bad:
        raise FormatError(
            f"{output} is incomplete. Repair the input, or accept it with --skip-bad."
        )


def _check_totals(totals: Totals, output: Path, skip_bad: bool) -> None:
    """Refuses to write nothing, or to replace an earlier output with an incomplete one."""
    if not totals.written:
        raise FormatError("The inputs hold no document that can be annotated. Check them.")
    if totals.unread and output.exists():
        raise FormatError(f"The earlier {output} is unchanged. {_unread_message(totals)}")
    if totals.bad and not skip_bad and output.exists():
        raise FormatError(
            f"{counted(totals.bad)} failed, so the earlier {output} is unchanged. Repair the "
            f"input, or add --skip-bad to write the {totals.written:,} that are done."
        )


def _unread_message(totals: Totals) -> str:
    return (
        f"{counted(totals.unread, 'file')} could not be read to the end, and --skip-bad does not "
        "accept that. Repair the input."
    )
