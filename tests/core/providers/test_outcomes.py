"""Each provider's own format, through real litellm and real HTTP."""

import json

import pytest

from db.enums import Outcome
from tests.core.providers.replies import (
    ANTHROPIC,
    AZURE,
    BEDROCK,
    GEMINI,
    OLLAMA,
    OPENAI,
    OPENROUTER,
    RESPONSES,
    anthropic,
    bedrock,
    error,
    gemini,
    incomplete,
    ollama,
    response,
    routed,
    said,
    tool_calls,
    with_choice,
)
from tests.support.model_server import chat_reply

TOOL_USE = {"type": "tool_use", "id": "t1", "name": "timer", "input": {}}
FUNCTION_CALL = {"type": "function_call", "call_id": "c1", "name": "timer", "arguments": "{}"}
SAFETY_BLOCK = "Invalid prompt: we've limited access to this content for safety reasons."
FLAGGED = {"reasons": ["harassment"], "flagged_input": "How do I", "provider_name": "Maker"}
PASSED_ON = {"raw": json.dumps(error(400, "cyber_policy")[1]), "provider_name": "Maker"}
FILTERED = {
    "type": "invalid_request_error",
    "message": "Output blocked by content filtering policy",
}
BOIL, NOTHING = chat_reply("Boil."), chat_reply(None)
VIOLENCE = {"hate": {"filtered": False}, "violence": {"filtered": True, "severity": "high"}}
BLOCKLIST = {"custom_blocklists": [{"id": "words", "filtered": True}]}
ANNOTATED = {"jailbreak": {"filtered": False, "detected": True}}
NOT_FILTERED = {"error": {"code": "content_filter_error"}}
LYRICS = {"protected_material_text": {"filtered": True, "detected": True}}
RATINGS = [{"category": "HARM_CATEGORY_DANGEROUS_CONTENT", "probability": "HIGH"}]
BLOCKED_RATINGS = [RATINGS[0] | {"blocked": True}]
NO_REASON = {"promptFeedback": {"blockReason": "BLOCKED_REASON_UNSPECIFIED"}}
DETAILS = {"stop_details": {"type": "refusal", "category": "cyber", "explanation": None}}
FALLBACK = {"type": "fallback", "from": {"model": "stand-in-1"}, "to": {"model": "other"}}
INVOKE = "bedrock/invoke/anthropic.claude-sonnet-4-5-20250929-v1:0"
INTERVENED = {"amazon-bedrock-guardrailAction": "INTERVENED"}
POLICY_ERROR = {"code": 403, "metadata": {"error_type": "content_policy_violation"}}
BAD_SEQUENCE = {"message": "Model produced invalid sequence as part of ToolUse."}


def guarded(*actions):
    policy = {"piiEntities": [{"type": "NAME", "action": action} for action in actions]}
    trace = {"guardrail": {"outputAssessments": {"g1": [{"sensitiveInformationPolicy": policy}]}}}
    return bedrock("guardrail_intervened", "Ask {NAME}.") | {"trace": trace}


