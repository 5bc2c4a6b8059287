"""Turning a file's spellings into the project's labels and tiers."""

import re
from collections import defaultdict
from collections.abc import Sequence

from core.errors import InvalidInput
from core.imports.problems import Problems
from core.labeling.label_classes import class_of
from core.phrases import excerpt
from core.readers.table import Row
from core.spelling import loose
from db.enums import Tier

# Pairs of old and new. A new value of "" leaves the cell blank.
Renames = Sequence[tuple[str, str]]

TIER_NAMES = tuple(tier.value for tier in Tier)


def check_renames(renames: Renames, labels: Sequence[str], answers: Sequence[str] = ()) -> None:
    known = {loose(name) for name in (*labels, *TIER_NAMES, *answers)}
    for old, new in renames:
        if new.strip() and loose(new) not in known:
            raise InvalidInput(
                f"Cannot map `{excerpt(old)}` to `{excerpt(new)}`, which is neither a label "
                f"({', '.join(labels)}) nor a tier ({', '.join(TIER_NAMES)})"
                + (f" nor an answer ({', '.join(answers)})." if answers else ".")
            )


def is_prose(cell: str) -> bool:
    return len(cell.split()) >= 4


class Vocabulary:
    """The labels or the tiers. One list of renames serves both: each takes those meant for it."""

    def __init__(self, names: Sequence[str], renames: Renames = ()) -> None:
        self.names = tuple(names)
        self._by_spelling = {loose(name): name for name in names}
        self._read: dict[str, str | None] = {}
        targets = defaultdict(set)
        for old, new in renames:
            if not new.strip() or loose(new) in self._by_spelling:
                targets[_key(old)].add(self._by_spelling.get(loose(new), ""))
        for old, _ in renames:
            if len(targets.get(_key(old), set()) - {""}) > 1:
                raise InvalidInput(f"`{excerpt(old)}` is mapped to two values. Keep one of them.")
        self._renames = {old: max(news) for old, news in targets.items()}

    def read(self, cell: str) -> str | None:
        """The name that the cell spells, "" for a blank, or None if it is unknown."""
        if cell not in self._read:
            if not cell.strip():
                self._read[cell] = ""
            else:
                self._read[cell] = self._renames.get(_key(cell), self._by_spelling.get(loose(cell)))
        return self._read[cell]

    def suggest(self, cell: str) -> str | None:
        """A likely meaning, to offer and never to assume: `2_full_refusal` may be `refusal`."""
        plain = re.sub(r"^\d*(full)?", "", loose(cell))
        return self.read(cell) or self._by_spelling.get(plain)


def tier_in(row: Row, column: str | None, tiers: Vocabulary, problems: Problems) -> Tier | None:
    tier = tiers.read(row.cells[column]) if column else ""
    if column and tier is None:
        problems.add(
            row.number,
            f"`{column}` has `{excerpt(row.cells[column])}`, which is no tier.",
            f"The tiers are {', '.join(tiers.names)}. Rename a value with --map OLD=NEW.",
        )
    return Tier(tier) if tier else None


def _key(cell: str) -> str:
    # Punctuation is spelling in a word, and meaning in a number such as -1.
    return loose(cell) if any(char.isalpha() for char in cell) else class_of(cell)
