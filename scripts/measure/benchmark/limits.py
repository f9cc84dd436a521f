"""Small files that unpack to a great deal. Each must be read or refused within 1 GiB."""

import gzip
from collections import Counter
from functools import partial
from pathlib import Path

from spacy_jointcoref.batch.inputs import Inputs, read_batches
from spacy_jointcoref.batch.request import Request
from spacy_jointcoref.errors import FormatError

from .measuring import timed
from .scaling import Case, Trial

_MILLION = 1_000_000


def _read(path: Path) -> tuple[float, str]:
    inputs = Inputs([path])
    batches = read_batches(inputs.find(print), inputs, Request("jsonl", "out.jsonl"))
    are_bad = (isinstance(job.content, FormatError) for batch in batches for job in batch)
    counts, seconds = timed(lambda: Counter(are_bad))
    return seconds, f"{counts[False]:,} read, {counts[True]:,} refused"


def packed_table(start: str, unit: str, end: str, trial: Trial) -> tuple[float, str]:
    """The unit is repeated for so many million characters."""
    path = trial.folder / "in.csv.gz"
    with gzip.open(path, "wt", compresslevel=1) as file:
        file.write(start)
        file.writelines([unit * (_MILLION // len(unit))] * trial.size)
        file.write(end)
    return _read(path)


def long_parquet_cells(trial: Trial) -> tuple[float, str]:
    import pyarrow.parquet

    path = trial.folder / "in.parquet"
    cells = pyarrow.DictionaryArray.from_arrays([0] * 12, ["a" * trial.size * _MILLION])
    pyarrow.parquet.write_table(
        pyarrow.table({"text": cells}), path, compression="zstd", store_schema=False
    )
    return _read(path)


_in_millions = partial(Case, unit="million characters", scales=(1,))
CASES = {
    "long-parquet-cells": _in_millions(long_parquet_cells, 60),
    "long-row": _in_millions(partial(packed_table, 'id,text\n1,"', "a" * 99 + "\n", '"\n'), 400),
    "blank-lines": _in_millions(partial(packed_table, "text\nHi\n", "\n", ""), 2),
}
