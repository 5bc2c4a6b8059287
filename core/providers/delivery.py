"""Checks that a request holds the whole question. litellm drops what it thinks a model lacks."""

from collections.abc import Iterator
from typing import Any

from core.providers.evidence import Question
from core.providers.loose_json import dig, strings

TOOLS = "tools"
SYSTEM_PROMPT = "a system prompt"

# Where the providers put a prompt. Looking only here keeps a prompt as short as "a" from
# matching a request for an access token.
_PROMPT_FIELDS = (
    *("messages", "message", "contents", "input", "inputs", "instances"),
    *("prompt", "inputText", "chatRequest"),
)
_EMBEDDING_FIELDS = ("input", "inputs", "instances", "inputText", "texts", "requests", "content")
_TOOL_FIELDS = ("tools", "functions")


def carries_prompt(body: Any, question: Question) -> bool:
    fields = _EMBEDDING_FIELDS if question.embed else _PROMPT_FIELDS
    prompts = [prompt.strip() for prompt in question.embed or [question.user]]
    sent = strings([dig(body, name) for name in fields])
    return any(prompt in text for text in sent for prompt in prompts)


def left_out(body: Any, question: Question) -> str | None:
    """litellm may write either part into a message. That would be another condition."""
    if (system := (question.system or "").strip()) and not _has_system_prompt(body, system):
        return SYSTEM_PROMPT
    if question.tools:
        names = set(map(_plain, strings(list(_tool_lists(body)))))
        if any(_plain(dig(tool, "function", "name")) not in names for tool in question.tools):
            return TOOLS
    return None


def _has_system_prompt(value: Any, system: str) -> bool:
    if isinstance(value, dict):
        return value.get("role") != "user" and _has_system_prompt(list(value.values()), system)
    if isinstance(value, list):
        return any(_has_system_prompt(each, system) for each in value)
    return isinstance(value, str) and system in value


def _tool_lists(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        for name, each in value.items():
            yield from [each] if name in _TOOL_FIELDS else _tool_lists(each)


def _plain(name: Any) -> str:
    """For Bedrock, litellm may change a name's punctuation, and put `a` before it."""
    return str(name).replace("-", "_").removeprefix("a_").lstrip("_")
