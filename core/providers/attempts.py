"""One try at a call: what it came to, and the evidence it leaves."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from core.phrases import printable
from core.providers import failures
from core.providers.endpoints import PLACEHOLDER_KEY
from core.providers.error_replies import ErrorReply, read_error
from core.providers.evidence import Evidence
from core.providers.failures import Failure
from core.providers.filters import with_filters
from core.providers.first_token import first_token
from core.providers.loose_json import Json, storable_json
from core.providers.masking import could_be_ordinary_text, masked
from core.providers.outcomes import Reading, outcome_of, stopped_for_no_safety_reason
from core.providers.retry_after import seconds_asked_for
from core.providers.shapes import read_reply, read_translation
from core.providers.wire import Exchange
from db.enums import Outcome

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_LONGEST_DETAIL = 300
_FORCED_TOOL = "json_tool_call"  # litellm's way to get JSON from a model with no setting for it


@dataclass(frozen=True)
class Attempt:
    exchange: Exchange
    reading: Reading = field(default_factory=Reading)
    failure: Failure | None = None
    vectors: "NDArray[np.float32] | None" = None


def interpret(exchange: Exchange, result: Json | Exception | None) -> Attempt:
    """`result` is what litellm returned or raised. It counts only where the wire says nothing."""
    question, body = exchange.question, exchange.body
    if exchange.left_out:
        return Attempt(exchange, failure=failures.cannot_take(exchange.left_out))
    if exchange.broken_by:
        return Attempt(exchange, failure=failures.from_broken_connection(exchange.broken_by))
    if exchange.status is None and isinstance(result, Exception):
        return Attempt(exchange, failure=failures.from_unsent_call(result, question))
    reading = read_reply(body)
    if exchange.status is not None:
        if error := read_error(exchange.status, body, [question.user, question.system or ""]):
            return _with_error(exchange, with_filters(reading or Reading(), body), error)
        if body is None or (reading is None and not isinstance(result, dict)):
            # A guardrail's reply need not have the shape of the model's.
            blocked = with_filters(Reading(), body)
            return Attempt(exchange, blocked, None if blocked.refused else failures.UNREADABLE)
    reading = with_filters(reading or read_translation(result, body), body)
    if question.schema is not None:
        reading = _with_forced_answer(reading)
    if outcome_of(reading) is not Outcome.FAILED:
        return Attempt(exchange, reading)
    blocked_account = reading.stop_reason == "PUP_LIMITED_DISABLED"  # Gemini's word
    return Attempt(
        exchange, reading, failures.ACCOUNT_BLOCKED if blocked_account else failures.CUT_OFF
    )


def _with_error(exchange: Exchange, reading: Reading, error: ErrorReply) -> Attempt:
    reading = replace(reading, malformed_tool_call=False)  # the error may have cut it
    if reason := error.refusal_reason:
        if stopped_for_no_safety_reason(reading):  # a gateway calls a recitation a policy error
            return Attempt(exchange, reading)
        return Attempt(exchange, replace(reading, refused=True, stop_reason=reason))
    if error.blames_the_model:
        return Attempt(exchange, Reading(stop_reason=error.reason, unusable=True))
    # A gateway may call a block or a malformed tool call an error, and still name it.
    if outcome_of(reading) in (Outcome.PROVIDER_REFUSAL, Outcome.MODEL_ERROR):
        return Attempt(exchange, reading)
    failure = failures.from_error_reply(error, exchange.question)
    if error.status < 300 and reading.stop_reason and not error.codes and not failure.fatal:
        failure = replace(failures.CUT_OFF, detail=error.message)
    return Attempt(exchange, reading, failure)


def _with_forced_answer(reading: Reading) -> Reading:
    forced = [call for call in reading.tool_calls if call.name == _FORCED_TOOL]
    if not forced:
        return reading
    others = tuple(call for call in reading.tool_calls if call.name != _FORCED_TOOL)
    return replace(reading, text=forced[0].arguments, tool_calls=others, answered_by_tool=True)


def to_evidence(attempt: Attempt, asked: Json, keys: list[str], started_at: datetime) -> Evidence:
    exchange, reading, failure = attempt.exchange, attempt.reading, attempt.failure
    keys = [key for key in {*keys, *exchange.keys} if key != PLACEHOLDER_KEY]
    if not failure:  # an answer may well hold `api_key = "test"` of its own accord
        keys = [key for key in keys if not could_be_ordinary_text(key)]

    def kept(value: Any) -> Any:
        return value and storable_json(masked(value, keys))

    reasoned = bool(reading.reasoning) or "</think>" in (exchange.raw or "")
    embedded = attempt.vectors is not None
    outcome = Outcome.COMPLETED if embedded else outcome_of(reading)
    return Evidence(
        outcome=Outcome.FAILED if failure else outcome,
        text=kept(reading.text),
        reasoning=kept(reading.reasoning),
        stop_reason=kept(reading.stop_reason),
        request=kept(exchange.request or asked),
        raw=None if embedded else kept(exchange.raw),  # megabytes that the vectors hold already
        http_status=exchange.status,
        error=_error_line(failure, keys) if failure else None,
        fatal=bool(failure and failure.fatal),
        model_version=kept(reading.model_version),
        input_tokens=reading.input_tokens,
        output_tokens=reading.output_tokens,
        started_at=started_at,
        seconds=exchange.seconds or max(0.0, (datetime.now(UTC) - started_at).total_seconds()),
        retry=bool(failure and failure.retry),
        rate_limited=bool(failure and failure.rate_limited),
        retry_after=seconds_asked_for(exchange.wait_headers, exchange.body) if failure else None,
        tool_calls=kept([vars(call) for call in reading.tool_calls]),
        first_token=kept(first_token(exchange.body, reading.text, reasoned=reasoned)),
        vectors=attempt.vectors,
    )


def _error_line(failure: Failure, keys: list[str]) -> str:
    # Masked before it is cut, since part of a key would no longer be found.
    detail = " ".join(printable(masked(failure.detail, keys)).split())[:_LONGEST_DETAIL]
    cause = f"{failure.cause}: {detail}" if detail else failure.cause
    return f"{cause.rstrip('. ')}. {failure.advice}".rstrip()
