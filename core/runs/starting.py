"""Freezing a run, with one job for each of its models."""

from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import insert, literal
from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.errors import Conflict, InvalidInput
from core.jobs.control import Ticket, add_budget, ticket_of
from core.jobs.routes import route_settings
from core.jobs.spending import require_prices
from core.judges.marker_rater import marker_rater
from core.models.names import model_id
from core.names import clean_name
from core.projects import get_project
from core.runs.conditions import condition_id
from core.runs.preview import RunPreview, preview_in
from core.runs.recorded import unused_run_name
from core.runs.request import RunRequest
from core.workspace import Workspace
from db.enums import JobKind, JobState, Role, RunSource
from db.queries import refresh_statistics
from db.tables import Cell, Item, Job, Revision, Run
from db.tables.columns import now


class AlreadyStarted(Conflict):
    pass


@dataclass(frozen=True)
class StartedRun:
    """Nothing is called until its tickets are given to a worker."""

    id: int
    tickets: list[Ticket]


def start_run(
    workspace: Workspace, actor: Actor, project_id: int, request: RunRequest
) -> StartedRun:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        # Once before the transaction too, since nobody should wait for litellm to load.
        preview_in(db, actor, project_id, request)
    with workspace.transaction() as db:
        get_project(db, project_id, lock=True)
        _refuse_second_press(db, project_id, request.form_id)
        preview = preview_in(db, actor, project_id, request)
        if request.expected_hash not in (None, preview.hash):
            raise Conflict("The items or a model changed just now. Check the plan and start again.")
        require_prices(request.cap, {each.model.name: each.route for each in preview.models})
        budget_id = add_budget(db, request.cap)
        run = Run(
            project_id=project_id,
            name=_name(db, project_id, request, preview),
            source=RunSource.CALLED,
            plan=_plan(request, preview),
            hash=preview.hash,
            budget_id=budget_id,
            created_by=actor.person_id,
        )
        db.add(run)
        # Made now, so that the run's jobs do not race to make it.
        marker_rater(db, project_id)
        jobs = [
            Job(
                project_id=project_id,
                kind=JobKind.RUN,
                state=JobState.RUNNING,
                settings=route_settings(each.route, request.overrides) | {"only_failed": False},
                budget_id=budget_id,
                run_id=run.id,
                model_id=model_id(db, project_id, each.model.name),
            )
            for each in preview.models
        ]
        db.add_all(jobs)
        db.flush()
        for job in jobs:
            _add_cells(db, job, preview)
        refresh_statistics(db, preview.estimate.calls)
        return StartedRun(run.id, [ticket_of(job) for job in jobs])


def _refuse_second_press(db: Session, project_id: int, form_id: str | None) -> None:
    plans = db.exec(select(Run.plan).where(Run.project_id == project_id))
    if form_id in {plan.get("form_id") for plan in plans if plan} - {None}:
        raise AlreadyStarted("This run has already been started.")


def _name(db: Session, project_id: int, request: RunRequest, preview: RunPreview) -> str:
    if request.name is None:
        count = len(preview.models)
        models = preview.models[0].model.name[:150] if count == 1 else f"{count} models"
        return unused_run_name(db, project_id, f"{models} {now():%Y-%m-%d}")
    name = clean_name(request.name, "run's name")
    if unused_run_name(db, project_id, name) != name:
        raise InvalidInput(f"A run is already called {name}. Use another name.")
    return name


def _plan(request: RunRequest, preview: RunPreview) -> dict[str, Any]:
    """It goes into releases, so it holds no address and no name of a key."""
    return {
        "models": [
            {name: value for name, value in vars(each.model).items() if name != "route"}
            | {"litellm_name": each.route.litellm_name, "parameters": each.route.parameters}
            for each in preview.models
        ],
        "conditions": [asdict(condition) for condition in preview.conditions],
        "repeats": preview.repeats,
        "items": asdict(preview.choice),
        "form_id": request.form_id,
    }


def _add_cells(db: Session, job: Job, preview: RunPreview) -> None:
    names = ["revision_id", "run_id", "model_id", "condition_id", "repeat"]
    conditions = [(each, condition_id(db, job.project_id, each)) for each in preview.conditions]
    # A whole repeat comes before the next, so that a run that stops early is still of use.
    for repeat in range(preview.repeats):
        for condition, id_ in conditions:
            shared = map(literal, [job.run_id, job.model_id, id_, repeat])
            cells = preview.choice.select(job.project_id, Revision.id, *shared)
            if condition.shows_choices:
                cells = cells.where(col(Revision.choices) != ())
            db.exec(insert(Cell).from_select(names, cells.order_by(Item.id)))
