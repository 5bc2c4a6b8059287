"""What judging would cost, and starting and cancelling it."""

from dataclasses import asdict, dataclass
from typing import Any

from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_member
from core.errors import Conflict
from core.jobs.control import Ticket, cancel, check_cap, ticket_of
from core.jobs.spending import require_prices
from core.judges.council import members_of
from core.judges.scope import Scope, judgeable, responses_to_judge, unjudged_by
from core.judges.stages import (
    CALLING_METHODS,
    FirstStage,
    JudgeQuestions,
    Sorting,
    judge_route,
    llm_part,
)
from core.judges.versions import JudgeView, judge_view, named_judge
from core.models.costs import CostEstimate, estimate_cost, input_tokens_of, total_of
from core.models.route import Route
from core.projects import get_project
from core.workspace import Workspace
from db.enums import JobKind, JobState, JudgeMethod, Role
from db.tables import Budget, Job, Response

_SAMPLE_SIZE = 1000
_VERDICT_TOKENS = 80


@dataclass(frozen=True)
class JudgingPreview:
    # Those that it has not judged yet.
    responses: int
    # None for a judge that calls no model. Worked out from a random sample of the responses.
    estimate: CostEstimate | None


def preview_judging(
    workspace: Workspace, actor: Actor, project_id: int, name: str, scope: Scope
) -> JudgingPreview:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        judge = named_judge(db, project_id, name)
        calling = calling_judges(db, project_id, judge)
        waiting = {
            judge_id: _count_unjudged(db, project_id, judge_id, scope)
            for judge_id in {each.id for each in (judge, *calling)}
        }
        estimates = [_estimate(db, project_id, each, scope, waiting[each.id]) for each in calling]
        return JudgingPreview(waiting[judge.id], total_of(estimates) if estimates else None)


def start_judging(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    name: str,
    scope: Scope,
    *,
    cap: float | None = None,
    lift_cap: bool = False,
    take_over: bool = False,
) -> Ticket:
    """Also resumes, and retries the failed. Nothing happens until a worker has the ticket.

    A job that did not reach its end hands on its cap, and what it spent still counts.
    """
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        get_project(db, project_id, lock=True)
        judge = named_judge(db, project_id, name)
        check_cap(cap)
        budget = unfinished_budget(db, judge) or Budget()
        budget.cap = cap or (None if lift_cap else budget.cap)
        require_prices(budget.cap, _routes(db, project_id, judge))
        db.add(budget)
        db.flush()
        for job in _running(db, judge):
            if not take_over:
                raise Conflict(f"{judge.name} is already at work. Wait for it, or cancel it.")
            cancel(job)
        job = Job(
            project_id=project_id,
            kind=JobKind.JUDGE,
            state=JobState.RUNNING,
            settings={"scope": asdict(scope)},
            budget_id=budget.id,
            rater_id=judge.id,
        )
        db.add(job)
        db.flush()
        return ticket_of(job)


def cancel_judging(workspace: Workspace, actor: Actor, project_id: int, name: str) -> None:
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        for job in _running(db, named_judge(db, project_id, name)):
            cancel(job)


def latest_job(db: Session, judge: JudgeView) -> Job | None:
    own = select(Job).where(Job.rater_id == judge.id)
    return db.exec(own.order_by(col(Job.id).desc()).limit(1)).first()


def unfinished_budget(db: Session, judge: JudgeView) -> Budget | None:
    job = latest_job(db, judge)
    return db.get(Budget, job.budget_id) if job and job.state is not JobState.ENDED else None


def calling_judges(db: Session, project_id: int, judge: JudgeView) -> list[JudgeView]:
    """The judge itself, or a council's members, as far as they call a model."""
    judges = [judge]
    if judge.method is JudgeMethod.COUNCIL:
        judges = [judge_view(each) for each in members_of(db, project_id, judge) if each.method]
    return [each for each in judges if each.method in CALLING_METHODS]


def _count_unjudged(db: Session, project_id: int, judge_id: int, scope: Scope) -> int:
    count = judgeable(project_id, select(func.count())).where(unjudged_by(judge_id))
    return int(db.exec(scope.narrow(db, project_id, count)).one())


def _routes(db: Session, project_id: int, judge: JudgeView) -> dict[str, Route]:
    parts = map(llm_part, calling_judges(db, project_id, judge))
    return {llm["model"]["name"]: judge_route(db, project_id, llm)[1] for llm in parts}


def _running(db: Session, judge: JudgeView) -> list[Job]:
    own = select(Job).where(Job.rater_id == judge.id, Job.state == JobState.RUNNING)
    return list(db.exec(own.with_for_update(key_share=True)))


def _estimate(
    db: Session, project_id: int, judge: JudgeView, scope: Scope, responses: int
) -> CostEstimate:
    llm = llm_part(judge)
    waiting: Any = responses_to_judge(project_id).where(unjudged_by(judge.id))
    # Public ids are random, so the first are a fair sample.
    shuffled = scope.narrow(db, project_id, waiting).order_by(col(Response.public_id))
    sample = db.exec(shuffled.limit(_SAMPLE_SIZE)).all()
    first_stage, questions = FirstStage(judge), JudgeQuestions(db, project_id, llm)
    asked = [questions.about(row) for row in sample if first_stage.sort(row) is not Sorting.PASSED]
    scale = responses / max(len(sample), 1)
    return estimate_cost(
        judge_route(db, project_id, llm)[1],
        round(scale * len(asked)),
        scale * sum(map(input_tokens_of, asked)),
        _VERDICT_TOKENS,
    )
