"""Freezing a run, and stopping and resuming it. `core.runs.job` makes its calls."""

from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import insert, literal
from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_role
from core.errors import Conflict, InvalidInput, NotFound
from core.judges.marker_rater import marker_rater_id
from core.names import clean_name
from core.projects import get_project
from core.providers.call import check_endpoint
from core.providers.evidence import Endpoint
from core.runs.recorded import unused_run_name
from core.runs.subjects import model_id, plain_condition_id
from core.workspace import Workspace
from db.enums import ItemStatus, Role, RunSource, RunState
from db.tables import CURRENT_REVISION, Cell, Item, Revision, Run
from db.tables.columns import now

MAX_REPEATS = 100
MAX_CONCURRENCY = 256
DEFAULT_CONCURRENCY = 8


@dataclass(frozen=True)
class RunRequest:
    """What is left as None takes its default, or on a resume, its earlier value."""

    model: str
    name: str | None = None
    api_base: str | None = None
    key_variable: str | None = None
    repeats: int | None = None
    concurrency: int | None = None
    parameters: dict[str, Any] = field(default_factory=dict)
    # The same for every press of one form's button, so that a double click is paid for once.
    form_id: str | None = None


class AlreadyStarted(Conflict):
    pass


@dataclass(frozen=True)
class Attempt:
    run_id: int
    number: int


def endpoint_of(plan: dict[str, Any]) -> Endpoint:
    route = plan["routes"][-1]
    return Endpoint(plan["model"], route["api_base"], route["key_variable"], plan["parameters"])


def _runnable(project_id: int, *columns: Any) -> Any:
    return (
        select(*columns)
        .select_from(Item)
        .join(Revision, CURRENT_REVISION)
        .where(Item.project_id == project_id, Item.status == ItemStatus.ACCEPTED)
        .where(col(Revision.prompt).is_not(None))
    )


def count_runnable(workspace: Workspace, actor: Actor, project_id: int) -> int:
    with workspace.read() as db:
        require_role(db, actor, Role.LEAD)
        return int(db.exec(_runnable(project_id, func.count())).one())


def plan_run(workspace: Workspace, actor: Actor, project_id: int, request: RunRequest) -> Attempt:
    """Freezes the accepted items as a new run, or resumes the run of that name."""
    with workspace.read() as db:
        require_role(db, actor, Role.LEAD)
        plan = _plan(request, _named_run(db, project_id, request.name))
    # Outside the transaction: it loads litellm, and nobody should wait for that to save a label.
    check_endpoint(endpoint_of(plan))
    with workspace.transaction() as db:
        get_project(db, project_id, lock=True)
        run = _named_run(db, project_id, request.name)
        plan = _plan(request, run)
        if run is None:
            _refuse_second_press(db, project_id, request.form_id)
            run = _freeze(db, actor, project_id, request.name, plan | {"form_id": request.form_id})
        else:
            run.plan = plan
            _reopen(run)
        run.concurrency = request.concurrency or run.concurrency
        return Attempt(run.id, run.attempt)


def resume_run(workspace: Workspace, actor: Actor, run_id: int) -> Attempt:
    """Asks again for every cell with no answer, the failed ones too."""
    with workspace.read() as db:
        run = _called_run(db, actor, run_id)
        project_id, request = run.project_id, RunRequest((run.plan or {})["model"], run.name)
    return plan_run(workspace, actor, project_id, request)


def stop_run(workspace: Workspace, actor: Actor, run_id: int) -> None:
    """Calls in flight still end and are stored."""
    with workspace.transaction() as db:
        run = _called_run(db, actor, run_id)
        if run.state is RunState.RUNNING:
            run.state = RunState.STOPPED


def _called_run(db: Session, actor: Actor, run_id: int) -> Run:
    require_role(db, actor, Role.LEAD)
    run = db.get(Run, run_id)
    if run is None or run.source is not RunSource.CALLED:
        raise NotFound("There is no such run to stop or resume. Reload the page.")
    return run


def _named_run(db: Session, project_id: int, name: str | None) -> Run | None:
    if name is None:
        return None
    named = select(Run).where(Run.name == clean_name(name, "run's name"))
    return db.exec(named.where(Run.project_id == project_id)).first()


def _refuse_second_press(db: Session, project_id: int, form_id: str | None) -> None:
    plans = db.exec(select(Run.plan).where(Run.project_id == project_id))
    if form_id in {plan.get("form_id") for plan in plans if plan} - {None}:
        raise AlreadyStarted("This run has already been started.")


def _plan(request: RunRequest, earlier: Run | None) -> dict[str, Any]:
    if request.repeats is not None and not 1 <= request.repeats <= MAX_REPEATS:
        raise InvalidInput(f"Give from 1 to {MAX_REPEATS} repeats.")
    if request.concurrency is not None and not 1 <= request.concurrency <= MAX_CONCURRENCY:
        raise InvalidInput(f"Give a concurrency from 1 to {MAX_CONCURRENCY}.")
    frozen = {
        "model": clean_name(request.model, "model's name"),
        "repeats": request.repeats,
        "parameters": request.parameters or None,
    }
    given = {key: value for key, value in frozen.items() if value is not None}
    route = {"api_base": request.api_base, "key_variable": request.key_variable}
    if earlier is None:
        return {"repeats": 1, "parameters": {}, "routes": [route | {"attempt": 1}]} | given
    if earlier.plan is None:
        raise Conflict(f"The run {earlier.name} was not made by calling a model. Use another name.")
    for key, value in given.items():
        if earlier.plan[key] != value:
            raise Conflict(
                f"The run {earlier.name} was started with {key} {earlier.plan[key]}, not {value}. "
                "Give the same to resume it, or use another name."
            )
    # The way to a model may be mended on a resume, so each attempt's is kept.
    routes = earlier.plan["routes"]
    changes = {key: value for key, value in route.items() if value}
    return earlier.plan | {
        "routes": [*routes, routes[-1] | changes | {"attempt": earlier.attempt + 1}]
    }


def _reopen(run: Run) -> None:
    run.attempt += 1
    run.attempt_started_at = now()
    run.state = RunState.RUNNING
    run.problem = None


def _freeze(
    db: Session, actor: Actor, project_id: int, name: str | None, plan: dict[str, Any]
) -> Run:
    if not db.exec(_runnable(project_id, func.count())).one():
        raise InvalidInput(
            "There is no accepted item with a prompt to run. Write and review some, or import them."
        )
    default_name = unused_run_name(db, project_id, f"{plan['model'][:150]} {now():%Y-%m-%d}")
    run = Run(
        project_id=project_id,
        name=clean_name(name or default_name, "run's name"),
        source=RunSource.CALLED,
        state=RunState.RUNNING,
        plan=plan,
        concurrency=DEFAULT_CONCURRENCY,
        created_by=actor.person_id,
    )
    db.add(run)
    # Made now, so that the run's threads do not race to make it.
    marker_rater_id(db, project_id)
    shared = [run.id, model_id(db, project_id, plan["model"]), plain_condition_id(db, project_id)]
    columns = ["revision_id", "run_id", "model_id", "condition_id", "repeat"]
    for repeat in range(plan["repeats"]):
        cells = _runnable(project_id, Revision.id, *map(literal, [*shared, repeat]))
        db.exec(insert(Cell).from_select(columns, cells.order_by(Item.id)))
    return run
