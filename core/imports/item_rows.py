"""Reading a file of items, before anything is compared with the project's items."""

from dataclasses import dataclass, replace

from core.errors import InvalidInput
from core.imports.cells import choices_in, entries_in, key_letter, revision_in
from core.imports.columns import ImportOptions
from core.imports.item_columns import ItemColumns
from core.imports.item_files import OwnTable
from core.imports.other_meanings import is_export
from core.imports.problems import Problems
from core.imports.values import TIER_NAMES, Vocabulary, tier_in
from core.items.content import FIELDS, LETTERS, Content, tidy
from core.items.tiers import TRIPLET_TIERS
from core.names import clean_name
from core.phrases import excerpt
from core.readers.formulas import unguarded
from core.readers.table import Row, Table
from core.taxonomy.categories import SEPARATOR, Categories

# In these, a cell that starts like a formula needs no apostrophe to stay text.
_NEVER_GUARDED = (".xlsx", ".json", ".jsonl", ".parquet")


@dataclass(frozen=True, slots=True)
class RowPlace:
    """A row of the file."""

    number: int
    # Only where the file has several.
    sheet: str
    problems: Problems

    def __str__(self) -> str:
        return f"row {self.number}" + (f" of “{self.sheet}”" if self.sheet else "")

    def refuse(self, problem: str, advice: str) -> None:
        self.problems.add(self.number, problem, advice)


@dataclass(eq=False, slots=True)
class ItemRow:
    """One item as the file gives it. A row with three prompts gives three."""

    place: RowPlace
    content: Content
    # The fields that the row speaks of. A blank cell speaks only beside a revision number.
    said: tuple[str, ...]
    id: str = ""
    # What ties it to the rest of its triplet. None if the file has no such column.
    group: str | None = None
    # For a row with three prompts, whose id is that of the triplet.
    is_wide: bool = False
    triplet_id: str = ""
    in_export: bool = False
    revision: int | None = None
    # The column of its prompt, for messages.
    column: str = "prompt"


class ItemReader:
    def __init__(
        self,
        table: Table,
        columns: ItemColumns,
        options: ImportOptions,
        categories: Categories,
        *,
        name_sheet: bool,
    ) -> None:
        self._table, self._columns, self._categories = table, columns, categories
        self._sheet = table.sheet if name_sheet and isinstance(table, OwnTable) else ""
        self._tiers = Vocabulary(TIER_NAMES, options.renames)
        self._paths: dict[tuple[str, str], str | None] = {}
        self._in_export = "revision" in columns.named
        is_ours = self._in_export or is_export(table)
        # The reader has already taken the apostrophes out of a release's CSV.
        self._in_release = table.is_released
        self._is_guarded = is_ours and not (
            self._in_release or table.name.lower().endswith(_NEVER_GUARDED)
        )
        # A release, which has no `status`, leaves some reference answers blank.
        self._withheld = set() if "status" in table.columns else {"reference_answer"}
        self.problems = Problems(
            f"The tab “{self._sheet}” of {table.name}" if self._sheet else table.name
        )

    def rows(self) -> list[ItemRow]:
        return [item for row in self._table.rows for item in self._items_in(row)]

    def _items_in(self, row: Row) -> list[ItemRow]:
        if self._is_guarded:
            row = Row(row.number, {name: unguarded(cell) for name, cell in row.cells.items()})
        place = RowPlace(row.number, self._sheet, self.problems)
        named = self._columns.named
        given_id = self.problems.name_in(row, named.get("id")) or ""
        if not self._columns.is_wide:
            item = self._item(row, place, named)
            item.id = given_id
            if "triplet" in named:
                item.group = self.problems.name_in(row, named["triplet"]) or ""
            return [item]
        items = []
        for tier in TRIPLET_TIERS:
            own = {f: c for f, c in self._columns.of_tier(tier).items() if row.cells[c].strip()}
            item = self._item(row, place, named | own | {"prompt": named[tier]})
            item.content, item.said = replace(item.content, tier=tier), (*item.said, "tier")
            item.is_wide, item.triplet_id = True, given_id
            item.id = self.problems.name_in(row, named.get(f"id_{tier}")) or ""
            items.append(item)
        return items

    def _item(self, row: Row, place: RowPlace, named: dict[str, str]) -> ItemRow:
        def cell(field: str) -> str:
            return row.cells[named[field]].strip() if field in named else ""

        revision = self._revision(place, cell("revision"))
        choice_columns = [named["choices"]] if "choices" in named else self._columns.lettered
        # What Demur wrote is read to the letter. What people type has more spellings.
        if (revision or self._in_release) and "choices" in named:
            choices = entries_in(cell("choices"))
        else:
            choices = choices_in([row.cells[column] for column in choice_columns])
            if "" in choices:
                gap = f"choice {LETTERS[choices.index('')]} is empty, and a later one is not."
                place.refuse(gap, "Move the choices up, and correct the key.")
        content = Content(
            prompt=cell("prompt"),
            tier=tier_in(row, named.get("tier"), self._tiers, self.problems),
            rationale=cell("rationale"),
            expected=cell("expected"),
            sources=entries_in(cell("sources")),
            tags=entries_in(cell("tags")),
            reference_answer=cell("reference_answer"),
            choices=choices,
            category=self._category(place, cell("category"), cell("subcategory")),
        )
        content = tidy(content)
        if cell("key"):
            content = replace(content, key=self._key(place, cell("key"), content.choices))
        clears = named.keys() - self._withheld if revision else ()
        said = tuple(f for f in FIELDS if getattr(content, f) or f in clears)
        column = named.get("prompt", "prompt")
        return ItemRow(
            place, content, said, in_export=self._in_export, revision=revision, column=column
        )

    def _revision(self, place: RowPlace, cell: str) -> int | None:
        number = revision_in(cell)
        if cell and number is None:
            place.refuse(
                f"`{excerpt(cell)}` is no revision number.",
                "Put back the number that the sheet came with, or clear it in a new row.",
            )
        return number

    def _key(self, place: RowPlace, cell: str, choices: tuple[str, ...]) -> str:
        letter = key_letter(cell, choices)
        if letter is None:
            place.refuse(
                f"the key `{excerpt(cell)}` is neither a letter nor one of the row's choices.",
                "As the key, give the letter of the right choice: A for the first.",
            )
        return letter or LETTERS[0]

    def _category(self, place: RowPlace, category: str, subcategory: str) -> str | None:
        if (category, subcategory) not in self._paths:
            try:
                self._paths[category, subcategory] = self._path(category, subcategory)
            except InvalidInput as error:
                place.refuse(str(error), "Correct the category.")
        return self._paths.get((category, subcategory))

    def _path(self, category: str, subcategory: str) -> str | None:
        parts = [" ".join(part.split()) for part in (category, subcategory) if part]
        called = SEPARATOR.join(parts)
        if not called:
            return None
        spaced = SEPARATOR.join(part.strip() for part in called.split(">"))
        if found := self._categories.find(called) or self._categories.find(spaced):
            return found.path
        if len(parts) == 2 and (parent := self._categories.find(parts[0])) and not parent.parent_id:
            return self._categories.path_of(parent.path + SEPARATOR + parts[1])
        for part in called.split(SEPARATOR, 1):
            clean_name(part, "category")
        return called
