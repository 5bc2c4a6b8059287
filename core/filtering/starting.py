"""The filter's job: starting it, cancelling it, and how far it has come."""

from collections import Counter
from dataclasses import asdict, dataclass, replace

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.errors import Conflict
from core.filtering.instruments import instruments_of
from core.filtering.planning import FilterRequest, plan_filter
from core.filtering.scoring import still_to_score
from core.filtering.stock import take_stock
from core.generation.pools import get_pool
from core.generation.templates import SCORING, stored_template
from core.jobs.control import JobView, Ticket, cancel, job_view, jobs_sharing, ticket_of
from core.jobs.spending import require_prices
from core.models.names import model_id
from core.models.route import Route
from core.phrases import count_of
from core.projects import get_project
from core.workspace import Workspace
from db.enums import JobKind, JobState, JudgmentStatus, Role
from db.tables import Budget, Candidate, Job, Model, Pool, Score


@dataclass(frozen=True)
class ScorerProgress:
    """In candidates, each of which is one call."""

    scorer: str
    scored: int
    # It refused or gave no scores, by the tier of the candidate.
    abstained: dict[str, int]
    left: int
    last_error: str | None


@dataclass(frozen=True)
class FilterProgress:
    job: JobView
    cap: float | None
    # US dollars, by this job and the unfinished ones that it took up. None if a price is unknown.
    cost: float | None
    scorers: list[ScorerProgress]

    @property
    def summary(self) -> str:
        left = sum(each.left for each in self.scorers)
        done = sum(each.scored + sum(each.abstained.values()) for each in self.scorers)
        counted = f"{done:,} of {done + left:,} scores are in." if self.scorers else "Comparing."
        return " ".join(filter(None, [counted, self.job.problem if self.job.is_moving else None]))

    @property
    def why_unfinished(self) -> str | None:
        if self.job.state is JobState.CANCELLED:
            return "The filter was cancelled."
        failed = [
            f"{each.scorer}: {count_of(each.left, 'call')} failed. {each.last_error}"
            for each in self.scorers
            if each.last_error
        ]
        return None if self.job.is_moving else self.job.problem or "\n".join(failed) or None

    @property
    def notes(self) -> list[str]:
        """A scorer that will not rate one tier thins it out, as a generator would."""
        return [
            f"{each.scorer} gave no scores for {sum(each.abstained.values()):,}: "
            + ", ".join(f"{count:,} {tier}" for tier, count in sorted(each.abstained.items()))
            + "."
            for each in self.scorers
            if each.abstained
        ]


def start_filter(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    pool_id: int,
    request: FilterRequest,
    *,
    lift_cap: bool = False,
    take_over: bool = False,
) -> Ticket:
    """Also resumes, and retries the failed. Nothing is called until a worker has the ticket.

    A job that did not reach its end hands on its cap, and what it spent still counts.
    """
    plan = plan_filter(workspace, actor, project_id, pool_id, request)
    with workspace.transaction() as db:
        get_project(db, project_id, lock=True)
        pool = get_pool(db, project_id, pool_id, lock=True)
        budget = _budget_to_take_up(db, pool, take_over) or Budget()
        budget.cap = request.cap or (None if lift_cap else budget.cap)
        require_prices(budget.cap, plan.routes)
        db.add(budget)
        db.flush()
        template = stored_template(db, project_id, SCORING)
        pool.instruments = asdict(replace(plan.instruments, template_id=template.id))
        pool.budget_id = budget.id
        models = {
            name: {"id": model_id(db, project_id, name), "route": asdict(route)}
            for name, route in plan.routes.items()
        }
        job = Job(
            project_id=project_id,
            kind=JobKind.FILTER,
            state=JobState.RUNNING,
            settings={"pool_id": pool_id, "models": models},
            budget_id=budget.id,
        )
        db.add(job)
        db.flush()
        return ticket_of(job)


def cancel_filter(workspace: Workspace, actor: Actor, project_id: int, pool_id: int) -> None:
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        for job in jobs_sharing(db, get_pool(db, project_id, pool_id).budget_id, lock=True):
            cancel(job)


def filter_progress(
    workspace: Workspace, actor: Actor, project_id: int, pool_id: int
) -> FilterProgress | None:
    """None if it was never started."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        pool = get_pool(db, project_id, pool_id)
        if not (jobs := jobs_sharing(db, pool.budget_id)):
            return None
        stock, scorers = take_stock(db, project_id, pool_id), []
        for name in stock.instruments.scorers:
            asked = [entry for entry in stock.entries if name in entry.marks]
            abstained = Counter(stock.sources[e.origin].kind for e in asked if not e.marks[name])
            left = len(still_to_score(stock, name))
            error = _last_error(db, pool, name) if left else None
            scorers.append(
                ScorerProgress(name, len(asked) - abstained.total(), dict(abstained), left, error)
            )
        priced = all(Route(**m["route"]).has_price for m in jobs[-1].settings["models"].values())
        return FilterProgress(
            job_view(workspace, jobs[-1]),
            db.get_one(Budget, pool.budget_id).cap,
            sum(job.spent for job in jobs) if priced else None,
            scorers,
        )


def _budget_to_take_up(db: Session, pool: Pool, take_over: bool) -> Budget | None:
    jobs = jobs_sharing(db, pool.budget_id, lock=True)
    for job in (job for job in jobs if job.state is JobState.RUNNING):
        if not take_over:
            raise Conflict(f"The filter is already at work on {pool.name}. Wait, or cancel it.")
        cancel(job)
    unfinished = jobs and jobs[-1].state is not JobState.ENDED
    return db.get(Budget, pool.budget_id) if unfinished else None


def _last_error(db: Session, pool: Pool, scorer: str) -> str | None:
    failed = (
        select(Score.note)
        .join(Candidate)
        .join(Model, col(Model.id) == Score.model_id)
        .where(Candidate.pool_id == pool.id, Model.name == scorer)
        .where(Score.template_id == instruments_of(pool).template_id)
        .where(Score.status == JudgmentStatus.FAILED)
    )
    return db.exec(failed.order_by(col(Score.id).desc()).limit(1)).first()
