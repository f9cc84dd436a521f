"""The file format of weights and tables: a zip of plain arrays and one JSON header."""

import io
import json
import zipfile
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import ModelError

_HEADER = "header.json"
_MOST_BYTES_COMPRESSED = 80_000_000


def pack(header: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> bytes:
    encoded = np.frombuffer(json.dumps(header, sort_keys=True).encode(), dtype=np.uint8)
    buffer = io.BytesIO()
    # An encoder's weights hardly shrink, and would take seconds to pack and to unpack.
    is_large = sum(array.nbytes for array in arrays.values()) > _MOST_BYTES_COMPRESSED
    (np.savez if is_large else np.savez_compressed)(buffer, **{_HEADER: encoded}, **arrays)  # type: ignore[arg-type]
    return buffer.getvalue()


def unpack(data: bytes, source: str) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    try:
        archive = np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False)  # type: ignore[arg-type]
        arrays = {name: archive[name] for name in archive.files}
        return dict(json.loads(arrays.pop(_HEADER).tobytes())), arrays
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, KeyError, TypeError, ValueError,
            AttributeError, NotImplementedError, RuntimeError) as error:  # fmt: skip
        raise damaged(source, error) from None


def damaged(source: str, cause: object) -> ModelError:
    return ModelError(
        f"{source} is damaged or is not a joint_coref model ({cause}). Restore it from a copy, "
        "install the package again, or train it again."
    )
