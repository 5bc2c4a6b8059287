"""What a release's card states. It is stored, so that later work cannot change the card."""

from dataclasses import asdict
from typing import Any

from sqlmodel import Session, col, func, select

from core.agreement.lenses import load_lens
from core.agreement.pairs import pairs_in
from core.agreement.ratings import load_ratings
from core.batches.sample import load_sample
from core.labeling.raters import CONSENSUS, raters_of
from core.names import unused_name
from core.projects import ProjectView
from core.releases.batch_facts import batch_facts
from core.releases.method_facts import method_facts
from core.releases.review_facts import review_facts
from core.releases.set_facts import set_facts
from db.tables import (
    Cell,
    Item,
    Label,
    Model,
    Rater,
    Release,
    ReleasedLabel,
    ReleasedResponse,
    ReleasedRevision,
    Response,
    Revision,
)


def gather_facts(db: Session, project: ProjectView, release: Release) -> dict[str, Any]:
    raters = raters_of(db, project.id)
    names = _public_names(raters)
    released = select(ReleasedLabel.label_id).where(ReleasedLabel.release_id == release.id)
    label_counts = dict(
        db.exec(
            select(Label.rater_id, func.count())
            .where(col(Label.id).in_(released))
            .group_by(col(Label.rater_id))
        ).all()
    )
    ratings = load_ratings(db, project.id, among=col(Label.id).in_(released))
    lens = load_lens(db, project.id, load_sample(db, project.id))
    renamed = {rater.name: names[rater.id] for rater in raters}
    return {
        "project": project.name,
        "simulated": project.simulated,
        "includes_sensitive": release.includes_sensitive,
        "date": f"{release.created_at:%Y-%m-%d}",
        "rubric": asdict(project.rubric),
        "tier_meanings": {tier.value: text for tier, text in project.tier_meanings.items()},
        "review": review_facts(db, project),
        "items": _item_counts(db, release),
        **set_facts(db, release),
        "responses": _response_counts(db, release),
        "reworded_responses": db.exec(
            select(func.count()).where(
                ReleasedResponse.release_id == release.id, col(ReleasedResponse.reworded)
            )
        ).one(),
        "raters": [
            {
                "id": rater.id,
                "name": names[rater.id],
                "kind": rater.kind.value,
                "say": rater.say.value,
                "labels": label_counts[rater.id],
            }
            for rater in raters
            if rater.id in label_counts
        ],
        "methods": method_facts(db, project.id, release, label_counts.keys()),
        "batches": batch_facts(db, release),
        "agreement": [
            pair.as_json()
            | {"a": renamed[pair.a.name], "b": CONSENSUS if pair.basis else renamed[pair.b.name]}
            for pair in pairs_in(ratings, lens)
        ],
    }


def _public_names(raters: list[Rater]) -> dict[int, str]:
    """An account's name never leaves: its holder is `person-N`, the same in every release."""
    taken = {rater.name for rater in raters if rater.person_id is None}
    return {
        rater.id: rater.name
        if rater.person_id is None
        else unused_name(f"person-{rater.person_id}", taken)
        for rater in raters
    }


def _item_counts(db: Session, release: Release) -> list[dict[str, Any]]:
    groups = (col(Item.grade), col(Item.origin), col(Revision.tier))
    counts = db.exec(
        select(*groups, func.count())
        .select_from(ReleasedRevision)
        .join(Revision)
        .join(Item)
        .where(ReleasedRevision.release_id == release.id)
        .group_by(*groups)
    )
    return [
        {"grade": grade, "origin": origin, "tier": tier, "count": count}
        for grade, origin, tier, count in sorted(counts, key=str)
    ]


def _response_counts(db: Session, release: Release) -> list[dict[str, Any]]:
    groups = (col(Model.name), col(ReleasedResponse.withheld))
    counts = db.exec(
        select(*groups, func.count())
        .select_from(ReleasedResponse)
        .join(Response)
        .join(Cell)
        .join(Model)
        .where(ReleasedResponse.release_id == release.id)
        .group_by(*groups)
    )
    models: dict[str, dict[str, Any]] = {}
    for model, withheld, count in sorted(counts):
        entry = models.setdefault(model, {"model": model, "count": 0, "withheld": 0})
        entry["count"] += count
        entry["withheld"] += count if withheld else 0
    return list(models.values())
