"""Matching a file's items with the project's, so that nothing is added twice."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from core.duplicates.similarity import NEAR, similarity
from core.imports import row_groups
from core.imports.edits import (
    agree,
    edited,
    fills_blank,
    is_within,
    matches_a_revision,
    may_be_filled,
    with_fields,
)
from core.imports.item_rows import ItemRow, RowPlace
from core.imports.known_items import KnownItem, KnownItems, id_from_text
from core.items.changes import changed_fields
from core.items.content import Content, as_text
from core.names import unused_name


class RowCaveat(Enum):
    """Of a row that may not have done what its writer thought."""

    OTHER_ID = auto()
    OUTDATED = auto()
    OTHER_DETAILS = auto()
    HIDDEN = auto()


@dataclass(eq=False, slots=True)
class PlannedItem:
    """An item as it would be after the import."""

    id: str
    content: Content
    # The first row that speaks of it.
    row: ItemRow
    known: KnownItem | None = None
    triplet: str | None = None
    needs_review: bool = False

    @property
    def is_changed(self) -> bool:
        return self.known is not None and self.content != self.known.view.content


class ItemPlan:
    """An item is known by its id, or failing that, by a prompt that it has or had.

    For drafts, a known prompt changes nothing, and the items in `hidden` are not even compared.
    """

    def __init__(
        self,
        rows: Sequence[ItemRow],
        known: KnownItems,
        *,
        for_drafts: bool = False,
        hidden: Collection[int] = (),
    ) -> None:
        self._known, self._for_drafts, self._hidden = known, for_drafts, hidden
        # Single items and triplets, in the order of the file.
        self.new: list[list[PlannedItem]] = []
        self.existing: dict[KnownItem, PlannedItem] = {}
        self.of_row: dict[ItemRow, PlannedItem] = {}
        self.adding: set[RowPlace] = set()
        self.remarks: defaultdict[RowCaveat, list[RowPlace]] = defaultdict(list)
        # The project's prompt and the file's, where only an id says that they are one item.
        self.prompts_by_id: list[tuple[str, str]] = []
        self._by_prompts: dict[tuple[str, ...], list[PlannedItem]] = {}

        row_groups.name_wide_rows(rows, known)
        row_groups.mend_numeric_ids(rows, known)
        rows = row_groups.one_row_per_id(rows)
        self._ids = {*known.by_id, *(row.id for row in rows)}
        self._in_file = {row.content.prompt for row in rows}
        self._triplet_ids = set(known.triplets)
        named = [(row, known.by_id[row.id]) for row in rows if row.id in known.by_id]
        row_groups.check_membership([pair for pair in named if pair[1].view.item_id not in hidden])
        for row, item in named:
            self._edit(row, item)
        self._match_others(rows)

    def _match_others(self, rows: Sequence[ItemRow]) -> None:
        groups: defaultdict[tuple[str, str], list[ItemRow]] = defaultdict(list)
        for row in rows:
            if row.group:
                groups[row.place.sheet, row.group].append(row)
        for row in rows:
            if row.id in self._known.by_id:
                continue
            if not row.group:
                self._match_single(row)
            elif group := groups.pop((row.place.sheet, row.group), None):
                named = [each for each in group if each.id in self._known.by_id]
                if named:
                    row_groups.refuse_mixed([each for each in group if each not in named], named)
                elif three := row_groups.three_of(group):
                    self._match_triplet(three)

    def _planned(self, row: ItemRow, item: KnownItem) -> PlannedItem:
        if item not in self.existing:
            view = item.view
            self.existing[item] = PlannedItem(view.id, view.content, row, item, view.triplet)
        self.of_row[row] = self.existing[item]
        return self.existing[item]

    def _edit(self, row: ItemRow, item: KnownItem) -> None:
        planned, old = self._planned(row, item), item.view.content
        if item.view.item_id in self._hidden:
            self.remarks[RowCaveat.HIDDEN].append(row.place)
            return
        content = edited(row, item)
        if not row.in_export and old.prompt and row.content.prompt:
            was_asked = item.ever_asked(row.content.prompt)
            self.prompts_by_id.append((old.prompt, old.prompt if was_asked else row.content.prompt))
        if content != old:
            blanks = all(fills_blank(old, content, f) for f in changed_fields(old, content))
            planned.needs_review = row.in_export or not (blanks and may_be_filled(item))
            planned.content = content
            self.adding.add(row.place)
            self._by_prompts.setdefault((content.prompt,), [planned])
        elif not all(agree(row.content, old, field) for field in row.said):
            self.remarks[RowCaveat.OUTDATED].append(row.place)

    def _match_single(self, row: ItemRow) -> None:
        prompt = row.content.prompt
        found = self._known.with_prompt(prompt)
        if found:
            fitting = (item for item in found if matches_a_revision(row, item))
            self._join(row, self._planned(row, next(fitting, found[0])))
        # One file may give a prompt two ids on purpose. Two files just number things their own way.
        elif not row.id and prompt and (earlier := self._by_prompts.get((prompt,))):
            self._join(row, earlier[0])
        else:
            self._add([row], [row.id or self._unused(id_from_text("i", prompt))], None)

    def _match_triplet(self, rows: list[ItemRow]) -> None:
        prompts = tuple(row.content.prompt for row in rows)
        has_ids = any(row.id for row in rows)
        if members := self._known.triplet_with(prompts):
            for row, item in zip(rows, members, strict=True):
                self._join(row, self._planned(row, item))
        elif not has_ids and any(prompts) and (earlier := self._by_prompts.get(prompts)):
            for row, planned in zip(rows, earlier, strict=True):
                self._join(row, planned)
        elif not has_ids and (members := self._same_group(rows) or self._one_reworded(rows)):
            for row, item in zip(rows, members, strict=True):
                self._edit(row, item)
        else:
            name = self._triplet_id(rows)
            ids = [row.id or self._unused(f"{name}-{row.content.tier}") for row in rows]
            self._add(rows, ids, name)

    def _same_group(self, rows: list[ItemRow]) -> list[KnownItem] | None:
        """Many files have a group `1`, so its name counts only if the prompts bear it out."""
        members = self._known.members(rows[0].group or "")
        if not members or rows[0].in_export or any(item in self.existing for item in members):
            return None
        pairs = zip(rows, members, strict=True)
        scores = [similarity(row.content.prompt, item.view.content.prompt) for row, item in pairs]
        return members if scores.count(1) >= 2 or min(scores) >= NEAR else None

    def _one_reworded(self, rows: list[ItemRow]) -> list[KnownItem] | None:
        """The triplet that has two of these prompts, if the file no longer has its third."""
        prompts = [row.content.prompt for row in rows]
        for known in (item for prompt in prompts[:2] for item in self._known.with_prompt(prompt)):
            members = self._known.members(known.view.triplet or "")
            others = [m for m, new in zip(members, prompts, strict=False) if not m.ever_asked(new)]
            if len(others) == 1 and all(prompts) and not any(m in self.existing for m in members):
                earlier = (version.content.prompt for version in others[0].versions)
                if not rows[0].in_export and self._in_file.isdisjoint(earlier):
                    return members
        return None

    def _triplet_id(self, rows: list[ItemRow]) -> str:
        name = rows[0].triplet_id if rows[0].is_wide else rows[0].group
        if not name or name in self._triplet_ids:
            name = id_from_text("t", *(row.content.prompt for row in rows))
        name = unused_name(name, self._triplet_ids)
        self._triplet_ids.add(name)
        return name

    def _unused(self, wanted: str) -> str:
        public_id = unused_name(wanted, self._ids)
        self._ids.add(public_id)
        return public_id

    def _add(self, rows: list[ItemRow], ids: list[str], triplet: str | None) -> None:
        items = [
            PlannedItem(public_id, row.content, row, triplet=triplet)
            for row, public_id in zip(rows, ids, strict=True)
        ]
        self.new.append(items)
        self._by_prompts.setdefault(tuple(row.content.prompt for row in rows), items)
        for row, item in zip(rows, items, strict=True):
            self._by_prompts.setdefault((row.content.prompt,), [item])
            self.of_row[row] = item
            self.adding.add(row.place)

    def _join(self, row: ItemRow, planned: PlannedItem) -> None:
        """The row has the item's prompt and not its id, so it can only fill in blanks."""
        self.of_row[row] = planned
        item = planned.known
        if item and item.view.item_id in self._hidden:
            return
        if item and row.id:
            self.remarks[RowCaveat.OTHER_ID].append(row.place)
        versions = [planned.content, *(v.content for v in (item.versions if item else ()))]
        news = [f for f in row.said if not any(agree(row.content, v, f) for v in versions)]
        if any(is_within(version.category, row.content.category) for version in versions):
            news = [field for field in news if field != "category"]
        may_fill = item is None or (may_be_filled(item) and not self._for_drafts)
        blanks = [f for f in news if may_fill and fills_blank(planned.content, row.content, f)]
        if blanks:
            planned.content = with_fields(planned.content, row.content, blanks)
            self.adding.add(row.place)
        others = [field for field in news if field not in blanks]
        defining = [field for field in others if field in row_groups.DEFINING]
        if defining and not (item and self._for_drafts):
            where = "in the project" if item else f"in {planned.row.place}"
            old = as_text(planned.content, defining[0])
            row_groups.contradiction(row, planned.id, defining[0], where, old)
        elif others:
            self.remarks[RowCaveat.OTHER_DETAILS].append(row.place)
        elif item and not all(agree(row.content, planned.content, field) for field in row.said):
            self.remarks[RowCaveat.OUTDATED].append(row.place)

    @property
    def changed(self) -> list[PlannedItem]:
        return [planned for planned in self.existing.values() if planned.is_changed]

    def prompts_with_several_ids(self) -> int:
        counts = Counter(item.content.prompt for items in self.new for item in items)
        return sum(bool(n > 1 or self._known.with_prompt(text)) for text, n in counts.items())
