"""Cancelling a generation, and taking it up again."""

from sqlmodel import Session, select

from core.accounts.actor import Actor, require_member, require_role
from core.errors import Conflict, NotFound
from core.generation.open_briefs import UNANSWERED, briefs_of
from core.generation.planning import known_choice
from core.generation.request import GenerationRequest
from core.generation.starting import StartedGeneration
from core.jobs.control import cancel, check_cap, jobs_sharing, reopen
from core.jobs.routes import mended_route, model_name_of, why_another_model, with_route
from core.jobs.spending import require_prices
from core.models.choosing import check_overrides
from core.names import clean_name, folded
from core.phrases import some_of
from core.projects import get_project
from core.workspace import Workspace
from db.enums import JobState, Role
from db.tables import Brief, Budget, Generation, Pool


def find_generation(workspace: Workspace, actor: Actor, project_id: int, name: str) -> int | None:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        named = Generation.name == clean_name(name, "generation's name")
        own = select(Generation.id).where(Generation.project_id == project_id)
        return db.exec(own.where(named)).first()


def get_generation(db: Session, actor: Actor, generation_id: int) -> Generation:
    require_role(db, actor, Role.LEAD)
    if (generation := db.get(Generation, generation_id)) is None:
        raise NotFound("There is no such generation. Reload the page.")
    require_member(db, actor, generation.project_id, Role.LEAD)
    return generation


def cancel_generation(workspace: Workspace, actor: Actor, generation_id: int) -> None:
    with workspace.transaction() as db:
        for job in jobs_sharing(db, get_generation(db, actor, generation_id).budget_id, lock=True):
            cancel(job)


def resume_generation(
    workspace: Workspace,
    actor: Actor,
    generation_id: int,
    request: GenerationRequest | None = None,
    *,
    take_over: bool = False,
) -> StartedGeneration:
    """Asks for every brief with no answer. A refusal or broken JSON is an answer, and stands.

    Models that are under way are left to it, unless the caller is to `take_over` their work.
    """
    request = request or GenerationRequest()
    with workspace.read() as db:
        generation = get_generation(db, actor, generation_id)
        _refuse_another_plan(db, generation, request)
        check_cap(request.cap)
        check_overrides(actor, request.overrides)
        jobs = jobs_sharing(db, generation.budget_id)
        routes = {job.id: mended_route(db, job, request.overrides) for job in jobs}
    with workspace.transaction() as db:
        get_project(db, generation.project_id, lock=True)
        budget = db.get_one(Budget, generation.budget_id, with_for_update={"key_share": True})
        budget.cap = request.cap or budget.cap
        jobs = jobs_sharing(db, generation.budget_id, lock=True)
        require_prices(budget.cap, {model_name_of(db, job): routes[job.id] for job in jobs})
        tickets = []
        for job in (job for job in jobs if take_over or job.state is not JobState.RUNNING):
            unanswered = briefs_of(generation, job, Brief.id).where(UNANSWERED).limit(1)
            if job.state is JobState.ENDED and db.exec(unanswered).first() is None:
                continue
            if problem := why_another_model(db, job, "generation"):
                job.state, job.problem = JobState.STOPPED, problem
            else:
                job.settings = with_route(job, routes[job.id], request.overrides)
                tickets.append(reopen(job))
        return StartedGeneration(generation.id, generation.pool_id, tickets)


def _refuse_another_plan(db: Session, generation: Generation, request: GenerationRequest) -> None:
    plan, items = generation.plan, known_choice(db, generation.project_id, request.items)
    source = "the taxonomy" if plan["from_taxonomy"] else "seeds"
    frozen_and_given = {
        "the models": (plan["asked_for"], request.models),
        "the source": ([source], ["the taxonomy"] if request.from_taxonomy else []),
        "variants": ([plan["variants"]], [] if request.variants is None else [request.variants]),
        "the strategies": (plan["strategies"], request.strategies),
        "the pool": (
            [db.get_one(Pool, generation.pool_id).name],
            [request.pool] if request.pool else [],
        ),
        **{f"the {what}": (plan["items"][what], given) for what, given in vars(items).items()},
        **{
            f"{name}'s {parameter}": ([model["parameters"].get(parameter, "unset")], [value])
            for name, model in plan["models"].items()
            for parameter, value in request.parameters.items()
        },
    }
    for what, (frozen, given) in frozen_and_given.items():
        if given and {folded(str(each)) for each in given} != {folded(str(e)) for e in frozen}:
            raise Conflict(
                f"The generation {generation.name} was started with {what} "
                f"{some_of(frozen) or 'unlimited'}, not {some_of(given)}. "
                "Give the same to resume it, or use another name."
            )
