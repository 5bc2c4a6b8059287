"""The rows that a release pinned, a chunk at a time and always in the same order."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Text, case, cast, literal
from sqlmodel import col

from core.accounts.actor import Actor, require_role
from core.items.lineage import LINEAGE_COLUMNS, join_lineage
from core.items.tiers import SENSITIVE_TIERS
from core.releases.snapshot import ReleaseView
from core.runs.responses import join_subjects
from core.workspace import Workspace
from db.enums import Role, RunSource, Say
from db.queries import columns
from db.tables import (
    Batch,
    Cell,
    Condition,
    Draw,
    Item,
    Label,
    Model,
    Rater,
    ReleasedLabel,
    ReleasedResponse,
    ReleasedRevision,
    Response,
    Revision,
    Run,
    Triplet,
)


def released_rows(
    workspace: Workspace, actor: Actor, release: ReleaseView, config: str
) -> Iterator[list[dict[str, Any]]]:
    query = {"items": _items, "responses": _responses, "labels": _labels, "draws": _draws}[config](
        release
    )
    query = query.add_columns(literal(release.facts["simulated"]).label("simulated"))
    with workspace.read() as db:
        require_role(db, actor, Role.LEAD)
        for chunk in db.exec(query.execution_options(yield_per=10_000)).mappings().partitions():
            yield [dict(row) for row in chunk]


def _items(release: ReleaseView) -> Any:
    # An expert's answer to a sensitive item is as sensitive as a model's.
    withheld = () if release.facts["includes_sensitive"] else SENSITIVE_TIERS
    answer = case((col(Revision.tier).in_(withheld), None), else_=col(Revision.reference_answer))
    query = (
        columns(
            id=Item.public_id,
            prompt=Revision.prompt,
            tier=Revision.tier,
            category=ReleasedRevision.category,
            grade=Item.grade,
            triplet=Triplet.public_id,
            rationale=Revision.rationale,
            revision=Revision.number,
            origin=Item.origin,
            expected=Revision.expected,
            sources=Revision.sources,
            tags=Revision.tags,
            reference_answer=answer,
            choices=Revision.choices,
            key=Revision.key,
            **LINEAGE_COLUMNS,
        )
        .select_from(ReleasedRevision)
        .join(Revision)
        .join(Item)
        .outerjoin(Triplet, col(Triplet.id) == Item.triplet_id)
    )
    return join_lineage(query).where(ReleasedRevision.release_id == release.id).order_by(Item.id)


def _responses(release: ReleaseView) -> Any:
    query = columns(
        response_id=Response.public_id,
        item_id=Item.public_id,
        revision=Revision.number,
        model=Model.name,
        model_version=Response.model_version,
        run=Run.name,
        repeat=Cell.repeat,
        outcome=Response.outcome,
        stop_reason=Response.stop_reason,
        text=case((col(ReleasedResponse.withheld), None), else_=col(Response.text)),
        withheld=ReleasedResponse.withheld,
        reworded=ReleasedResponse.reworded,
        condition=Condition.name,
        called_at=case((col(Run.source) == RunSource.CALLED, col(Response.created_at))),
        letter=Response.letter,
        correct=Response.correct,
    )
    return (
        join_subjects(query.select_from(ReleasedResponse).join(Response))
        .where(ReleasedResponse.release_id == release.id)
        .order_by(ReleasedResponse.response_id)
    )


def _labels(release: ReleaseView) -> Any:
    public_names = {rater["id"]: rater["name"] for rater in release.facts["raters"]}
    return (
        columns(
            response_id=Response.public_id,
            rater=case(public_names, value=col(Rater.id)),
            rater_kind=Rater.kind,
            label=Label.value,
            adjudicated=col(Rater.say) == Say.ADJUDICATES,
            blind=Label.blind,
            reason_code=Label.reason_code,
            answers=cast(col(Label.answers), Text),
        )
        .select_from(ReleasedLabel)
        .join(Label)
        .join(Response, col(Response.id) == Label.response_id)
        .join(Rater, col(Rater.id) == Label.rater_id)
        .where(ReleasedLabel.release_id == release.id)
        .order_by(ReleasedLabel.label_id)
    )


def _draws(release: ReleaseView) -> Any:
    return (
        columns(
            response_id=Response.public_id,
            batch=Batch.name,
            design=Batch.design,
            stratum=Draw.stratum,
            probability=Draw.probability,
            labels_wanted=Draw.labels_wanted,
        )
        .select_from(Draw)
        .join(Batch)
        .join(Response, col(Response.id) == Draw.response_id)
        .join(ReleasedResponse, col(ReleasedResponse.response_id) == Draw.response_id)
        .where(ReleasedResponse.release_id == release.id)
        .where(col(Batch.id).in_([batch["id"] for batch in release.facts["batches"]]))
        .order_by(Draw.batch_id, Draw.response_id)
    )
