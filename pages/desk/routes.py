"""The desk talks to these routes, because a Streamlit rerun for each key would be slow."""

from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from core.labeling.desk import give_label, next_responses
from pages.server.cookie import actor_of
from pages.server.endpoints import json_endpoint
from pages.server.process import served_workspace

NEXT_PATH, LABEL_PATH = "/api/desk/next", "/api/desk/label"


@json_endpoint(project=int)
def _next(request: Request, body: dict[str, Any]) -> Response:
    responses = next_responses(served_workspace(), actor_of(request), body["project"])
    return JSONResponse({"responses": [vars(response) for response in responses]})


@json_endpoint(project=int, response=str, label=str)
def _label(request: Request, body: dict[str, Any]) -> Response:
    actor = actor_of(request)
    give_label(served_workspace(), actor, body["project"], body["response"], body["label"])
    return JSONResponse({"saved": True})


DESK_ROUTES = [
    Route(NEXT_PATH, _next, methods=["POST"]),
    Route(LABEL_PATH, _label, methods=["POST"]),
]
