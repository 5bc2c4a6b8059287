"""Whose request this is, and in which project."""

from typing import Any

from starlette.requests import Request

from core.accounts.actor import Actor
from core.errors import NotAllowed
from core.workspace import Workspace
from pages.server.cookie import actor_of
from pages.server.process import served_workspace


def scope_of(request: Request, body: dict[str, Any]) -> tuple[Workspace, Actor, int]:
    """A page that was left open must not put its work down to whoever signs in next."""
    actor = actor_of(request)
    if actor.person_id != body["person"]:
        raise NotAllowed("Someone else has signed in on this browser. Reload the page.")
    return served_workspace(), actor, body["project"]
