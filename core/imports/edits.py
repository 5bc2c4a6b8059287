"""What a row makes of an item that it names by its id."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from core.duplicates.similarity import similarity
from core.imports.cells import cell_of, same_cell
from core.imports.item_rows import ItemRow
from core.imports.known_items import KnownItem
from core.items.changes import merged
from core.items.content import LETTERS, TITLES, Content, tidy
from core.names import folded
from core.phrases import excerpt
from core.taxonomy.categories import SEPARATOR
from db.enums import Grade, ItemStatus

# Rewordings of one question score above this, and questions that only open alike score below.
UNLIKE = 0.25
_PARTNERS = {"choices": "key", "key": "choices"}
_DOWNLOAD_AGAIN = "Download the items again, and make the change in the new sheet."


def agree(one: Content, other: Content, field: str) -> bool:
    if getattr(one, field) == getattr(other, field):
        return True
    if field == "category":
        return folded(one.category or "") == folded(other.category or "")
    return same_cell(cell_of(one, field), cell_of(other, field))


def with_fields(content: Content, source: Content, fields: Iterable[str]) -> Content:
    return replace(content, **{field: getattr(source, field) for field in fields})


def is_within(category: str | None, parent: str | None) -> bool:
    return bool(category and parent) and folded(f"{category}").startswith(
        folded(f"{parent}{SEPARATOR}") + " "
    )


def fills_blank(old: Content, new: Content, field: str) -> bool:
    """A subcategory under the category that it has is a blank too."""
    return not getattr(old, field) or (
        field == "category" and is_within(new.category, old.category)
    )


def may_be_filled(item: KnownItem) -> bool:
    return item.view.grade is Grade.IMPORTED and item.view.status is not ItemStatus.RETIRED


def matches_a_revision(row: ItemRow, item: KnownItem) -> bool:
    """So a file from before an edit does not undo it."""
    return any(
        all(agree(row.content, version.content, field) for field in row.said)
        for version in reversed(item.versions)
    )


def edited(row: ItemRow, item: KnownItem) -> Content:
    """The item with the row's changes. If the row is refused, the item as it is."""
    current = item.view.content
    if row.revision and row.revision <= len(item.versions):
        content = _merged(row, item, row.revision)
    elif matches_a_revision(row, item):
        return current
    elif row.in_export:
        lacks = f"no revision {row.revision}" if row.revision else "no revision number here"
        row.place.refuse(
            f"the item `{excerpt(item.view.id)}` is in the project, and has {lacks}.",
            f"If the row is a new item, clear its id. {_DOWNLOAD_AGAIN}",
        )
        return current
    else:
        changed = [field for field in row.said if not agree(row.content, current, field)]
        content = with_fields(current, row.content, changed)
    if "key" not in row.said:
        content = _with_the_same_answer(current, content)
    return content if content == current or _may_change(row, item, content) else current


def _with_the_same_answer(old: Content, new: Content) -> Content:
    """Where the choices were put in another order, the key follows the right one."""
    answer = dict(zip(LETTERS, old.choices, strict=False)).get(old.key)
    letters = dict(zip(new.choices, LETTERS, strict=False))
    return replace(new, key=letters[answer]) if answer in letters else new


def _merged(row: ItemRow, item: KnownItem, revision: int) -> Content:
    base, *later = (version.content for version in item.versions[revision - 1 :])
    current = item.view.content
    changed = [field for field in row.said if not agree(row.content, base, field)]
    # A change that a later revision holds was imported before, whatever became of it since.
    fresh = [f for f in changed if not any(agree(row.content, content, f) for content in later)]
    for field in fresh:
        # A key means nothing apart from the choices that it was given for.
        for theirs in {field, _PARTNERS.get(field, field)}:
            if not agree(base, current, theirs) and not agree(row.content, current, theirs):
                row.place.refuse(
                    f"“{TITLES[theirs]}” of `{excerpt(item.view.id)}` was changed in the project "
                    f"too, after this sheet was made. It is now "
                    f"`{excerpt(cell_of(current, theirs)) or 'empty'}`.",
                    _DOWNLOAD_AGAIN,
                )
                return current
    return merged(base, with_fields(base, row.content, fresh), current) if fresh else current


def _may_change(row: ItemRow, item: KnownItem, content: Content) -> bool:
    view = item.view
    if view.status is ItemStatus.RETIRED:
        row.place.refuse(
            f"the item `{excerpt(view.id)}` is retired, so it cannot be edited.",
            "Remove the row, or first bring the item back on the Items page.",
        )
        return False
    if view.triplet and content.tier != view.tier:
        row.place.refuse(
            f"the item `{excerpt(view.id)}` is the {view.tier} prompt of a triplet.",
            "A triplet's tiers cannot change. Put the tier back, and move the prompts instead.",
        )
        return False
    return content != tidy(view.content)


def are_mostly_unlike(pairs: Sequence[tuple[str, str]]) -> bool:
    """Of prompts under the same ids: two or more, and over half."""
    needed = max(2, len(pairs) // 2 + 1)
    differing = [(old, new) for old, new in pairs if old != new]
    left = len(differing)
    for old, new in differing:
        if not 0 < needed <= left:
            break
        left -= 1
        needed -= similarity(old, new) < UNLIKE
    return needed == 0
