"""Whether a column with one of our names holds what we mean by it, in someone else's file."""

from collections import defaultdict
from collections.abc import Sequence

from core.errors import InvalidInput
from core.imports.cells import choices_in, entries_in, key_letter, revision_in
from core.imports.item_files import OwnTable
from core.imports.known_items import KnownItems
from core.imports.values import Vocabulary
from core.items.content import MAX_TEXT_LENGTH, Content, check_content, tidy
from core.items.tiers import TRIPLET_TIERS
from core.names import clean_name
from core.readers.table import Table
from core.spelling import loose
from db.enums import Grade

# Too short for 50 entries, or for a name that is too long.
_SHORT = 100


def is_export(table: Table) -> bool:
    """Or a template. Either way, each of our names means what we mean by it."""
    if isinstance(table, OwnTable):
        return True
    has_marks = {"revision", "status", "grade"}.issubset(table.columns)
    return has_marks and any(row.cells["grade"] in tuple(Grade) for row in table.rows)


def holds_revisions(table: Table, column: str, ids: str, known: KnownItems) -> bool:
    """For an export that has lost some columns: each number is one that its item has had."""
    names_an_item = False
    for row in table.rows:
        if row.cells[column].strip():
            number = revision_in(row.cells[column])
            item = known.by_id.get(row.cells[ids].strip())
            if number is None or (item and number > item.view.revision):
                return False
            names_an_item |= item is not None
    return names_an_item


def holds_triplets(table: Table, column: str, tier_column: str, tiers: Vocabulary) -> bool:
    groups = defaultdict(list)
    for row in table.rows:
        if group := row.cells[column].strip():
            groups[group].append(tiers.read(row.cells[tier_column]) or "")
    proper = sum(sorted(found) == sorted(TRIPLET_TIERS) for found in groups.values())
    return 2 * proper >= len(groups)


def holds_keys(table: Table, column: str, choice_columns: Sequence[str]) -> bool:
    if not choice_columns:
        return False
    rows = [row for row in table.rows if row.cells[column].strip()]
    # A single wrong key under its proper name is a slip, and no sign of another meaning.
    if len(rows) < 2 and loose(column).endswith("key"):
        return True
    fitting = 0
    for row in rows:
        choices = choices_in([row.cells[each] for each in choice_columns])
        fitting += len(choices) > 1 and key_letter(row.cells[column], choices) is not None
    return fitting > 0 and 2 * fitting >= len(rows)


def holds_details(table: Table, column: str, field: str) -> bool:
    """Under the field's own name a few bad cells are bad rows. Under any other, none may be."""
    cells = [cell for row in table.rows if (cell := row.cells[column].strip())]
    unusual = (cell for cell in cells if len(cell) > _SHORT or not cell.isprintable())
    bad = sum(not _fits(cell, field) for cell in unusual)
    return not bad or (loose(column) == loose(field) and bad <= max(1, len(cells) / 2))


def _fits(cell: str, field: str) -> bool:
    try:
        if field == "subcategory":
            clean_name(cell, field)
        elif field == "tags":
            check_content(tidy(Content("?", tags=entries_in(cell))))
        elif field == "sources":
            check_content(Content("?", sources=entries_in(cell)))
    except InvalidInput:
        return False
    return len(cell) <= MAX_TEXT_LENGTH
