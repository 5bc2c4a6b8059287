"""A backup's file: a ZIP of the database as SQLite, and a manifest of what that holds."""

import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pydantic import AwareDatetime, BaseModel, ValidationError
from sqlalchemy.exc import DBAPIError

from core.errors import DemurError, InvalidInput, NotFound
from core.phrases import excerpt
from db.copying.catalogue import format_of, is_demur, row_counts, table_names
from db.copying.files import first_fault, scratch_database
from db.copying.snapshot import copy_file
from db.migrate import known_formats

MANIFEST, DATABASE = "demur-backup.json", "demur.sqlite"
# Of the ZIP. The database has a format of its own.
LAYOUT = 1
_MAX_MANIFEST_BYTES = 1_000_000
_CHUNK_BYTES = 1 << 20
_SQLITE_START, _ZIP_START = b"SQLite format 3\0", b"PK\3\4"
_NOT_THE_FILES_FAULT = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_CANTOPEN", "SQLITE_BUSY")


class _Layout(BaseModel):
    layout: int


class Manifest(_Layout):
    demur_version: str
    made_at: AwareDatetime
    format: str
    rows: dict[str, int]


@dataclass(frozen=True)
class Unpacked:
    database: Path
    format: str
    rows: dict[str, int]
    # None for a bare SQLite file, such as the copy from before a migration.
    manifest: Manifest | None


def pack(database: Path, manifest: Manifest, file: Path) -> None:
    """Reads it back from the file, too."""
    file.touch(mode=0o600)
    # Higher levels take three times as long, to save a fifth.
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        about = ZipInfo(MANIFEST, manifest.made_at.timetuple()[:6])
        archive.writestr(about, manifest.model_dump_json(indent=1), ZIP_DEFLATED)
        with database.open("rb") as given, archive.open(DATABASE, "w", force_zip64=True) as kept:
            shutil.copyfileobj(given, kept, _CHUNK_BYTES)
    with ZipFile(file) as archive:
        if archive.testzip():
            raise DemurError("The backup did not read back as it was written. Use another disk.")


def kind_of(file: Path) -> str:
    """`zip` or `sqlite`. It refuses anything else before a folder is made for it."""
    with _reading(file):
        if not file.exists():
            raise NotFound(f"There is no file {file}. Give the path of a backup.")
        if not file.is_file():
            raise InvalidInput(f"{file} is not a file. Give the file that `demur backup` wrote.")
        with file.open("rb") as opened:
            start = opened.read(len(_SQLITE_START))
    if not start.startswith((_SQLITE_START, _ZIP_START)):
        raise _not_a_backup(file)
    return "sqlite" if start == _SQLITE_START else "zip"


def unpack(file: Path, folder: Path) -> Unpacked:
    """Checks all of it."""
    database, manifest = folder / "unpacked.sqlite", None
    with _reading(file):
        if kind_of(file) == "zip":
            manifest = _extract(file, database)
        else:
            _copy_bare(file, database)
        with scratch_database(database) as connection:
            if not is_demur(table_names(connection)):
                raise _not_a_backup(file)
            its_format = format_of(connection)
            if its_format not in known_formats():
                raise _newer(file, f"its format is {excerpt(its_format)}")
            if fault := first_fault(connection, thorough=manifest is None):
                raise damaged(file, fault)
            rows = row_counts(connection)
    if manifest and (manifest.format, manifest.rows) != (its_format, rows):
        raise damaged(file, "it does not hold the rows that its manifest lists")
    return Unpacked(database, its_format, rows, manifest)


def _extract(file: Path, database: Path) -> Manifest:
    with ZipFile(file) as archive:
        manifest = _manifest_of(file, archive)
        if DATABASE not in archive.namelist():
            raise damaged(file, f"it has no {DATABASE}")
        member = _member(file, archive, DATABASE)
        free = shutil.disk_usage(database.parent).free
        if member.file_size > free:
            raise InvalidInput(
                f"{file} unpacks to {member.file_size / 1e6:,.0f} MB, and the workspace's disk "
                f"has {free / 1e6:,.0f} MB free. Make room, or pass another --home."
            )
        # Reading a member to its end checks its checksum.
        with archive.open(member) as kept, database.open("wb") as copy:
            shutil.copyfileobj(kept, copy, _CHUNK_BYTES)
    return manifest


def _manifest_of(file: Path, archive: ZipFile) -> Manifest:
    if MANIFEST not in archive.namelist():
        raise _not_a_backup(file)
    with archive.open(_member(file, archive, MANIFEST)) as kept:
        text = kept.read(_MAX_MANIFEST_BYTES)
    try:
        if (layout := _Layout.model_validate_json(text).layout) > LAYOUT:
            raise _newer(file, f"its layout is {layout}")
        return Manifest.model_validate_json(text)
    except ValidationError as error:
        raise damaged(file, f"its {MANIFEST} cannot be read") from error


def _member(file: Path, archive: ZipFile, name: str) -> ZipInfo:
    member = archive.getinfo(name)
    is_encrypted = member.flag_bits & 1
    if is_encrypted or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise damaged(file, f"its {name} is encrypted, or packed in another way")
    if member.header_offset < 0:
        raise damaged(file, "a part of it is missing")
    return member


def _copy_bare(file: Path, database: Path) -> None:
    at_rest = not Path(f"{file.resolve()}-wal").exists()
    # SQLite would read the missing end of a page as zeros.
    with file.open("rb") as opened:
        page_bytes = int.from_bytes(opened.read(18)[16:])
    if file.stat().st_size % max(page_bytes, 512):
        raise damaged(file, "it is cut short")
    copy_file(file, database, at_rest=at_rest)


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        raise InvalidInput(
            f"Cannot read {file}: {error.strerror}. A backup is for its owner alone to read."
        ) from error
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError) as error:
        raise damaged(file, "it is cut short, or does not match its checksum") from error
    except (sqlite3.Error, DBAPIError) as error:
        cause = getattr(error, "orig", error)
        if getattr(cause, "sqlite_errorname", "") in _NOT_THE_FILES_FAULT:
            raise
        raise damaged(file, str(cause)) from error


def damaged(file: Path, how: str) -> InvalidInput:
    return InvalidInput(
        f"{file} is damaged: {excerpt(how, 200)}. Nothing was changed. "
        "Copy it again from where it came, or restore another backup."
    )


def _not_a_backup(file: Path) -> InvalidInput:
    return InvalidInput(
        f"{file} is not a backup of Demur. Give the file that `demur backup` wrote, as it wrote it."
    )


def _newer(file: Path, sign: str) -> InvalidInput:
    return InvalidInput(
        f"{file} was made by a newer Demur: {sign}. Upgrade Demur to restore it. "
        "Nothing was changed."
    )
