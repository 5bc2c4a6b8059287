"""Freezing a generation, with one job for each of its models."""

from dataclasses import asdict, dataclass
from typing import Any

from sqlmodel import Session, select

from core.accounts.actor import Actor, require_member
from core.errors import InvalidInput
from core.generation.briefs import add_briefs
from core.generation.planning import GenerationPlan, known_choice, plan_in
from core.generation.pools import ensure_pool
from core.generation.request import GenerationRequest
from core.generation.templates import stored_template
from core.jobs.control import Ticket, add_budget, ticket_of
from core.jobs.routes import route_settings
from core.jobs.spending import require_prices
from core.models.names import model_id
from core.names import clean_name, unused_name
from core.projects import get_project
from core.runs.starting import AlreadyStarted
from core.workspace import Workspace
from db.enums import JobKind, JobState, Role
from db.tables import Generation, Job
from db.tables.columns import now


@dataclass(frozen=True)
class StartedGeneration:
    """Nothing is called until its tickets are given to a worker."""

    id: int
    pool_id: int
    tickets: list[Ticket]


def start_generation(
    workspace: Workspace, actor: Actor, project_id: int, request: GenerationRequest
) -> StartedGeneration:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        # Outside the transaction, since nobody should wait for this to save a label.
        plan = plan_in(db, actor, project_id, request)
    require_prices(request.cap, {each.model.name: each.route for each in plan.models})
    with workspace.transaction() as db:
        get_project(db, project_id, lock=True)
        templates = {each: stored_template(db, project_id, each) for each in plan.templates}
        template_ids = {name: template.id for name, template in templates.items()}
        generation = Generation(
            project_id=project_id,
            name=_name(db, project_id, request),
            pool_id=ensure_pool(db, project_id, request.pool_name).id,
            plan=_frozen(db, project_id, request, plan) | {"template_ids": template_ids},
            budget_id=add_budget(db, request.cap),
            created_by=actor.person_id,
        )
        models = {m.model.name: model_id(db, project_id, m.model.name) for m in plan.models}
        jobs = [
            Job(
                project_id=project_id,
                kind=JobKind.GENERATE,
                state=JobState.RUNNING,
                settings=route_settings(each.route, request.overrides),
                budget_id=generation.budget_id,
                model_id=models[each.model.name],
            )
            for each in plan.models
        ]
        db.add_all([generation, *jobs])
        db.flush()
        add_briefs(db, generation.id, plan.asks, models, template_ids)
        return StartedGeneration(generation.id, generation.pool_id, list(map(ticket_of, jobs)))


def _name(db: Session, project_id: int, request: GenerationRequest) -> str:
    earlier = db.exec(select(Generation).where(Generation.project_id == project_id)).all()
    if request.form_id and any(each.plan["form_id"] == request.form_id for each in earlier):
        raise AlreadyStarted("This generation has already been started.")
    taken = {each.name for each in earlier}
    if request.name is None:
        return unused_name(f"{now():%Y-%m-%d}", taken)
    if (name := clean_name(request.name, "generation's name")) in taken:
        raise InvalidInput(f"A generation is already called {name}. Use another name.")
    return name


def _frozen(
    db: Session, project_id: int, request: GenerationRequest, plan: GenerationPlan
) -> dict[str, Any]:
    """It goes into releases, so it holds no address and no name of a key."""
    return {
        "from_taxonomy": request.from_taxonomy,
        "variants": plan.variants,
        "sources": plan.sources,
        "candidates": plan.candidates,
        "strategies": list(plan.templates),
        "items": asdict(known_choice(db, project_id, request.items)),
        "asked_for": [clean_name(name, "model's name") for name in request.models],
        "models": {
            each.model.name: {
                "litellm_name": each.route.litellm_name,
                "parameters": each.route.parameters,
            }
            for each in plan.models
        },
        "form_id": request.form_id,
    }
