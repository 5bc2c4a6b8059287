"""Where people reach the app, which behind a proxy is not where it listens."""

import ipaddress
import os
import socket
from collections.abc import Iterable
from urllib.parse import urlencode, urlsplit

import streamlit as st
from starlette.routing import Route


def base_path() -> str:
    """Such as /demur, or empty at the root. `demur serve` has checked it."""
    return os.environ.get("DEMUR_BASE_PATH", "")


def public_origin() -> str:
    """Such as https://example.org, or empty if the operator gave none."""
    return os.environ.get("DEMUR_PUBLIC_ORIGIN", "")


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def under_base_path(routes: Iterable[Route]) -> list[Route]:
    """Streamlit moves only its own routes there."""
    return [Route(base_path() + each.path, each.endpoint, methods=each.methods) for each in routes]


def app_address() -> str:
    """As well as the server knows it before anyone has come. It has no slash at its end."""
    host = st.get_option("server.address") or "0.0.0.0"
    host = socket.gethostname() if host in ("0.0.0.0", "::") else host
    listening = f"http://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}"
    return (public_origin() or listening) + base_path()


def link_for_others(**query: str) -> str:
    """To the first page. Without a public name, the one in this person's browser is the best."""
    origin, here = public_origin(), urlsplit(st.context.url or app_address())
    if not origin or is_loopback(urlsplit(origin).hostname):
        origin = f"{here.scheme}://{here.netloc}"
    return f"{origin}{base_path()}/?{urlencode(query)}"
