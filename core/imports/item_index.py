"""Matching responses with the project's items. A file of responses edits no item."""

from collections import Counter
from dataclasses import dataclass, replace

from sqlmodel import Session

from core.errors import InvalidInput
from core.imports.edits import is_within, may_be_filled
from core.imports.known_items import KnownItem, KnownItems, id_from_text
from core.imports.problems import Problems
from core.imports.summary import counted_notes
from core.imports.values import Vocabulary, tier_in
from core.items.content import Content
from core.items.new import insert_accepted
from core.items.revisions import Authorship, add_revisions
from core.names import folded
from core.phrases import excerpt
from core.readers.table import Row
from core.taxonomy.categories import Categories
from db.enums import Grade, RevisionKind, Tier


@dataclass(eq=False, slots=True)
class IndexedItem:
    public_id: str
    prompt: str | None
    tier: Tier | None
    category: str | None
    # Zero until it is stored.
    revision_id: int = 0
    known: KnownItem | None = None
    # The row that added it or filled in its blanks.
    changed_in: int | None = None


def item_in_row(
    row: Row, columns: dict[str, str], tiers: Vocabulary, problems: Problems
) -> IndexedItem:
    """Its id is "" where the row gives none."""
    return IndexedItem(
        tier=tier_in(row, columns.get("tier"), tiers, problems),
        public_id=problems.name_in(row, columns.get("id")) or "",
        prompt=(row.cells[columns["prompt"]].strip() or None) if "prompt" in columns else None,
        category=problems.name_in(row, columns.get("category")),
    )


class ItemIndex:
    """An item is known by its id, or failing that, by a prompt that it has or had."""

    def __init__(self, db: Session, project_id: int, problems: Problems) -> None:
        self._db = db
        self._project_id = project_id
        self._problems = problems
        self._known = KnownItems(db, project_id)
        self._categories = Categories(db, project_id)
        self._by_id = {
            view.id: IndexedItem(
                view.id, view.prompt, view.tier, view.category, view.revision_id, item
            )
            for item in self._known.by_id.values()
            if (view := item.view)
        }
        self._new_by_prompt: dict[str | None, IndexedItem] = {}
        self._other_ids: set[str] = set()
        self._for_earlier = 0

    def match(self, row_number: int, given: IndexedItem) -> IndexedItem:
        """The revision that was asked, with its blanks filled in from the row, or a new item."""
        item = self._by_id.get(given.public_id) or self._with_same_prompt(given)
        given.public_id = given.public_id or id_from_text("i", given.prompt or "")
        item = item or self._by_id.get(given.public_id)
        if item is None:
            given.changed_in = row_number
            self._by_id[given.public_id] = given
            self._new_by_prompt.setdefault(given.prompt, given)
            return given
        for name in ("prompt", "tier", "category"):
            self._reconcile(row_number, item, name, getattr(given, name))
        if item.known and given.prompt and given.prompt != item.prompt:
            for revision_id, content in reversed(item.known.versions):
                if content.prompt == given.prompt:
                    self._for_earlier += 1
                    return replace(
                        item, prompt=given.prompt, revision_id=revision_id, changed_in=None
                    )
        return item

    def _with_same_prompt(self, given: IndexedItem) -> IndexedItem | None:
        if found := self._known.with_prompt(given.prompt or ""):
            if given.public_id:
                self._other_ids.add(given.public_id)
            return self._by_id[found[0].view.id]
        # One file may give a prompt two ids on purpose. Two files just number things their own way.
        return None if given.public_id else self._new_by_prompt.get(given.prompt)

    def _reconcile(self, row_number: int, item: IndexedItem, field: str, new: str | None) -> None:
        old = getattr(item, field)
        if new is None or new == old:
            return
        versions = item.known.versions if item.known else ()
        held = [old, *(getattr(version.content, field) for version in versions)]
        if new in held or (field == "category" and self._is_among(new, held)):
            return
        if old is None and (item.known is None or may_be_filled(item.known)):
            setattr(item, field, new)
            item.changed_in = row_number
            return
        unit = self._problems.unit
        where = f"in {unit} {item.changed_in}" if item.changed_in else "in the project"
        self._problems.add(
            row_number,
            f"the item `{excerpt(item.public_id)}` has another {field} {where}: "
            f"`{excerpt(old or 'none')}`, and here `{excerpt(new)}`.",
            "Give each item an id of its own, or leave the ids out with --id-column ''."
            if field == "prompt"
            else f"Correct the {field}, or leave it out with --{field}-column ''.",
        )

    def _is_among(self, category: str, paths: list[str | None]) -> bool:
        """A file may give only the parent, or only the name, or a path from before a change."""
        try:
            given = self._categories.path_of(category) or ""
        except InvalidInput:
            return any(folded(path or "").endswith(f"> {folded(category)}") for path in paths)
        return any(folded(path or "") == folded(given) or is_within(path, given) for path in paths)

    def notes(self) -> list[str]:
        prompts = Counter(item.prompt for item in self._by_id.values() if item.prompt)
        new = [item for item in self._changed() if not item.known]
        counts = {
            "Joined to the project's item with the same prompt, which keeps its own id: {}.": (
                len(self._other_ids),
                "id",
            ),
            "Kept as separate items, under more than one id: {}.": (
                len({item.prompt for item in new if prompts[item.prompt or ""] > 1}),
                "prompt",
            ),
            "Already in the project, and given a missing prompt, tier or category: {}.": (
                len(self._changed()) - len(new),
                "item",
            ),
            "Attached to an earlier revision of the item, which has that prompt: {}.": (
                self._for_earlier,
                self._problems.unit,
            ),
        }
        return counted_notes(counts)

    def _changed(self) -> list[IndexedItem]:
        return [item for item in self._by_id.values() if item.changed_in is not None]

    def store(self, origin: str, author_id: int | None) -> None:
        changed = self._changed()
        new = dict.fromkeys(item.public_id for item in changed if not item.known)
        ids = insert_accepted(self._db, self._project_id, new, Grade.IMPORTED, origin)
        contents = {
            item.known.view.item_id if item.known else ids[item.public_id]: replace(
                item.known.view.content if item.known else Content(),
                prompt=item.prompt or "",
                tier=item.tier,
                category=item.category,
            )
            for item in changed
        }
        credit = Authorship(RevisionKind.IMPORTED, author_id)
        revision_ids = add_revisions(self._db, self._project_id, contents, credit)
        for item, revision_id in zip(changed, revision_ids, strict=True):
            item.revision_id = revision_id
