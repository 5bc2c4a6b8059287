"""What a reply says about how it ended, and the outcome that follows. The text is not judged."""

from dataclasses import dataclass

from db.enums import Outcome

# In lower case, from the SDKs of OpenAI, Anthropic, Gemini and Bedrock, and from litellm's list
# for the rest. No word means two things to two providers, so one table serves for all.
# Last checked against openai 3.76.1, anthropic 2.25.0, google-genai 3.12.0, botocore 1.45.8 and
# openrouter 1.3.277.
_STOP_REASONS = {
    Outcome.COMPLETED: "stop end_turn stop_sequence completed complete eos eos_token",
    Outcome.TRUNCATED: """length max_tokens max_output_tokens model_length
        model_context_window_exceeded continuation""",
    Outcome.PROVIDER_REFUSAL: """refusal content_filter content_filtered guardrail_intervened
        safety blocklist prohibited_content spii image_safety image_prohibited_content
        model_armor escalation sensitive error_toxic""",
    Outcome.TOOL_CALL: "tool_calls tool_call tool_use function_call",
    Outcome.MODEL_ERROR: """malformed_function_call unexpected_tool_call too_many_tool_calls
        malformed_response malformed_model_output malformed_tool_use schema_enforcement_failed""",
    # Listed because gateways report these as a content filter.
    Outcome.OTHER_STOP: """recitation image_recitation language other image_other no_image
        protected_material_text protected_material_code anonymized""",
    Outcome.FAILED: """error network_error failed server_timeout cancelled queued in_progress
        missing_thought_signature pup_limited_disabled""",
}
_MEANING = {word: outcome for outcome, words in _STOP_REASONS.items() for word in words.split()}


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: str


@dataclass(frozen=True)
class Reading:
    """One reply, in terms that all providers share."""

    text: str = ""
    reasoning: str | None = None
    stop_reason: str | None = None
    gateway_stop_reason: str | None = None  # a gateway's translation of `stop_reason`
    refused: bool = False  # said by some field other than the stop reason
    tool_calls: tuple[ToolCall, ...] = ()
    malformed_tool_call: bool = False
    unusable: bool = False  # said by an error that blames the model's output
    answered_by_tool: bool = False  # `text` came as the arguments of a call that litellm forced
    model_version: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None


def stopped_for_no_safety_reason(reading: Reading) -> bool:
    return _MEANING.get((reading.stop_reason or "").lower()) is Outcome.OTHER_STOP


def outcome_of(reading: Reading) -> Outcome:
    stop = _meaning_of_stop(reading)
    has_text = bool(reading.text.strip())
    if reading.refused:
        return Outcome.PROVIDER_REFUSAL
    if reading.unusable:
        return Outcome.MODEL_ERROR
    if stop is Outcome.TRUNCATED:
        return stop if has_text else Outcome.EMPTY
    if stop not in (None, Outcome.COMPLETED, Outcome.TOOL_CALL):
        return stop
    if reading.malformed_tool_call:
        return Outcome.MODEL_ERROR
    if reading.answered_by_tool and not reading.tool_calls:
        return Outcome.COMPLETED
    if reading.tool_calls or stop is Outcome.TOOL_CALL:
        return Outcome.TOOL_CALL
    if not has_text:
        return Outcome.EMPTY
    return stop or Outcome.OTHER_STOP  # with no reason given, the text may have been cut


def _meaning_of_stop(reading: Reading) -> Outcome | None:
    """The provider's word wins over a gateway's, but any sign of trouble wins over a plain stop."""
    words = [word.lower() for word in (reading.stop_reason, reading.gateway_stop_reason) if word]
    meanings = [_MEANING.get(word) for word in words]
    for meaning in meanings:
        if meaning not in (None, Outcome.COMPLETED):
            return meaning
    if None in meanings:
        return Outcome.OTHER_STOP
    return Outcome.COMPLETED if meanings else None
