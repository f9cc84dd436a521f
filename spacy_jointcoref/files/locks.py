"""Locks between processes. The system lets go of one when its process dies."""

from filelock import BaseFileLock, Timeout


def try_to_lock(lock: BaseFileLock, *, waits: bool) -> bool:
    """False where the file system has no locks. If another holds it, waits or raises `Timeout`."""
    try:
        lock.acquire(blocking=waits)
    except (OSError, NotImplementedError) as error:
        # An error with a file's name is from opening it, and not from locking it.
        if isinstance(error, Timeout) or getattr(error, "filename", None):
            raise
        return False
    return True
