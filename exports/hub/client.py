"""The Hub's own client, with a token that can write, no telemetry and no endless wait."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import httpx2
from huggingface_hub import HfApi, constants, get_session, get_token
from huggingface_hub.utils.tqdm import disable_progress_bars

from core.errors import DemurError, NotAllowed
from core.phrases import excerpt
from exports.hub.failures import GET_A_TOKEN, explained

# Of silence, so an upload may take as long as it needs.
TIMEOUT = httpx2.Timeout(180, connect=20)


class Client:
    def __init__(self) -> None:
        """Asks the Hub whose the token is."""
        # The variable of this name is read only once, and another library may have loaded it.
        constants.HF_HUB_DISABLE_TELEMETRY = True
        if not sys.stderr.isatty() and constants.HF_HUB_DISABLE_PROGRESS_BARS is None:
            disable_progress_bars()
        self._token = _token()
        if constants.is_offline_mode():
            raise DemurError(
                "The Hub's client is set to stay offline. Unset HF_HUB_OFFLINE and "
                "TRANSFORMERS_OFFLINE where Demur runs, and push again."
            )
        self._api = HfApi(token=self._token)
        self.endpoint = self._api.endpoint
        self._account: str | None = None
        with self.asked_to("check the token") as api:
            who = api.whoami()
            self._account = str(who["name"])
            role = ((who.get("auth") or {}).get("accessToken") or {}).get("role")
        # What a fine-grained token may do is left for the Hub to say.
        if role == "read":
            raise NotAllowed(f"The token of {excerpt(self._account)} is read-only. {GET_A_TOKEN}")

    @contextmanager
    def asked_to(self, doing: str) -> Iterator[HfApi]:
        try:
            # Each time, since the client starts a new session after a failed connection.
            if _limit_waiting not in (hooks := get_session().event_hooks["request"]):
                hooks.append(_limit_waiting)
            yield self._api
        except Exception as error:  # it has no class for all its errors, and Xet's are plain
            raise explained(error, doing=doing, token=self._token, account=self._account) from None


def _token() -> str:
    try:
        token = get_token()
    except Exception as error:
        raise NotAllowed(
            f"The saved sign-in to the Hub cannot be read ({type(error).__name__}). {GET_A_TOKEN}"
        ) from None
    if not token:
        raise NotAllowed(f"There is no token for the Hub. {GET_A_TOKEN}")
    if not all("!" <= char <= "~" and char not in "\"'\\" for char in token):
        raise NotAllowed(
            "The token for the Hub holds a space, a quotation mark or another character that no "
            "token has. Copy it into HF_TOKEN again."
        )
    return token


def _limit_waiting(request: httpx2.Request) -> None:
    if not any(request.extensions.get("timeout", {}).values()):
        request.extensions["timeout"] = TIMEOUT.as_dict()
