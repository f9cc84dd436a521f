"""The `jointcoref` command. A command imports spaCy only when it needs a pipeline."""

import os
import sys


def main() -> None:
    # Processes are the parallelism here, and threads in BLAS would only fight them for the cores.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    from ..errors import CorefError, SolverError, UsageError
    from .commands import app
    from .messages import say

    try:
        app(prog_name="jointcoref")
    except (CorefError, SolverError) as error:
        say(f"error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        say(f"error: {where}{error.strerror or error}. Check the path and the space on the disk.")
        sys.exit(1)
