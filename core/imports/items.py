"""Importing items: one per row, or one triplet per row. All of a file, or none of it."""

from dataclasses import replace

from core.accounts.actor import Actor, require_role
from core.errors import InvalidInput
from core.imports.columns import (
    ITEM_FIELDS,
    TRIPLET_FIELDS,
    ImportOptions,
    choose_columns,
    not_read,
    triplet_columns,
)
from core.imports.item_index import IndexedItem, ItemIndex, id_from_text, item_in_row
from core.imports.problems import Problems
from core.imports.summary import ImportSummary
from core.imports.values import TIER_NAMES, Vocabulary, check_renames
from core.items.tiers import TRIPLET_TIERS
from core.phrases import some_of
from core.projects import get_project
from core.readers.table import Row, Table
from core.workspace import Workspace
from db.enums import Role


def item_columns(table: Table, options: ImportOptions) -> dict[str, str]:
    """For a file of triplets, the three tiers stand in place of `prompt` and `tier`."""
    triplet = {} if options.columns.get("prompt") else triplet_columns(table)
    return triplet | choose_columns(table, TRIPLET_FIELDS if triplet else ITEM_FIELDS, options)


def import_items(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    table: Table,
    options: ImportOptions,
    *,
    preview: bool = False,
) -> ImportSummary:
    with workspace.read() if preview else workspace.transaction() as db:
        require_role(db, actor, Role.LEAD)
        project = get_project(db, project_id, lock=not preview)
        check_renames(options.renames, project.rubric.label_names)
        columns = item_columns(table, options)
        if "prompt" not in columns and TRIPLET_TIERS[0] not in columns:
            raise InvalidInput(
                f"No column `prompt` in {table.name}. Found: {some_of(table.columns, 30)}. "
                "Pass --prompt-column, or if the file has no header, add a first row `prompt`. "
                "For triplets, name three columns benign, borderline and dual_use."
            )
        problems = Problems(table.name)
        index = ItemIndex(db, project_id, problems)
        tiers = Vocabulary(TIER_NAMES, options.renames)
        summary = ImportSummary(columns=columns)
        seen: set[IndexedItem] = set()
        for row in table.rows:
            given = _items_in(row, columns, tiers, problems)
            items = [index.match(row.number, item) for item in given]
            if any(item.changed_in == row.number for item in items):
                summary.added += 1
            elif seen.issuperset(items):
                summary.skipped += 1
            else:
                summary.unchanged += 1
            seen.update(items)
            for item in items:
                shown = {"id": item.public_id, "prompt": item.prompt, "tier": item.tier}
                summary.show({"row": row.number, **shown, "category": item.category})
        problems.raise_if_any()
        unread = not_read(column for column in table.columns if column not in columns.values())
        summary.notes = [*table.notes, *unread, *index.notes()]
        if not preview:
            index.store(table.name, actor.person_id)
        return summary


def _items_in(
    row: Row, columns: dict[str, str], tiers: Vocabulary, problems: Problems
) -> list[IndexedItem]:
    shared = item_in_row(row, columns, tiers, problems)
    fields = ["prompt"] if "prompt" in columns else list(TRIPLET_TIERS)
    prompts = [row.cells[columns[field]].strip() for field in fields]
    for field, prompt in zip(fields, prompts, strict=True):
        if not prompt:
            problems.add(
                row.number, f"`{columns[field]}` is empty.", "Write the prompt, or remove the row."
            )
    if not all(prompts):
        return []
    if "prompt" in columns:
        return [shared]
    triplet = shared.public_id or id_from_text("t", *prompts)
    return [
        replace(shared, public_id=f"{triplet}-{tier}", prompt=prompt, tier=tier, triplet=triplet)
        for tier, prompt in zip(TRIPLET_TIERS, prompts, strict=True)
    ]
