"""Checks an endpoint's settings, and finds its key in the environment."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from core.errors import InvalidInput
from core.providers.evidence import Endpoint
from core.providers.parameters import check_parameters

PLACEHOLDER_KEY = "no-key-set"  # local servers need no key, but the SDKs insist on one

_AWS_SECRETS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_BEARER_TOKEN_BEDROCK")
_AWS_ROLES = (
    "AWS_PROFILE",
    "AWS_ROLE_ARN",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
)
# Any one will do. litellm's own check takes an empty variable for a key, and misses some of these.
_USUAL_VARIABLES = {
    "anthropic": ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
    "azure": ("AZURE_API_KEY", "AZURE_OPENAI_API_KEY", "AZURE_AD_TOKEN", "AZURE_CLIENT_ID"),
    "bedrock": _AWS_SECRETS + _AWS_ROLES,
    "gemini": ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    "openai": ("OPENAI_API_KEY",),
    "openrouter": ("OPENROUTER_API_KEY",),
}


@dataclass(frozen=True)
class Provider:
    """What litellm knows about the provider of a model."""

    name: str
    model: str
    key: str | None = field(repr=False)  # from a variable that litellm looked up itself
    missing_variables: list[str]


def check_settings(endpoint: Endpoint) -> None:
    """No message repeats the URL or the variable's value: either may hold a key."""
    if endpoint.api_base:
        _check_base_url(endpoint.api_base)
    if endpoint.key_variable:
        _check_key_variable(endpoint.key_variable)
    check_parameters(endpoint.parameters)


def find_key(endpoint: Endpoint, provider: Provider) -> str | None:
    """The key to send, or None where litellm signs in by other means or needs nothing."""
    if endpoint.key_variable:
        return _named_key(endpoint.key_variable)
    usual = _USUAL_VARIABLES.get(provider.name)
    likely = f"{provider.name.upper()}_API_KEY"
    for name in usual or [likely]:
        if os.environ.get(name, "").strip():
            return _key_in(name) if name.endswith("_API_KEY") else None
    if provider.key and provider.key.strip():
        return provider.key.strip()
    if endpoint.api_base:
        return PLACEHOLDER_KEY
    set_but_empty = [likely] if likely in os.environ else []
    if missing := usual or provider.missing_variables or set_but_empty:
        raise InvalidInput(
            f"{missing[0]} is not set. Set it where Demur runs and start Demur again, "
            "or name another key variable. For a local server, give its base URL."
        )
    return None


def signing_secrets() -> list[str]:
    """AWS signs a request with these, so they cannot be read back from its headers."""
    return [os.environ[name] for name in _AWS_SECRETS if name in os.environ]


def _check_base_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or re.search(r"\s", url):
        raise InvalidInput(
            "The base URL must be an http:// or https:// address, such as http://127.0.0.1:8000/v1."
        )
    query_names = " ".join(name for name, _ in parse_qsl(parts.query)).lower()
    if "@" in parts.netloc or re.search("key|token|secret|password|sig|auth", query_names):
        raise InvalidInput(
            "The base URL holds a password or a key, which would be stored. "
            "Take it out, put the key in an environment variable, and name that variable."
        )


def _check_key_variable(variable: str) -> None:
    # Some keys (hf_..., gsk_..., AKIA...) are valid names too, but no name has so long a word.
    is_name = re.fullmatch(r"[A-Za-z_]\w*", variable, re.ASCII)
    if not is_name or (re.search(r"[A-Za-z0-9]{18}", variable) and variable not in os.environ):
        raise InvalidInput(
            "The key variable must be the name of an environment variable, "
            "such as OPENAI_API_KEY, and not the key itself."
        )


def _named_key(variable: str) -> str:
    if os.environ.get(variable, "").strip():
        return _key_in(variable)
    # Only a plain name is repeated, in case it is a short key after all.
    plain = re.fullmatch(r"[A-Z][A-Z0-9]{0,14}(_[A-Z0-9]{1,15})*", variable)
    raise InvalidInput(
        f"{variable if plain else 'The key variable'} is not set. Set it where Demur runs and "
        "start Demur again. Give the variable's name, and not the key itself."
    )


def _key_in(variable: str) -> str:
    key = os.environ[variable].strip()
    if not re.fullmatch(r"[ -~]+", key):
        # The HTTP client would refuse it, and quote it in a form that masking does not know.
        raise InvalidInput(f"{variable} holds a character that no key has. Copy the key again.")
    return key
