"""The shape of the app's own routes: a small JSON object in, and one out."""

import json
from collections.abc import Awaitable, Callable
from enum import StrEnum
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from core.errors import Conflict, DemurError, InvalidInput, NotAllowed, NotFound
from core.providers.loose_json import storable_json

MAX_BODY_BYTES = 10_000
MAX_NOTE_BODY_BYTES = 100_000
# Holds two versions of a triplet with every field at its limit, in any script.
MAX_TEXT_BODY_BYTES = 4_000_000
_STATUS = {InvalidInput: 400, NotAllowed: 403, NotFound: 404, Conflict: 409}

Member = TypeVar("Member", bound=StrEnum)
Handler = Callable[[Request, dict[str, Any]], Response]
Endpoint = Callable[[Request], Awaitable[Response]]


def json_endpoint(
    most_bytes: int = MAX_BODY_BYTES, /, **fields: type
) -> Callable[[Handler], Endpoint]:
    """The handler runs in a thread, with a body whose fields have the given types."""

    def decorate(handler: Handler) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            try:
                response = await run_in_threadpool(
                    handler, request, await _body(request, fields, most_bytes)
                )
            except DemurError as error:
                response = JSONResponse({"error": str(error)}, _STATUS.get(type(error), 503))
            response.headers["Cache-Control"] = "no-store"
            # Streamlit's socket lacks TCP_NODELAY, so on an open connection the body waits 40 ms.
            response.headers["Connection"] = "close"
            return response

        return endpoint

    return decorate


async def _body(request: Request, fields: dict[str, type], most_bytes: int) -> dict[str, Any]:
    received = b""
    async for chunk in request.stream():
        received += chunk
        if len(received) > most_bytes:
            raise InvalidInput(f"The request is over {most_bytes:,} bytes. Shorten the text.")
    try:
        # A reply may repeat what was sent, and half of a character cannot be sent back.
        body = storable_json(json.loads(received))
    except (ValueError, RecursionError):
        body = None
    is_json = request.headers.get("content-type", "").startswith("application/json")
    if not is_json or not isinstance(body, dict):
        raise InvalidInput("Send a JSON object, as application/json.")
    for name, kind in fields.items():
        if not _is(body.get(name), kind):
            raise _unusable(name)
    return body


def row_ids(given: object, name: str) -> tuple[int, ...]:
    """Those of a single item or a triplet, or none."""
    if not isinstance(given, list) or len(given) > 3 or not all(_is(id_, int) for id_ in given):
        raise _unusable(name)
    return tuple(given)


def texts(given: list[object], name: str) -> list[str]:
    found = [each for each in given if isinstance(each, str)]
    if len(found) < len(given):
        raise _unusable(name)
    return found


def member_of(kind: type[Member], given: str) -> Member:
    if given not in list(kind):
        raise _unusable(kind.__name__.lower())
    return kind(given)


def _is(value: Any, kind: type) -> bool:
    return type(value) is kind and (type(value) is not int or 0 <= value < 2**31)


def _unusable(name: str) -> InvalidInput:
    return InvalidInput(f"The request has no usable `{name}`.")
