"""Says which extra to install when a command lacks a library."""

import sys
from types import TracebackType

_LIBRARIES = {
    "project": ("yaml", "matplotlib", "build", "wheel", "psutil"),
    "parquet": ("pyarrow",),
    "train": ("torch",),
    "accurate": ("onnx", "onnxruntime", "tokenizers", "huggingface_hub", "safetensors", "filelock"),
}


def name_missing_extra(
    kind: type[BaseException], error: BaseException, traceback: TracebackType | None
) -> None:
    library = (error.name or "").partition(".")[0] if isinstance(error, ModuleNotFoundError) else ""
    for extra, libraries in _LIBRARIES.items():
        if library in libraries:
            print(
                f"Error: This command needs {library}, which comes with the extra `{extra}`. "
                f'In the project\'s folder, run: pip install -e ".[{extra}]"',
                file=sys.stderr,
            )
            return
    sys.__excepthook__(kind, error, traceback)
