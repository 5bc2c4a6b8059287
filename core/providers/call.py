"""Calls a model. The only module that imports litellm, and only once a model is needed."""

import functools
import gc
import json
import logging
import os
import threading
import warnings
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from core.errors import InvalidInput
from core.providers import endpoints, wire
from core.providers.attempts import Attempt, interpret, to_evidence
from core.providers.confinement import Confinement
from core.providers.connections import Connections
from core.providers.delivery import TOOLS
from core.providers.embedding_attempts import interpret_embedding
from core.providers.evidence import Endpoint, Evidence, Question
from core.providers.extras import Extras
from core.providers.failures import KEY_REFUSED, UNSENDABLE_PROMPT, Failure, extras_rejected
from core.providers.loose_json import Json
from core.providers.parameters import refuse_litellm_settings
from core.providers.prices import known_price

__all__ = ["Caller", "check_model", "known_price"]

TIMEOUT_SECONDS = 300  # an endpoint's `timeout` parameter replaces it

# litellm starts a sign-in by browser as soon as it is asked about one of these.
_INTERACTIVE_PROVIDERS = ("chatgpt", "github_copilot")
# Besides those that litellm lists as compatible with OpenAI.
_BORROWING_PROVIDERS = ("aiohttp_openai", "custom_openai", "openai_like")
_litellm_lock = threading.Lock()


def check_model(endpoint: Endpoint) -> None:
    """Raises InvalidInput if no call could work, whatever the key. Uses no network."""
    _checked_provider(endpoint)


class Caller:
    """Asks one model. Keep it for a whole run: it holds the connections and what it has learned."""

    def __init__(self, endpoint: Endpoint) -> None:
        """Raises InvalidInput for bad settings or a missing key. Uses no network."""
        self._endpoint = endpoint
        self._provider = _checked_provider(endpoint)
        self._key = endpoints.find_key(endpoint, self._provider)
        self._secrets = [self._key or "", *endpoints.signing_secrets()]
        self._why_no_key = endpoints.why_no_key(endpoint, self._provider)
        url = endpoint.leads_url
        self._confinement = Confinement(url, self._key or "") if url else None
        self._extras = Extras(endpoint)
        self._connections = Connections(_new_client)

    def ask(self, question: Question) -> Evidence:
        """Makes one request. Never raises or sleeps, and may be called from many threads."""
        started_at = datetime.now(UTC)
        exchange = wire.Exchange(question)
        try:
            attempt = self._try(exchange)
            if attempt.failure and attempt.failure.lacks and exchange.status is None:
                _declare_able(self._provider, attempt.failure.lacks)
                attempt = self._try(exchange := wire.Exchange(question))
            failure = attempt.failure
            if self._why_no_key and failure and failure.cause.startswith(KEY_REFUSED):
                attempt = replace(attempt, failure=replace(failure, advice=self._why_no_key))
            return to_evidence(attempt, self._arguments(question), self._secrets, started_at)
        except Exception as error:
            failure = Failure("Demur could not make the call", "Please report this.", repr(error))
            # Whatever could not be read or copied the first time is left out.
            exchange = replace(exchange, request=None, body=None)
            asked = {"model": self._endpoint.litellm_name}
            return to_evidence(Attempt(exchange, failure=failure), asked, self._secrets, started_at)

    def _try(self, exchange: wire.Exchange) -> Attempt:
        question = exchange.question
        extras = self._extras.wanted(question)
        attempt = self._send(exchange, self._arguments(question, *extras.values()))
        if (failure := attempt.failure) is None:
            if exchange.status is None or exchange.status < 300:
                self._extras.note_answer(question, extras)
            return attempt
        said, unexplained = failure.complaint, failure.unexplained
        if not (blamed := self._extras.blame(question, extras, said, unexplained=unexplained)):
            return attempt
        if exchange.request is None:  # litellm objected, so the one request is still to be made
            return self._try(exchange)
        return replace(attempt, failure=extras_rejected(blamed, failure))

    def _arguments(self, question: Question, *extras: Json) -> Json:
        if question.embed:
            asked = {"model": self._endpoint.litellm_name, "input": list(question.embed)}
            return {**asked, **self._endpoint.parameters}
        system = question.system if question.system and question.system.strip() else None
        messages = [{"role": "system", "content": system}] if system else []
        return {
            "model": self._endpoint.litellm_name,
            "messages": [*messages, {"role": "user", "content": question.user}],
            **({"tools": list(question.tools)} if question.tools else {}),
            **{name: value for extra in extras for name, value in extra.items()},
            **self._endpoint.parameters,
        }

    def _send(self, exchange: wire.Exchange, arguments: Json) -> Attempt:
        try:
            # A copy, since litellm changes schemas in place and other threads share them.
            arguments = json.loads(json.dumps(arguments, ensure_ascii=False).encode())
        except UnicodeEncodeError:
            return Attempt(exchange, failure=UNSENDABLE_PROMPT)
        embedding = bool(exchange.question.embed)
        result: Json | Exception | None = None
        with wire.recording(exchange, self._connections, self._confinement):
            try:
                result = (_litellm().embedding if embedding else _litellm().completion)(
                    **{"timeout": TIMEOUT_SECONDS, **arguments},
                    api_base=self._endpoint.api_base or None,
                    api_key=self._key,
                    num_retries=0,
                    max_retries=0,
                ).model_dump(warnings=False)
            except Exception as error:
                result = error
        return (interpret_embedding if embedding else interpret)(exchange, result)


def _declare_able(provider: endpoints.Provider, part: str) -> None:
    """litellm takes a model that is not in its table to lack these. The provider knows better."""
    if part == TOOLS and provider.name != "bedrock":
        return  # another provider might ignore tools that its model lacks, where Bedrock objects
    ability = "supports_function_calling" if part == TOOLS else "supports_system_messages"
    listed_under = {"azure": "openai", "bedrock": "bedrock_converse"}.get(provider.name)
    model = provider.model.removeprefix("converse/")
    entries = {
        f"{name}/{model}": {"litellm_provider": name, ability: True}
        for name in (provider.name, listed_under or provider.name)
    }
    with _litellm_lock:
        _import_litellm().register_model(entries)


def _new_client() -> Any:
    """As litellm makes its own, so that its settings for certificates and proxies hold."""
    from litellm.llms.custom_httpx.http_handler import HTTPHandler

    return HTTPHandler().client


def _checked_provider(endpoint: Endpoint) -> endpoints.Provider:
    endpoints.check_settings(endpoint)
    provider = _provider_of(endpoint)
    refuse_litellm_settings(endpoint.parameters, _litellm().types.utils.all_litellm_params)
    endpoints.check_permission(endpoint, provider)
    return provider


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
    missing = [each for each in missing if "API_BASE" not in each]
    borrows_key = provider in (*litellm.openai_compatible_providers, *_BORROWING_PROVIDERS)
    return endpoints.Provider(provider, model, key, missing, borrows_key)


def _litellm() -> Any:
    with _litellm_lock:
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
    from litellm._service_logger import ServiceLogging

    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    # It has no setting for this. The hook starts an event loop at each call, to tell no one.
    ServiceLogging.service_success_hook = lambda *_, **__: None
    wire.tap_http_clients()
    # What is loaded by now stays, and walking it made each full collection hold up every call.
    gc.freeze()
    return litellm
