"""Reads each provider's reply. The shape is told from the body, since gateways borrow shapes."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from core.providers.loose_json import Json, dig, objects, parse, total, word
from core.providers.outcomes import Reading, ToolCall

# The closing tag is missing when the length limit cut the thought.
_THINK_BLOCK = re.compile(r"\s*<think>(.*?)(?:</think>\s*|\Z)", re.DOTALL)
# Some chat templates put the opening tag in the prompt. One within a line is only mentioned.
_OPENED_IN_PROMPT = re.compile(r"((?:(?!<think>|```).)*?)</think>[ \t]*(?:\n\s*|\Z)", re.DOTALL)


def is_known(body: Any) -> bool:
    return _reader_of(body) is not None


def read_reply(body: Any) -> Reading | None:
    """None for a shape that is not known here."""
    if (reader := _reader_of(body)) is None:
        return None
    reading = reader(body)
    if block := _think_block(reading.text):
        reasoning = _paragraphs([reading.reasoning, block[1].strip()])
        return replace(reading, text=reading.text[block.end() :], reasoning=reasoning)
    return reading


def _think_block(text: str) -> re.Match[str] | None:
    return _THINK_BLOCK.match(text) or (
        _OPENED_IN_PROMPT.match(text) if "</think>" in text else None
    )


def _reader_of(body: Any) -> Callable[[Json], Reading] | None:
    if not isinstance(body, dict):
        return None
    if isinstance(body.get("choices"), list):
        return _openai_chat
    if body.get("object") == "response":
        return _openai_response
    if body.get("type") == "message":
        return _anthropic
    if body.keys() & {"candidates", "promptFeedback", "usageMetadata"}:
        return _gemini
    if "stopReason" in body:
        return _bedrock_converse
    return _ollama if "done_reason" in body else None


def read_translation(translation: Any, body: Any) -> Reading:
    """litellm's view of an unknown shape. It calls any reason that it does not know `stop`."""
    reading = read_reply(translation) or Reading()
    names = ("finish_reason", "finishReason", "stop_reason")
    if own_word := word(*(dig(body, name) for name in names)):
        return replace(reading, stop_reason=own_word, gateway_stop_reason=reading.stop_reason)
    return reading


def _openai_chat(body: Json) -> Reading:
    choice = dig(body, "choices", 0)
    message = dig(choice, "message")
    content = dig(message, "content")
    parts = objects(content)  # Mistral and some gateways send parts in place of a string
    text = word(content, dig(choice, "text")) or _joined(parts, "text")
    refusal = (word(dig(message, "refusal")) or _joined(parts, "refusal")).strip()
    thoughts = [
        word(dig(message, "reasoning_content"), dig(message, "reasoning")),
        *(word(p.get("thinking")) or _joined(objects(p.get("thinking")), "text") for p in parts),
    ]
    listed = objects(dig(message, "tool_calls"))
    calls: list[Any] = [call.get("function") or call.get("custom") for call in listed]
    calls = calls or objects([dig(message, "function_call") or None])
    finish_reason = word(dig(choice, "finish_reason"))
    native_reason = word(
        dig(choice, "native_finish_reason"),  # OpenRouter
        dig(choice, "provider_specific_fields", "native_finish_reason"),  # litellm
    )
    return Reading(
        text=_paragraphs([text, refusal]) or "",
        reasoning=_paragraphs(thoughts),
        stop_reason=native_reason or finish_reason,
        gateway_stop_reason=finish_reason if native_reason else None,
        refused=bool(refusal),
        tool_calls=_tool_calls(calls),
        malformed_tool_call=any(map(_has_malformed_arguments, calls)),
        model_version=word(body.get("model")),
        input_tokens=total(body.get("usage"), "prompt_tokens"),
        output_tokens=total(body.get("usage"), "completion_tokens"),
    )


