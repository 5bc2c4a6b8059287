"""Keeps other sites out of the app, and the app away from other sites."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from pages.server.settings import is_loopback, serves_only_this_machine

# Whatever slips into a page, the browser loads nothing from elsewhere.
_POLICY = (
    "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; "
    "form-action 'self'; frame-ancestors 'self'"
)


def _refusal(headers: Headers) -> str | None:
    host = headers.get("host", "")
    try:
        # A site can point its own name at 127.0.0.1, and would then count as the same origin.
        if serves_only_this_machine() and not is_loopback(urlsplit(f"//{host}").hostname):
            return "Open Demur at localhost, or start it with --host to serve other names."
        if "origin" in headers and urlsplit(headers["origin"]).netloc != host:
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
