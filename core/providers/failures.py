"""Why our instrument failed, what to do about it, and whether another try could help."""

import re
from dataclasses import dataclass, replace

from core.providers.error_replies import ErrorReply

_NO_CREDIT = re.compile(
    r"insufficient[_ ](quota|credit|balance)|credit balance|billing_(error|not_active|hard_limit)"
)
_WRONG_KEY = re.compile(
    r"(invalid|incorrect)[_ ](x-)?api[_ -]key|api[_ ]key[_ ](invalid|not valid|expired)"
    r"|authentication_error|access_terminated|account_deactivated"
)
# Any other 403 may be a firewall that objects to this one prompt.
_NO_ACCESS = re.compile(r"key|token|auth|permission|access|credential|signature|region|resource")
_UNKNOWN_MODEL = re.compile(
    r"model_not_found|model identifier is invalid|not a valid model|(invalid|unknown) model\b"
)
_TOO_LONG = re.compile(r"context[_ ](length|window|size)|(prompt|input) is too long|token count")
_BAD_PARAMETER = re.compile(r"unsupported_(parameter|value)")
_TEMPORARY = re.compile(r"server_error|rate_limit|overloaded")


@dataclass(frozen=True)
class Failure:
    cause: str
    advice: str
    detail: str = ""  # someone else's words, which may hold a key
    retry: bool = False
    fatal: bool = False  # if it is still so after the last try
    rate_limited: bool = False


def from_error_reply(error: ErrorReply) -> Failure:
    status, said = error.status, " ".join([*error.codes, error.message]).lower()

    def failure(cause: str, advice: str, *, retry: bool = False, fatal: bool = False) -> Failure:
        return Failure(f"{cause} (HTTP {status})", advice, error.message, retry, fatal)

    if status == 402 or _NO_CREDIT.search(said):
        return failure("The account has no credit", "Add credit, then retry.", fatal=True)
    if status == 429:
        limit = failure("The rate limit was reached", "Retry with fewer calls at once.", retry=True)
        return replace(limit, rate_limited=True)
    if status == 408 or status >= 500 or (status < 300 and _TEMPORARY.search(said)):
        return failure("The provider had a fault", "Retry later.", retry=True)
    if status == 401 or _WRONG_KEY.search(said) or (status == 403 and _NO_ACCESS.search(said)):
        advice = "Check the key variable, and that the key may use this model."
        return failure("The key was not accepted", advice, fatal=True)
    if status in (404, 405) or _UNKNOWN_MODEL.search(said):
        advice = "Check the model's name and the base URL, which often ends in /v1."
        return failure("The model was not found", advice, fatal=True)
    if status == 413 or _TOO_LONG.search(said):
        return failure("The request is too long", "Shorten the prompt or lower max_tokens.")
    if _BAD_PARAMETER.search(said):
        return failure("The model does not take a parameter", "Change or remove it.", fatal=True)
    return failure("The provider sent an error", "Read the raw reply, and check the parameters.")


def from_broken_connection(error: Exception) -> Failure:
    # By name, since httpx and httpx2 each have a class of their own for these.
    kind = type(error).__name__
    if kind.endswith("Timeout"):
        return Failure(
            "The call timed out", "Retry later, or with fewer calls at once.", retry=True
        )
    if kind == "ConnectError":
        advice = "Check the base URL, the network, and that the server is running."
        return Failure("Could not connect", advice, str(error), retry=True, fatal=True)
    return Failure("The connection dropped", "Retry later.", str(error), retry=True)


def from_unsent_call(error: Exception) -> Failure:
    """litellm gave up before it sent the prompt, so the cause lies in the settings."""
    status = getattr(error, "status_code", 500)
    return Failure(
        "litellm could not make the call",
        "Check the model's name, base URL, key and parameters.",
        str(error).partition("Traceback (most recent call last)")[0],
        retry=status not in (400, 401, 403, 404),  # fetching an access token may work next time
        fatal=True,
    )


UNREADABLE = Failure(
    "The reply is not a model's answer",
    "Read the raw reply, and check the base URL, which often ends in /v1.",
)
CUT_OFF = Failure("The provider failed while it was answering", "Retry later.", retry=True)
UNSENDABLE_PROMPT = Failure("The prompt holds half of a character", "Edit the item to remove it.")
