"""Calls a model. The only module that imports litellm, and only once a model is needed."""

import functools
import logging
import os
import re
import threading
import warnings
from datetime import UTC, datetime
from typing import Any

from core.errors import InvalidInput
from core.providers import endpoints, wire
from core.providers.attempts import Attempt, interpret, to_evidence
from core.providers.evidence import Endpoint, Evidence, Question
from core.providers.failures import UNSENDABLE_PROMPT, Failure
from core.providers.loose_json import Json
from core.providers.prices import known_price

__all__ = ["Caller", "check_model", "known_price"]

TIMEOUT_SECONDS = 300  # an endpoint's `timeout` parameter replaces it

# litellm starts a sign-in by browser as soon as it is asked about one of these.
_INTERACTIVE_PROVIDERS = ("chatgpt", "github_copilot")
_import_lock = threading.Lock()


def check_model(endpoint: Endpoint) -> None:
    """Raises InvalidInput if no call could work, whatever the key. Uses no network."""
    endpoints.check_settings(endpoint)
    _provider_of(endpoint)


class Caller:
    """Asks one model. Raises InvalidInput for bad settings or a missing key, with no network."""

    def __init__(self, endpoint: Endpoint) -> None:
        endpoints.check_settings(endpoint)
        self._endpoint = endpoint
        self._key = endpoints.find_key(endpoint, _provider_of(endpoint))
        self._secrets = [self._key or "", *endpoints.signing_secrets()]

    def ask(self, question: Question) -> Evidence:
        """Makes one request. Never raises or sleeps, and may be called from many threads."""
        started_at = datetime.now(UTC)
        messages = [{"role": "system", "content": question.system}] if question.system else []
        asked: Json = {
            "model": self._endpoint.litellm_name,
            "messages": [*messages, {"role": "user", "content": question.user}],
            **({"tools": list(question.tools)} if question.tools else {}),
            **self._endpoint.parameters,
        }
        try:
            attempt = self._try(question, asked)
        except Exception as error:
            failure = Failure("Demur could not make the call", "Please report this.", repr(error))
            attempt = Attempt(wire.Exchange(question.user), failure=failure)
        return to_evidence(attempt, asked, self._secrets, started_at)

    def _try(self, question: Question, asked: Json) -> Attempt:
        if re.search("[\ud800-\udfff]", question.user):
            return Attempt(wire.Exchange(question.user), failure=UNSENDABLE_PROMPT)
        options = {"timeout": TIMEOUT_SECONDS, **asked, "num_retries": 0, "max_retries": 0}
        result: Json | Exception
        with wire.recording(question.user) as exchange:
            try:
                response = _litellm().completion(
                    api_base=self._endpoint.api_base or None, api_key=self._key, **options
                )
                result = response.model_dump(warnings=False)
            except Exception as error:
                result = error
        return interpret(exchange, result)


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
