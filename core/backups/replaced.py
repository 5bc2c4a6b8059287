"""The workspace that a restore replaces: keeping it, and what only it knew."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection
from sqlmodel import Session, select

from core.backups.making import backups_folder, free_name, write_backup
from core.backups.records import backup_entry
from core.errors import Conflict
from core.workspace import Workspace
from db.copying.catalogue import holds_work, is_demur, table_names
from db.copying.files import flush
from db.copying.replacing import files_of
from db.enums import Action
from db.tables import AuditEntry
from db.tables.columns import now

# When, and what of.
Event = tuple[datetime, str]


@dataclass(frozen=True)
class Replaced:
    kept: Path | None = None
    backups: set[Event] = field(default_factory=set)
    erasures: set[Event] = field(default_factory=set)

    def hand_down_backups(self, db: Session) -> None:
        """Those made since the restored one still exist, and an erasure must name them."""
        later = sorted(self.backups - _events(db.connection(), Action.BACKED_UP))
        db.add_all(backup_entry(file, made_at) for made_at, file in later)

    def erasures_undone(self, db: Session) -> int:
        return len(self.erasures - _events(db.connection(), Action.ERASED))


def refuse_unless(replace: bool, place: str, holds: str) -> None:
    if not replace:
        raise Conflict(
            f"{place} already holds {holds}. Nothing was changed. Restore to an empty place, "
            "or pass --replace, which first keeps what is there in the workspace's backups folder."
        )


def keep_work(workspace: Workspace, old: Connection, place: str, *, replace: bool) -> Replaced:
    if not (tables := table_names(old)):
        return Replaced()
    if not is_demur(tables):
        raise Conflict(f"{place} holds another program's tables. Give Demur a database of its own.")
    if not holds_work(old):
        return Replaced()
    refuse_unless(replace, place, "work")
    backups, erasures = set[Event](), set[Event]()
    if AuditEntry.__tablename__ in tables:
        backups, erasures = _events(old, Action.BACKED_UP), _events(old, Action.ERASED)
    kept = write_backup(old, free_name(backups_folder(workspace), "before-restore"))
    return Replaced(kept.file, backups | {(kept.made_at, str(kept.file))}, erasures)


def keep_damaged(workspace: Workspace, database: Path) -> Replaced:
    """No backup can be made of it, so its files are kept as they are."""
    kept = free_name(backups_folder(workspace), "damaged", end="")
    kept.mkdir(mode=0o700)
    for file in filter(Path.exists, files_of(database)):
        flush(Path(shutil.copy(file, kept)))
    flush(kept)
    return Replaced(kept, {(now(), str(kept))})


@contextmanager
def dropped_on_failure(replaced: Replaced) -> Iterator[None]:
    """Around work that changes nothing yet, after whose failure the copy has no purpose."""
    try:
        yield
    except BaseException:
        if replaced.kept and replaced.kept.is_file():
            replaced.kept.unlink()
        raise


def _events(connection: Connection, action: Action) -> set[Event]:
    found = select(AuditEntry.created_at, AuditEntry.subject).where(AuditEntry.action == action)
    return {(at, subject) for at, subject in connection.execute(found)}
