"""Calls a model. The only module that imports litellm, and only once a model is needed."""

import functools
import logging
import os
import re
import threading
import warnings
from datetime import UTC, datetime
from typing import Any

from tenacity import RetryCallState, Retrying, retry_if_result, stop_after_attempt

from core.errors import InvalidInput
from core.providers import endpoints, wire
from core.providers.attempts import Attempt, interpret, seconds_to_wait, to_evidence
from core.providers.evidence import Endpoint, Evidence
from core.providers.failures import UNSENDABLE_PROMPT, Failure
from core.providers.loose_json import Json

TRIES = 3
TIMEOUT_SECONDS = 300  # for each try; an endpoint's `timeout` parameter replaces it

# litellm starts a sign-in by browser as soon as it is asked about one of these.
_INTERACTIVE_PROVIDERS = ("chatgpt", "github_copilot")
_import_lock = threading.Lock()


def check_endpoint(endpoint: Endpoint) -> None:
    """Raises InvalidInput if no call could work with these settings. Uses no network."""
    _checked_key(endpoint)


def ask(endpoint: Endpoint, prompt: str) -> Evidence:
    """The evidence of the last try. Never raises, and may be called from many threads."""
    parameters = endpoint.parameters.items()
    asked = {
        "model": endpoint.litellm_name,
        "messages": [{"role": "user", "content": prompt}],
        **{name: value for name, value in parameters if name not in endpoints.RESERVED_PARAMETERS},
    }
    key, started_at = None, datetime.now(UTC)
    try:
        key = _checked_key(endpoint)
        started_at = datetime.now(UTC)  # importing litellm is no part of the model's time
        retrying = Retrying(
            stop=stop_after_attempt(TRIES),
            retry=retry_if_result(lambda attempt: bool(attempt.failure and attempt.failure.retry)),
            wait=lambda s: seconds_to_wait(_last(s).exchange.retry_after, s.attempt_number),
            retry_error_callback=_last,
        )
        attempt = retrying(_try_once, endpoint, key, prompt)
    except InvalidInput as error:
        attempt = Attempt(wire.Exchange(prompt), failure=Failure(str(error), "", fatal=True))
    except Exception as error:
        failure = Failure("Demur could not make the call", "Please report this.", repr(error))
        attempt = Attempt(wire.Exchange(prompt), failure=failure)
    return to_evidence(attempt, asked, [key or "", *endpoints.signing_secrets()], started_at)


def _try_once(endpoint: Endpoint, key: str | None, prompt: str) -> Attempt:
    if re.search("[\ud800-\udfff]", prompt):
        return Attempt(wire.Exchange(prompt), failure=UNSENDABLE_PROMPT)
    options = {
        "timeout": TIMEOUT_SECONDS,
        **endpoint.parameters,
        "num_retries": 0,
        "max_retries": 0,
    }
    result: Json | Exception
    with wire.recording(prompt) as exchange:
        try:
            response = _litellm().completion(
                model=endpoint.litellm_name,
                messages=[{"role": "user", "content": prompt}],
                api_base=endpoint.api_base or None,
                api_key=key,
                **options,
            )
            result = response.model_dump(warnings=False)
        except Exception as error:
            result = error
    return interpret(exchange, result)


def _last(state: RetryCallState) -> Attempt:
    assert state.outcome is not None
    attempt: Attempt = state.outcome.result()
    return attempt


def _checked_key(endpoint: Endpoint) -> str | None:
    endpoints.check_settings(endpoint)
    return endpoints.find_key(endpoint, _provider_of(endpoint))


def _provider_of(endpoint: Endpoint) -> endpoints.Provider:
    name = endpoint.litellm_name
    if name.partition("/")[0] in _INTERACTIVE_PROVIDERS:
        raise InvalidInput(f"{name} needs a sign-in by browser. Use a provider that takes a key.")
    litellm = _litellm()
    try:
        model, provider, key, _ = litellm.get_llm_provider(name, api_base=endpoint.api_base or None)
    except Exception:
        raise InvalidInput(
            f"litellm cannot tell the provider of “{name}”. Write it as PROVIDER/NAME. For a "
            f"server that speaks OpenAI's API, write openai/{name} and give its base URL."
        ) from None
    if not model.strip():
        raise InvalidInput(f"“{name}” names no model. Write it as PROVIDER/NAME.")
    missing = litellm.validate_environment(name)["missing_keys"]
    # A base URL is not a key: Ollama, for one, has a default.
    return endpoints.Provider(provider, key, [each for each in missing if "API_BASE" not in each])


def _litellm() -> Any:
    with _import_lock:
        return _import_litellm()


@functools.cache
def _import_litellm() -> Any:
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="True",
        LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS="True",
        LITELLM_MODE="PRODUCTION",  # in its default mode it loads any .env file that it finds
        LITELLM_RUST="False",  # its native client would bypass the recording
    )
    # Commands print JSON, and the evidence already holds whatever these would say.
    for name in ("LiteLLM", "LiteLLM Router", "LiteLLM Proxy"):
        logging.getLogger(name).addFilter(lambda _: False)
    warnings.filterwarnings("ignore", message="Pydantic serializer warnings")

    import litellm

    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    wire.tap_http_clients()
    return litellm
