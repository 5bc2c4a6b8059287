"""A lead's import of items and of edits to them. All of a file, or none of it."""

from collections.abc import Sequence

from sqlmodel import Session

from core.accounts.actor import Actor, require_member
from core.errors import InvalidInput
from core.imports.auditing import record_import
from core.imports.columns import ImportOptions
from core.imports.item_checks import check_finished
from core.imports.item_plan import ItemPlan, PlannedItem, RowCaveat
from core.imports.item_sheets import ItemSheets
from core.imports.known_items import KnownItems
from core.imports.summary import MOST_SHOWN, ImportSummary, counted_notes
from core.imports.values import check_renames
from core.items.new import insert_accepted
from core.items.revisions import Authorship, add_revisions, send_to_review
from core.names import folded
from core.phrases import count_of, some_of
from core.projects import get_project
from core.readers.table import Table
from core.taxonomy.categories import Categories
from core.workspace import Workspace
from db.enums import Grade, RevisionKind, Role

_IF_UNRELATED = (
    "If these are new items, leave the ids out with --id-column ''. "
    "If they are to replace the project's, pass --allow-rewrites."
)


def import_items(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    file: Table | Sequence[Table],
    options: ImportOptions,
    *,
    preview: bool = False,
) -> ImportSummary:
    """`file` is a table, or the tabs of one workbook. A preview does not need the attestation."""
    with workspace.read() if preview else workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        project = get_project(db, project_id, lock=not preview)
        check_renames(options.renames, project.rubric.label_names)
        known = KnownItems(db, project_id)
        tables = [file] if isinstance(file, Table) else file
        categories = Categories(db, project_id)
        sheets = ItemSheets(tables, options, known, categories)
        plan = ItemPlan(sheets.rows, known)
        if not options.allow_rewrites:
            sheets.refuse_unrelated(plan, _IF_UNRELATED)
        check_finished(plan, known)
        sheets.raise_if_bad()

        summary = _summary(sheets, plan)
        summary.notes += _new_categories(plan, categories)
        if not project.simulated:
            summary.gold_rewritten = sum(map(_is_gold, plan.changed))
        if preview:
            return summary
        if summary.gold_rewritten and not options.attested_no_ai:
            raise InvalidInput(f"{attestation_needed(summary)} Nothing was imported.")
        _store(db, project_id, plan, sheets.name, actor.person_id, options.attested_no_ai)
        record_import(db, actor, project_id, sheets.name, summary.rows_to_store)
        return summary


def attestation_needed(summary: ImportSummary) -> str:
    return (
        f"This file edits {count_of(summary.gold_rewritten, 'gold item')}, and gold is written by "
        "people. If no AI helped with the edits, pass --attest-no-ai."
    )


def _is_gold(item: PlannedItem) -> bool:
    return item.known is not None and item.known.view.grade is Grade.GOLD


def _new_categories(plan: ItemPlan, categories: Categories) -> list[str]:
    """A note, since one may be a slip of the pen."""
    stored = [*(item for items in plan.new for item in items), *plan.changed]
    paths = dict.fromkeys(item.content.category for item in stored)
    new = {folded(path): path for path in paths if path and not categories.find(path)}
    return [f"New categories: {some_of(new.values())}."] if new else []


def _summary(sheets: ItemSheets, plan: ItemPlan) -> ImportSummary:
    summary = sheets.summary(plan)
    summary.notes += counted_notes(
        {
            "Joined to the project's item with the same prompt, which keeps its own id: {}.": (
                len(plan.remarks[RowCaveat.OTHER_ID]),
                "id",
            ),
            "Kept as separate items, under more than one id: {}.": (
                plan.prompts_with_several_ids(),
                "prompt",
            ),
            "Already in the project, and given details that it lacked: {}.": (
                sum(not item.needs_review for item in plan.changed),
                "item",
            ),
        }
    )
    # What the file brings comes first, since most of an export is unchanged.
    rows = [row for row in sheets.rows if row.place in plan.adding] or sheets.rows
    for row in rows[:MOST_SHOWN]:
        item = plan.of_row.get(row)
        if item:
            shown = {"row": row.place.number, "id": item.id, "prompt": item.content.prompt}
            summary.show(shown | {"tier": item.content.tier, "category": item.content.category})
    return summary


def _store(
    db: Session, project_id: int, plan: ItemPlan, name: str, author_id: int | None, attested: bool
) -> None:
    new = [item for items in plan.new for item in items]
    triplets = {item.id: item.triplet for item in new}
    ids = insert_accepted(db, project_id, triplets, Grade.IMPORTED, name)
    imported = {ids[item.id]: item.content for item in new}
    changed = {item.known.view.item_id: item for item in plan.changed if item.known}
    imported |= {id_: item.content for id_, item in changed.items() if not item.needs_review}
    add_revisions(db, project_id, imported, Authorship(RevisionKind.IMPORTED, author_id))
    revised = {id_: item.content for id_, item in changed.items() if item.needs_review}
    credit = Authorship(RevisionKind.WRITTEN, author_id, attested, f"From the sheet {name}")
    add_revisions(db, project_id, revised, credit)
    send_to_review(db, revised)
