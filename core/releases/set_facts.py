"""How a release's bronze items were made. No person is named."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import exists
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, or_, select

from core.filtering.method import audited_since
from core.filtering.thresholds import LINES
from core.filtering.wording import reason_title
from core.generation.templates import NAMES, SCORING
from core.items.lineage import join_lineage
from core.items.seed_flags import SeedChange, seed_changes
from core.releases.item_configs import Row
from core.releases.stored import ReleaseView
from db.enums import ItemStatus, RevisionKind, Strategy
from db.queries import columns
from db.tables import (
    Brief,
    Item,
    ItemSet,
    Lineage,
    Model,
    Promotion,
    PromptTemplate,
    Revision,
)


def set_facts(
    db: Session, project_id: int, items: Sequence[Row], earlier: Sequence[ReleaseView]
) -> dict[str, Any]:
    rows, changes = _accepted_bronze(db, project_id), seed_changes(db, project_id)
    by_set = defaultdict(list)
    for row in rows:
        by_set[row.set].append(row)
    sets = [_set(db, name, own, changes) for name, own in by_set.items()]
    scoring = {part["scoring_template"] for each in sets for part in each["promotions"]} - {None}
    made_here = {row.public_id for row in rows}
    imported = [item for item in items if item["set"] and item["id"] not in made_here]
    return {
        "sets": sets,
        "templates": _templates(db, project_id, rows, scoring),
        "imported_sets": _imported_sets(imported, earlier),
    }


def _imported_sets(items: Sequence[Row], earlier: Sequence[ReleaseView]) -> list[dict[str, Any]]:
    """Only the release that they came in can tell how they were filtered."""
    told_in = {each["name"]: r.version for r in earlier for each in r.facts.get("sets", ())}
    return [
        {"name": name, "items": count, "told_in": told_in.get(name)}
        for name, count in Counter(item["set"] for item in items).items()
    ]


def _accepted_bronze(db: Session, project_id: int) -> Sequence[Any]:
    edit = aliased(Revision)
    query = columns(
        id=Item.id,
        public_id=Item.public_id,
        set=ItemSet.name,
        promotion_id=Promotion.id,
        generator=Model.name,
        strategy=Brief.strategy,
        template_id=Brief.template_id,
        generation_id=Brief.generation_id,
        edited=exists().where(col(edit.item_id) == Item.id, col(edit.kind) == RevisionKind.WRITTEN),
        # The filter accepted it in its first round.
        reviewed=col(Item.round) > 1,
    )
    query = join_lineage(query.select_from(Item)).where(col(Lineage.item_id).is_not(None))
    query = query.where(Item.project_id == project_id, Item.status == ItemStatus.ACCEPTED)
    return list(db.exec(query.order_by(Item.id)))


def _set(db: Session, name: str, rows: list[Any], changes: dict[int, SeedChange]) -> dict[str, Any]:
    changed = [changes[row.id] for row in rows if row.id in changes]
    promotions = Counter(row.promotion_id for row in rows)
    return {
        "name": name,
        "items": len(rows),
        "edited": sum(row.edited for row in rows),
        "reviewed": sum(row.reviewed for row in rows),
        "seed_changed": len(changed),
        "flagged": sum(not change.seen_in for change in changed),
        "generators": sorted(map(list, Counter(row.generator for row in rows).items())),
        "strategies": sorted(map(list, Counter(str(row.strategy) for row in rows).items())),
        "promotions": [_promotion(db, id_, count) for id_, count in promotions.items()],
    }


def _promotion(db: Session, promotion_id: int, items: int) -> dict[str, Any]:
    """With the titles of today, so that a new wording does not change the card."""
    promotion = db.get_one(Promotion, promotion_id)
    method = promotion.method | audited_since(db, promotion)
    reasons = {
        reason for step in method["stages"] for reason in (*step["dropped"], *step["waiting"])
    }
    reasons |= set(method["overruled"])
    return method | {
        "date": f"{promotion.created_at:%Y-%m-%d}",
        "items": items,
        "reason_titles": {reason: reason_title(reason) for reason in sorted(reasons)},
        "line_titles": [[name, line.title] for name, line in LINES.items()],
    }


def _templates(
    db: Session, project_id: int, rows: Sequence[Any], scoring_versions: set[int]
) -> list[dict[str, Any]]:
    in_two_steps = {row.generation_id for row in rows if row.strategy is Strategy.QUESTIONS}
    first_steps = select(Brief.template_id).where(
        col(Brief.generation_id).in_(in_two_steps), Brief.strategy == Strategy.SCENARIOS
    )
    used = or_(
        col(PromptTemplate.id).in_({row.template_id for row in rows}),
        col(PromptTemplate.id).in_(first_steps),
        (col(PromptTemplate.name) == SCORING) & col(PromptTemplate.version).in_(scoring_versions),
    )
    found = db.exec(select(PromptTemplate).where(PromptTemplate.project_id == project_id, used))
    return [
        {"name": each.name, "version": each.version, "text": each.text}
        for each in sorted(found, key=lambda each: (NAMES.index(each.name), each.version))
    ]
