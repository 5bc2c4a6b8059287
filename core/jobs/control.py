"""Adding, cancelling and reopening jobs, within the caller's transaction."""

from collections.abc import Collection
from dataclasses import dataclass
from math import isfinite

from sqlmodel import Session, col, select

from core.errors import InvalidInput
from core.workspace import Workspace
from db.enums import JobState
from db.tables import Budget, Job
from db.tables.columns import now
from db.tables.jobs import new_job_token


@dataclass(frozen=True)
class Ticket:
    """The right to work on a job. It lapses when the job is given a new token."""

    job_id: int
    token: str

    @property
    def lock_name(self) -> str:
        return f"job-{self.token}"


@dataclass(frozen=True)
class JobView:
    id: int
    state: JobState
    # A process has it in hand. A cancelled job does until its calls in flight have ended.
    in_hand: bool
    # Why it stopped, or while it runs, what it waits for.
    problem: str | None
    spent: float

    @property
    def is_moving(self) -> bool:
        return self.state is JobState.RUNNING or self.in_hand

    @property
    def status(self) -> str:
        if self.state is JobState.RUNNING:
            return "running" if self.in_hand else "waiting for a worker"
        return "cancelling" if self.in_hand and self.state is JobState.CANCELLED else self.state


def status_of(jobs: Collection[JobView]) -> str:
    """That of the job that is furthest from done."""
    order = ["running", "waiting for a worker", "cancelling", "cancelled", "stopped", "ended"]
    return min((job.status for job in jobs), key=order.index, default="ended")


def jobs_sharing(db: Session, budget_id: int | None, *, lock: bool = False) -> list[Job]:
    jobs = select(Job).where(Job.budget_id == budget_id).order_by(col(Job.id))
    return list(db.exec(jobs.with_for_update(key_share=True) if lock else jobs))


def ticket_of(job: Job) -> Ticket:
    return Ticket(job.id, job.token)


def job_view(workspace: Workspace, job: Job) -> JobView:
    in_hand = job.state is not JobState.ENDED and workspace.is_locked(ticket_of(job).lock_name)
    return JobView(job.id, job.state, in_hand, job.problem, job.spent)


def any_moving(workspace: Workspace, job_ids: Collection[int]) -> bool:
    with workspace.read() as db:
        jobs = db.exec(select(Job).where(col(Job.id).in_(job_ids)))
        return any(job_view(workspace, job).is_moving for job in jobs)


def check_cap(cap: float | None) -> None:
    if cap is not None and not (isfinite(cap) and cap > 0):
        raise InvalidInput("The spending cap is in US dollars, and must be more than 0.")


def add_budget(db: Session, cap: float | None) -> int:
    check_cap(cap)
    budget = Budget(cap=cap)
    db.add(budget)
    db.flush()
    return budget.id


def cancel(job: Job) -> None:
    """Calls in flight still end and are stored."""
    if job.state is JobState.RUNNING:
        job.state, job.problem = JobState.CANCELLED, None


def reopen(job: Job) -> Ticket:
    job.attempt += 1
    job.attempt_started_at = now()
    job.token = new_job_token()
    job.state, job.problem = JobState.RUNNING, None
    return ticket_of(job)
