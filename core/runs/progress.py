"""How far each run has come, model by model."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_member
from core.jobs.control import JobView, job_view, status_of
from core.jobs.routes import route_of
from core.models.costs import summed
from core.runs.access import own_run
from core.runs.responses import STANDS_FOR_CELL
from core.runs.whole import in_whole_run
from core.workspace import Workspace
from db.enums import JobState, Outcome, Role, RunSource
from db.tables import Budget, Cell, Job, Model, Response, Run


@dataclass(frozen=True)
class CellCounts:
    cells: int
    outcomes: dict[Outcome, int]

    @property
    def failed(self) -> int:
        return self.outcomes.get(Outcome.FAILED, 0)

    @property
    def answered(self) -> int:
        return sum(self.outcomes.values()) - self.failed

    @property
    def unasked(self) -> int:
        return self.cells - self.answered - self.failed


@dataclass(frozen=True)
class ModelProgress(CellCounts):
    model: str
    # None for imported responses.
    job: JobView | None
    # US dollars. None for a model with no price.
    cost: float | None
    # Why it stopped or waits, or else why its latest call failed.
    problem: str | None


@dataclass(frozen=True)
class RunProgress(CellCounts):
    id: int
    name: str
    source: RunSource
    created_at: datetime
    hash: str | None
    plan: dict[str, Any] | None
    cap: float | None
    models: list[ModelProgress]

    @property
    def jobs(self) -> list[JobView]:
        return [each.job for each in self.models if each.job]

    @property
    def is_moving(self) -> bool:
        return any(job.is_moving for job in self.jobs)

    @property
    def status(self) -> str:
        return status_of(self.jobs)

    @property
    def cost(self) -> float | None:
        return summed([each.cost for each in self.models])


def list_runs(workspace: Workspace, actor: Actor, project_id: int) -> dict[int, str]:
    """Names by id, the newest first."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        runs = select(Run.id, Run.name).where(Run.project_id == project_id)
        return dict(db.exec(runs.order_by(col(Run.id).desc())).all())


def run_progress(workspace: Workspace, actor: Actor, run_id: int) -> RunProgress:
    with workspace.read() as db:
        run = own_run(db, actor, run_id)
        models = _model_progress(workspace, db, run)
        return RunProgress(
            cells=sum(each.cells for each in models),
            outcomes=_in_order(pair for each in models for pair in each.outcomes.items()),
            id=run.id,
            name=run.name,
            source=run.source,
            created_at=run.created_at,
            hash=run.hash,
            plan=run.plan and {key: value for key, value in run.plan.items() if key != "form_id"},
            cap=db.get_one(Budget, run.budget_id).cap if run.budget_id else None,
            models=models,
        )


def _model_progress(workspace: Workspace, db: Session, run: Run) -> list[ModelProgress]:
    jobs = {job.model_id: job for job in db.exec(select(Job).where(Job.run_id == run.id))}
    in_run = Cell.run_id == run.id
    cells = db.exec(select(Cell.model_id, func.count()).where(in_run).group_by(col(Cell.model_id)))
    groups = (col(Cell.model_id), col(Response.outcome))
    counted = select(*groups, func.count()).select_from(Cell).join(Response)
    counts = db.exec(counted.where(*in_whole_run(db, run), STANDS_FOR_CELL).group_by(*groups)).all()
    models = []
    for model_id, cell_count in cells.all():
        job = jobs.get(model_id)
        outcomes = _in_order((outcome, n) for id_, outcome, n in counts if id_ == model_id)
        problem = job.problem if job else None
        if job and not problem and job.state is not JobState.RUNNING and Outcome.FAILED in outcomes:
            problem = _last_error(db, job)
        models.append(
            ModelProgress(
                cells=cell_count,
                outcomes=outcomes,
                model=db.get_one(Model, model_id).name,
                job=job_view(workspace, job) if job else None,
                cost=job.spent if job and route_of(job).has_price else None,
                problem=problem,
            )
        )
    return sorted(models, key=lambda each: each.model)


def _in_order(counts: Iterable[tuple[Outcome, int]]) -> dict[Outcome, int]:
    totals: Counter[Outcome] = Counter()
    for outcome, count in counts:
        totals[outcome] += count
    return {outcome: totals[outcome] for outcome in Outcome if outcome in totals}


def _last_error(db: Session, job: Job) -> str | None:
    errors = select(Response.error).join(Cell).where(Response.outcome == Outcome.FAILED)
    own = errors.where(Cell.run_id == job.run_id, Cell.model_id == job.model_id, STANDS_FOR_CELL)
    return db.exec(own.order_by(col(Response.id).desc()).limit(1)).first()
