"""Opening a zip, whose headers may say anything."""

import copy
import lzma
import os
import sys
import zlib
from collections.abc import Iterator
from typing import IO

from core.errors import InvalidInput
from core.readers.limits import MB

# Older versions lack Zstandard, and unpack bzip2 and LZMA in one piece, however large.
if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

__all__ = ["DAMAGE", "open_zip", "pieces", "zipfile"]

# A password, and a way of packing that Python lacks, are a RuntimeError.
DAMAGE = (
    *(zipfile.BadZipFile, ZstdError, zlib.error, lzma.LZMAError),
    *(EOFError, RuntimeError, ValueError, OverflowError),
)
_ENTRY_MARK = b"PK\x01\x02"
_USUAL_ENTRY_BYTES = 200


def open_zip(name: str, file: IO[bytes], most_files: int, advice: str) -> zipfile.ZipFile:
    """Its list of files, which is at its end, is counted before it is loaded."""
    too_many = InvalidInput(f"{name} holds more than {most_files:,} files. {advice}")
    file.seek(max(0, file.seek(0, os.SEEK_END) - most_files * _USUAL_ENTRY_BYTES))
    if sum(piece.count(_ENTRY_MARK) for piece in iter(lambda: file.read(MB), b"")) > most_files:
        raise too_many
    archive = zipfile.ZipFile(file)
    if len(archive.infolist()) > most_files:
        raise too_many
    return archive


def pieces(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    """Raises one of DAMAGE as soon as the entry holds more than it states."""
    # zipfile would stop at the stated size and hide the rest, where other readers go on.
    roomier, left = copy.copy(entry), entry.file_size
    roomier.file_size += 1
    with archive.open(roomier) as content:
        while piece := content.read(MB):
            if (left := left - len(piece)) < 0:
                raise zipfile.BadZipFile(f"{entry.filename} is larger than it states")
            yield piece
