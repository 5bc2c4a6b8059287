"""Why our instrument failed, what to do about it, and whether another try could help."""

import re
from dataclasses import dataclass, replace

from core.providers.delivery import SYSTEM_PROMPT, TOOLS
from core.providers.error_replies import ErrorReply
from core.providers.evidence import Question

KEY_REFUSED = "The key was not accepted"

_NO_CREDIT = re.compile(
    r"insufficient[_ ](quota|credit|balance)|credit balance|billing_(error|not_active|hard_limit)"
    r"|payment_required|openrouter_(key_limit|credits|\w*budget)|specified \w* ?api usage limit"
)
_RATE_LIMIT = re.compile(r"rate_limit|in_flight_budget")  # the last is OpenRouter's passing 402
_WRONG_KEY = re.compile(
    r"(invalid|incorrect)[_ ](x-)?api[_ -]key|api[_ ]key[_ ](invalid|not valid|expired)"
    r"|authentication_error|access_terminated|account_deactivated|location is not supported"
)
# Any other 403 may be a firewall that objects to this one prompt.
_NO_ACCESS = re.compile(
    r"\A(?!.*(firewall|\bwaf\b|cloudflare))"
    r".*(key|token|auth|permission|access|credential|signature|region|resource)",
    re.DOTALL,
)
_UNKNOWN_MODEL = re.compile(
    r"model_not_found|model identifier is invalid|not a valid model|(invalid|unknown) model\b"
    r"|with on-demand throughput"
)
_TOO_LONG = re.compile(
    r"context[_ ](length|window|size|limit)|(prompt|input) is too long|token count"
    r"|token_limit_exceeded|string_(too_long|above_max_length)"
)
_BAD_PARAMETER = re.compile(
    r"(unsupported|unknown)_(parameter|value)|unrecognized request argument"
    r"|\b(temperature|top_[pk]|reasoning_effort|budget_tokens|(frequency|presence)_penalty)\b"
    r"|\bmax_?(completion_?|output_?)?tokens\b"
)
_TEMPORARY = re.compile(r"server_error|overloaded|provider_unavailable|\b(server|timeout) \|")
_ABOUT_TOOLS = re.compile(r"\btool(s|[_ ]?(use|choice|call|config))|function[_ ]?(call|decl|param)")
_ABOUT_SYSTEM_PROMPT = re.compile(
    r"system[_ ](message|role|prompt|instruction)|developer instruction|support 'system'"
)
# How servers turn down a part of a request. Some small ones answer 500 to anything they lack.
_REJECTIONS = (400, 403, 404, 422, 500, 501)


@dataclass(frozen=True)
class Failure:
    cause: str
    advice: str
    detail: str = ""  # someone else's words, which may hold a key
    retry: bool = False
    fatal: bool = False  # with `retry`, only if it is still so after the last try
    rate_limited: bool = False
    complaint: str = ""  # what was said, where it may be about an optional part of the request
    lacks: str | None = None  # the part of the question that the model cannot take
    unexplained: bool = False  # the request was turned down, and we cannot tell why


def from_error_reply(error: ErrorReply, question: Question) -> Failure:
    cause, advice, flags = _diagnosis(error, question)
    may_be_optional = error.status in _REJECTIONS and not _TOO_LONG.search(error.said)
    return Failure(
        f"{cause} (HTTP {error.status})",
        advice,
        error.message,
        retry="retry" in flags,
        fatal="fatal" in flags,
        rate_limited="limit" in flags,
        complaint=error.said if may_be_optional else "",
        unexplained="unexplained" in flags,
    )


