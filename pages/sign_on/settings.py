"""The operator's settings for single sign-on, in the form that Streamlit takes them."""

import os
from typing import Any
from urllib.parse import urlsplit

from core.errors import InvalidInput
from pages.server.address import base_path, is_loopback, public_origin

_NAMES = ("ISSUER", "CLIENT_ID", "CLIENT_SECRET", "COOKIE_SECRET")
_DISCOVERY = "/.well-known/openid-configuration"
MIN_COOKIE_SECRET_LENGTH = 32


def sign_on_secrets() -> dict[str, Any]:
    """Empty if none of the variables is set."""
    given = {name: os.environ.get(f"DEMUR_OIDC_{name}", "").strip() for name in _NAMES}
    if not any(given.values()):
        return {}
    if unset := [f"DEMUR_OIDC_{name}" for name, value in given.items() if not value]:
        raise InvalidInput(
            f"Single sign-on also needs {' and '.join(unset)}. Set all four, or none."
        )
    if len(given["COOKIE_SECRET"]) < MIN_COOKIE_SECRET_LENGTH:
        raise InvalidInput(
            "Whoever guesses DEMUR_OIDC_COOKIE_SECRET can sign in as anyone. "
            f"Make it {MIN_COOKIE_SECRET_LENGTH} random characters or more."
        )
    auth = {
        "server_metadata_url": _discovery_address(given["ISSUER"]),
        "client_id": given["CLIENT_ID"],
        "client_secret": given["CLIENT_SECRET"],
        "cookie_secret": given["COOKIE_SECRET"],
        "redirect_uri": f"{_origin()}{base_path()}/oauth2callback",
    }
    return {"auth": auth}


def share_cookie_secret() -> None:
    """So that the provider's answer can come back to any app process.

    Streamlit picks the secret for that cookie before it reads the secrets that it is given.
    """
    if auth := sign_on_secrets().get("auth"):
        os.environ["STREAMLIT_SERVER_COOKIE_SECRET"] = auth["cookie_secret"]


def _discovery_address(issuer: str) -> str:
    try:
        parts = urlsplit(issuer)
        is_usable = parts.hostname and parts.scheme in ("https", "http")
        is_private = parts.scheme == "https" or is_loopback(parts.hostname)
    except ValueError:
        is_usable = is_private = False
    if not (is_usable and is_private):
        raise InvalidInput("DEMUR_OIDC_ISSUER must be the provider's address, starting https://.")
    return issuer.rstrip("/").removesuffix(_DISCOVERY) + _DISCOVERY


def _origin() -> str:
    if origin := public_origin():
        return origin
    host, port = os.environ.get("DEMUR_HOST", "127.0.0.1"), os.environ.get("DEMUR_PORT", "8501")
    if base_path() or not is_loopback(host):
        raise InvalidInput(
            "Single sign-on must know the address to send people back to. Pass --public-url."
        )
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"
