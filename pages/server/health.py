"""For a container's health check or a monitor. Anyone may ask, so it gives no reasons."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from core.health import database_answers
from pages.server.process import served_workspace


def _health(_request: Request) -> Response:
    answers = database_answers(served_workspace())
    return JSONResponse(
        {"database": answers}, 200 if answers else 503, headers={"Cache-Control": "no-store"}
    )


HEALTH_ROUTES = [Route("/api/health", _health)]
