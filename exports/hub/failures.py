"""What the Hub's client raises, in words that say what to do."""

import re
from collections.abc import Iterator

import httpx2
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils import parse_ratelimit_headers  # type: ignore[attr-defined]

from core.errors import Conflict, DemurError, InvalidInput, NotAllowed
from core.phrases import count_of, excerpt

GET_A_TOKEN = (
    "Make a token with write access in your account's settings on the Hub. Then set HF_TOKEN to "
    "it where Demur runs, or sign in there with `hf auth login`."
)
_REPEAT = "The same push again goes on from where this one stopped."
# Xet, which uploads the data files, gives a status only in its message.
_XET_STATUS = re.compile(r"HTTP status \w+ error \(([0-9]{3})")


def explained(error: Exception, *, doing: str, token: str, account: str | None) -> DemurError:
    """`doing` completes "could not ...". The token is left out, even if a server repeats it."""

    def quoted(text: object) -> str:
        return excerpt(str(text).replace(token, "[the token]"), 300).rstrip(".")

    causes = list(_causes(error))
    refusal = next((each for each in causes if isinstance(each, HfHubHTTPError)), None)
    by_xet = _XET_STATUS.search(str(error))
    status = refusal.response.status_code if refusal else by_xet and int(by_xet[1])
    if status is None:
        if any(isinstance(each, httpx2.TransportError | ConnectionError) for each in causes):
            return DemurError(
                f"The Hub is out of reach, so Demur could not {doing} ({quoted(causes[-1])}). "
                f"Check the network, any proxy, and HF_ENDPOINT if it is set. {_REPEAT}"
            )
        return DemurError(
            f"Demur could not {doing}, since the Hub's client failed ({type(error).__name__}: "
            f"{quoted(error)}). Check any proxy, and HF_ENDPOINT if it is set. {_REPEAT}"
        )
    reason = refusal and refusal.server_message
    said = f"HTTP {status}: {quoted(reason)}" if reason else f"HTTP {status}"
    if status == 401:
        return NotAllowed(
            f"The Hub does not accept the token: it is mistyped, revoked or expired. {GET_A_TOKEN} "
            "HF_TOKEN wins over a sign-in."
        )
    if status == 403:
        whose = f"The token of {quoted(account)}" if account else "The token"
        return NotAllowed(
            f"{whose} may not {doing} ({said}). Check the owner's name, that the account may "
            "write there, and that the token has write access to that repository."
        )
    if status in (409, 412):
        return Conflict(
            f"Someone else changed the repository meanwhile, so Demur could not {doing} ({said}). "
            "Nothing of theirs was overwritten. Push again."
        )
    if status == 429:
        return DemurError(
            f"The Hub is limiting requests, so Demur could not {doing}. "
            f"Wait {_wait(refusal)}. {_REPEAT}"
        )
    if status >= 500:
        return DemurError(
            f"The Hub has a fault, so Demur could not {doing} ({said}). Try later. {_REPEAT}"
        )
    return InvalidInput(f"The Hub did not let Demur {doing} ({said}). {_REPEAT}")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """The client wraps what goes wrong in an upload."""
    while error is not None:
        yield error
        error = error.__cause__


def _wait(refusal: HfHubHTTPError | None) -> str:
    headers = refusal.response.headers if refusal else httpx2.Headers()
    if limit := parse_ratelimit_headers(headers):
        return count_of(limit.reset_in_seconds, "second")
    after = headers.get("Retry-After", "")
    return count_of(int(after), "second") if after.isdecimal() else "a few minutes"
