"""The shape of the app's own routes: a small JSON object in, and one out."""

import json
from collections.abc import Awaitable, Callable
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from core.errors import Conflict, DemurError, InvalidInput, NotAllowed, NotFound

MAX_BODY_BYTES = 10_000
_STATUS = {InvalidInput: 400, NotAllowed: 403, NotFound: 404, Conflict: 409}

Handler = Callable[[Request, dict[str, Any]], Response]


def json_endpoint(**fields: type) -> Callable[[Handler], Callable[[Request], Awaitable[Response]]]:
    """The handler runs in a thread, with a body whose fields have the given types."""

    def decorate(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            try:
                response = await run_in_threadpool(handler, request, await _body(request, fields))
            except DemurError as error:
                response = JSONResponse({"error": str(error)}, _STATUS.get(type(error), 503))
            response.headers["Cache-Control"] = "no-store"
            return response

        return endpoint

    return decorate


async def _body(request: Request, fields: dict[str, type]) -> dict[str, Any]:
    received = b""
    async for chunk in request.stream():
        received += chunk
        if len(received) > MAX_BODY_BYTES:
            raise InvalidInput(f"The request is over {MAX_BODY_BYTES:,} bytes.")
    try:
        body = json.loads(received)
    except (ValueError, RecursionError):
        body = None
    is_json = request.headers.get("content-type", "").startswith("application/json")
    if not is_json or not isinstance(body, dict):
        raise InvalidInput("Send a JSON object, as application/json.")
    for name, kind in fields.items():
        if type(body.get(name)) is not kind or (kind is int and not 0 <= body[name] < 2**31):
            raise InvalidInput(f"The request has no usable `{name}`.")
    return body
