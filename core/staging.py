"""A folder to build in. It goes when the work ends, or after a kill, when the next work starts."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = ".demur-partial-"
# How long a folder that was just made may be without its lock.
_SECONDS_TO_LOCK = 60


@contextmanager
def staging_in(parent: Path) -> Iterator[Path]:
    parent.mkdir(parents=True, exist_ok=True)
    for other in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            _remove_if_abandoned(other)
    own = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
    try:
        with FileLock(own / "lock"):
            (own / "files").mkdir()
            yield own / "files"
    finally:
        shutil.rmtree(own, ignore_errors=True)


def _remove_if_abandoned(folder: Path) -> None:
    is_new = time.time() - folder.stat().st_mtime < _SECONDS_TO_LOCK
    if folder.is_symlink() or (is_new and not (folder / "files").exists()):
        return
    # Its lock is held while its process lives. A timeout is an OSError.
    with FileLock(folder / "lock", timeout=0):
        shutil.rmtree(folder, ignore_errors=True)
