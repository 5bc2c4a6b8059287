"""Records a call at the HTTP client, the one place where every provider's reply is still whole.

litellm's own hooks see a re-serialised body, and for most errors none at all.
"""

import functools
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from core.providers.confinement import Confinement
from core.providers.connections import Connections
from core.providers.delivery import carries_prompt, left_out
from core.providers.evidence import Question
from core.providers.loose_json import Json, parse
from core.providers.retry_after import WAIT_HEADERS
from core.providers.shapes import is_known
from core.providers.vectors import lists_vectors

_KEY_HEADERS = ("authorization", "api-key", "x-api-key", "x-goog-api-key", "x-amz-security-token")


@dataclass
class Exchange:
    """The request that carried the prompt, and what came of it."""

    question: Question
    request: Json | None = None
    left_out: str | None = None  # what the request lacked, for which it was held back
    keys: list[str] = field(default_factory=list, repr=False)  # kept only to mask their echoes
    status: int | None = None
    raw: str | None = None
    body: Any = None  # None if `raw` is not JSON
    wait_headers: dict[str, str] = field(default_factory=dict)
    seconds: float | None = None
    broken_by: Exception | None = None  # what the HTTP client raised in place of a reply


class _Recorded(BaseException):
    """Leaves litellm, past its `except Exception`, once it has nothing to add.

    Its own reading, pricing and logging of a reply would take most of a call's CPU time. After
    some errors it would also rewrite the messages and send them again, whatever its settings.
    """


_Call = tuple[Exchange, Connections, Confinement | None]
_current: ContextVar[_Call | None] = ContextVar("call", default=None)


@contextmanager
def recording(
    exchange: Exchange, connections: Connections, confinement: Confinement | None = None
) -> Iterator[None]:
    """The block is left early, unless the reply is in a format that only litellm can read."""
    token = _current.set((exchange, connections, confinement))
    try:
        yield
    except _Recorded:
        pass
    finally:
        _current.reset(token)


def tap_http_clients() -> None:
    """Call once. Outside `recording`, the clients behave as before."""
    import httpx  # litellm's own client, which it also hands to the OpenAI SDK
    import httpx2  # the SDK's, where it is handed none

    clients: list[Any] = [httpx.Client, httpx2.Client]
    for client in clients:
        client.send = _tapped(client.send, can_borrow=client is httpx.Client)


def _tapped(send: Callable[..., Any], *, can_borrow: bool) -> Callable[..., Any]:
    @functools.wraps(send)
    def send_and_record(client: Any, request: Any, **options: Any) -> Any:
        if (current := _current.get()) is None:
            return send(client, request, **options)
        exchange, connections, confinement = current
        body = parse(request.read())
        is_question = carries_prompt(body, exchange.question)
        if confinement:
            confinement.apply(request, is_question=is_question)
            options["follow_redirects"] = False  # httpx would take most key headers along
        if not is_question:
            return send(client, request, **options)
        # Some providers embed one text a request. The first error ends them, and the last is kept.
        if exchange.request is not None and not exchange.question.embed:
            raise _Recorded
        exchange.request, exchange.keys = body, _keys_in(request)
        exchange.left_out = left_out(body, exchange.question)
        if exchange.left_out:
            raise _Recorded
        with connections.borrowed() if can_borrow else nullcontext(client) as sender:
            response = _record(exchange, lambda: send(sender, request, **options))
        if response is None or response.status_code >= 300 or _can_be_read(exchange):
            raise _Recorded
        return response

    return send_and_record


def _can_be_read(exchange: Exchange) -> bool:
    if exchange.question.embed:
        return lists_vectors(exchange.body, exchange.request)
    return is_known(exchange.body)


def _record(exchange: Exchange, send: Callable[[], Any]) -> Any:
    exchange.status = exchange.raw = exchange.body = None
    start = time.monotonic()
    try:
        response = send()
        content = response.read()
    except Exception as error:
        exchange.broken_by = error.with_traceback(None)
        return None
    finally:
        exchange.seconds = (exchange.seconds or 0.0) + time.monotonic() - start
    exchange.status = response.status_code
    exchange.raw = content.decode(errors="replace")
    exchange.body = parse(exchange.raw.removeprefix("\ufeff"))
    exchange.wait_headers = {name: response.headers.get(name, "") for name in WAIT_HEADERS}
    return response


def _keys_in(request: Any) -> list[str]:
    values = [request.url.params.get("key"), *map(request.headers.get, _KEY_HEADERS)]
    return [value.removeprefix("Bearer ") for value in values if value]
