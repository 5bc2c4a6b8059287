"""Which column of a file of items holds what."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from core.errors import InvalidInput
from core.imports.columns import (
    DETAIL_NAMES,
    ImportOptions,
    choose_columns,
    flag_for,
    not_read,
    triplet_columns,
)
from core.imports.known_items import KnownItems
from core.imports.other_meanings import (
    holds_details,
    holds_keys,
    holds_revisions,
    holds_triplets,
    is_export,
)
from core.imports.values import TIER_NAMES, Vocabulary
from core.items.content import LETTERS
from core.items.tiers import TRIPLET_TIERS
from core.phrases import some_of
from core.readers.table import Table
from core.spelling import loose

MAIN_FIELDS = ("prompt", "id", "tier", "category")
DETAIL_FIELDS = tuple(DETAIL_NAMES)
# A file with a whole triplet in each row has no use for these.
NOT_IN_WIDE_FILES = ("prompt", "tier", "triplet", "revision")
_TEXTS = ("rationale", "expected", "sources", "tags", "reference_answer")


@dataclass
class ItemColumns:
    # By field. Where each row is a triplet, the three tiers stand in place of `prompt` and `tier`,
    # and a field can have a column for one tier, under a name such as `expected_benign`.
    named: dict[str, str]
    # For choices that have a column each.
    lettered: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def is_wide(self) -> bool:
        return TRIPLET_TIERS[0] in self.named

    def of_tier(self, tier: str) -> dict[str, str]:
        own = {name: self.named.get(f"{name}_{tier}") for name in (*_TEXTS, "choices", "key")}
        return {name: column for name, column in own.items() if column}


def item_columns(table: Table, options: ImportOptions, known: KnownItems) -> ItemColumns:
    """A column that was named is always read. One that is guessed must also look the part."""
    wide = {} if options.columns.get("prompt") else triplet_columns(table)
    fields = [f for f in (*MAIN_FIELDS, *DETAIL_FIELDS) if not (wide and f in NOT_IN_WIDE_FILES)]
    columns = ItemColumns(wide | choose_columns(table, tuple(fields), options))
    guesser = _Guesser(table, options, columns)
    if wide:
        guesser.guess_wide()
    else:
        guesser.guess_revision(known)
        if "prompt" not in columns.named and "revision" not in columns.named:
            raise InvalidInput(
                f"No column `prompt` in {table.name}. Found: {some_of(table.columns, 30)}. "
                "Pass --prompt-column, or if the file has no header, add a first row `prompt`. "
                "For triplets, name three columns benign, borderline and dual_use."
            )
        guesser.guess_triplet()
    guesser.guess_details()
    guesser.guess_choices()
    read = {*columns.named.values(), *columns.lettered, *guesser.passed_over}
    if "revision" in columns.named:
        read |= {"status", "grade"}
    columns.notes += not_read(column for column in table.columns if column not in read)
    return columns


class _Guesser:
    def __init__(self, table: Table, options: ImportOptions, columns: ItemColumns) -> None:
        self._table, self._options, self._columns = table, options, columns
        self._named = columns.named
        self._by_spelling = {loose(column): column for column in reversed(table.columns)}
        self._is_export = is_export(table)
        self._is_ours = self._is_export or table.is_released
        self.passed_over: set[str] = set()

    def _found(self, names: Sequence[str]) -> Iterator[str]:
        columns = (self._by_spelling.get(loose(name)) for name in names)
        return (column for column in columns if column and column not in self._named.values())

    def _candidates(self, name: str) -> list[str]:
        return [] if name in self._options.columns else list(self._found(DETAIL_NAMES[name]))

    def _pass_over(self, column: str, name: str, why: str) -> None:
        self.passed_over.add(column)
        self._columns.notes.append(
            f"The column `{column}` is not read, since {why}. "
            f"Pass {flag_for(name)} to read it all the same."
        )

    def guess_revision(self, known: KnownItems) -> None:
        for column in self._candidates("revision"):
            ids = self._named.get("id")
            if ids and (self._is_export or holds_revisions(self._table, column, ids, known)):
                self._named["revision"] = column
            else:
                self._pass_over(column, "revision", "it does not number this project's revisions")

    def guess_wide(self) -> None:
        for tier in TRIPLET_TIERS:
            for name in (*_TEXTS, "choices", "key"):
                usual = () if name in self._options.columns else DETAIL_NAMES[name]
                spellings = [both for each in usual for both in (each + tier, tier + each)]
                if column := next(self._found(spellings), None):
                    self._named[f"{name}_{tier}"] = column
            # A release's responses name these ids, so its triplets bring them along.
            has_own_ids = self._table.is_released and "id" not in self._options.columns
            if has_own_ids and (column := next(self._found([f"{tier}_id"]), None)):
                self._named[f"id_{tier}"] = column
        if "id" not in self._named and "id" not in self._options.columns:
            for column in self._found(("triplet_id", "triplet")):
                ids = [cell for row in self._table.rows if (cell := row.cells[column].strip())]
                if len(set(ids)) == len(ids):
                    self._named.setdefault("id", column)

    def guess_triplet(self) -> None:
        tiers = Vocabulary(TIER_NAMES, self._options.renames)
        tier = self._named.get("tier")
        for column in self._candidates("triplet"):
            is_plain = loose(column).startswith("triplet") and (tier or self._is_ours)
            if is_plain or (tier and holds_triplets(self._table, column, tier, tiers)):
                self._named["triplet"] = column
                return
            why = "its groups are not one benign, one borderline and one dual_use row each"
            self._pass_over(column, "triplet", why)

    def guess_details(self) -> None:
        for name in ("subcategory", *_TEXTS):
            for column in self._candidates(name):
                is_plain = self._is_ours and column == name
                if is_plain or holds_details(self._table, column, name):
                    self._named[name] = column
                    break
                self._pass_over(column, name, "it does not fit that field of an item")

    def guess_choices(self) -> None:
        """Choices and their key are of use only together."""
        choices = self._named.get("choices") or next(iter(self._candidates("choices")), None)
        lettered = [] if choices or "choices" in self._options.columns else self._lettered()
        sources = [choices] if choices else lettered
        keys = self._candidates("key")
        fitting = (
            key
            for key in keys
            if (self._is_ours and key == "key") or holds_keys(self._table, key, sources)
        )
        key = self._named.get("key") or next(fitting, None)
        if key:
            self._named["key"] = key
        elif keys and (sources or loose(keys[0]) == "key"):
            self._pass_over(keys[0], "key", "it does not say which of a row's choices is right")
        has_key = any(name.startswith("key") for name in self._named)
        if has_key or (self._is_ours and choices == "choices") or "choices" in self._named:
            self._columns.lettered = lettered
            self._named.update({"choices": choices} if choices else {})
        elif choices:
            self._pass_over(choices, "choices", "no column says which choice is right")

    def _lettered(self) -> list[str]:
        numbers = [str(number) for number in range(1, len(LETTERS) + 1)]
        series = [(stem, marks) for stem in ("choice", "option") for marks in (LETTERS, numbers)]
        for stem, marks in [*series, ("", LETTERS)]:
            found = takewhile(bool, (next(self._found([stem + mark]), "") for mark in marks))
            if len(columns := list(found)) > 1:
                return columns
        return []
