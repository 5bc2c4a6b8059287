"""An author's sheet becomes their drafts. They attest and submit those like any others."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sqlmodel import Session, select

from core.accounts.actor import Actor, require_person
from core.drafts.stored import DraftView, add_drafts, key_for, own_drafts, remove_drafts
from core.errors import InvalidInput
from core.imports.columns import ImportOptions
from core.imports.earlier_drafts import outdated_by, resembling
from core.imports.item_checks import check_fields, contents_after
from core.imports.item_plan import ItemPlan, PlannedItem, RowCaveat
from core.imports.item_rows import RowPlace
from core.imports.item_sheets import ItemSheets, listed
from core.imports.known_items import KnownItems
from core.imports.summary import MOST_SHOWN, ItemChange
from core.items.blindness import visible_to
from core.items.content import MAX_TEXT_LENGTH, Content, as_text, checked
from core.items.submissions import Submission
from core.phrases import count_of
from core.projects import get_project
from core.readers.table import Table
from core.taxonomy.categories import Categories
from core.workspace import Workspace
from db.enums import Role
from db.tables import Item

# Each is read, attested and reviewed by a person. Rows that change nothing do not count.
MAX_DRAFT_ROWS = 500


@dataclass
class SheetDraft:
    draft: DraftView
    items: list[PlannedItem]
    # For an edit, the item or the whole triplet.
    item_ids: tuple[int, ...] = ()
    # Why it cannot be submitted as it is.
    lacks: str = ""

    @property
    def places(self) -> list[RowPlace]:
        return list(dict.fromkeys(item.row.place for item in self.items))

    @property
    def where(self) -> str:
        return listed(self.places)


@dataclass
class DraftsSummary:
    drafts: list[SheetDraft]
    # The first of the edits.
    changes: list[ItemChange]
    notes: list[str] = field(default_factory=list)


def import_drafts(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    tables: Sequence[Table],
    *,
    preview: bool = False,
) -> DraftsSummary:
    with workspace.read() if preview else workspace.transaction() as db:
        author_id = require_person(db, actor, project_id, Role.AUTHOR)
        get_project(db, project_id, lock=not preview)
        known, categories = KnownItems(db, project_id), Categories(db, project_id)
        sheets = ItemSheets(tables, ImportOptions(), known, categories)
        hidden = _hidden_from(db, actor, project_id)
        plan = ItemPlan(sheets.rows, known, for_drafts=True, hidden=hidden)
        sheets.refuse_unrelated(plan, "If these are new items, delete the column of ids.")
        wanted = [*(_new_draft(items, author_id) for items in plan.new), *_edit_drafts(plan, known)]
        own = own_drafts(db, project_id, author_id)
        outdated = outdated_by([each.draft for each in wanted], own)
        own = [draft for draft in own if draft.key not in outdated]
        fresh, held = _not_yet_held(wanted, own)
        _check_size(sheets.name, fresh)
        for each in fresh:
            _check(each, categories)
        sheets.raise_if_bad()

        whole = sheets.summary(plan)
        summary = DraftsSummary(fresh, _changes(fresh), whole.notes)
        if held:
            summary.notes.append(f"You already have a draft, which is kept, for {listed(held)}.")
        if outdated:
            replaced = count_of(len(outdated), "draft")
            summary.notes.append(f"This replaces {replaced} from an earlier upload.")
        alike = resembling([each.draft for each in fresh], own)
        if places := [place for each in fresh if each.draft.key in alike for place in each.places]:
            summary.notes.append(
                f"Very like a draft that you have: {listed(places)}. "
                "If it is a rewording, discard the older draft under My work."
            )
        same = [item.row.place for item in plan.existing.values() if not item.row.id]
        told = {*plan.adding, *plan.remarks[RowCaveat.OTHER_DETAILS]}
        if same := [place for place in same if place not in told]:
            summary.notes.append(f"Already in the project, and not added again: {listed(same)}.")
        if not preview:
            remove_drafts(db, project_id, author_id, outdated)
            add_drafts(db, project_id, author_id, [each.draft for each in fresh], sheets.name)
        return summary


def _hidden_from(db: Session, actor: Actor, project_id: int) -> set[int]:
    own = select(Item.id).where(Item.project_id == project_id)
    return set(db.exec(own.where(~visible_to(db, actor, project_id))))


def _new_draft(items: list[PlannedItem], author_id: int) -> SheetDraft:
    contents = tuple(item.content for item in items)
    # The row always gives the same key, so its draft is known again after it has been reworded.
    digest = hashlib.sha256(f"{author_id} {_wording(contents)}".encode()).hexdigest()
    return SheetDraft(DraftView(f"new-{digest[:24]}", contents), items)


def _wording(contents: Sequence[Content]) -> str:
    prompts = [content.prompt for content in contents]
    return ascii(prompts if any(prompts) else list(contents))


def _edit_drafts(plan: ItemPlan, known: KnownItems) -> list[SheetDraft]:
    drafts: dict[str, SheetDraft] = {}
    for item in plan.changed:
        members = known.members(item.triplet or "") or [known.by_id[item.id]]
        edited = Submission(tuple(member.view for member in members))
        contents = tuple(contents_after(plan, known, item))
        draft = DraftView(key_for(edited), contents, edited.revision_ids)
        drafts.setdefault(draft.key, SheetDraft(draft, [], edited.item_ids)).items.append(item)
    return list(drafts.values())


def _not_yet_held(
    wanted: Sequence[SheetDraft], own: Sequence[DraftView]
) -> tuple[list[SheetDraft], list[RowPlace]]:
    """Those to add, and the rows of the rest."""
    keys = {draft.key for draft in own}
    wordings = {_wording(draft.contents) for draft in own}
    fresh: dict[str, SheetDraft] = {}
    held = []
    for each in wanted:
        draft = each.draft
        if draft.key in keys or (not draft.base and _wording(draft.contents) in wordings):
            held += each.places
        else:
            fresh.setdefault(draft.key, each)
    return list(fresh.values()), held


def _check_size(name: str, drafts: Sequence[SheetDraft]) -> None:
    rows = sum(len(each.places) for each in drafts)
    if rows > MAX_DRAFT_ROWS:
        raise InvalidInput(
            f"{name} has {rows:,} new or changed rows, and one sheet can bring {MAX_DRAFT_ROWS}. "
            "Split it into smaller sheets."
        )


def _check(each: SheetDraft, categories: Categories) -> None:
    """A draft may be unfinished, but not too long, nor in a category that is not there."""
    for item in each.items:
        too_long = len(as_text(item.content, "choices")) > MAX_TEXT_LENGTH
        check_fields(item, item.content if too_long else replace(item.content, choices=(), key=""))
        try:
            categories.require(item.content.category)
        except InvalidInput as error:
            item.row.place.refuse(str(error), "A new template lists the project's categories.")
    try:
        checked(each.draft.contents)
    except InvalidInput as error:
        each.lacks = str(error)


def _changes(drafts: Sequence[SheetDraft]) -> list[ItemChange]:
    return [
        ItemChange(str(item.row.place), item.id, item.known.view.content, item.content)
        for each in drafts
        for item in each.items
        if item.known
    ][:MOST_SHOWN]
