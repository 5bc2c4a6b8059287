"""How far each run has come."""

from dataclasses import dataclass
from datetime import timedelta

from filelock import Timeout
from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_role
from core.errors import NotFound
from core.runs.calling import run_lock_name
from core.runs.responses import STANDS_FOR_CELL
from core.workspace import Workspace
from db.enums import Outcome, Role, RunSource, RunState
from db.tables import Cell, Response, Run
from db.tables.columns import now

# How long a new attempt may take to pick the run up.
_START_GRACE = timedelta(seconds=10)


@dataclass(frozen=True)
class RunProgress:
    id: int
    name: str
    source: RunSource
    state: RunState
    # It is marked as running, but no process is at work on it.
    interrupted: bool
    problem: str | None
    cells: int
    outcomes: dict[Outcome, int]

    @property
    def failed(self) -> int:
        return self.outcomes.get(Outcome.FAILED, 0)

    @property
    def answered(self) -> int:
        return sum(self.outcomes.values()) - self.failed


def list_runs(workspace: Workspace, actor: Actor, project_id: int) -> dict[int, str]:
    """Names by id, the newest first."""
    with workspace.read() as db:
        require_role(db, actor, Role.LEAD)
        runs = select(Run.id, Run.name).where(Run.project_id == project_id)
        return dict(db.exec(runs.order_by(col(Run.id).desc())).all())


def run_progress(workspace: Workspace, actor: Actor, run_id: int) -> RunProgress:
    with workspace.read() as db:
        require_role(db, actor, Role.LEAD)
        run = db.get(Run, run_id)
        if run is None:
            raise NotFound("There is no such run. Reload the page.")
        outcomes = select(Response.outcome, func.count()).join(Cell).where(Cell.run_id == run_id)
        counts = dict(db.exec(outcomes.where(STANDS_FOR_CELL).group_by(Response.outcome)).all())
        return RunProgress(
            id=run.id,
            name=run.name,
            source=run.source,
            state=run.state,
            interrupted=_is_abandoned(workspace, run),
            problem=run.problem or (_last_error(db, run_id) if Outcome.FAILED in counts else None),
            cells=db.exec(select(func.count()).where(Cell.run_id == run_id)).one(),
            outcomes={outcome: counts[outcome] for outcome in Outcome if outcome in counts},
        )


def _last_error(db: Session, run_id: int) -> str | None:
    errors = select(Response.error).join(Cell).where(Cell.run_id == run_id, STANDS_FOR_CELL)
    failed = errors.where(Response.outcome == Outcome.FAILED).order_by(col(Response.id).desc())
    return db.exec(failed.limit(1)).first()


def _is_abandoned(workspace: Workspace, run: Run) -> bool:
    if run.state is not RunState.RUNNING or now() - run.attempt_started_at < _START_GRACE:
        return False
    try:
        with workspace.lock(run_lock_name(run.id)).acquire(blocking=False):
            return True
    except Timeout:
        return False
