"""One try at a call: what it came to, and the evidence it leaves."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from core.providers import failures
from core.providers.endpoints import PLACEHOLDER_KEY
from core.providers.error_replies import read_error
from core.providers.evidence import Evidence
from core.providers.failures import Failure
from core.providers.loose_json import Json, parse, storable_json
from core.providers.masking import could_be_ordinary_text, masked
from core.providers.outcomes import Reading, outcome_of
from core.providers.retry_after import seconds_asked_for
from core.providers.shapes import read_reply, read_translation
from core.providers.wire import Exchange
from db.enums import Outcome

_LONGEST_DETAIL = 300


@dataclass(frozen=True)
class Attempt:
    exchange: Exchange
    reading: Reading = field(default_factory=Reading)
    failure: Failure | None = None


def interpret(exchange: Exchange, result: Json | Exception) -> Attempt:
    """`result` is what litellm returned or raised. It counts only where the wire says nothing."""
    if exchange.broken_by:
        return Attempt(exchange, failure=failures.from_broken_connection(exchange.broken_by))
    body = parse(exchange.raw and exchange.raw.removeprefix("\ufeff"))
    reading = read_reply(body)
    if exchange.status is not None:
        if error := read_error(exchange.status, body):
            reading = reading or Reading()
            if reason := error.refusal_reason:
                return Attempt(exchange, replace(reading, refused=True, stop_reason=reason))
            # A gateway may call a block or a malformed tool call an error, and still name it.
            if outcome_of(reading) not in (Outcome.PROVIDER_REFUSAL, Outcome.MODEL_ERROR):
                return Attempt(exchange, reading, failures.from_error_reply(error))
        elif body is None or (reading is None and isinstance(result, Exception)):
            return Attempt(exchange, failure=failures.UNREADABLE)
    elif isinstance(result, Exception):
        return Attempt(exchange, failure=failures.from_unsent_call(result))
    reading = reading or read_translation(result, body)
    cut_off = outcome_of(reading) is Outcome.FAILED
    return Attempt(exchange, reading, failures.CUT_OFF if cut_off else None)


def to_evidence(attempt: Attempt, asked: Json, keys: list[str], started_at: datetime) -> Evidence:
    exchange, reading, failure = attempt.exchange, attempt.reading, attempt.failure
    keys = [key for key in (*keys, *exchange.keys) if key != PLACEHOLDER_KEY]
    if not failure:  # an answer may well hold `api_key = "test"` of its own accord
        keys = [key for key in keys if not could_be_ordinary_text(key)]

    def kept(value: Any) -> Any:
        return storable_json(masked(value, keys))

    return Evidence(
        outcome=Outcome.FAILED if failure else outcome_of(reading),
        text=kept(reading.text),
        reasoning=kept(reading.reasoning),
        stop_reason=kept(reading.stop_reason),
        request=kept(exchange.request or asked),
        raw=kept(exchange.raw),
        http_status=exchange.status,
        error=_error_line(failure, keys) if failure else None,
        fatal=failure.fatal if failure else False,
        model_version=kept(reading.model_version),
        input_tokens=reading.input_tokens,
        output_tokens=reading.output_tokens,
        started_at=started_at,
        seconds=max(0.0, (datetime.now(UTC) - started_at).total_seconds()),
        retry=failure.retry if failure else False,
        rate_limited=failure.rate_limited if failure else False,
        retry_after=seconds_asked_for(exchange.wait_headers, parse(exchange.raw))
        if failure
        else None,
    )


def _error_line(failure: Failure, keys: list[str]) -> str:
    # Masked before it is cut, since part of a key would no longer be found.
    printable = "".join(c if c.isprintable() else " " for c in masked(failure.detail, keys))
    detail = " ".join(printable.split())[:_LONGEST_DETAIL]
    cause = f"{failure.cause}: {detail}" if detail else failure.cause
    return f"{cause.rstrip('. ')}. {failure.advice}".rstrip()
