"""Unpacking the zip of a release into a folder that goes afterwards."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from core.errors import DemurError, InvalidInput
from core.phrases import excerpt
from core.readers import limits
from core.readers.zips import DAMAGE, open_zip, pieces, zipfile
from core.staging import staging_in
from exports.release.manifest import MANIFEST

_UNZIP = "Unzip it yourself, and import the folder."


@contextmanager
def unpacked(name: str, file: IO[bytes]) -> Iterator[Path]:
    with ExitStack() as stack:
        try:
            folder = stack.enter_context(staging_in(Path(tempfile.gettempdir())))
            with open_zip(name, file, limits.MAX_RELEASE_FILES, _UNZIP) as archive:
                _check_size(name, archive, file.seek(0, os.SEEK_END))
                for path, entry in _entries(name, archive).items():
                    (folder / path).parent.mkdir(parents=True, exist_ok=True)
                    # No more than an entry's stated size is ever read, and no link is made.
                    with (folder / path).open("wb") as target:
                        target.writelines(pieces(archive, entry))
        except DAMAGE as error:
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


def _check_size(name: str, archive: zipfile.ZipFile, size: int) -> None:
    unpacked = sum(entry.file_size for entry in archive.infolist())
    if unpacked > limits.MAX_RELEASE_BYTES:
        raise InvalidInput(
            f"{name} holds more than {limits.megabytes(limits.MAX_RELEASE_BYTES)}. {_UNZIP}"
        )
    limits.check_expansion(name, size, unpacked, _UNZIP)


def _entries(name: str, archive: zipfile.ZipFile) -> dict[PurePosixPath, zipfile.ZipInfo]:
    """By their paths in the release, which may be inside a folder of the zip."""
    files = [entry for entry in archive.infolist() if not entry.is_dir()]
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
