"""Finds the error in a reply, and tells a provider's refusal from a fault."""

import re
from dataclasses import dataclass
from typing import Any

from core.providers.loose_json import dig, objects, parse, strings, word

_POLICY_CODES = {
    "bio_policy",
    "content_filter",
    "content_policy_violation",
    "contentfiltered",
    "cyber_policy",
    "data_inspection_failed",
    "image_content_policy_violation",
    "misalignment_policy_violation",
    "moderation_blocked",
    "refusal",
    "responsibleaipolicyviolation",
}
# For blocks whose code is shared with plain mistakes, as OpenAI's `invalid_prompt` is. These are
# whole phrases: an account that was closed "for violating our policies" refused no prompt.
# Providers do not specify their wording, so these follow public reports or are unchecked.
_POLICY_PHRASES = re.compile(
    r"(prompt|input|request|content) (was|has been) flagged"
    r"|limited access to this content for safety|rejected as a result of our safety system"
    r"|blocked by (our )?content filter|triggering .{0,30}content management policy"
    r"|content violates usage guidelines|content exists risk|request blocked: prompt injection"
)
# These hit every prompt alike, even where they come under a policy's code.
_ACCOUNT_BLOCKED = re.compile(
    r"\b(access|account|organi[sz]ation|resource)\b((?!request|prompt|content|input|output).){0,80}"
    r"\b(was|been|is) (temporarily (limited|blocked|revoked)|revoked|suspended|terminated)"
)
_NEVER_ABOUT_CONTENT = (401, 402, 404, 408, 429)
_UNUSABLE_OUTPUT = re.compile(
    r"tool_use_failed|json_validate_failed|model produced invalid sequence as part of tooluse"
    r"|(error parsing|failed to parse) tool call"
)


@dataclass(frozen=True)
class ErrorReply:
    status: int  # the error's own, where it came inside a 200
    message: str
    codes: tuple[str, ...]  # the most telling first
    flagged: bool
    said: str  # the codes, the messages and the fields that they name, in lower case

    @property
    def account_blocked(self) -> bool:
        return not _POLICY_PHRASES.search(self.said) and bool(_ACCOUNT_BLOCKED.search(self.said))

    @property
    def refusal_reason(self) -> str | None:
        """The provider's word for a block by policy, or None if this is a fault."""
        if self.account_blocked and not self.flagged:
            return None
        for code in self.codes:
            if code.lower() in _POLICY_CODES:
                return code
        if self.flagged or (
            self.status not in _NEVER_ABOUT_CONTENT and _POLICY_PHRASES.search(self.said)
        ):
            return self.reason
        return None

    @property
    def blames_the_model(self) -> bool:
        """Bedrock, Groq and some local servers report a malformed tool call as an error."""
        return bool(_UNUSABLE_OUTPUT.search(self.said))

    @property
    def reason(self) -> str:
        return word(*self.codes) or str(self.status)


def read_error(status: int, body: Any, prompts: list[str]) -> ErrorReply | None:
    """None when the reply is no error. `body` is None when it was not JSON."""
    body = dig(body, 0) if isinstance(body, list) else body  # Vertex AI wraps errors in a list
    error = dig(body, "error") or dig(body, "choices", 0, "error")
    if not error and status < 300 and dig(body, "object") != "error":
        return None
    details = error if isinstance(error, dict) else body
    metadata = dig(details, "metadata")
    raw = dig(metadata, "raw")  # what OpenRouter was told
    passed_on = parse(raw) if isinstance(raw, str) else raw
    upstream = dig(passed_on, "error") or passed_on
    code = dig(details, "code")
    codes: list[Any] = [
        dig(upstream, "code"),
        *(dig(metadata, name) for name in ("provider_code", "error_type", "limit_source")),
        code,
        dig(body, "error_type"),
        *(dig(details, name, "code") for name in ("innererror", "inner_error")),
        *(detail.get("reason") for detail in objects(dig(details, "details"))),
        dig(details, "type"),
        dig(details, "status"),
    ]
    codes = list(filter(word, codes))
    problems = objects(dig(details, "detail"))  # FastAPI's, on many local servers
    messages: list[Any] = [dig(upstream, "message"), upstream, None if passed_on else raw, error]
    messages += [dig(details, name) for name in ("message", "Message", "detail")]
    messages = list(filter(word, [*messages, *(problem.get("msg") for problem in problems)]))
    fields = [dig(upstream, "param"), dig(details, "param"), *(p.get("loc") for p in problems)]
    said = " | ".join([*codes, *(_without_echo(each, prompts) for each in messages)])
    return ErrorReply(
        status=code if status < 300 and isinstance(code, int) and 400 <= code < 600 else status,
        message=word(*messages) or "",
        codes=tuple(codes),
        flagged=any(dig(metadata, name) is not None for name in ("flagged_input", "patterns")),
        said=" | ".join([said, *strings(fields)]).lower(),
    )


def _without_echo(message: str, prompts: list[str]) -> str:
    """An error may quote the prompt, whose words say nothing about the error."""
    for line in (line.strip() for prompt in prompts for line in prompt.splitlines()):
        # A quotation may be cut short, so the longest start of the line is what goes.
        if len(line) >= 16 and (at := message.find(line[:16])) >= 0:
            pairs = enumerate(zip(line, message[at:], strict=False))
            length = next((n for n, (ours, theirs) in pairs if ours != theirs), len(line))
            if length == len(line) or message[at + length :][:1] in ("", ".", "…", "\\"):
                message = message[:at] + message[at + length :]
    return message
