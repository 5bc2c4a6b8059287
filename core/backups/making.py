"""Backing up a workspace while it is in use. It holds every project, so only a command does."""

from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from itertools import count
from pathlib import Path

from sqlalchemy import Connection

from core.backups.archive import LAYOUT, Manifest, pack
from core.backups.failures import failing_as
from core.backups.records import record_backup
from core.errors import Conflict, DemurError
from core.staging import staging_in
from core.workspace import Workspace
from db.copying.catalogue import format_of, row_counts
from db.copying.files import first_fault, flush, scratch_database
from db.copying.snapshot import take_snapshot
from db.engine import for_reading
from db.tables.columns import now


class DamagedDatabase(DemurError):
    pass


@dataclass(frozen=True)
class Backup:
    file: Path
    size: int
    made_at: datetime
    format: str
    # By table.
    rows: dict[str, int]


def make_backup(workspace: Workspace, out: Path | None = None) -> Backup:
    """`out` is a new file, or a folder for a dated one. By default it is the workspace's own."""
    with (
        failing_as(
            f"Cannot back up to {out or workspace.home / 'backups'}",
            "No backup was made. Check the database, and that the folder has room and is yours.",
        ),
        for_reading(workspace.engine).connect() as source,
    ):
        folder = out.expanduser().resolve() if out else backups_folder(workspace)
        backup = write_backup(source, free_name(folder, "demur") if folder.is_dir() else folder)
    record_backup(workspace, backup.file, backup.made_at)
    return backup


def backups_folder(workspace: Workspace) -> Path:
    folder = workspace.home / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def free_name(folder: Path, start: str, end: str = ".zip") -> Path:
    stem = f"{start}-{now():%Y%m%dT%H%M%SZ}"
    names = (folder / f"{stem}{f'_{n}' if n > 1 else ''}{end}" for n in count(1))
    return next(name for name in names if not name.exists())


def write_backup(source: Connection, file: Path) -> Backup:
    """The file appears only once it is whole, and checked."""
    _refuse_existing(file)
    with staging_in(file.parent) as folder:
        made_at, database, packed = now(), folder / "snapshot.sqlite", folder / "packed.zip"
        take_snapshot(source, database)
        with scratch_database(database) as copy:
            if fault := first_fault(copy):
                raise DamagedDatabase(
                    f"The database is damaged: {fault}. No backup was made, since it could not be "
                    "restored. Stop Demur, copy its folder, and restore an earlier backup."
                )
            manifest = Manifest(
                layout=LAYOUT,
                demur_version=version("demur"),
                made_at=made_at,
                format=format_of(copy),
                rows=row_counts(copy),
            )
        pack(database, manifest, packed)
        size = packed.stat().st_size
        _put_in_place(packed, file)
    return Backup(file, size, made_at, manifest.format, manifest.rows)


def _refuse_existing(file: Path) -> None:
    if file.exists():
        raise Conflict(
            f"{file} is already there, and a backup never replaces a file. "
            "Give another name, or a folder for a dated one."
        )


def _put_in_place(packed: Path, file: Path) -> None:
    flush(packed)
    try:
        file.hardlink_to(packed)  # Unlike a rename, it fails if the name was taken meanwhile.
    except OSError:  # Or the disk has no links.
        _refuse_existing(file)
        packed.rename(file)
    flush(file.parent)
