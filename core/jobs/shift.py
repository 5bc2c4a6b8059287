"""One process's time on one job: whether to go on, and writes that outlast an outage."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, update
from sqlmodel import Session, col, select

from core.errors import DemurError
from core.jobs.control import Ticket
from core.workspace import Workspace, explained
from db.enums import JobState
from db.tables import Job

Value = TypeVar("Value")

_WAIT_SECONDS = 0.25
# Short, so that it has its locks back before a worker that has just started looks twice.
_OUTAGE_SECONDS = 0.5
_log = logging.getLogger(__name__)


class ShiftOver(Exception):
    """The job is no longer this process's to do. Its state stays as it is."""


class Shift:
    def __init__(self, workspace: Workspace, ticket: Ticket, leaving: threading.Event) -> None:
        self.workspace, self.ticket, self._leaving = workspace, ticket, leaving
        self._lock_names: list[str] = []

    def may_go_on(self, job: Job) -> bool:
        return (
            job.token == self.ticket.token
            and job.state is JobState.RUNNING
            and not self._leaving.is_set()
            and all(map(self.workspace.locks.holds, self._lock_names))
        )

    def job(self) -> Job:
        """Raises ShiftOver if it was cancelled or taken over, or this process is ending."""

        def load(db: Session) -> Job:
            job = db.exec(select(Job).where(Job.id == self.ticket.job_id)).one()
            if not self.may_go_on(job):
                raise ShiftOver
            return job

        return self.read(load)

    def read(self, query: Callable[[Session], Value]) -> Value:
        def once() -> Value:
            with self.workspace.read() as db:
                return query(db)

        return self._patiently(once)

    def pages(self, query: Any, key: Any, size: int = 200) -> Iterator[Sequence[Any]]:
        """The rows in the order of `key`, their first column. No transaction stays open between."""

        def page_after(last: int) -> Sequence[Any]:
            rest = query.where(key > last).order_by(key).limit(size)
            return self.read(lambda db: list(db.exec(rest)))

        page = page_after(0)
        while page:
            yield page
            page = page_after(page[-1][0])

    def write(self, change: Callable[[Session], Value]) -> Value:
        """`change` may be called again, so it must touch nothing but the database."""

        def once() -> Value:
            with self.workspace.transaction() as db:
                return change(db)

        return self._patiently(once)

    @contextmanager
    def holding(self, lock_name: str, *, waiting: str | None = None) -> Iterator[None]:
        """Waits for the lock, and meanwhile shows `waiting` as the job's note."""
        waited = False
        while not self._patiently(lambda: self.workspace.locks.take(lock_name)):
            self.job()
            if not waited:
                self._set(problem=waiting)
                waited = True
            time.sleep(_WAIT_SECONDS)
        self._lock_names.append(lock_name)
        try:
            if waited:
                self._set(problem=None)
            yield
        finally:
            self._lock_names.remove(lock_name)
            self.workspace.locks.free(lock_name)

    def close(self, problem: str | None = None) -> None:
        state = JobState.STOPPED if problem else JobState.ENDED
        self._set(state=state, problem=problem, reserved=0.0)

    def _set(self, **values: object) -> None:
        live: ColumnElement[bool] = (col(Job.token) == self.ticket.token) & (
            col(Job.state) == JobState.RUNNING
        )
        self.write(
            lambda db: db.exec(
                update(Job).where(col(Job.id) == self.ticket.job_id, live).values(**values)
            )
        )

    def _patiently(self, action: Callable[[], Value]) -> Value:
        """Replies that were paid for wait in memory while the database is away, busy or full."""
        told = False
        while True:
            try:
                with explained():
                    return action()
            except DemurError as error:
                if error.__cause__ is None:  # Ours, and not the database's.
                    raise
                if not told:
                    cause = str(getattr(error.__cause__, "orig", error)).partition("\n")[0]
                    _log.warning("A job waits for the database, and keeps its work: %s", cause)
                    told = True
                if self._leaving.wait(_OUTAGE_SECONDS):
                    raise ShiftOver from None
