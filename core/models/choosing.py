"""A model as someone names it for a job: registered, or by its litellm name."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from sqlmodel import Session

from core.accounts.actor import Actor
from core.errors import InvalidInput, NotAllowed
from core.models.costs import CostEstimate
from core.models.names import named_model
from core.models.registry import ModelView, checked_route, view_of
from core.models.route import Route
from core.names import clean_name
from core.providers.call import Caller

FICTIONAL_PREFIX = "fictional-"


@dataclass(frozen=True)
class ModelPreview:
    model: ModelView
    route: Route
    estimate: CostEstimate
    # Why this process could not call it, such as a key that is not set.
    problem: str | None


def model_called(db: Session, project_id: int, name: str) -> ModelView:
    name = clean_name(name, "model's name")
    row = named_model(db, project_id, name)
    return view_of(row) if row else ModelView(name)


def check_overrides(actor: Actor, overrides: Mapping[str, Any]) -> None:
    """They count as the operator's word on which key may go where."""
    if overrides and actor.person_id is not None:
        raise NotAllowed("Only a command can override a model. Change it on the Models page.")


def route_for(
    model: ModelView, overrides: Mapping[str, Any], parameters: Mapping[str, Any]
) -> Route:
    """`overrides` replace fields of its route, and `parameters` are laid over its own."""
    if model.route is None and model.name.startswith(FICTIONAL_PREFIX):
        raise InvalidInput(
            f"{model.name} is one of the demo's fictional models, and cannot be called. "
            "Choose a real model in its place."
        )
    route = (model.route or Route(model.name)).with_flags(overrides)
    return checked_route(replace(route, parameters={**route.parameters, **parameters}))


def why_not_callable(route: Route) -> str | None:
    try:
        Caller(route.endpoint)
    except InvalidInput as error:
        return str(error)
    return None