def _openai_response(body: Json) -> Reading:
    output = objects(body.get("output"))
    parts = [part for item in _typed(output, "message") for part in objects(item.get("content"))]
    thoughts = [
        part.get("text")
        for item in _typed(output, "reasoning")
        for part in objects(item.get("content")) or objects(item.get("summary"))
    ]
    calls = _typed(output, "function_call")
    return Reading(
        text=_paragraphs([_joined(parts, "text"), _joined(parts, "refusal")]) or "",
        reasoning=_paragraphs(thoughts),
        stop_reason=word(dig(body, "incomplete_details", "reason"), body.get("status")),
        refused=bool(_typed(parts, "refusal")),
        tool_calls=_tool_calls(calls + _typed(output, "custom_tool_call")),
        malformed_tool_call=any(map(_has_malformed_arguments, calls)),
        model_version=word(body.get("model")),
        input_tokens=total(body.get("usage"), "input_tokens"),
        output_tokens=total(body.get("usage"), "output_tokens"),
    )


def _anthropic(body: Json) -> Reading:
    blocks = objects(body.get("content"))
    cached = ("cache_creation_input_tokens", "cache_read_input_tokens")
    return Reading(
        text=_joined(blocks, "text"),
        reasoning=_paragraphs(block.get("thinking") for block in blocks),
        stop_reason=word(body.get("stop_reason")),
        tool_calls=_tool_calls(_typed(blocks, "tool_use")),
        model_version=word(body.get("model")),
        input_tokens=total(body.get("usage"), "input_tokens", *cached),
        output_tokens=total(body.get("usage"), "output_tokens"),
    )


def _gemini(body: Json) -> Reading:
    candidate = dig(body, "candidates", 0)
    parts = objects(dig(candidate, "content", "parts"))
    usage = body.get("usageMetadata")
    return Reading(
        text=_joined([part for part in parts if not part.get("thought")], "text"),
        reasoning=_paragraphs(part.get("text") for part in parts if part.get("thought")),
        stop_reason=word(dig(candidate, "finishReason")),
        tool_calls=_tool_calls(objects([part.get("functionCall") for part in parts])),
        model_version=word(body.get("modelVersion")),
        input_tokens=total(usage, "promptTokenCount"),
        output_tokens=total(usage, "candidatesTokenCount", "thoughtsTokenCount"),
    )


def _bedrock_converse(body: Json) -> Reading:
    blocks = objects(dig(body, "output", "message", "content"))
    cached = ("cacheReadInputTokens", "cacheWriteInputTokens")
    return Reading(
        text=_joined(blocks, "text"),
        reasoning=_paragraphs(dig(b, "reasoningContent", "reasoningText", "text") for b in blocks),
        stop_reason=word(body.get("stopReason")),
        tool_calls=_tool_calls(objects([block.get("toolUse") for block in blocks])),
        input_tokens=total(body.get("usage"), "inputTokens", *cached),
        output_tokens=total(body.get("usage"), "outputTokens"),
    )


def _ollama(body: Json) -> Reading:
    message = body.get("message")
    return Reading(
        text=word(dig(message, "content"), body.get("response")) or "",
        reasoning=word(dig(message, "thinking"), body.get("thinking")),
        stop_reason=word(body.get("done_reason")),
        tool_calls=_tool_calls(c.get("function") for c in objects(dig(message, "tool_calls"))),
        model_version=word(body.get("model")),
        input_tokens=total(body, "prompt_eval_count"),
        output_tokens=total(body, "eval_count"),
    )


def _tool_calls(calls: Iterable[Any]) -> tuple[ToolCall, ...]:
    return tuple(ToolCall(word(dig(call, "name")) or "", _arguments_of(call)) for call in calls)


def _arguments_of(call: Any) -> str:
    """As they came where the provider sends text, and else as JSON."""
    given = (dig(call, name) for name in ("arguments", "input", "args"))
    arguments: Any = next((each for each in given if each is not None), {})
    return arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)


def _has_malformed_arguments(call: Any) -> bool:
    arguments = word(dig(call, "arguments"))
    return arguments is not None and not isinstance(parse(arguments), dict)


def _typed(parts: list[Json], kind: str) -> list[Json]:
    return [part for part in parts if part.get("type") == kind]


def _joined(parts: list[Json], name: str) -> str:
    return "".join(word(part.get(name)) or "" for part in parts)


def _paragraphs(texts: Iterable[Any]) -> str | None:
    return "\n\n".join(filter(word, texts)) or None
