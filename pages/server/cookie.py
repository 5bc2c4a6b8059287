"""The cookie by which a sign-in survives a reload. Only a route can set one as HttpOnly."""

import hashlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

import streamlit as st
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from core.accounts.actor import SIGNED_OUT, Actor
from core.accounts.sign_ins import sign_in_lasts, signed_in_as
from core.errors import NotAllowed
from pages.server.address import base_path
from pages.server.endpoints import json_endpoint
from pages.server.process import served_workspace
from pages.server.settings import serves_only_this_machine
from pages.server.warm_up import wait_for_imports

_PATH = "/api/cookie"
_NEW_TOKEN = "new-token"


@cache
def workspace_name() -> str:
    """Names what a browser keeps. Cookies ignore the port, so each workspace needs its own."""
    # With the base path, or a cookie from before a move there would hide the new one.
    place = served_workspace().engine.url.render_as_string() + base_path()
    return f"demur_{hashlib.sha256(place.encode()).hexdigest()[:8]}"


def token_in(cookies: Mapping[str, str]) -> str | None:
    return cookies.get(workspace_name())


def actor_in(cookies: Mapping[str, str]) -> Actor | None:
    actor = signed_in_as(served_workspace(), token_in(cookies))
    # The demo's account has no password, so it is for this machine alone.
    return None if actor and actor.simulated and not serves_only_this_machine() else actor


def actor_of(request: Request) -> Actor:
    actor = actor_in(request.cookies)
    if actor is None:
        raise NotAllowed(SIGNED_OUT)
    return actor


@json_endpoint(token=str)
def _keep_token(request: Request, body: dict[str, Any]) -> Response:
    """An empty token removes the cookie."""
    token = body["token"]
    if token and not (token.isascii() and signed_in_as(served_workspace(), token)):
        raise NotAllowed("That sign-in has ended. Reload the page and sign in again.")
    response = JSONResponse({})
    response.set_cookie(
        workspace_name(),
        token,
        max_age=int(sign_in_lasts().total_seconds()) if token else 0,
        path=base_path() or "/",
        httponly=True,
        samesite="lax",
        secure=request.headers.get("origin", "").startswith("https:"),
    )
    return response


COOKIE_ROUTES = [Route(_PATH, _keep_token, methods=["POST"])]


def let_in(token: str) -> NoReturn:
    """Outside the form that asked, and in a way that outlasts a second click."""
    st.session_state[_NEW_TOKEN] = token
    st.rerun()


def keep_new_token() -> None:
    if token := st.session_state.get(_NEW_TOKEN):
        reload_with_token(token)


def reload_with_token(token: str) -> None:
    """The browser stores the token and reloads, since Streamlit reads cookies only once."""
    wait_for_imports()
    script = Path(__file__).with_suffix(".js").read_text("utf-8")
    component = st.components.v2.component("demur_cookie", js=script, html="<p></p>")
    component(data={"path": _PATH, "token": token})
    st.stop()
