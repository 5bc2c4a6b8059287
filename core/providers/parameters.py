"""Checks the parameters that a lead types for a model. They are stored, and go to litellm."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from core.errors import InvalidInput
from core.providers.loose_json import storable_json

_DEEPEST = 20

# Names are matched in snake case.
_SECRET_NAME = re.compile(
    r"(.*_)?(secrets?|password|passwd|credentials?|authorization|bearer|cookies?|headers)(_.*)?"
    r"|(.*_)?(api_?key|key|keys|key_id|key_ref|token|token_file|auth)"
)
_NO_SECRET = re.compile(r"prompt_cache_key|(.*_)?(bos|eos|pad|stop|per|first)_token")
_SECRET_VALUE = re.compile(
    r"\b(sk-|gsk_|hf_|xai-|AIza|ya29\.)[\w-]{20}|\bA[KS]IA[A-Z0-9]{16}|Bearer \S{12}"
    r"|-----BEGIN [A-Z ]*PRIVATE KEY|://[^/\s:]+:[^/\s]+@"
)
_REFERENCE = re.compile(r"os\.environ/|^\s*oidc/")
# What ends a host's name in a URL, or leads to a file.
_PART_OF_ADDRESS = re.compile(r"[/\\@#?]")
_FREE_TEXT = ("stop", "stop_sequences", "user", "base_model")
_MANY_ANSWERS = ("n", "best_of", "candidate_count", "num_return_sequences")

# For the request's own fields: at the top, or inside `extra_body`.
_REFUSED = {
    "belongs to a run's conditions. Set it there": re.compile(
        r"tools|tool_choice|tool_config|parallel_tool_calls|functions|function_call"
        r"|system|system_prompt|system_instruction|instructions"
    ),
    "is set by Demur itself. Remove it": re.compile(
        r"model|messages|contents|input|prompt|stream|stream_options|response_format|background"
        r"|(num|max)_retries|additional_drop_params"
    ),
    "could send the call elsewhere. Use the model's name and base URL for that": re.compile(
        r"models|model_(id|list)|deployment_id|custom_llm_provider|route|preset|extra_query"
        r"|(.*_)?fallbacks?(_dict)?(?<!allow_fallbacks)|.*_(url|base|endpoint)"
        r"|url|(.*_)?(host|connection_string)|optional_params"
    ),
    "would choose among the server's credentials. Ask whoever runs Demur to set that": re.compile(
        r"aws_(profile|role)_name|.*_key_file"
    ),
    "would put something else in place of the model's own answer. Remove it": re.compile(
        r"mock_.*|cache|caching|cached_content|previous_response_id|conversation"
    ),
    "would run code or a tool, and Demur runs nothing. Remove it": re.compile(
        r"(.*_)?callbacks?|logger_fn|plugins|mcp_servers|container"
        r"|web_search_options|search_parameters|enable_search"
    ),
}
# Of litellm's several hundred settings of its own, those that only say how to reach the model.
_LITELLM_SETTINGS_ALLOWED = frozenset(
    {"allowed_openai_params", "api_version", "responses_api_version", "base_model", "region_name"}
    | {"use_chat_completions_api", "tenant_id", "client_id", "azure_scope"}
)


def check_parameters(parameters: Mapping[str, Any]) -> None:
    """No message repeats a value, which may be a key."""
    if not isinstance(parameters, Mapping):
        raise InvalidInput('The parameters must be a JSON object, such as {"temperature": 0}.')
    for path, value in _entries(parameters, ()):
        if problem := _problem(path, value):
            shown = _SECRET_VALUE.split(".".join(path))[0][:80]
            raise InvalidInput(f"The parameter “{storable_json(shown)}” {problem}.")


def refuse_litellm_settings(parameters: Mapping[str, Any], settings: Collection[str]) -> None:
    for name in parameters:
        if name.startswith(("_", "litellm_")) or (
            name in settings and name not in _LITELLM_SETTINGS_ALLOWED
        ):
            raise InvalidInput(
                f"The parameter “{name[:80]}” is a setting of litellm, and not of the model. It "
                "could change what is asked or who answers. Remove it."
            )


def refuse_addresses(parameters: Mapping[str, Any]) -> None:
    """For a provider whose address litellm may build from a parameter, such as a region."""
    for path, value in _entries(parameters, ()):
        text = path[-1] + (value if isinstance(value, str) else "")
        if path[0] not in _FREE_TEXT and _PART_OF_ADDRESS.search(text):
            raise InvalidInput(
                f"The parameter “{path[0][:80]}” holds one of / \\ @ # ?, with which it could "
                "send this provider's key elsewhere. Remove it."
            )


def _entries(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    if len(path) > _DEEPEST:
        raise InvalidInput(f"The parameters are nested over {_DEEPEST} deep. Make them flatter.")
    if isinstance(value, Mapping | list | tuple):
        for name, each in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield (*path, str(name)), each
            yield from _entries(each, (*path, str(name)))


def _problem(path: tuple[str, ...], value: Any) -> str | None:
    name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[-. ]", "_", path[-1].strip()).lower()
    texts = [path[-1], value] if isinstance(value, str) else [path[-1]]
    if any(map(_SECRET_VALUE.search, texts)) or (
        _SECRET_NAME.fullmatch(name) and not _NO_SECRET.fullmatch(name)
    ):
        return (
            "would store a secret. Remove it, put the secret in the provider's usual environment "
            "variable, or name a key variable"
        )
    if any(map(_REFERENCE.search, texts)):
        return "would read a secret into a stored request. Give the value, or name a key variable"
    if set(path[:-1]) <= {"extra_body"}:
        for problem, names in _REFUSED.items():
            if names.fullmatch(name):
                return problem
    if name in _MANY_ANSWERS and value not in (1, None):
        return "would ask for several answers, and one is kept. Use a run's repeats"
    if path == ("timeout",) and not (type(value) in (int, float) and 0 < value <= 86_400):
        return "must be a number of seconds, above 0 and up to 86400"
    if path == ("extra_body",) and not isinstance(value, Mapping):
        return "must be a JSON object"
    if storable_json(path[-1]) != path[-1] or not (
        isinstance(value, Mapping | list | tuple)
        or (isinstance(value, str | int | float | None) and storable_json(value) == value)
    ):
        return "must be plain JSON, with no NaN, NUL or half of a character"
    return None
