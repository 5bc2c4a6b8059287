"""Log-probabilities and structured output: asked for until the model turns out to lack them."""

import re
import threading
from typing import Any

from core.providers.evidence import Endpoint, Question
from core.providers.loose_json import Json, dig

LOGPROBS = "log-probabilities"
SCHEMA = "structured output"
ALTERNATIVES = 10

_CALLED = {
    LOGPROBS: re.compile(r"log[_ -]?prob"),
    SCHEMA: re.compile(
        r"response[_ ]?(format|schema|mime)|json[_ ]?(schema|mode|object|tool_call)|structured"
        r"|(output|text)[_.]?(format|config)|grammar|guided"
    ),
}
_FORCED_TOOL = re.compile(r"\btool|schema")  # how litellm asks some models for JSON
_FEWER = re.compile(r"(?:equal to|<=|at most|between \d and|max(?:imum)?\b\D{0,20}) ?([1-9])\b")


class Extras:
    """What one model has taken and rejected so far. May be used from many threads."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._alternatives = ALTERNATIVES
        self._endpoint = endpoint
        self._taken: set[str] = set()
        self._rejected: set[str] = set()
        self._doubted: dict[int, set[str]] = {}  # questions to try once without their extras
        self._lock = threading.Lock()

    def wanted(self, question: Question) -> dict[str, Json]:
        """For each extra to ask for, litellm's arguments."""
        wanted: dict[str, Json] = {}
        if question.logprobs and "logprobs" not in self._endpoint.parameters:
            wanted[LOGPROBS] = self._logprob_arguments()
        if question.schema is not None:
            strict = _is_strict(question.schema)
            form = {"name": "answer", "schema": question.schema, "strict": strict}
            wanted[SCHEMA] = {"response_format": {"type": "json_schema", "json_schema": form}}
        with self._lock:
            unwanted = self._rejected.union(self._doubted.get(_key(question), ()))
        return {extra: each for extra, each in wanted.items() if extra not in unwanted}

    def _logprob_arguments(self) -> Json:
        arguments: Json = {"logprobs": True, "top_logprobs": self._alternatives}
        name = self._endpoint.litellm_name
        if name.startswith("gemini/"):  # litellm can translate this, but does not list it
            arguments["allowed_openai_params"] = ["top_logprobs"]
        if "/responses/" in name:
            arguments["include"] = ["message.output_text.logprobs"]
        return arguments

    def note_answer(self, question: Question, sent: dict[str, Json]) -> None:
        with self._lock:
            self._taken.update(sent)
            self._rejected.update(self._doubted.pop(_key(question), set()) - self._taken)

    def blame(
        self, question: Question, sent: dict[str, Json], said: str, *, unexplained: bool
    ) -> list[str]:
        """Which of the extras sent caused an error. The question's next try goes without them."""
        named = [extra for extra in sent if _CALLED[extra].search(said)]
        if not named and SCHEMA in sent and not question.tools and _FORCED_TOOL.search(said):
            named = [SCHEMA]
        with self._lock:
            for extra in named:
                fewer = _FEWER.search(said) if extra == LOGPROBS else None
                if fewer and int(fewer[1]) < sent[extra]["top_logprobs"]:
                    self._alternatives = int(fewer[1])
                else:
                    self._rejected.add(extra)
            if named or not unexplained:
                return named
            # The fault may lie in this one prompt, so only an answer without them will prove it.
            if untried := sent.keys() - self._taken:
                self._doubted[_key(question)] = untried
            else:
                self._doubted.pop(_key(question), None)
            return sorted(untried)


def _key(question: Question) -> int:
    return hash((question.system, question.user))


def _is_strict(schema: Any) -> bool:
    """OpenAI enforces a schema only if every object is closed and requires all its fields."""
    if isinstance(schema, list):
        return all(map(_is_strict, schema))
    if not isinstance(schema, dict):
        return True
    if schema.get("type") == "object" and (
        schema.get("additionalProperties") is not False
        or set(schema.get("required", ())) != set(dig(schema, "properties") or ())
    ):
        return False
    return all(map(_is_strict, schema.values()))
