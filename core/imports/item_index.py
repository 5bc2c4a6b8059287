"""Matching a file's rows with the project's items, so that nothing is added twice."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field, replace

from sqlmodel import Session, select

from core.imports.problems import Problems
from core.imports.summary import counted_notes
from core.imports.values import Vocabulary
from core.items.content import Content
from core.items.listing import item_views
from core.items.revisions import Credit, add_revisions
from core.names import folded
from core.phrases import excerpt
from core.readers.table import Row
from db.enums import Grade, ItemStatus, RevisionKind, Tier
from db.queries import insert_rows
from db.tables import Item, Triplet


@dataclass(eq=False, slots=True)
class IndexedItem:
    public_id: str
    prompt: str | None
    tier: Tier | None
    category: str | None
    triplet: str | None = None
    grade: Grade = Grade.IMPORTED
    # Zero until it is stored.
    revision: int = 0
    revision_id: int = 0
    # The row that added it or filled in its blanks.
    changed_in: int | None = None
    stored: Content = field(default_factory=Content)


def id_from_text(prefix: str, *texts: str) -> str:
    return prefix + hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]


def item_in_row(
    row: Row, columns: dict[str, str], tiers: Vocabulary, problems: Problems
) -> IndexedItem:
    """Its id is "" where the row gives none."""
    tier = tiers.read(row.cells[columns["tier"]]) if "tier" in columns else ""
    if tier is None:
        problems.add(
            row.number,
            f"`{columns['tier']}` has `{excerpt(row.cells[columns['tier']])}`, which is no tier.",
            f"The tiers are {', '.join(tiers.names)}. Rename a value with --map OLD=NEW.",
        )
    return IndexedItem(
        public_id=problems.name_in(row, columns.get("id")) or "",
        prompt=(row.cells[columns["prompt"]].strip() or None) if "prompt" in columns else None,
        tier=Tier(tier) if tier else None,
        category=problems.name_in(row, columns.get("category")),
    )


class ItemIndex:
    """An item is known by its id, or failing that, by its prompt."""

    def __init__(self, db: Session, project_id: int, problems: Problems) -> None:
        self._db = db
        self._project_id = project_id
        self._problems = problems
        self._by_id: dict[str, IndexedItem] = {}
        self._by_prompt: dict[str | None, IndexedItem] = {}
        self._other_ids: set[str] = set()
        for view in item_views(db, Item.project_id == project_id):
            described = (view.id, view.prompt, view.tier, view.category, view.triplet, view.grade)
            self._remember(
                IndexedItem(*described, view.revision, view.revision_id, stored=view.content)
            )

    def _remember(self, item: IndexedItem) -> None:
        self._by_id[item.public_id] = item
        self._by_prompt.setdefault(item.prompt, item)

    def match(self, row_number: int, given: IndexedItem) -> IndexedItem:
        """The project's item, with its blanks filled in from the row, or else a new one."""
        known = self._by_id.get(given.public_id) or self._with_same_prompt(given)
        given.public_id = given.public_id or id_from_text("i", given.prompt or "")
        known = known or self._by_id.get(given.public_id)
        if known is None:
            given.changed_in = row_number
            self._remember(given)
            return given
        for name in ("prompt", "tier", "category", "triplet"):
            self._reconcile(row_number, known, name, getattr(given, name))
        return known

    def _with_same_prompt(self, given: IndexedItem) -> IndexedItem | None:
        known = self._by_prompt.get(given.prompt) if given.prompt and not given.triplet else None
        if known is None or not given.public_id:
            return known
        # One file may give a prompt two ids on purpose. Two files just number things their own way.
        if not known.revision:
            return None
        self._other_ids.add(given.public_id)
        return known

    def _reconcile(self, row_number: int, known: IndexedItem, field: str, new: str | None) -> None:
        old = getattr(known, field)
        if new is None or new == old or (field == "category" and folded(new) == folded(old or "")):
            return
        if old is None and known.grade is Grade.IMPORTED and field != "triplet":
            setattr(known, field, new)
            known.changed_in = row_number
            return
        where = f"in row {known.changed_in}" if known.changed_in else "in the project"
        self._problems.add(
            row_number,
            f"the item `{excerpt(known.public_id)}` has another {field} {where}: "
            f"`{excerpt(old or 'none')}`, and here `{excerpt(new)}`.",
            "Give each item an id of its own, or leave the ids out with --id-column ''."
            if field in ("prompt", "triplet")
            else f"Correct the {field}, or leave it out with --{field}-column ''.",
        )

    def notes(self) -> list[str]:
        prompts = Counter(item.prompt for item in self._by_id.values() if item.prompt)
        new = [item for item in self._changed() if not item.revision]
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
        }
        return counted_notes(counts)

    def _changed(self) -> list[IndexedItem]:
        return [item for item in self._by_id.values() if item.changed_in is not None]

    def store(self, origin: str, author_id: int | None) -> None:
        changed = self._changed()
        new = [item for item in changed if not item.revision]
        triplet_ids = self._triplet_ids({item.triplet for item in new if item.triplet})
        rows = [
            {
                "project_id": self._project_id,
                "public_id": item.public_id,
                "grade": Grade.IMPORTED,
                "status": ItemStatus.ACCEPTED,
                "triplet_id": triplet_ids.get(item.triplet or ""),
                "origin": origin,
            }
            for item in new
        ]
        insert_rows(self._db, Item, rows)
        stored = select(Item.public_id, Item.id).where(Item.project_id == self._project_id)
        item_ids = dict(self._db.exec(stored).all())
        contents = {
            item_ids[item.public_id]: replace(
                item.stored, prompt=item.prompt or "", tier=item.tier, category=item.category
            )
            for item in changed
        }
        credit = Credit(RevisionKind.IMPORTED, author_id)
        revision_ids = add_revisions(self._db, self._project_id, contents, credit)
        for item, revision_id in zip(changed, revision_ids, strict=True):
            item.revision_id = revision_id

    def _triplet_ids(self, wanted: set[str]) -> dict[str, int]:
        names = sorted(wanted)
        rows = [{"project_id": self._project_id, "public_id": name} for name in names]
        return dict(zip(names, insert_rows(self._db, Triplet, rows), strict=True))
