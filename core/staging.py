"""A folder to build in. It goes when the work ends, or after a kill, when the next work starts."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = ".demur-partial-"


@contextmanager
def staging_in(parent: Path) -> Iterator[Path]:
    parent.mkdir(parents=True, exist_ok=True)
    for other in parent.glob(f"{_PREFIX}*/files"):
        # Its lock is held while its process lives. A timeout is an OSError.
        with suppress(OSError), FileLock(other.parent / "lock", timeout=0):
            shutil.rmtree(other.parent, ignore_errors=True)
    own = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
    try:
        with FileLock(own / "lock"):
            (own / "files").mkdir()
            yield own / "files"
    finally:
        shutil.rmtree(own, ignore_errors=True)
