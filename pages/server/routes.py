"""The routes of the screens that work by keys. Each screen's are loaded on first use."""

from importlib import import_module

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from pages.server.endpoints import Endpoint
from pages.server.warm_up import wait_for_imports

# Each has `ENDPOINTS`, which answer at /api/SCREEN/NAME.
MODULES = {
    "adjudication": "pages.adjudication.routes",
    "desk": "pages.desk.routes",
    "drafts": "pages.editor.routes",
    "review": "pages.review.routes",
    "triage": "pages.triage.routes",
}
_loaded: dict[str, dict[str, Endpoint]] = {}


def endpoints_of(screen: str) -> dict[str, Endpoint]:
    wait_for_imports()
    endpoints: dict[str, Endpoint] = import_module(MODULES[screen]).ENDPOINTS
    return endpoints


async def _answer(request: Request) -> Response:
    screen, name = request.path_params["screen"], request.path_params["name"]
    if screen in MODULES and screen not in _loaded:
        _loaded[screen] = await run_in_threadpool(endpoints_of, screen)
    if endpoint := _loaded.get(screen, {}).get(name):
        return await endpoint(request)
    return JSONResponse({"error": "Demur has no such route. Reload the page."}, 404)


SCREEN_ROUTES = [Route("/api/{screen}/{name}", _answer, methods=["POST"])]
