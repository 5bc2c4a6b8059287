"""A model's output as Inspect AI records it: its text, and how it ended."""

import json
from dataclasses import dataclass, replace
from typing import Any

from core.providers.loose_json import dig, objects, total, word
from core.providers.outcomes import Reading, ToolCall, outcome_of
from core.providers.shapes import read_reply
from db.enums import Outcome

_UNKNOWN = "unknown"
_INPUT_TOKENS = ("input_tokens", "input_tokens_cache_read", "input_tokens_cache_write")


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    reading: Reading
    error: str | None = None


def text_of(content: Any) -> str:
    """Of a message, whose content is a string or a list of parts."""
    if isinstance(content, str):
        return content
    parts = (part.get("text") for part in objects(content) if part.get("type") == "text")
    return "\n".join(part for part in parts if isinstance(part, str))


def ending_of(output: Any, call: Any = None) -> Ending:
    """`call` holds the provider's own reply, which Inspect logs for only some of its calls."""
    choice = dig(output, "choices", 0)
    error = word(dig(output, "error"))
    if not isinstance(choice, dict):
        return Ending(Outcome.FAILED, Reading(), error or "The model gave no output.")
    reading = _reading(output, choice)
    # Inspect turns some of a provider's errors into an output, whose text is the error's message.
    explains = reading.text == dig(choice, "stop_details", "explanation")
    unused = not dig(output, "usage")
    is_error = bool(error or dig(call, "error"))
    if reading.stop_reason == "content_filter":
        if is_error or (unused and explains):
            reading = replace(reading, text="")
    elif is_error or (unused and reading.stop_reason == "model_length"):
        return Ending(Outcome.FAILED, replace(reading, text=""), error or reading.text or None)
    reading = _with_own_word(reading, choice, read_reply(dig(call, "response")))
    return Ending(outcome_of(reading), reading)


def _reading(output: Any, choice: dict[str, Any]) -> Reading:
    content = dig(choice, "message", "content")
    parts, calls = objects(content), objects(dig(choice, "message", "tool_calls"))
    thoughts = (
        word(None if part.get("redacted") else part.get("reasoning"), part.get("summary"))
        for part in parts
        if part.get("type") == "reasoning"
    )
    text = text_of(content)
    return Reading(
        text=text if text.strip() else "",
        reasoning="\n\n".join(filter(None, thoughts)) or None,
        stop_reason=word(choice.get("stop_reason")) or _UNKNOWN,
        refused=any(part.get("refusal") and part.get("text") for part in parts),
        tool_calls=tuple(
            ToolCall(str(call.get("function")), json.dumps(call.get("arguments"))) for call in calls
        ),
        malformed_tool_call=any(call.get("parse_error") for call in calls),
        model_version=word(dig(output, "model")),
        input_tokens=total(dig(output, "usage"), *_INPUT_TOKENS),
        output_tokens=total(dig(output, "usage"), "output_tokens"),
    )


def _with_own_word(reading: Reading, choice: dict[str, Any], reply: Reading | None) -> Reading:
    """Inspect has six stop reasons. It calls a recitation a content filter, and much `unknown`."""
    own = word(reply and reply.stop_reason, dig(choice, "stop_details", "type"))
    if own and reading.stop_reason == _UNKNOWN:
        return replace(reading, stop_reason=own)
    if own and reading.stop_reason in ("content_filter", "stop"):
        exact = replace(reading, stop_reason=own, gateway_stop_reason=reading.stop_reason)
        is_known = outcome_of(exact) is not Outcome.OTHER_STOP or reading.stop_reason != "stop"
        if is_known and outcome_of(exact) is not outcome_of(reading):
            return exact
    return reading
