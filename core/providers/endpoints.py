"""Checks an endpoint's settings, and finds its key in the environment."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from core.errors import InvalidInput
from core.providers.allowed_keys import allowed_keys, how_to_allow, may_send
from core.providers.confinement import PLAIN_PROVIDERS
from core.providers.evidence import Endpoint
from core.providers.parameters import check_parameters, refuse_addresses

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
# litellm calls a name that is a URL, and builds a host from the region of an ARN.
_ADDRESS_IN_NAME = re.compile(r"://|[?#]|/\.\./|(^[^:]*|arn):[^:]*:[^:]*:[\w-]*[^\w:-]", re.ASCII)


@dataclass(frozen=True)
class Provider:
    """What litellm knows about the provider of a model."""

    name: str
    model: str
    key: str | None = field(repr=False)  # from a variable that litellm looked up itself
    missing_variables: list[str]
    borrows_key: bool = False  # given none, litellm would send it OPENAI_API_KEY

    @property
    def usual_variables(self) -> tuple[str, ...]:
        return _USUAL_VARIABLES.get(self.name, (f"{self.name.upper()}_API_KEY",))


def check_settings(endpoint: Endpoint) -> None:
    """No message repeats the URL or the variable's value: either may hold a key."""
    if _ADDRESS_IN_NAME.search(endpoint.litellm_name):
        raise InvalidInput(
            "The model's name holds an address, or part of one. Write it as PROVIDER/NAME, "
            "and give the address as its base URL."
        )
    if endpoint.api_base:
        _check_base_url(endpoint.api_base)
    if endpoint.key_variable:
        _check_key_variable(endpoint.key_variable, endpoint.set_by_operator)
    check_parameters(endpoint.parameters)


def check_permission(endpoint: Endpoint, provider: Provider) -> None:
    """Refuses what the operator has not allowed, in the same words whatever is set."""
    if provider.name not in PLAIN_PROVIDERS:
        refuse_addresses(endpoint.parameters)
        if endpoint.leads_url:
            raise InvalidInput(
                f"Only whoever runs Demur can give a {provider.name} model a base URL, with "
                "`demur models add NAME --api-base URL`. For a server that speaks OpenAI's API, "
                "write openai/NAME."
            )
    variable, place = endpoint.key_variable, endpoint.api_base or provider.name
    if not variable or endpoint.set_by_operator:
        return
    is_usual = not endpoint.api_base and variable == provider.usual_variables[0]
    if not (is_usual or may_send(variable, place)):
        shown = variable if _is_plain_name(variable) else "NAME"
        raise InvalidInput(
            f"{shown} is not allowed as a key for {place}. {how_to_allow(shown, place)}"
        )


def find_key(endpoint: Endpoint, provider: Provider) -> str | None:
    """The key to send, or None where litellm signs in by other means or needs nothing."""
    if endpoint.key_variable:
        return _named_key(endpoint.key_variable)
    if url := endpoint.leads_url:
        allowed = (name for name in provider.usual_variables if may_send(name, url))
        found = next((name for name in allowed if os.environ.get(name, "").strip()), None)
        return _key_in(found) if found else PLACEHOLDER_KEY
    for name in provider.usual_variables:
        if os.environ.get(name, "").strip():
            return _key_in(name) if name.endswith("_API_KEY") else None
    if provider.key and provider.key.strip():
        return provider.key.strip()
    if endpoint.api_base:
        return PLACEHOLDER_KEY
    usual = _USUAL_VARIABLES.get(provider.name)
    set_but_empty = [name for name in provider.usual_variables if name in os.environ]
    if missing := usual or provider.missing_variables or set_but_empty:
        raise InvalidInput(
            f"{missing[0]} is not set. Set it where Demur runs and start Demur again, "
            "or name another key variable. For a local server, give its base URL."
        )
    return PLACEHOLDER_KEY if provider.borrows_key else None


def why_no_key(endpoint: Endpoint, provider: Provider) -> str | None:
    """For a lead's base URL that gets none, whatever is set."""
    url, usual = endpoint.leads_url, provider.usual_variables
    if not url or endpoint.key_variable or any(may_send(name, url) for name in usual):
        return None
    return (
        "No key was sent: a base URL that a lead gave gets only a key that is allowed there. "
        f"{how_to_allow('NAME', url)} Then choose that NAME as the model's key variable."
    )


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


def _check_key_variable(variable: str, set_by_operator: bool) -> None:
    # A lead is not to learn what else is set.
    known = os.environ if set_by_operator else [each.variable for each in allowed_keys()]
    # Some keys (hf_..., gsk_..., AKIA...) are valid names too, but no name has so long a word.
    is_name = re.fullmatch(r"[A-Za-z_]\w*", variable, re.ASCII)
    if not is_name or (re.search(r"[A-Za-z0-9]{18}", variable) and variable not in known):
        raise InvalidInput(
            "The key variable must be the name of an environment variable, "
            "such as OPENAI_API_KEY, and not the key itself."
        )


def _named_key(variable: str) -> str:
    if os.environ.get(variable, "").strip():
        return _key_in(variable)
    shown = variable if _is_plain_name(variable) else "The key variable"
    raise InvalidInput(
        f"{shown} is not set. Set it where Demur runs and start Demur again. "
        "Give the variable's name, and not the key itself."
    )


def _is_plain_name(variable: str) -> bool:
    """Only such a name is repeated, in case it is a short key after all."""
    return re.fullmatch(r"[A-Z][A-Z0-9]{0,14}(_[A-Z0-9]{1,15})*", variable) is not None


def _key_in(variable: str) -> str:
    key = os.environ[variable].strip()
    if not re.fullmatch(r"[ -~]+", key):
        # The HTTP client would refuse it, and quote it in a form that masking does not know.
        raise InvalidInput(f"{variable} holds a character that no key has. Copy the key again.")
    return key