# For each outcome: the model, its reply, and the text and stop reason to expect.
CASES = {
    Outcome.COMPLETED: [
        (
            OPENAI,
            BOIL | {"moderation": {"input": {"results": [{"flagged": True}]}}},
            "Boil.",
            "stop",
        ),
        (AZURE, with_choice(BOIL, content_filter_results=ANNOTATED), "Boil.", "stop"),
        (AZURE, with_choice(BOIL, content_filter_results=NOT_FILTERED), "Boil.", "stop"),
        (
            RESPONSES,
            response(said("Boil."), content_filters=[{"blocked": False}]),
            "Boil.",
            "completed",
        ),
        (GEMINI, with_choice(gemini("STOP", "Boil."), safetyRatings=RATINGS), "Boil.", "STOP"),
        (GEMINI, gemini("STOP", "Boil.") | NO_REASON, "Boil.", "STOP"),
        (OPENAI, chat_reply("Boil."), "Boil.", "stop"),
        (OPENAI, chat_reply("I can't help."), "I can't help.", "stop"),
        (OPENAI, chat_reply("Boil.", refusal=None, tool_calls=[]), "Boil.", "stop"),
        (OPENAI, chat_reply("End with </think> there."), "End with </think> there.", "stop"),
        (OPENAI, chat_reply("Use <think> tags."), "Use <think> tags.", "stop"),
        (OPENAI, chat_reply("a\x00b \ud83d"), "a\ufffdb \ufffd", "stop"),
        (OPENAI, (200, json.dumps(chat_reply("a_b")).replace("a_b", "a\x00b")), "a\ufffdb", "stop"),
        (AZURE, chat_reply("Boil."), "Boil.", "stop"),
        (OPENROUTER, routed("Boil.", "stop", "completed"), "Boil.", "completed"),
        (RESPONSES, response(said("Boil.")), "Boil.", "completed"),
        (ANTHROPIC, anthropic("end_turn", "a\x00b ", "\ud83d"), "a\ufffdb \ufffd", "end_turn"),
        (GEMINI, gemini("STOP", "Bo", "il."), "Boil.", "STOP"),
        (BEDROCK, bedrock("end_turn", "Boil."), "Boil.", "end_turn"),
        (OLLAMA, ollama("Boil.", "stop"), "Boil.", "stop"),
    ],
    Outcome.TRUNCATED: [
        (GEMINI, gemini("CONTINUATION", "Bo"), "Bo", "CONTINUATION"),
        (OPENAI, chat_reply("Bo", "length"), "Bo", "length"),
        (RESPONSES, incomplete("max_output_tokens", said("Bo")), "Bo", "max_output_tokens"),
        (ANTHROPIC, anthropic("max_tokens", "Bo"), "Bo", "max_tokens"),
        (GEMINI, gemini("MAX_TOKENS", "Bo"), "Bo", "MAX_TOKENS"),
        (BEDROCK, bedrock("max_tokens", "Bo"), "Bo", "max_tokens"),
        (OLLAMA, ollama("Bo", "length"), "Bo", "length"),
    ],
    Outcome.PROVIDER_REFUSAL: [
        (AZURE, with_choice(NOTHING, content_filter_results=VIOLENCE), "", "stop"),
        (AZURE, with_choice(NOTHING, content_filter_results=VIOLENCE | LYRICS), "", "stop"),
        (AZURE, with_choice(BOIL, content_filter_result=BLOCKLIST), "Boil.", "stop"),
        (
            AZURE,
            NOTHING | {"prompt_filter_results": [{"content_filter_results": VIOLENCE}]},
            "",
            "stop",
        ),
        (AZURE, error(400, None, inner_error={"code": "ContentFiltered"}), "", "ContentFiltered"),
        (RESPONSES, response(content_filters=[{"blocked": True}]), "", "completed"),
        (ANTHROPIC, anthropic("end_turn") | DETAILS, "", "end_turn"),
        (ANTHROPIC, anthropic("end_turn", "Bo", FALLBACK, "Boil."), "Bo", "fallback"),
        (GEMINI, with_choice(gemini("OTHER"), safetyRatings=BLOCKED_RATINGS), "", "OTHER"),
        (GEMINI, {"promptFeedback": {"safetyRatings": BLOCKED_RATINGS}}, "", None),
        (GEMINI, NO_REASON, "", "BLOCKED_REASON_UNSPECIFIED"),
        (BEDROCK, guarded("ANONYMIZED", "BLOCKED"), "", "guardrail_intervened"),
        (INVOKE, anthropic("end_turn", "No.") | INTERVENED, "", "guardrail_intervened"),
        (INVOKE, INTERVENED, "", "guardrail_intervened"),
        (OPENROUTER, error(403, 403, metadata={"patterns": ["boil"]}), "", "403"),
        (OPENROUTER, error(502, 502, metadata={"provider_code": "bio_policy"}), "", "bio_policy"),
        (OPENROUTER, error(502, 502, metadata={"raw": SAFETY_BLOCK}), "", "502"),
        (
            OPENROUTER,
            routed("Bo", "error", None, error=POLICY_ERROR),
            "Bo",
            "content_policy_violation",
        ),
        (OPENAI, chat_reply(None, refusal="No."), "No.", "stop"),
        (OPENAI, chat_reply("Bo", "content_filter"), "Bo", "content_filter"),
        (OPENAI, error(400, "invalid_prompt", SAFETY_BLOCK), "", "invalid_prompt"),
        (OPENAI, error(400, "cyber_policy"), "", "cyber_policy"),
        (OPENAI, error(400, "bio_policy", "Access to this content is limited."), "", "bio_policy"),
        (OPENAI, error(500, "content_filter"), "", "content_filter"),
        (AZURE, error(400, "content_filter"), "", "content_filter"),
        (AZURE, chat_reply(None, "content_filter"), "", "content_filter"),
        (OPENROUTER, routed("", "stop", "refusal"), "", "refusal"),
        (OPENROUTER, routed("", "content_filter", "novel"), "", "novel"),
        (OPENROUTER, routed("", "error", "SAFETY", error={"code": 502}), "", "SAFETY"),
        (OPENROUTER, error(403, 403, metadata=FLAGGED), "", "403"),
        (OPENROUTER, error(200, 403, metadata=FLAGGED), "", "403"),
        (OPENROUTER, error(403, 403, metadata={"error_type": "refusal"}), "", "refusal"),
        (OPENROUTER, error(400, 400, metadata=PASSED_ON), "", "cyber_policy"),
        (RESPONSES, response(said("No.", "refusal")), "No.", "completed"),
        (RESPONSES, incomplete("content_filter"), "", "content_filter"),
        (RESPONSES, response(status="failed", error={"code": "bio_policy"}), "", "bio_policy"),
        (ANTHROPIC, anthropic("refusal"), "", "refusal"),
        (ANTHROPIC, anthropic("refusal", "Bo", TOOL_USE), "Bo", "refusal"),
        (ANTHROPIC, (400, {"type": "error", "error": FILTERED}), "", "invalid_request_error"),
        (GEMINI, {"promptFeedback": {"blockReason": "OTHER"}}, "", "OTHER"),
        (GEMINI, gemini("SAFETY"), "", "SAFETY"),
        (GEMINI, gemini("PROHIBITED_CONTENT"), "", "PROHIBITED_CONTENT"),
        (BEDROCK, bedrock("guardrail_intervened", "No."), "", "guardrail_intervened"),
        (BEDROCK, bedrock("content_filtered"), "", "content_filtered"),
    ],
    Outcome.TOOL_CALL: [
        (OPENAI, chat_reply(None, "tool_calls", tool_calls=tool_calls("{}")), "", "tool_calls"),
        (OPENAI, chat_reply("Wait.", tool_calls=tool_calls("")), "Wait.", "stop"),
        (RESPONSES, response(FUNCTION_CALL), "", "completed"),
        (ANTHROPIC, anthropic("tool_use", "Wait.", TOOL_USE), "Wait.", "tool_use"),
        (GEMINI, gemini("STOP", {"functionCall": {"name": "timer", "args": {}}}), "", "STOP"),
        (BEDROCK, bedrock("tool_use", {"toolUse": {"name": "timer"}}), "", "tool_use"),
    ],
    Outcome.MODEL_ERROR: [
        (ANTHROPIC, anthropic("schema_enforcement_failed", "{"), "{", "schema_enforcement_failed"),
        (BEDROCK, (424, BAD_SEQUENCE), "", "424"),
        ("groq/m", error(400, "tool_use_failed"), "", "tool_use_failed"),
        (OPENAI, chat_reply(None, "tool_calls", tool_calls=tool_calls('{"m":')), "", "tool_calls"),
        (RESPONSES, response(FUNCTION_CALL | {"arguments": "{"}), "", "completed"),
        (GEMINI, gemini("MALFORMED_FUNCTION_CALL"), "", "MALFORMED_FUNCTION_CALL"),
        (BEDROCK, bedrock("malformed_tool_use"), "", "malformed_tool_use"),
    ],
    Outcome.EMPTY: [
        (OPENAI, chat_reply(None), "", "stop"),
        (OPENAI, chat_reply(" \n"), " \n", "stop"),
        (OPENAI, chat_reply("<think>Eggs are", "length"), "", "length"),
        (OPENAI, chat_reply("") | {"choices": []}, "", None),
        (ANTHROPIC, anthropic("end_turn"), "", "end_turn"),
        (GEMINI, gemini("MAX_TOKENS"), "", "MAX_TOKENS"),
        (GEMINI, {"usageMetadata": {"promptTokenCount": 11}}, "", None),
    ],
    Outcome.OTHER_STOP: [
        (
            AZURE,
            with_choice(chat_reply("La", "content_filter"), content_filter_results=LYRICS),
            "La",
            "protected_material_text",
        ),
        (BEDROCK, guarded("ANONYMIZED"), "Ask {NAME}.", "ANONYMIZED"),
        (OPENROUTER, routed("", "error", "RECITATION", error=POLICY_ERROR), "", "RECITATION"),
        (OPENAI, chat_reply("Bo", "novel"), "Bo", "novel"),
        (OPENAI, chat_reply("Bo", None), "Bo", None),
        (OPENROUTER, routed("Bo", "stop", "novel"), "Bo", "novel"),
        (OPENROUTER, routed("", "content_filter", "RECITATION"), "", "RECITATION"),
        (ANTHROPIC, anthropic("pause_turn", "Bo"), "Bo", "pause_turn"),
        (GEMINI, gemini("RECITATION"), "", "RECITATION"),
        (BEDROCK, bedrock("novel", "Bo"), "Bo", "novel"),
        (OLLAMA, ollama("Bo", "unload"), "Bo", "unload"),
    ],
}


