"""Taking turns: threads at libraries with global state, and processes at a folder."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Held while matplotlib draws or WeasyPrint prints, since both go by settings of the whole process.
TYPESETTING = threading.RLock()
if sys.platform != "win32":
    # A fork waits its turn too: its child would find the lock held by a thread that it does not have.
    os.register_at_fork(
        before=TYPESETTING.acquire, after_in_parent=TYPESETTING.release, after_in_child=TYPESETTING.release
    )


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Makes the folder, and waits until nobody else holds it. The system frees it if its holder is killed."""
    while True:
        folder.mkdir(parents=True, exist_ok=True)
        if (handle := _taken(folder)) is not None:
            break
        time.sleep(0.05)
    try:
        yield
    finally:
        os.close(handle)


def _taken(folder: Path) -> int | None:
    """Returns the handle of the folder's lock, or None if the caller must try again."""
    if sys.platform == "win32":
        try:
            return os.open(folder / ".reportgen-lock", os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
        except FileExistsError:
            return None
    import fcntl

    handle = os.open(folder, os.O_RDONLY)
    fcntl.flock(handle, fcntl.LOCK_EX)
    # The last holder may have removed the folder.
    if folder.exists() and os.path.samestat(os.fstat(handle), folder.stat()):
        return handle
    os.close(handle)
    return None
