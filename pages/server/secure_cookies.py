"""Keeps cookies to HTTPS behind a proxy with TLS, of which Streamlit knows nothing."""

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.server.address import public_origin
from pages.server.proxy import came_through_proxy


class SecureCookies:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [_secured(*each) for each in message.get("headers", ())]
            await send(message)

        await self._app(scope, receive, send_secured if _came_by_tls(scope) else send)


def _came_by_tls(scope: Scope) -> bool:
    """Whoever goes round the proxy speaks plain HTTP, and their browser would drop the cookie."""
    is_published = scope["type"] == "http" and public_origin().startswith("https:")
    return is_published and came_through_proxy(Headers(scope=scope))


def _secured(name: bytes, value: bytes) -> tuple[bytes, bytes]:
    if name.lower() != b"set-cookie":
        return name, value
    attributes = {each.strip().lower() for each in value.split(b";")[1:]}
    return name, value if b"secure" in attributes else value + b"; Secure"
