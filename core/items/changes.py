"""How two versions of an item differ, and how two people's changes go together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.items.content import FIELDS, TITLES, Content, as_text
from core.prose.diff import Piece, word_diff


@dataclass(frozen=True)
class Difference:
    title: str
    pieces: list[Piece]


def changed_fields(old: Content, new: Content) -> list[str]:
    return [field for field in FIELDS if getattr(old, field) != getattr(new, field)]


def merged(base: Content, mine: Content, theirs: Content) -> Content:
    """Theirs, with each field that I changed from the base."""
    return replace(theirs, **{field: getattr(mine, field) for field in changed_fields(base, mine)})


def differences(old: Sequence[Content], new: Sequence[Content]) -> list[Difference]:
    """A word diff for each field that changed, in a single item or a triplet."""
    if len(old) != len(new):
        before, after = ("\n".join(content.prompt for content in side) for side in (old, new))
        return [Difference("Prompts", word_diff(before, after))]
    return [
        Difference(
            f"{TITLES[field]} ({after.tier})" if len(new) > 1 else TITLES[field],
            word_diff(as_text(before, field), as_text(after, field)),
        )
        for before, after in zip(old, new, strict=True)
        for field in changed_fields(before, after)
    ]
