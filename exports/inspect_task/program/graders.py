"""The model behind an LLM judge, called through Inspect in the role that the judge gives it."""

from dataclasses import replace
from datetime import UTC, datetime
from logging import getLogger
from typing import Any

from inspect_ai.model import (
    ChatMessageSystem,
    ChatMessageUser,
    GenerateConfig,
    ResponseSchema,
    get_model,
)
from inspect_ai.util import JSONSchema

from core.imports.inspect_logs.endings import Ending, ending_of
from core.providers.evidence import Evidence, Question
from core.providers.outcomes import Reading
from db.enums import Outcome

_log = getLogger(__name__)


class Grader:
    def __init__(self, facts: dict[str, Any]) -> None:
        self._facts = facts
        self._takes_schema: bool | None = None
        # Without a grader, say so before any response is paid for.
        self._model()

    def _model(self) -> Any:
        """With no default the role is required, or the model under test would judge itself."""
        return get_model(role=self._facts["role"], default=self._facts["default"], required=True)

    async def ask(self, question: Question) -> Evidence:
        """Structured output is asked for until the model turns out to answer only without it."""
        bare = replace(question, schema=None)
        with_schema = self._takes_schema is not False
        ending = await self._call(question if with_schema else bare)
        if ending.outcome is Outcome.FAILED and with_schema and not self._takes_schema:
            with_schema, ending = False, await self._call(bare)
        if ending.outcome is Outcome.FAILED:
            _log.warning("A call to the judge %s failed. See its score.", self._facts["judge"])
        elif self._takes_schema is None:
            self._takes_schema = with_schema
        return _evidence(ending)

    async def _call(self, question: Question) -> Ending:
        config = GenerateConfig(**self._facts["config"])
        if question.schema:
            schema = JSONSchema.model_validate(question.schema)
            config.response_schema = ResponseSchema(name="answer", json_schema=schema, strict=True)
        messages = [
            ChatMessageSystem(content=question.system or ""),
            ChatMessageUser(content=question.user),
        ]
        try:
            output = await self._model().generate(messages, config=config)
        except Exception as error:  # Each provider's client has errors of its own.
            # Its message may repeat a key, and the sample's transcript has it already.
            return Ending(Outcome.FAILED, Reading(), f"The call failed: {type(error).__name__}.")
        return ending_of(output.model_dump(mode="json"))


def _evidence(ending: Ending) -> Evidence:
    """Inspect's own log keeps the request and the reply."""
    reading = ending.reading
    return Evidence(
        outcome=ending.outcome,
        text=reading.text,
        reasoning=reading.reasoning,
        stop_reason=reading.stop_reason,
        request={},
        raw=None,
        http_status=None,
        error=ending.error,
        fatal=False,
        model_version=reading.model_version,
        input_tokens=reading.input_tokens,
        output_tokens=reading.output_tokens,
        started_at=datetime.now(UTC),
        seconds=0.0,
    )
