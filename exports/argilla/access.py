"""What it takes to reach an Argilla server: its address, a key, and the SDK."""

import os
from importlib.util import find_spec
from urllib.parse import urlsplit

from core.errors import InvalidInput, NotAllowed
from core.providers.allowed_keys import may_send

KEY_VARIABLE, ADDRESS_VARIABLE = "ARGILLA_API_KEY", "ARGILLA_API_URL"


def address_in_environment() -> str:
    return os.environ.get(ADDRESS_VARIABLE, "").strip()


def checked_address(given: str | None, *, set_by_operator: bool) -> str:
    """It is stored and shown, so one that could hold a secret is refused, and not repeated.

    The key goes there, so one that a lead chose must be among those that the operator allows.
    """
    address = ((given or "").strip() or address_in_environment()).rstrip("/")
    if not address:
        raise InvalidInput(
            f"Give the address of the Argilla server (--url), or set {ADDRESS_VARIABLE}."
        )
    try:
        parts = urlsplit(address)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web = False
    if not is_web or not address.isprintable() or set(address) & set(" @?#"):
        raise InvalidInput(
            "The address of the Argilla server must look like https://argilla.example.org, with "
            f"no user, password or query. The key goes in {KEY_VARIABLE}."
        )
    is_operators = set_by_operator or address == address_in_environment().rstrip("/")
    if not (is_operators or may_send(KEY_VARIABLE, address)):
        raise NotAllowed(
            f"{KEY_VARIABLE} is not allowed as a key for {address}. Ask whoever runs Demur to set "
            f"{ADDRESS_VARIABLE} to that address, and to start Demur again."
        )
    return address


def api_key() -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not key:
        raise InvalidInput(
            f"{KEY_VARIABLE} is not set. Copy the key of an owner or an admin from My settings in "
            "Argilla, set the variable where Demur runs, and start Demur again."
        )
    if not (key.isascii() and key.isprintable()):
        raise InvalidInput(f"{KEY_VARIABLE} holds a character that no key has. Copy it again.")
    return key


def require_sdk() -> None:
    if not find_spec("argilla"):
        raise InvalidInput(
            "Argilla needs the extra demur[argilla]. In Demur's folder and its Python "
            "environment, run: pip install '.[argilla]'"
        )
