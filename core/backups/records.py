"""Where backups were written, so that an erasure can name the copies that it cannot reach."""

import logging
import secrets
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError
from sqlalchemy.exc import OperationalError
from sqlmodel import Session

from core.workspace import Workspace
from db.engine import for_writing
from db.enums import Action
from db.tables import AuditEntry
from db.text import storable

WAIT_SECONDS = 1.0
_NOTES = "unrecorded-backups"
_log = logging.getLogger(__name__)


class PendingRecord(BaseModel):
    """A backup that is not in the audit log yet, because a long write was under way."""

    file: str
    made_at: datetime


def record_backup(workspace: Workspace, file: Path, made_at: datetime) -> None:
    """It neither waits long nor fails. The next backup records what this one could not."""
    note = PendingRecord(file=storable(str(file)), made_at=made_at)
    with suppress(OperationalError, OSError), workspace.machine_lock(_NOTES).acquire(WAIT_SECONDS):
        earlier = unrecorded_backups(workspace)
        _record(workspace, [*earlier.values(), note])
        for path in earlier:
            path.unlink()
        return
    try:
        (workspace.home / _NOTES).mkdir(mode=0o700, exist_ok=True)
        (workspace.home / _NOTES / secrets.token_hex(8)).write_bytes(
            note.model_dump_json().encode()
        )
    except OSError as error:
        _log.warning("The backup is whole, but is not in the audit log: %s", error.strerror)


def unrecorded_backups(workspace: Workspace) -> dict[Path, PendingRecord]:
    notes = {}
    for path in (workspace.home / _NOTES).glob("*"):
        with suppress(OSError, ValidationError):  # It is being written, or recorded.
            notes[path] = PendingRecord.model_validate_json(path.read_bytes())
    return notes


def _record(workspace: Workspace, notes: list[PendingRecord]) -> None:
    with for_writing(workspace.engine).connect() as connection:
        if connection.dialect.name == "sqlite":
            connection.connection.cursor().execute(f"PRAGMA busy_timeout={WAIT_SECONDS * 1000:.0f}")
            connection.detach()  # So that nobody else gets its short patience.
        with Session(connection) as db:
            db.add_all(backup_entry(note.file, note.made_at) for note in notes)
            db.commit()


def backup_entry(file: str, made_at: datetime) -> AuditEntry:
    """Dated by the moment that it holds, and not by when it was recorded."""
    return AuditEntry(
        created_at=made_at, project_id=None, person_id=None, action=Action.BACKED_UP, subject=file
    )