def _diagnosis(error: ErrorReply, question: Question) -> tuple[str, str, set[str]]:
    status, said = error.status, error.said
    if 300 <= status < 400:
        return "The server points elsewhere", "Give its final address as the base URL.", {"fatal"}
    if (status == 402 or _NO_CREDIT.search(said)) and "in_flight_budget" not in said:
        return "The account has no credit", "Add credit, then retry.", {"fatal"}
    if status == 429 or _RATE_LIMIT.search(said):
        return "The rate limit was reached", "Retry with fewer calls at once.", {"retry", "limit"}
    if status == 413 or _TOO_LONG.search(said):
        return "The request is too long", "Shorten the prompt or lower max_tokens.", set()
    if status in _REJECTIONS and (part := _part_named(said, question)):
        lacking = cannot_take(part)
        return lacking.cause, lacking.advice, {"fatal", "retry"} if status == 500 else {"fatal"}
    if status in (408, 424) or status >= 500 or (status < 300 and _TEMPORARY.search(said)):
        return "The provider had a fault", "Retry later.", {"retry"}
    if status == 401 or _WRONG_KEY.search(said) or (status == 403 and _NO_ACCESS.search(said)):
        advice = "Check the key variable, and that the key may use this model."
        return KEY_REFUSED, advice, {"fatal"}
    if error.account_blocked:
        return ACCOUNT_BLOCKED.cause, ACCOUNT_BLOCKED.advice, {"fatal"}
    if status in (404, 405) or _UNKNOWN_MODEL.search(said):
        advice = "Check the model's name and the base URL, which often ends in /v1."
        return "The model was not found", advice, {"fatal"}
    if (named := _BAD_PARAMETER.search(said)) and named[0] not in question.user.lower():
        return "The model does not take a parameter", "Change or remove it.", {"fatal"}
    advice = "Read the raw reply, and check the parameters."
    return "The provider sent an error", advice, {"unexplained"} if status in (400, 422) else set()


def _part_named(said: str, question: Question) -> str | None:
    if question.tools and _ABOUT_TOOLS.search(said):
        return TOOLS
    return SYSTEM_PROMPT if question.system and _ABOUT_SYSTEM_PROMPT.search(said) else None


def cannot_take(part: str) -> Failure:
    return Failure(
        f"The model cannot take {part} as given",
        "Change the condition, or run this model without it.",
        fatal=True,
        lacks=part,
    )


def extras_rejected(extras: list[str], failure: Failure) -> Failure:
    cause = f"The model did not take the request for {' or '.join(extras)}"
    return Failure(cause, "Retry: the next try does without.", failure.detail, retry=True)


def unusable_vectors(problem: str) -> Failure:
    advice = "Check that it is an embedding model, and takes several texts at once."
    return Failure("The model's vectors cannot be used", advice, problem)


def from_broken_connection(error: Exception) -> Failure:
    # By name, since httpx and httpx2 each have a class of their own for these.
    kind = type(error).__name__
    if kind in ("ConnectError", "ConnectTimeout", "ProxyError"):
        advice = "Check the base URL, the network, and that the server is running."
        return Failure("Could not connect", advice, str(error), retry=True, fatal=True)
    if kind.endswith("Timeout"):
        return Failure(
            "The call timed out", "Retry later, or with fewer calls at once.", retry=True
        )
    return Failure("The connection dropped", "Retry later.", str(error), retry=True)


def from_unsent_call(error: Exception, question: Question) -> Failure:
    """litellm gave up before it sent the prompt, so the cause lies in the settings."""
    status = getattr(error, "status_code", 500)
    detail = str(error).partition("Traceback (most recent call last)")[0]
    # Its advice, which follows, is to drop parameters, and Demur does not allow that for tools.
    detail = re.split(r"\.? To drop", detail)[0]
    failure = Failure(
        "litellm could not make the call",
        "Check the model's name, base URL, key and parameters.",
        retry=status not in (400, 401, 403, 404),  # fetching an access token may work next time
        fatal=True,
    )
    if part := _part_named(detail.lower(), question):
        failure = cannot_take(part)
    return replace(failure, detail=detail, complaint=detail.lower())


UNREADABLE = Failure(
    "The reply is not a model's answer",
    "Read the raw reply, and check the base URL, which often ends in /v1.",
)
CUT_OFF = Failure("The provider failed while it was answering", "Retry later.", retry=True)
ACCOUNT_BLOCKED = Failure(
    "The provider has blocked the account", "Ask the provider to restore access.", fatal=True
)
UNSENDABLE_PROMPT = Failure(
    "The prompt holds half of a character", "Edit the item or the condition to remove it."
)
