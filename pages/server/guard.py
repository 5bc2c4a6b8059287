"""Keeps other sites out of the app, and the app away from other sites."""

from functools import cache
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from pages.server.address import is_loopback
from pages.server.proxy import came_through_proxy
from pages.server.settings import serves_only_this_machine

# Whatever slips into a page, the browser loads nothing from elsewhere.
_POLICY = (
    "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; "
    "form-action 'self'; frame-ancestors 'self'"
)


@cache
def _explain_once() -> None:
    """A browser whose WebSocket is refused shows only a page that never loads."""
    print(
        "Refused a request whose Origin is not its Host. If pages do not load behind your proxy, "
        "start Demur with --public-url and the address that people open.",
        flush=True,
    )


def _refusal(headers: Headers) -> str | None:
    host = headers.get("host", "")
    try:
        # A site can point its own name at 127.0.0.1, and would then count as the same origin.
        is_local = is_loopback(urlsplit(f"//{host}").hostname) and not came_through_proxy(headers)
        if serves_only_this_machine() and not is_local:
            return (
                "Open Demur at localhost. To serve others, start it with --host, "
                "or behind a proxy with --public-url."
            )
        if "origin" in headers and urlsplit(headers["origin"]).netloc != host:
            _explain_once()
            return "Demur takes no requests from other sites."
    except ValueError:
        return "The request's Host or Origin is malformed."
    return None


class SameOriginOnly:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = _POLICY
                headers["Referrer-Policy"] = "same-origin"
            await send(message)

        refusal = None if scope["type"] == "lifespan" else _refusal(Headers(scope=scope))
        if refusal is None:
            await self._app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await WebSocketClose(code=1008)(scope, receive, send)
        else:
            await PlainTextResponse(refusal, status_code=403)(scope, receive, send)
