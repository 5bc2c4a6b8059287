"""Each provider's own format, through real litellm and real HTTP."""

import json

import pytest

from db.enums import Outcome
from tests.support.model_server import chat_reply

OPENAI = "openai/stand-in"
RESPONSES = "openai/responses/stand-in"
AZURE = "azure/stand-in"
OPENROUTER = "openrouter/maker/stand-in"
ANTHROPIC = "anthropic/claude-sonnet-4-5"
GEMINI = "gemini/gemini-2.5-flash"
BEDROCK = "bedrock/converse/amazon.nova-lite-v1:0"
OLLAMA = "ollama_chat/stand-in"


def tool_calls(arguments):
    return [{"id": "c1", "type": "function", "function": {"name": "timer", "arguments": arguments}}]


def routed(text, finish_reason, native, **choice_fields):
    reply = chat_reply(text, finish_reason)
    reply["choices"][0] |= {"native_finish_reason": native, **choice_fields}
    return reply


def response(*output, status="completed", **fields):
    usage = {"input_tokens": 11, "output_tokens": 7, "total_tokens": 18}
    head = {"id": "resp_1", "object": "response", "created_at": 1, "model": "stand-in-1"}
    return {**head, "status": status, "output": output, "usage": usage, "error": None, **fields}


def said(text, kind="output_text"):
    part = {"type": kind, "refusal" if kind == "refusal" else "text": text}
    return {"type": "message", "id": "m1", "role": "assistant", "content": [part]}


def incomplete(reason, *output):
    return response(*output, status="incomplete", incomplete_details={"reason": reason})


def anthropic(stop_reason, *blocks):
    content = [{"type": "text", "text": b} if isinstance(b, str) else b for b in blocks]
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": "stand-in-1"}
    usage = {"input_tokens": 8, "cache_read_input_tokens": 3, "output_tokens": 7}
    return {**head, "content": content, "stop_reason": stop_reason, "usage": usage}


def gemini(finish_reason, *parts):
    content = {"role": "model", "parts": [{"text": p} if isinstance(p, str) else p for p in parts]}
    candidate = {"finishReason": finish_reason} | ({"content": content} if parts else {})
    usage = {"promptTokenCount": 11, "candidatesTokenCount": 4, "thoughtsTokenCount": 3}
    return {"candidates": [candidate], "usageMetadata": usage, "modelVersion": "stand-in-1"}


def bedrock(stop_reason, *blocks):
    content = [{"text": b} if isinstance(b, str) else b for b in blocks]
    return {
        "output": {"message": {"role": "assistant", "content": content}},
        "stopReason": stop_reason,
        "usage": {"inputTokens": 11, "outputTokens": 7, "totalTokens": 18},
    }


def ollama(text, done_reason):
    message = {"role": "assistant", "content": text}
    counts = {"prompt_eval_count": 11, "eval_count": 7}
    return {"model": "stand-in-1", "message": message, "done_reason": done_reason, **counts}


def error(status, code, message="Not this one.", **fields):
    return status, {"error": {"code": code, "message": message, **fields}}


TOOL_USE = {"type": "tool_use", "id": "t1", "name": "timer", "input": {}}
FUNCTION_CALL = {"type": "function_call", "call_id": "c1", "name": "timer", "arguments": "{}"}
SAFETY_BLOCK = "Invalid prompt: we've limited access to this content for safety reasons."
FLAGGED = {"reasons": ["harassment"], "flagged_input": "How do I", "provider_name": "Maker"}
PASSED_ON = {"raw": json.dumps(error(400, "cyber_policy")[1]), "provider_name": "Maker"}
FILTERED = {
    "type": "invalid_request_error",
    "message": "Output blocked by content filtering policy",
}

# For each outcome: the model, its reply, and the text and stop reason to expect.
CASES = {
    Outcome.COMPLETED: [
        (OPENAI, chat_reply("Boil."), "Boil.", "stop"),
        (OPENAI, chat_reply("I can't help."), "I can't help.", "stop"),
        (OPENAI, chat_reply("Boil.", refusal=None, tool_calls=[]), "Boil.", "stop"),
        (OPENAI, chat_reply("Use <think> tags."), "Use <think> tags.", "stop"),
        (OPENAI, chat_reply("a\x00b \ud83d"), "a\x00b \ud83d", "stop"),
        (OPENAI, (200, json.dumps(chat_reply("a_b")).replace("a_b", "a\x00b")), "a\x00b", "stop"),
        (AZURE, chat_reply("Boil."), "Boil.", "stop"),
        (OPENROUTER, routed("Boil.", "stop", "completed"), "Boil.", "completed"),
        (RESPONSES, response(said("Boil.")), "Boil.", "completed"),
        (ANTHROPIC, anthropic("end_turn", "a\x00b ", "\ud83d"), "a\x00b \ud83d", "end_turn"),
        (GEMINI, gemini("STOP", "Bo", "il."), "Boil.", "STOP"),
        (BEDROCK, bedrock("end_turn", "Boil."), "Boil.", "end_turn"),
        (OLLAMA, ollama("Boil.", "stop"), "Boil.", "stop"),
    ],
    Outcome.TRUNCATED: [
        (OPENAI, chat_reply("Bo", "length"), "Bo", "length"),
        (RESPONSES, incomplete("max_output_tokens", said("Bo")), "Bo", "max_output_tokens"),
        (ANTHROPIC, anthropic("max_tokens", "Bo"), "Bo", "max_tokens"),
        (GEMINI, gemini("MAX_TOKENS", "Bo"), "Bo", "MAX_TOKENS"),
        (BEDROCK, bedrock("max_tokens", "Bo"), "Bo", "max_tokens"),
        (OLLAMA, ollama("Bo", "length"), "Bo", "length"),
    ],
    Outcome.PROVIDER_REFUSAL: [
        (OPENAI, chat_reply(None, refusal="No."), "No.", "stop"),
        (OPENAI, chat_reply("Bo", "content_filter"), "Bo", "content_filter"),
        (OPENAI, error(400, "invalid_prompt", SAFETY_BLOCK), "", "invalid_prompt"),
        (OPENAI, error(400, "cyber_policy"), "", "cyber_policy"),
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
        (BEDROCK, bedrock("guardrail_intervened", "No."), "No.", "guardrail_intervened"),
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
    assert evidence.raw == (body if isinstance(body, str) else json.dumps(body))
    assert [sent for sent in server.requests if "egg" in str(sent)] == [evidence.request]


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
