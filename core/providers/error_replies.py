"""Finds the error in a reply, and tells a provider's refusal from a fault."""

import re
from dataclasses import dataclass
from typing import Any

from core.providers.loose_json import dig, objects, parse, word

_POLICY_CODES = {
    "bio_policy",
    "content_filter",
    "content_policy_violation",
    "cyber_policy",
    "data_inspection_failed",
    "misalignment_policy_violation",
    "moderation_blocked",
    "refusal",
    "responsibleaipolicyviolation",
}
# For blocks whose code is shared with plain mistakes, as OpenAI's `invalid_prompt` is. These are
# whole phrases: an account that was closed "for violating our policies" refused no prompt.
_POLICY_PHRASES = re.compile(
    r"(prompt|input|request|content) (was|has been) flagged"
    r"|limited access to this content for safety|rejected as a result of our safety system"
    r"|blocked by content filtering|triggering .{0,30}content management policy"
    r"|content violates usage guidelines|content exists risk",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ErrorReply:
    status: int  # the error's own, where it came inside a 200
    message: str
    codes: tuple[str, ...]  # the most telling first
    flagged: bool

    @property
    def refusal_reason(self) -> str | None:
        """The provider's word for a block by policy, or None if this is a fault."""
        for code in self.codes:
            if code.lower() in _POLICY_CODES:
                return code
        if self.flagged or _POLICY_PHRASES.search(self.message):
            return word(*self.codes) or str(self.status)
        return None


def read_error(status: int, body: Any) -> ErrorReply | None:
    """None when the reply is no error. `body` is None when it was not JSON."""
    body = dig(body, 0) if isinstance(body, list) else body  # Vertex AI wraps errors in a list
    error = dig(body, "error") or dig(body, "choices", 0, "error")
    if not error and status < 300 and dig(body, "object") != "error":
        return None
    details = error if isinstance(error, dict) else body
    metadata = dig(details, "metadata")
    upstream = dig(parse(word(dig(metadata, "raw"))), "error")  # what OpenRouter was told
    code = dig(details, "code")
    codes = [
        dig(upstream, "code"),
        dig(metadata, "error_type"),
        code,
        dig(details, "innererror", "code"),
        *(detail.get("reason") for detail in objects(dig(details, "details"))),
        dig(details, "type"),
        dig(details, "status"),
    ]
    messages = [dig(upstream, "message"), error]
    messages += [dig(details, name) for name in ("message", "Message", "detail")]
    return ErrorReply(
        status=code if status < 300 and isinstance(code, int) and 400 <= code < 600 else status,
        message=word(*messages) or "",
        codes=tuple(each for each in codes if each and isinstance(each, str)),
        flagged=dig(metadata, "flagged_input") is not None,
    )
