"""Cancelling a run, and taking it up again."""

from dataclasses import asdict, replace

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.errors import Conflict
from core.items.sets import known_sets
from core.jobs.control import cancel, check_cap, reopen
from core.jobs.routes import mended_route, model_name_of, route_of, why_another_model, with_route
from core.jobs.spending import require_prices
from core.models.choosing import check_overrides
from core.names import clean_name, folded
from core.phrases import excerpt, some_of
from core.projects import get_project
from core.runs.access import own_run
from core.runs.open_cells import has_open_cells
from core.runs.request import ItemChoice, RunRequest
from core.runs.starting import StartedRun
from core.workspace import Workspace
from db.enums import JobState, Role, RunSource
from db.tables import Budget, Job, Run


def find_run(workspace: Workspace, actor: Actor, project_id: int, name: str) -> int | None:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        named = select(Run.id).where(Run.name == clean_name(name, "run's name"))
        return db.exec(named.where(Run.project_id == project_id)).first()


def cancel_run(workspace: Workspace, actor: Actor, run_id: int) -> None:
    with workspace.transaction() as db:
        for job in _jobs(db, _called_run(db, actor, run_id), lock=True):
            cancel(job)


def set_run_cap(workspace: Workspace, actor: Actor, run_id: int, cap: float | None) -> None:
    """It holds at once, for a run that is under way too."""
    with workspace.transaction() as db:
        run = _called_run(db, actor, run_id)
        check_cap(cap)
        require_prices(cap, {model_name_of(db, job): route_of(job) for job in _jobs(db, run)})
        db.get_one(Budget, run.budget_id).cap = cap


def resume_run(
    workspace: Workspace,
    actor: Actor,
    run_id: int,
    request: RunRequest | None = None,
    *,
    only_failed: bool = False,
    take_over: bool = False,
) -> StartedRun:
    """Asks for every cell with no answer, or for the failed ones alone.

    Models that are under way are left to it, unless the caller is to `take_over` their work.
    """
    request = request or RunRequest()
    with workspace.read() as db:
        run = _called_run(db, actor, run_id)
        sets = known_sets(db, run.project_id, request.items.sets)
        _refuse_another_plan(run, replace(request, items=replace(request.items, sets=sets)))
        check_cap(request.cap)
        check_overrides(actor, request.overrides)
        routes = {job.id: mended_route(db, job, request.overrides) for job in _jobs(db, run)}
    with workspace.transaction() as db:
        get_project(db, run.project_id, lock=True)
        budget = db.get_one(Budget, run.budget_id, with_for_update={"key_share": True})
        budget.cap = request.cap or budget.cap
        jobs = _jobs(db, run, lock=True)
        require_prices(budget.cap, {model_name_of(db, job): routes[job.id] for job in jobs})
        tickets = []
        for job in jobs:
            if job.state is JobState.RUNNING and not take_over:
                continue
            if problem := why_another_model(db, job, "run"):
                job.state, job.problem = JobState.STOPPED, problem
            elif job.state is JobState.RUNNING or has_open_cells(db, job, only_failed=only_failed):
                settings = with_route(job, routes[job.id], request.overrides)
                job.settings = settings | {"only_failed": only_failed}
                tickets.append(reopen(job))
        return StartedRun(run.id, tickets)


def _called_run(db: Session, actor: Actor, run_id: int) -> Run:
    run = own_run(db, actor, run_id)
    if run.source is not RunSource.CALLED:
        raise Conflict(f"The run {run.name} was not made by calling a model. Use another name.")
    if run.budget_id is None:
        raise Conflict(f"The run {run.name} came in a release, and has ended. Use another name.")
    return run


def _jobs(db: Session, run: Run, *, lock: bool = False) -> list[Job]:
    jobs = select(Job).where(Job.run_id == run.id).order_by(col(Job.id))
    return list(db.exec(jobs.with_for_update(key_share=True) if lock else jobs))


def _refuse_another_plan(run: Run, request: RunRequest) -> None:
    plan = run.plan or {}

    def refuse(what: str, frozen: object, given: object) -> Conflict:
        return Conflict(
            f"The run {run.name} was started with {what} {frozen}, not {given}. "
            "Give the same to resume it, or use another name."
        )

    for what, given in (("models", request.models), ("conditions", request.conditions)):
        frozen = [each["name"] for each in plan[what]]
        if given and set(map(folded, given)) != set(map(folded, frozen)):
            raise refuse(f"the {what}", some_of(frozen), some_of(given))
    if request.repeats not in (None, plan["repeats"]):
        raise refuse("repeats", plan["repeats"], request.repeats)
    if request.items != ItemChoice():
        for what, chosen in asdict(request.items).items():
            frozen = plan.get("items", {}).get(what, [])
            if set(chosen) != set(frozen):
                raise refuse(what, some_of(frozen) or "unlimited", some_of(chosen) or "unlimited")
    for model in plan["models"]:
        for name, value in request.parameters.items():
            if (frozen_value := model["parameters"].get(name)) != value:
                raise refuse(
                    excerpt(name), "unset" if frozen_value is None else frozen_value, value
                )
