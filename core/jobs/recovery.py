"""Finding the jobs whose process has died.

DBOS recovers a job only when a process of the same name starts again. A job's lock is freed the
moment that its process dies, so any other worker can take it over.
"""

from collections.abc import Callable, Collection
from datetime import timedelta

from sqlalchemy import update
from sqlmodel import col, select

from core.jobs.control import Ticket
from core.workspace import Workspace
from db.enums import JobState
from db.tables import Job
from db.tables.columns import now
from db.tables.jobs import new_job_token

# How long whoever made a job has to start it.
START_GRACE = timedelta(seconds=5)
# A restart of PostgreSQL frees every lock. A live process has this long to take its own again.
RESTART_GRACE_SECONDS = 15.0


class Lookout:
    def __init__(
        self,
        workspace: Workspace,
        is_queued: Callable[[Ticket], bool],
        among: Collection[int] | None = None,
    ) -> None:
        self._workspace, self._is_queued, self._among = workspace, is_queued, among
        self._suspects: set[Ticket] = set()

    def claim_abandoned(self) -> list[tuple[Ticket, Ticket]]:
        """Each job's old ticket and its new one. Only one lookout gets any job."""
        running = select(Job.id, Job.token).where(
            Job.state == JobState.RUNNING, Job.attempt_started_at < now() - START_GRACE
        )
        if self._among is not None:
            running = running.where(col(Job.id).in_(self._among))
        with self._workspace.read() as db:
            tickets = [Ticket(*row) for row in db.exec(running)]
        idle = {
            ticket
            for ticket in tickets
            if not self._workspace.is_locked(ticket.lock_name) and not self._is_queued(ticket)
        }
        if self._workspace.locks.were_lost_within(RESTART_GRACE_SECONDS):
            idle = set()
        # Twice in a row, since a job is idle for a moment between the queue and its lock.
        abandoned, self._suspects = idle & self._suspects, idle
        return [(old, new) for old in abandoned if (new := self._renew(old))]

    def _renew(self, old: Ticket) -> Ticket | None:
        new = Ticket(old.job_id, new_job_token())
        same = update(Job).where(col(Job.id) == old.job_id, col(Job.token) == old.token)
        with self._workspace.transaction() as db:
            renewed = db.exec(same.values(token=new.token, reserved=0.0))
        return new if renewed.rowcount else None
