"""What must not go on in a restored workspace as if no time had passed."""

from sqlmodel import Session, col, delete, select, update

from db.enums import JobState
from db.tables import Invitation, Job, PasswordReset, SignIn
from db.tables.columns import now
from db.tables.jobs import new_job_token

JOB_NOTE = "It was under way when the backup was made. Resume it to go on from there."


def end_access(db: Session) -> None:
    """Any of these may have been ended or used since, and a copy must not share its source's."""
    db.exec(delete(SignIn))
    db.exec(delete(PasswordReset))
    is_open = col(Invitation.used_by).is_(None) & (col(Invitation.expires_at) > now())
    db.exec(update(Invitation).where(is_open).values(expires_at=now()))


def stop_jobs(db: Session) -> int:
    """They would spend money unasked, on calls that the source has made or is making."""
    running = db.exec(select(Job).where(Job.state == JobState.RUNNING)).all()
    for job in running:
        job.state, job.problem, job.token = JobState.STOPPED, JOB_NOTE, new_job_token()
    # No call is in flight here, not even a cancelled job's.
    db.exec(update(Job).where(col(Job.reserved) != 0).values(reserved=0.0))
    return len(running)
