"""Turns off Streamlit's "Connection error" dialog, which takes the keys from whoever is typing."""

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

# The browser asks for this when it connects. No setting and no route of ours can change the answer.
_PATH = "/_stcore/host-config"
_HOST_CONFIG = {"allowedOrigins": [], "useExternalAuthToken": False, "blockErrorDialogs": True}


class NoErrorDialogs:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_asked = scope["type"] == "http" and scope["path"].endswith(_PATH)
        answer = JSONResponse(_HOST_CONFIG) if is_asked else self._app
        await answer(scope, receive, send)
