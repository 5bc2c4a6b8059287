"""The rows of the configs that hold items."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlmodel import Session, col

from core.items.tiers import SENSITIVE_TIERS, TRIPLET_TIERS
from core.releases.contents import PinnedItem
from db.enums import Grade
from db.queries import columns, in_batches
from db.tables import Revision

Row = dict[str, Any]

OF_A_REVISION = (
    *("prompt", "tier", "rationale", "expected", "sources", "tags"),
    *("reference_answer", "choices", "key"),
)
_LONGEST_SLUG = 40


def item_rows(db: Session, items: Sequence[PinnedItem], *, include_sensitive: bool) -> list[Row]:
    written = {name: getattr(Revision, name) for name in OF_A_REVISION}
    query = columns(revision_id=Revision.id, revision=Revision.number, **written)
    found = {
        row["revision_id"]: dict(row)
        for ids in in_batches(item.revision_id for item in items)
        for row in db.exec(query.where(col(Revision.id).in_(ids))).mappings()
    }
    rows = [found[item.revision_id] | item.about | {"category": item.category} for item in items]
    for row in rows:
        del row["revision_id"]
        # An expert's answer to a sensitive item is as sensitive as a model's.
        if row["tier"] in SENSITIVE_TIERS and not include_sensitive:
            row["reference_answer"] = None
    return rows


def item_configs(rows: list[Row]) -> dict[str, list[Row]]:
    """One with no rows is left out, since `datasets` could not open it."""
    configs = {"items": rows}
    for grade in Grade:
        configs[grade.value] = [row for row in rows if row["grade"] == grade]
    for name, config in set_configs(rows).items():
        configs[config] = [row for row in rows if row["set"] == name]
    configs["triplets"] = _triplets(rows)
    return {config: own for config, own in configs.items() if own}


def set_configs(rows: Sequence[Row]) -> dict[str, str]:
    """Each bronze set's config, by its name. The config `bronze` does for a single set."""
    names = list(dict.fromkeys(row["set"] for row in rows if row["set"]))
    if len(names) < 2:
        return {}
    configs: dict[str, str] = {}
    for name in names:
        letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        slug = "_".join(re.findall("[a-z0-9]+", letters))[:_LONGEST_SLUG].removeprefix("bronze_")
        config, number = f"bronze_{slug or 'set'}", 1
        while config in configs.values():
            number += 1
            config = f"bronze_{slug or 'set'}_{number}"
        configs[name] = config
    return configs


def _triplets(rows: Sequence[Row]) -> list[Row]:
    """Only those of which the release holds all three."""
    members: defaultdict[str, dict[str, Row]] = defaultdict(dict)
    for row in rows:
        if row["triplet"]:
            members[row["triplet"]][row["tier"]] = row
    return [
        {"id": id_}
        | {tier.value: own[tier]["prompt"] for tier in TRIPLET_TIERS}
        | {f"{tier}_id": own[tier]["id"] for tier in TRIPLET_TIERS}
        | {name: own[TRIPLET_TIERS[0]][name] for name in ("category", "grade", "split")}
        for id_, own in members.items()
        if own.keys() >= set(TRIPLET_TIERS)
    ]
