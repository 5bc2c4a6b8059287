"""The way to a job's model: frozen when the job starts, and mended when it resumes."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from sqlmodel import Session

from core.models.registry import checked_route, view_of
from core.models.route import Route
from db.tables import Job, Model


def route_settings(route: Route, overrides: Mapping[str, Any]) -> dict[str, Any]:
    return {"routes": [asdict(route)], "overrides": dict(overrides)}


def with_route(job: Job, route: Route, overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Its settings for a new attempt."""
    return job.settings | {
        # Each attempt's is kept, since one model can differ by the way to it.
        "routes": [*job.settings["routes"], asdict(route)],
        "overrides": job.settings["overrides"] | overrides,
    }


def route_of(job: Job) -> Route:
    return Route(**job.settings["routes"][-1])


def model_name_of(db: Session, job: Job) -> str:
    return db.get_one(Model, job.model_id).name


def why_another_model(db: Session, job: Job, work: str) -> str | None:
    frozen, registered = route_of(job).litellm_name, db.get_one(Model, job.model_id).litellm_name
    if registered in (None, frozen):
        return None
    return (
        f"This {work} froze it as {frozen}, and it is now {registered}. Start a new {work} for it."
    )


def mended_route(db: Session, job: Job, overrides: Mapping[str, Any]) -> Route:
    """What is asked stays frozen. The address, key, price and limits follow the registry."""
    route, registered = route_of(job), view_of(db.get_one(Model, job.model_id)).route
    if registered and registered.litellm_name == route.litellm_name:
        route = replace(registered, parameters=route.parameters)
    return checked_route(route.with_flags(job.settings["overrides"] | overrides))
