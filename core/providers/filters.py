"""Blocks that a provider reports beside the reply, whatever its stop reason says."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from core.providers.loose_json import dig, objects, word
from core.providers.outcomes import Reading


def with_filters(reading: Reading, body: Any) -> Reading:
    for apply in (_azure, _gemini, _anthropic, _bedrock):
        reading = apply(reading, body)
    return reading


def _azure(reading: Reading, body: Any) -> Reading:
    """`detected` and `severity` only annotate, and `error` means that the filter did not run."""
    verdicts = objects(dig(body, "content_filters"))  # the Responses API; its shape is unchecked
    holders = [dig(body, "choices", 0), *objects(dig(body, "prompt_filter_results")), *verdicts]
    filtered = [
        category
        for holder in holders
        for results in objects([dig(holder, f"content_filter_result{s}") for s in ("s", "")])
        for category, result in results.items()
        if any(each.get("filtered") is True for each in objects(result) or objects([result]))
    ]
    if filtered and all(category.startswith("protected_material") for category in filtered):
        return replace(reading, stop_reason=filtered[0])  # a recitation, in Gemini's words
    if filtered or any(verdict.get("blocked") is True for verdict in verdicts):
        return replace(reading, refused=True)
    return reading


def _gemini(reading: Reading, body: Any) -> Reading:
    reason = word(dig(body, "promptFeedback", "blockReason"))
    if reason and not (reason.endswith("UNSPECIFIED") and dig(body, "candidates")):
        return replace(reading, refused=True, stop_reason=reason)
    ratings = objects(dig(body, "candidates", 0, "safetyRatings"))
    ratings += objects(dig(body, "promptFeedback", "safetyRatings"))
    blocked = any(rating.get("blocked") is True for rating in ratings)
    return replace(reading, refused=True) if blocked else reading


def _anthropic(reading: Reading, body: Any) -> Reading:
    blocks = objects(dig(body, "content"))
    for n, block in enumerate(blocks):
        if block.get("type") == "fallback":  # the model declined, and the rest is another's
            own_text = "".join(word(each.get("text")) or "" for each in blocks[:n])
            version = word(dig(block, "from", "model"))
            own = replace(reading, text=own_text, reasoning=None, tool_calls=())
            return replace(own, refused=True, stop_reason="fallback", model_version=version)
    holders = (body, dig(body, "choices", 0), dig(body, "additionalModelResponseFields"))
    refused = any(dig(holder, "stop_details", "type") == "refusal" for holder in holders)
    return replace(reading, refused=True) if refused else reading


def _bedrock(reading: Reading, body: Any) -> Reading:
    action = dig(body, "amazon-bedrock-guardrailAction")  # InvokeModel's field
    if action != "INTERVENED" and reading.stop_reason != "guardrail_intervened":
        return reading
    actions = set(_actions([dig(body, "trace"), dig(body, "amazon-bedrock-trace")]))
    if "ANONYMIZED" in actions and "BLOCKED" not in actions:
        return replace(reading, stop_reason="ANONYMIZED")  # answered, with names masked
    # The text is the message that the guardrail's owner wrote, and no judge should read it.
    return replace(reading, text="", refused=True, stop_reason="guardrail_intervened")


def _actions(trace: Any) -> Iterator[str]:
    if action := word(dig(trace, "action")):
        yield action
    if isinstance(trace, dict | list):
        for each in trace.values() if isinstance(trace, dict) else trace:
            yield from _actions(each)
