"""Records a call at the HTTP client, the one place where every provider's reply is still whole.

litellm's own hooks see a re-serialised body, and for most errors none at all.
"""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from core.providers.loose_json import Json, dig, parse, strings
from core.providers.retry_after import WAIT_HEADERS

# Where the providers put a prompt. Looking only here keeps a prompt as short as "a" from
# matching a request for an access token.
_PROMPT_FIELDS = ("messages", "message", "contents", "input", "inputs", "instances", "prompt")
_KEY_HEADERS = ("authorization", "api-key", "x-api-key", "x-goog-api-key", "x-amz-security-token")


@dataclass
class Exchange:
    """The request that carried the prompt, and what came of it."""

    prompt: str
    request: Json | None = None
    keys: list[str] = field(default_factory=list, repr=False)  # kept only to mask their echoes
    status: int | None = None
    raw: str | None = None
    wait_headers: dict[str, str] = field(default_factory=dict)
    broken_by: Exception | None = None  # what the HTTP client raised in place of a reply


_current: ContextVar[Exchange | None] = ContextVar("exchange", default=None)


@contextmanager
def recording(prompt: str) -> Iterator[Exchange]:
    exchange = Exchange(prompt)
    token = _current.set(exchange)
    try:
        yield exchange
    finally:
        _current.reset(token)


def tap_http_clients() -> None:
    """Call once. Outside `recording`, the clients behave as before."""
    import httpx  # litellm's own client
    import httpx2  # the OpenAI SDK's

    clients: list[Any] = [httpx.Client, httpx2.Client]
    for client in clients:
        client.send = _tapped(client.send)


def _tapped(send: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(send)
    def send_and_record(client: Any, request: Any, **options: Any) -> Any:
        exchange = _current.get()
        if exchange is None or (body := _body_with(exchange.prompt, request)) is None:
            return send(client, request, **options)
        if exchange.request is not None:
            # After some errors litellm rewrites the messages and sends them again, whatever its
            # retry settings. That would measure another prompt, and lose the first reply.
            raise RuntimeError("The prompt was already sent.")
        exchange.request, exchange.keys = body, _keys_in(request)
        try:
            response = send(client, request, **options)
            content = response.read()
        except Exception as error:
            exchange.broken_by = error
            raise
        exchange.status = response.status_code
        exchange.raw = content.decode(errors="replace")
        exchange.wait_headers = {name: response.headers.get(name, "") for name in WAIT_HEADERS}
        return response

    return send_and_record


def _body_with(prompt: str, request: Any) -> Json | None:
    body = parse(request.read())
    texts = strings([dig(body, name) for name in _PROMPT_FIELDS])
    return body if any(prompt.strip() in text for text in texts) else None


def _keys_in(request: Any) -> list[str]:
    values = [request.url.params.get("key"), *map(request.headers.get, _KEY_HEADERS)]
    return [value.removeprefix("Bearer ") for value in values if value]