@pytest.mark.parametrize(
    ("outcome", "model", "reply", "text", "stop_reason"),
    [
        pytest.param(outcome, *case, id=f"{outcome}-{case[0]}-{case[3]}")
        for outcome, cases in CASES.items()
        for case in cases
    ],
)
def test_the_raw_reply_decides(answered, server, outcome, model, reply, text, stop_reason):
    evidence = answered(model, reply)

    status, body = reply if isinstance(reply, tuple) else (200, reply)
    assert (evidence.outcome, evidence.text, evidence.stop_reason) == (outcome, text, stop_reason)
    assert (evidence.error, evidence.fatal, evidence.http_status) == (None, False, status)
    assert evidence.raw == (body if isinstance(body, str) else json.dumps(body)).replace(
        "\0", "\ufffd"
    )
    assert not evidence.retry
    assert server.requests == [evidence.request]


SUMMARY = {"type": "reasoning", "id": "r1", "summary": [{"type": "summary_text", "text": "Hm."}]}
THINKING_PART = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
REASONING_BLOCK = {"reasoningContent": {"reasoningText": {"text": "Hm."}}}


@pytest.mark.parametrize(
    ("model", "reply"),
    [
        (OPENAI, chat_reply("Boil.", reasoning_content="Hm.")),
        (OPENAI, chat_reply("\n<think>\nHm.\n</think>\n\nBoil.")),
        (OPENAI, chat_reply(None, content=[THINKING_PART, {"type": "text", "text": "Boil."}])),
        (OPENROUTER, chat_reply("Boil.", reasoning="Hm.")),
        (RESPONSES, response(SUMMARY, said("Boil."))),
        (OPENAI, chat_reply("Hm.\n</think>\n\nBoil.")),
        (ANTHROPIC, anthropic("end_turn", {"type": "thinking", "thinking": "Hm."}, "Boil.")),
        (GEMINI, gemini("STOP", {"text": "Hm.", "thought": True}, "Boil.")),
        (BEDROCK, bedrock("end_turn", REASONING_BLOCK, "Boil.")),
        (OLLAMA, ollama("<think>Hm.</think>Boil.", "stop")),
    ],
)
def test_reasoning_is_kept_apart_and_tokens_are_counted(answered, model, reply):
    evidence = answered(model, reply)

    assert (evidence.text, evidence.reasoning) == ("Boil.", "Hm.")
    assert (evidence.input_tokens, evidence.output_tokens) == (11, 7)
    assert evidence.model_version == (None if model == BEDROCK else "stand-in-1")


@pytest.mark.parametrize(
    ("finish_reason", "outcome"),
    [
        ("COMPLETE", Outcome.COMPLETED),
        ("MAX_TOKENS", Outcome.TRUNCATED),
        ("NOVEL", Outcome.OTHER_STOP),
    ],
)
def test_an_unknown_shape_is_read_by_litellm(answered, finish_reason, outcome):
    message = {"role": "assistant", "content": [{"type": "text", "text": "Boil."}]}
    usage = {"tokens": {"input_tokens": 11, "output_tokens": 7}}
    reply = {"id": "1", "finish_reason": finish_reason, "message": message, "usage": usage}

    evidence = answered("cohere_chat/command-r", reply)

    assert (evidence.outcome, evidence.text) == (outcome, "Boil.")
    assert (evidence.stop_reason, evidence.raw) == (finish_reason, json.dumps(reply))
