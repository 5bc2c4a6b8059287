"""One database and its files, in one folder."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Engine, make_url
from sqlalchemy.exc import ArgumentError, DatabaseError, IntegrityError, OperationalError
from sqlmodel import Session

from core.errors import Conflict, DemurError, InvalidInput, NotFound
from db.changes import ChangeWatch
from db.engine import WriterQueue, connect, for_reading, for_writing
from db.locks import Locks, locks_for
from db.migrate import NewerDatabase, migrate

DATABASE_FILE = "demur.sqlite"
_TURN_SECONDS = 0.1
# Where DBOS keeps its queue, beside a SQLite database.
JOBS_FILE = "jobs.sqlite"


@dataclass(frozen=True)
class Workspace:
    home: Path
    engine: Engine
    locks: Locks
    _writers: WriterQueue = field(default_factory=WriterQueue, compare=False)

    @cached_property
    def changes(self) -> ChangeWatch:
        return ChangeWatch(self.engine)

    @contextmanager
    def read(self) -> Iterator[Session]:
        with explained(), Session(for_reading(self.engine)) as db:
            yield db

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """Commits when the block ends, or keeps nothing if it raises."""
        writing = Session(for_writing(self.engine), expire_on_commit=False)
        with explained(), self._writers.turn(self.engine), writing as db:
            yield db
            db.commit()

    def is_locked(self, name: str) -> bool:
        with explained():
            return self.locks.is_taken(name)

    @contextmanager
    def turn(self, name: str) -> Iterator[None]:
        """Waits until no other thread or process has it, on any machine."""
        with explained():
            while not self.locks.take(name):
                time.sleep(_TURN_SECONDS)
        try:
            yield
        finally:
            self.locks.free(name)

    def machine_lock(self, name: str) -> FileLock:
        """For the processes of this machine, which wait their turn."""
        return FileLock(self.home / "locks" / name)

    def close(self) -> None:
        self.locks.close()
        self.changes.close()
        self.engine.dispose()


def workspace_at(home: Path) -> Workspace:
    """Nothing is connected to, made or migrated yet."""
    home = home.expanduser().resolve()
    engine = connect(_database_url(home))
    return Workspace(home, engine, locks_for(engine, home / "locks"))


def open_workspace(home: Path, *, create: bool = False) -> Workspace:
    workspace = workspace_at(home)
    home, url = workspace.home, _database_url(workspace.home)
    if not create and url.get_backend_name() == "sqlite" and not (home / DATABASE_FILE).exists():
        raise NotFound(
            f"There is no workspace in {home}. "
            "Pass --home, or make one with `demur init --project NAME`."
        )
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with workspace.machine_lock("migration"):
            migrate(workspace.engine, home / "backups")
    except NewerDatabase as error:
        workspace.close()
        raise DemurError(
            f"The workspace in {home} was made by a newer Demur: {error}. "
            "Upgrade Demur to open it. Nothing was changed."
        ) from error
    except OSError as error:
        raise DemurError(
            f"Cannot use {home} as a workspace: {error.strerror}. "
            "Pass --home with a folder that you can write to."
        ) from error
    except DatabaseError as error:
        raise DemurError(
            f"Cannot open the database {url.render_as_string()}: {_cause(error)}. "
            "Check the path or DEMUR_DATABASE_URL, or restore a backup."
        ) from error
    return workspace


def _database_url(home: Path) -> URL:
    given = os.environ.get("DEMUR_DATABASE_URL")
    if not given:
        return URL.create("sqlite", database=str(home / DATABASE_FILE))
    try:
        url = make_url(given)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise InvalidInput(
            "DEMUR_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/DATABASE. "
            "Unset it to use SQLite."
        )
    return url


def _cause(error: DatabaseError) -> str:
    return str(error.orig).strip().splitlines()[0]


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except IntegrityError as error:
        raise Conflict(
            "Someone else changed the same thing at the same moment. Nothing was saved: try again."
        ) from error
    except OperationalError as error:
        raise DemurError(
            f"The database could not do this: {_cause(error)}. Nothing was saved. "
            "Check that it is up and its disk has room, then try again."
        ) from error
