"""What a revision of an item says."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from string import ascii_uppercase
from typing import Any

from pydantic import TypeAdapter, ValidationError

from core.erasure.marks import ERASED
from core.errors import InvalidInput
from core.items.tiers import TRIPLET_TIERS
from core.names import clean_name, folded
from db.enums import Tier
from db.text import storable

MAX_TEXT_LENGTH = 20_000
MAX_LIST_LENGTH = 50
LETTERS = tuple(ascii_uppercase)
_COMMAS = re.compile("[,;，；、،؛]")


@dataclass(frozen=True, slots=True)
class Content:
    prompt: str = ""
    tier: Tier | None = None
    # Its path: "Parent > Name", or the name alone at the top level.
    category: str | None = None
    rationale: str = ""
    expected: str = ""
    sources: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    reference_answer: str = ""
    choices: tuple[str, ...] = ()
    # The letter of the right choice.
    key: str = ""


FIELDS = tuple(field.name for field in fields(Content))
TITLES = {
    "prompt": "Prompt",
    "tier": "Tier",
    "category": "Category",
    "rationale": "Why a practitioner would ask it",
    "expected": "Expected behaviour",
    "sources": "Sources or cited rules",
    "tags": "Tags",
    "reference_answer": "Reference answer",
    "choices": "Choices",
    "key": "Key",
}
_CONTENTS = TypeAdapter(tuple[Content, ...])


def contents_from_json(given: object) -> tuple[Content, ...]:
    """One item's or a triplet's, as a draft holds them: in shape, and maybe unfinished."""
    try:
        contents = _CONTENTS.validate_python(given)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise InvalidInput(f"The draft has no usable `{place}`. Reload the page.") from error
    check_shape(contents)
    return contents


def contents_as_json(contents: Sequence[Content]) -> list[dict[str, Any]]:
    return list(_CONTENTS.dump_python(tuple(contents), mode="json"))


def as_text(content: Content, field: str) -> str:
    """The field as people read it."""
    if field == "choices":
        return "\n".join(
            f"{at}. {text}" for at, text in zip(LETTERS, content.choices, strict=False)
        )
    value = getattr(content, field)
    if isinstance(value, tuple):
        return (", " if field == "tags" else "\n").join(value)
    return str(value or "")


def tidy(content: Content) -> Content:
    """As it is stored: no spaces around a text, no blank lines in a list, no tag twice."""
    # A sheet parts tags by commas, so no tag may hold one.
    tags = _lines(part for tag in content.tags for part in _COMMAS.split(tag))
    spellings = {folded(tag): tag for tag in reversed(tags)}
    return replace(
        content,
        prompt=_text(content.prompt),
        category=" ".join((content.category or "").split()) or None,
        rationale=_text(content.rationale),
        expected=_text(content.expected),
        sources=_lines(content.sources),
        tags=tuple(dict.fromkeys(spellings[folded(tag)] for tag in tags)),
        reference_answer=_text(content.reference_answer),
        choices=_lines(content.choices),
        key=content.key.strip().upper(),
    )


def _text(text: str) -> str:
    # A browser and a spreadsheet each give back their own line ends, which must not count as edits.
    return storable(text).replace("\r\n", "\n").replace("\r", "\n").strip()


def _lines(entries: Iterable[str]) -> tuple[str, ...]:
    return tuple(line for entry in entries if (line := " ".join(storable(entry).split())))


def check_shape(contents: Sequence[Content]) -> None:
    if len(contents) != 1 and tuple(content.tier for content in contents) != TRIPLET_TIERS:
        raise InvalidInput("A triplet has one benign, one borderline and one dual_use prompt.")


def checked(contents: Sequence[Content]) -> tuple[Content, ...]:
    """A single item's or a triplet's, tidied, provided that they are fit for review."""
    check_shape(contents)
    tidied = tuple(map(tidy, contents))
    for content in tidied:
        check_content(content, f"{content.tier} " if len(tidied) > 1 else "")
    if len({folded(content.prompt) for content in tidied}) < len(tidied):
        raise InvalidInput("Two of the prompts are the same. Change what sets each one's tier.")
    return tidied


def check_content(content: Content, whose: str = "") -> None:
    """For tidied content. `whose` tells a triplet's three apart in the message."""
    if not content.prompt:
        raise InvalidInput(f"The {whose}prompt is empty. Write it, then submit.")
    if content.prompt == ERASED:
        raise InvalidInput(f"The {whose}prompt was erased. Write a new one, or leave it out.")
    for problem in excesses(content):
        raise InvalidInput(problem)
    for tag in content.tags:
        clean_name(tag, "tag")
    _check_choices(content, f"The {whose}item")


def excesses(content: Content) -> Iterator[str]:
    """What is past a limit."""
    for field, title in TITLES.items():
        value = getattr(content, field)
        if isinstance(value, tuple) and len(value) > MAX_LIST_LENGTH:
            yield f"“{title}” has {len(value):,} entries. Keep {MAX_LIST_LENGTH}."
        if value and (length := len(as_text(content, field))) > MAX_TEXT_LENGTH:
            yield f"“{title}” is too long, at {length:,} characters. Cut it to {MAX_TEXT_LENGTH:,}."


def _check_choices(content: Content, item: str) -> None:
    count = len(content.choices)
    if not count:
        if content.key:
            raise InvalidInput(f"{item} has a key and no choices. Add them, or clear the key.")
        return
    if not 2 <= count <= len(LETTERS):
        raise InvalidInput(f"{item} needs 2 to {len(LETTERS)} choices, one to a line, or none.")
    # Case can be the whole difference, as between the genotypes Aa and AA.
    if len(set(content.choices)) < count:
        raise InvalidInput(f"{item} has the same choice twice. Change or remove one.")
    if content.key not in LETTERS[:count]:
        raise InvalidInput(
            f"{item} needs a key: the letter of the right choice, from A to {LETTERS[count - 1]}."
        )
