"""Short texts that name something: a person, a project, a run, a category, an id."""

import unicodedata
from collections.abc import Mapping

from core.errors import InvalidInput, NotFound
from core.phrases import excerpt, some_of
from db.text import storable

MAX_NAME_LENGTH = 200


def clean_name(name: str, what: str) -> str:
    """On one line, without spaces around it. `what` names the field in the error."""
    cleaned = " ".join(storable(name).split())
    if not cleaned:
        raise InvalidInput(f"The {what} is empty. Give one.")
    if len(cleaned) > MAX_NAME_LENGTH:
        raise InvalidInput(
            f"The {what} has {len(cleaned):,} characters. Shorten it to {MAX_NAME_LENGTH}."
        )
    if any(unicodedata.category(char) == "Cc" for char in cleaned):
        raise InvalidInput(f"The {what} holds a control character. Remove it.")
    return cleaned


def folded(name: str) -> str:
    """Equal for names that differ only in case or spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def unused_name(wanted: str, taken: set[str]) -> str:
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted} ({number})"
    return name


def pick(known: Mapping[str, int], name: str, what: str) -> int:
    """The number of the one with that name. Letter case counts only where it has to."""
    found = known.get(name, {folded(each): id_ for each, id_ in known.items()}.get(folded(name)))
    if found is None:
        raise NotFound(f"There is no {what} `{excerpt(name)}`. Found: {some_of(known) or 'none'}.")
    return found
