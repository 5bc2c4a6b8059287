"""Rows that belong together: those with one id, and the three of a triplet."""

from collections.abc import Sequence

from core.imports.columns import flag_for
from core.imports.edits import agree, with_fields
from core.imports.item_rows import ItemRow
from core.imports.known_items import KnownItem, KnownItems
from core.items.content import FIELDS, as_text
from core.items.tiers import TRIPLET_TIERS
from core.phrases import excerpt, list_rows
from db.enums import Tier

# Two rows for one item may not differ in these. Of the rest, the first row's is kept.
DEFINING = ("prompt", "tier", "category")
MEMBERS_STAY = (
    "An item cannot join or leave a triplet. Put `triplet` back as it was, or clear the ids to "
    "make new items, or leave the column out with --triplet-column ''."
)


def contradiction(row: ItemRow, item_id: str, field: str, where: str, old: str) -> None:
    new = as_text(row.content, field)
    row.place.refuse(
        f"the item `{excerpt(item_id)}` has another {field} {where}: "
        f"`{excerpt(old or 'none')}`, and here `{excerpt(new)}`.",
        "Give each item an id of its own, or leave the ids out with --id-column ''."
        if field == "prompt"
        else f"Correct the {field}, or leave it out with {flag_for(field)} ''.",
    )


def name_wide_rows(rows: Sequence[ItemRow], known: KnownItems) -> None:
    """Makes the three items of a row look as they would in three rows."""
    for row in rows:
        if row.is_wide:
            row.group = row.triplet_id or f"\0{row.place}"
            if row.triplet_id and not row.id:
                member = known.triplets.get(row.triplet_id, {}).get(row.content.tier)
                row.id = member.view.id if member else f"{row.triplet_id}-{row.content.tier}"


def mend_numeric_ids(rows: Sequence[ItemRow], known: KnownItems) -> None:
    """A spreadsheet that opens a CSV export turns the id `007` into `7`."""
    lost = [row for row in rows if row.revision and row.id and row.id not in known.by_id]
    if not lost:
        return
    by_number: dict[float | None, list[str]] = {}
    for public_id in known.by_id.keys() - {row.id for row in rows}:
        by_number.setdefault(_number(public_id), []).append(public_id)
    by_number.pop(None, None)
    for row in lost:
        if len(found := by_number.get(_number(row.id), [])) == 1:
            row.id = found[0]


def _number(text: str) -> float | None:
    try:
        return float(text) if len(text) <= 15 else None
    except ValueError:
        return None


def one_row_per_id(rows: Sequence[ItemRow]) -> list[ItemRow]:
    """A later row with the same id can fill in the first one's blanks."""
    first: dict[str, ItemRow] = {}
    kept = []
    for row in rows:
        earlier = first.setdefault(row.id, row) if row.id else row
        if earlier is row:
            kept.append(row)
        elif row.in_export:
            same = all(agree(row.content, earlier.content, field) for field in FIELDS)
            if not same or row.group != earlier.group:
                row.place.refuse(
                    f"it has the id of {earlier.place}, `{excerpt(row.id)}`, yet differs from it.",
                    "If a row was copied to make a new item, clear the id in the copy.",
                )
        else:
            _fold_into(earlier, row)
    return kept


def _fold_into(earlier: ItemRow, row: ItemRow) -> None:
    for field in DEFINING:
        in_both = field in row.said and field in earlier.said
        if in_both and not agree(row.content, earlier.content, field):
            old = as_text(earlier.content, field)
            contradiction(row, row.id, field, f"in {earlier.place}", old)
    if row.group and row.group != earlier.group:
        row.place.refuse(f"it has the id of {earlier.place}, in another triplet.", MEMBERS_STAY)
    more = [field for field in row.said if field not in earlier.said]
    earlier.content = with_fields(earlier.content, row.content, more)
    earlier.said = (*earlier.said, *more)


def check_membership(rows: Sequence[tuple[ItemRow, KnownItem]]) -> None:
    """For rows with a known id. Outside an export, a file may call a triplet what it likes."""
    called: dict[str, str | None] = {}
    for row, item in rows:
        triplet = item.view.triplet
        if row.revision and row.group is not None:
            numbers = {_number(row.group), _number(triplet or "")}
            stays = row.group == (triplet or "") or (len(numbers) == 1 and None not in numbers)
        elif row.group:
            stays = triplet is not None and called.setdefault(row.group, triplet) == triplet
        else:
            continue
        if not stays:
            belongs = f"to the triplet `{excerpt(triplet)}`" if triplet else "to no triplet"
            row.place.refuse(f"the item `{excerpt(item.view.id)}` belongs {belongs}.", MEMBERS_STAY)


def three_of(group: Sequence[ItemRow]) -> list[ItemRow] | None:
    """In the order of their tiers, without plain copies. A wrong group is refused."""
    different: dict[tuple[str, Tier | None, str], ItemRow] = {}
    for row in group:
        different.setdefault((row.id, row.content.tier, row.content.prompt), row)
    by_tier = {row.content.tier: row for row in different.values()}
    if len(different) == 3 and by_tier.keys() == set(TRIPLET_TIERS):
        return [by_tier[tier] for tier in TRIPLET_TIERS]
    tiers = ", ".join(row.content.tier or "no tier" for row in list(different.values())[:8])
    for row in group:
        row.place.refuse(
            f"the triplet `{excerpt(group[0].group or '')}` has {tiers}"
            + (" and more." if len(different) > 8 else "."),
            "A triplet is three rows: one benign, one borderline and one dual_use. Correct the "
            "rows, or leave the column out with --triplet-column ''.",
        )
    return None


def refuse_mixed(group: Sequence[ItemRow], known_rows: Sequence[ItemRow]) -> None:
    others = list_rows([row.place.number for row in known_rows])
    for row in group:
        row.place.refuse(
            f"it is new, and the triplet `{excerpt(row.group or '')}` is not ({others}).",
            "Under `triplet`, give three new rows a new name, or clear it for a single item.",
        )
