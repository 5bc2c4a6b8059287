"""Unpacking the zip of a release into a folder that goes afterwards."""

import lzma
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from core.errors import DemurError, InvalidInput
from core.phrases import excerpt
from exports.release.manifest import MANIFEST

MAX_ENTRIES = 5_000
MAX_UNPACKED_BYTES = 10_000_000_000

# A password, and a way of packing that Python lacks, are a RuntimeError.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


@contextmanager
def unpacked(name: str, file: IO[bytes]) -> Iterator[Path]:
    with ExitStack() as stack:
        try:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="demur-release-")))
            with zipfile.ZipFile(file) as archive:
                for path, entry in _entries(name, archive).items():
                    (folder / path).parent.mkdir(parents=True, exist_ok=True)
                    # No more than an entry's stated size is ever read, and no link is made.
                    with archive.open(entry) as source, (folder / path).open("wb") as target:
                        shutil.copyfileobj(source, target)
        except _DAMAGE as error:
            raise InvalidInput(
                f"{name} is no zip, or is damaged, cut off or locked. Give the folder of a "
                "release, or the zip that its Release page gives."
            ) from error
        except OSError as error:
            raise DemurError(
                f"Cannot unpack {name} in {tempfile.gettempdir()}: {error.strerror or error}. "
                "Make room there, or unzip it yourself and import the folder."
            ) from error
        yield folder


def _entries(name: str, archive: zipfile.ZipFile) -> dict[PurePosixPath, zipfile.ZipInfo]:
    """By their paths in the release, which may be inside a folder of the zip."""
    files = [entry for entry in archive.infolist() if not entry.is_dir()]
    if len(files) > MAX_ENTRIES or sum(entry.file_size for entry in files) > MAX_UNPACKED_BYTES:
        raise InvalidInput(
            f"{name} holds more than {MAX_ENTRIES:,} files or {MAX_UNPACKED_BYTES // 10**9} GB. "
            "Unzip it yourself, and import the folder."
        )
    paths = {PurePosixPath(entry.filename.replace("\\", "/")): entry for entry in files}
    for path in paths:
        if path.is_absolute() or ".." in path.parts or ":" in str(path):
            raise InvalidInput(
                f"{name} holds `{excerpt(str(path))}`, which leads out of its folder. "
                "Get a fresh copy."
            )
    roots = [path.parent for path in paths if path.name == MANIFEST]
    if len(roots) != 1:
        held = "several releases" if roots else f"no {MANIFEST}, so it is no release"
        raise InvalidInput(f"{name} holds {held}. Give the zip that the Release page gives.")
    root = roots[0]
    return {path.relative_to(root): entry for path, entry in paths.items() if root in path.parents}
