"""Puts back what a reverse proxy may have changed: the base path and the host's name."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from pages.server.address import base_path, public_origin

_SIGNS_OF_A_PROXY = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


def came_through_proxy(headers: Headers) -> bool:
    return any(name in headers for name in _SIGNS_OF_A_PROXY)


class AsTheBrowserAsked:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        detour = None
        if scope["type"] != "lifespan":
            scope = dict(scope)
            _restore_host(MutableHeaders(scope=scope))
            detour = _restore_path(scope)
        if detour is None:
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose(code=1008)(scope, receive, send)
        else:
            await detour(scope, receive, send)


def _restore_host(headers: MutableHeaders) -> None:
    """Both our guard and Streamlit's compare it with the origin."""
    if public_origin() and headers.get("origin") == public_origin():
        headers["host"] = urlsplit(public_origin()).netloc


def _restore_path(scope: Scope) -> Response | None:
    """Gives the answer itself, where the request is not for the app."""
    base, path = base_path(), scope["path"]
    if not base or path.startswith(f"{base}/"):
        return None
    if path == base:
        # Pages find their scripts and routes by relative addresses, which need the slash.
        query = scope["query_string"].decode("latin-1")
        return RedirectResponse(f"{base}/?{query}".removesuffix("?"))
    if not came_through_proxy(Headers(scope=scope)):
        advice = "A proxy that removes this part of the path must send X-Forwarded-For."
        return PlainTextResponse(f"Demur is at {base}/\n\n{advice}", status_code=404)
    scope.update(path=base + path, raw_path=base.encode() + scope["raw_path"])
    return None
