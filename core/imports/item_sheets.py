"""What a lead's import and an author's share: reading every tab, and saying what came of it."""

from collections.abc import Sequence

from core.errors import InvalidInput
from core.imports.columns import ImportOptions
from core.imports.edits import are_mostly_unlike
from core.imports.item_columns import item_columns
from core.imports.item_plan import ItemPlan, RowCaveat
from core.imports.item_rows import ItemReader, ItemRow, RowPlace
from core.imports.known_items import KnownItems
from core.imports.problems import Problems, raise_any
from core.imports.summary import MOST_SHOWN, ImportSummary, ItemChange
from core.phrases import count_of, list_rows, some_of
from core.readers.table import Table
from core.taxonomy.categories import Categories
from db.enums import ItemStatus

_REMARKS = {
    RowCaveat.OUTDATED: "The project has a newer revision of the item, which is kept: {}.",
    RowCaveat.OTHER_DETAILS: (
        "Same prompt as an item that is already there, whose other details are kept: {}. "
        "To change those, edit a downloaded sheet of the items."
    ),
    RowCaveat.HIDDEN: (
        "Left out, because these items wait for you to give their tier in Review: {}."
    ),
}


class UnrelatedFile(InvalidInput):
    """It seems only to reuse the project's ids."""


class ItemSheets:
    def __init__(
        self,
        tables: Sequence[Table],
        options: ImportOptions,
        known: KnownItems,
        categories: Categories,
    ) -> None:
        self.name = tables[0].name
        self.rows: list[ItemRow] = []
        self._problems: list[Problems] = []
        self._columns: dict[str, str] = {}
        self._notes: list[str] = []
        for table in tables:
            columns = item_columns(table, options, known)
            reader = ItemReader(table, columns, options, categories, name_sheet=len(tables) > 1)
            self.rows += reader.rows()
            self._problems.append(reader.problems)
            self._columns |= columns.named
            if columns.lettered:
                self._columns["choices"] = ", ".join(columns.lettered)
            self._notes += [*table.notes, *columns.notes]
            if "revision" in columns.named:
                self._notes += _unread_changes(table, columns.named.get("id"), known)

    def raise_if_bad(self) -> None:
        raise_any(self._problems)

    def refuse_unrelated(self, plan: ItemPlan, advice: str) -> None:
        if are_mostly_unlike(plan.prompts_by_id):
            raise UnrelatedFile(
                f"{self.name} has {count_of(len(plan.prompts_by_id), 'id')} that the project "
                "already uses, and most of their prompts are quite different here. It may be an "
                f"unrelated file, so nothing was imported. {advice}"
            )

    def summary(self, plan: ItemPlan) -> ImportSummary:
        first_rows = {item.row.place for item in plan.existing.values()}
        unchanged = len(first_rows - plan.adding)
        changed = plan.changed
        revised = {item.row.place for item in changed if item.needs_review}
        summary = ImportSummary(
            added=len(plan.adding - revised),
            unchanged=unchanged,
            skipped=len({row.place for row in self.rows}) - len(plan.adding) - unchanged,
            revised=len(revised),
            columns=self._columns,
            notes=list(dict.fromkeys(self._notes)),
            changes=[
                ItemChange(str(item.row.place), item.id, item.known.view.content, item.content)
                for item in changed[:MOST_SHOWN]
                if item.known
            ],
        )
        for remark, note in _REMARKS.items():
            if places := plan.remarks.get(remark):
                summary.notes.append(note.format(listed(places)))
        return summary


def listed(places: Sequence[RowPlace]) -> str:
    rows = list(dict.fromkeys(places))
    return some_of(rows, 5) if rows[0].sheet else list_rows([row.number for row in rows])


def _unread_changes(table: Table, ids: str | None, known: KnownItems) -> list[str]:
    shown = [name for name in ("status", "grade") if name in table.columns]
    rows = [
        row.number
        for row in table.rows
        if ids
        and (item := known.by_id.get(row.cells[ids]))
        and any(row.cells[name] not in ("", getattr(item.view, name)) for name in shown)
        # An earlier import of this very sheet may have sent it there.
        and item.view.status is not ItemStatus.IN_REVIEW
    ]
    note = (
        f"A sheet cannot change a status or a grade, so the project's are kept: {list_rows(rows)}."
    )
    return [note] if rows else []
