"""Making a workspace what a backup holds: all of it, or else nothing."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlmodel import Session

from core.accounts.actor import OPERATOR
from core.audit.log import record
from core.backups.archive import Unpacked, damaged, kind_of, unpack
from core.backups.failures import cause_of, failing_as
from core.backups.making import DamagedDatabase
from core.backups.replaced import (
    Replaced,
    dropped_on_failure,
    keep_damaged,
    keep_work,
    refuse_unless,
)
from core.backups.settling import end_access, stop_jobs
from core.errors import Conflict, InvalidInput
from core.phrases import moment, some_of
from core.staging import staging_in
from core.workspace import DATABASE_FILE, JOBS_FILE, Workspace, workspace_at
from db.copying.files import scratch_database
from db.copying.loading import Misfit, load_snapshot
from db.copying.replacing import (
    InUse,
    empty_postgres,
    files_of,
    is_damage,
    postgres_alone,
    require_unused,
    swap_in,
)
from db.enums import Action


@dataclass(frozen=True)
class Restored:
    file: Path
    # The folder, or the address of the PostgreSQL without its password.
    place: str
    # The backup's. A bare SQLite file does not say when it was made.
    made_at: datetime | None
    format: str
    rows: dict[str, int]
    # Where the work that was replaced now is.
    kept: Path | None
    stopped_jobs: int
    # Made in the replaced workspace after the backup, so their texts may be back.
    erasures_undone: int


def restore_backup(home: Path, file: Path, *, replace: bool = False) -> Restored:
    """Refused while anything has the target open, since it would go on from what it remembers."""
    file = file.expanduser().absolute()
    with closing(workspace_at(home)) as workspace:
        url = workspace.engine.url
        on_sqlite = url.get_backend_name() == "sqlite"
        place = (
            str(workspace.home) if on_sqlite else f"{url.set(drivername='postgresql', query={})}"
        )
        with failing_as(
            f"Cannot restore to {place}",
            "Check --home and DEMUR_DATABASE_URL, and that the disk has room, then try again.",
        ):
            kind_of(file)
            with _working_folder(workspace.home) as folder:
                restore = _Restore(workspace, file, unpack(file, folder), place, replace)
                # Whoever opens the workspace on this machine waits for this lock.
                with workspace.machine_lock("migration"), restore.explained():
                    return restore.to_sqlite() if on_sqlite else restore.to_postgres()


@contextmanager
def _working_folder(home: Path) -> Iterator[Path]:
    is_new = not home.exists()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with staging_in(home) as folder:
            yield folder
    except BaseException:
        if is_new:
            with suppress(OSError):
                home.rmdir()
        raise


@dataclass(frozen=True)
class _Restore:
    workspace: Workspace
    file: Path
    unpacked: Unpacked
    place: str
    replace: bool

    def to_sqlite(self) -> Restored:
        database, ready = (
            self.workspace.home / DATABASE_FILE,
            self.unpacked.database.with_name("new"),
        )
        require_unused(database)
        replaced = self._keep_sqlite(database)
        with dropped_on_failure(replaced), scratch_database(ready) as new:
            restored = self._fill(new, replaced)
        require_unused(database)
        # The queue names jobs that are gone. Losing it is harmless: workers find running jobs.
        for each in files_of(self.workspace.home / JOBS_FILE):
            each.unlink(missing_ok=True)
        swap_in(ready, database)
        return restored

    def to_postgres(self) -> Restored:
        with postgres_alone(self.workspace.engine) as connection:
            replaced = keep_work(self.workspace, connection, self.place, replace=self.replace)
            with dropped_on_failure(replaced):
                empty_postgres(connection)
                restored = self._fill(connection, replaced)
            connection.commit()
        return restored

    def _keep_sqlite(self, database: Path) -> Replaced:
        if not database.exists():
            return Replaced()
        try:
            with self.workspace.engine.connect() as old:
                return keep_work(self.workspace, old, self.place, replace=self.replace)
        except (DamagedDatabase, DBAPIError, sqlite3.Error) as error:
            if not (isinstance(error, DamagedDatabase) or is_damage(getattr(error, "orig", error))):
                raise
        finally:
            self.workspace.engine.dispose()
        refuse_unless(self.replace, self.place, "a damaged database")
        return keep_damaged(self.workspace, database)

    def _fill(self, target: Connection, replaced: Replaced) -> Restored:
        backup = self.unpacked
        load_snapshot(target, backup.database, backup.format)
        made_at = backup.manifest.made_at if backup.manifest else None
        with Session(target) as db:
            end_access(db)
            stopped, undone = stop_jobs(db), replaced.erasures_undone(db)
            replaced.hand_down_backups(db)
            detail = f"Made {moment(made_at)}" if made_at else ""
            record(db, OPERATOR, Action.RESTORED, None, str(self.file), detail)
            db.commit()
        return Restored(
            self.file,
            self.place,
            made_at,
            backup.format,
            backup.rows,
            replaced.kept,
            stopped,
            undone,
        )

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except InUse as error:
            by = f" by {some_of(error.args, 3)}" if error.args else ""
            raise Conflict(
                f"{self.place} is in use{by}. Nothing was changed. Stop every Demur app, worker "
                "and command, and whatever else has the database open, or restore to a new place."
            ) from error
        except Misfit as error:
            raise InvalidInput(
                f"{self.file} cannot be restored here: {error}. Nothing was changed."
            ) from error
        except IntegrityError as error:
            raise damaged(self.file, cause_of(error)) from error
