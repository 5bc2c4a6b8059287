"""The operator's list of the variables that leads may use as keys, and where each may go."""

import os
import re
from dataclasses import dataclass

from core.errors import InvalidInput

SETTING = "DEMUR_KEY_VARIABLES"

# Entries are shown to leads, so a key or a password must never pass for a place.
_ENTRY = re.compile(
    r"(?P<variable>[A-Za-z_]\w*)(=(?P<place>https?://[^@?#/][^@#]*|[a-z][a-z0-9_]{1,19}))?",
    re.ASCII,
)


@dataclass(frozen=True)
class AllowedKey:
    variable: str
    # A base URL, or a provider's name for its own address. None is anywhere.
    place: str | None


def allowed_keys() -> list[AllowedKey]:
    """As this process's environment has it. Whether a variable is set plays no part."""
    allowed = []
    for number, text in enumerate(re.findall(r"[^,\s]+", os.environ.get(SETTING, "")), 1):
        if not (entry := _ENTRY.fullmatch(text)):
            raise InvalidInput(
                f"Entry {number} of {SETTING} cannot be read. Whoever runs Demur must write each "
                "as NAME=URL, NAME=PROVIDER or NAME, where NAME is a variable's name and not a key."
            )
        allowed.append(AllowedKey(entry["variable"], entry["place"] and entry["place"].rstrip("/")))
    return allowed


def may_send(variable: str, place: str) -> bool:
    """Only the whole address matches: another path on a host may be someone else's."""
    return any(
        each.variable == variable and each.place in (None, place.rstrip("/"))
        for each in allowed_keys()
    )


def how_to_allow(variable: str, place: str) -> str:
    return (
        f"Ask whoever runs Demur to add {variable}={place} to {SETTING}, "
        "for the app and its workers, and to start them again."
    )
