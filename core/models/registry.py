"""Registering the models that runs and judges call."""

from dataclasses import asdict, dataclass, replace

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.errors import Conflict, NotFound
from core.models.names import named_model
from core.models.route import ROUTE_FIELDS, Route, check_numbers
from core.names import clean_name
from core.phrases import excerpt, some_of
from core.projects import get_project
from core.providers.call import check_model, known_price
from core.workspace import Workspace
from db.enums import JudgeMethod, JudgmentStatus, Outcome, ReplyStatus, Role, RunSource, Weights
from db.tables import Brief, Cell, Job, Model, Rater, Reply, Response, Run, Score


@dataclass(frozen=True)
class ModelView:
    name: str
    # None for one that is known only from imported responses, or from a run by litellm name.
    route: Route | None = None
    developer: str | None = None
    jurisdiction: str | None = None
    weights: Weights | None = None
    access_path: str | None = None


def view_of(model: Model) -> ModelView:
    route = _stored_route(model) if model.litellm_name else None
    return ModelView(
        model.name, route, model.developer, model.jurisdiction, model.weights, model.access_path
    )


def _stored_route(model: Model) -> Route:
    columns = {name: getattr(model, name) for name in ROUTE_FIELDS}
    return Route(**{name: value for name, value in columns.items() if value is not None})


def models_of(db: Session, project_id: int) -> list[Model]:
    return list(db.exec(select(Model).where(Model.project_id == project_id).order_by(Model.name)))


def list_models(workspace: Workspace, actor: Actor, project_id: int) -> list[ModelView]:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return [view_of(model) for model in models_of(db, project_id)]


def registered_model(db: Session, project_id: int, name: str) -> tuple[Model, Route]:
    model = named_model(db, project_id, clean_name(name, "model's name"))
    route = view_of(model).route if model else None
    if model is None or route is None:
        known = some_of(each.name for each in models_of(db, project_id) if each.litellm_name)
        raise NotFound(
            f"No model `{excerpt(name)}` is registered. Found: {known or 'none'}. "
            "Register it on the Models page, or with `demur models add`."
        )
    return model, route


def checked_route(route: Route) -> Route:
    """With litellm's price, unless one is given or a base URL leads elsewhere. Loads litellm."""
    route = _tidied(route)
    check_numbers(route)
    check_model(route.endpoint)
    price = None if route.has_price or route.api_base else known_price(route.litellm_name)
    return replace(route, input_price=price[0], output_price=price[1]) if price else route


def _tidied(route: Route) -> Route:
    return replace(
        route,
        litellm_name=clean_name(route.litellm_name, "model's litellm name"),
        api_base=(route.api_base or "").strip() or None,
        key_variable=(route.key_variable or "").strip() or None,
    )


def _as_given_by(actor: Actor, route: Route, before: Model | None) -> Route:
    """A lead may change the price or the limits of the operator's model, and leave it theirs."""
    if actor.person_id is None:
        return route
    earlier = before and view_of(before).route
    kept = earlier and earlier.set_by_operator and earlier.destination == route.destination
    return replace(route, set_by_operator=bool(kept))


def save_model(
    workspace: Workspace, actor: Actor, project_id: int, model: ModelView, *, new: bool
) -> ModelView:
    """Runs keep the parameters that they began with. A `new` one may not replace another."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        route = model.route and _tidied(model.route)
        name = clean_name(
            model.name.strip() or (route.litellm_name if route else ""), "model's name"
        )
        route = route and _as_given_by(actor, route, named_model(db, project_id, name))
    # Outside the transaction: nobody should wait for litellm to load to save a label.
    route = route and checked_route(route)
    with workspace.transaction() as db:
        get_project(db, project_id, lock=True)
        row = named_model(db, project_id, name) or Model(project_id=project_id, name=name)
        if new and row.litellm_name:
            raise Conflict(f"A model is already called {name}. Change it, or use another name.")
        if route:
            _refuse_another_model(db, row, route)
            row.sqlmodel_update(asdict(route) | {"next_call_at": None})
        row.developer = _optional(model.developer, "developer")
        row.jurisdiction = _optional(model.jurisdiction, "jurisdiction")
        row.access_path = _optional(model.access_path, "access path")
        row.weights = model.weights
        db.add(row)
        return view_of(row)


def remove_model(workspace: Workspace, actor: Actor, project_id: int, name: str) -> None:
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        get_project(db, project_id, lock=True)
        model, _ = registered_model(db, project_id, name)
        judges = select(Rater.definition).where(
            Rater.project_id == project_id, Rater.method == JudgeMethod.LLM
        )
        judging = any(each and each["model"]["name"] == model.name for each in db.exec(judges))
        if judging or _is_used(db, model, Cell):
            raise Conflict(f"{model.name} is part of a run or a judge, so it has to stay.")
        if _is_used(db, model, Job) or _is_used(db, model, Brief) or _is_used(db, model, Score):
            raise Conflict(f"{model.name} is a generator or a scorer, so it has to stay.")
        db.delete(model)


def _is_used(db: Session, model: Model, table: type[Cell | Job | Brief | Score]) -> bool:
    return db.exec(select(table.id).where(table.model_id == model.id).limit(1)).first() is not None


def _optional(text: str | None, what: str) -> str | None:
    return clean_name(text, what) if text and text.strip() else None


def _refuse_another_model(db: Session, model: Model, route: Route) -> None:
    """One name must never stand for the responses of two models."""
    if model.id is None or model.litellm_name == route.litellm_name:
        return
    answered = (
        select(Run.id)
        .select_from(Response)
        .join(Cell)
        .join(Run)
        .where(Cell.model_id == model.id, Run.source == RunSource.CALLED)
        .where(col(Response.outcome) != Outcome.FAILED)
    )
    wrote = select(Brief.id).join(Reply).where(Reply.status != ReplyStatus.FAILED)
    scored = select(Score.id).where(Score.status != JudgmentStatus.FAILED)
    work = (
        answered,
        wrote.where(Brief.model_id == model.id),
        scored.where(Score.model_id == model.id),
    )
    called_as = model.litellm_name or _planned_as(db, model) or model.name
    if called_as != route.litellm_name and any(db.exec(each.limit(1)).first() for each in work):
        raise Conflict(
            f"{model.name} has answered as {called_as}. "
            f"Register {route.litellm_name} under another name."
        )


def _planned_as(db: Session, model: Model) -> str | None:
    """A model from a release is not registered, and only its runs say what was called."""
    called = select(Run.plan).where(
        Run.project_id == model.project_id, Run.source == RunSource.CALLED
    )
    planned = (each for plan in db.exec(called) for each in (plan or {}).get("models", ()))
    return next((each.get("litellm_name") for each in planned if each["name"] == model.name), None)
