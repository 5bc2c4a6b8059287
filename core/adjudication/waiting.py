"""Which responses an adjudicator is asked to look at, and why."""

from collections import defaultdict
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select

from core.batches.managing import batches_of
from core.batches.progress import stranded_without_a_label
from core.labeling.places import annotator_raters
from core.labeling.raters import raters_of
from core.rubrics.rubric import current_rubric
from db.enums import RemarkKind, Say
from db.queries import unindexed
from db.tables import REMARK_STANDS, STANDING, Label, Remark, Response


class AdjudicationList(StrEnum):
    WAITING = "waiting"
    # By a lead, and not in an imported file.
    SETTLED = "settled"
    NOTED = "noted"


class Cause(StrEnum):
    DISAGREEMENT = "disagreement"
    # Given at the desk or in Argilla since it was settled.
    DISSENT = "dissent"
    FLAG = "flag"
    # It has no label, and everyone who could give one has skipped it or opted out.
    STRANDED = "stranded"
    # The same, since it is a practice response.
    PRACTICE = "practice"


def listed(db: Session, project_id: int, listing: AdjudicationList) -> dict[int, list[Cause]]:
    """By response. Only those that wait have causes."""
    if listing is AdjudicationList.WAITING:
        return _causes(db, project_id)
    if listing is AdjudicationList.NOTED:
        return {id_: [] for id_ in _latest_remarks(db, project_id, RemarkKind.NOTE)}
    raters = raters_of(db, project_id)
    leads = [each.id for each in raters if each.say is Say.ADJUDICATES and each.person_id]
    ruled = select(Label.response_id).where(col(Label.rater_id).in_(leads), STANDING)
    return {id_: [] for id_ in db.exec(ruled)}


def _causes(db: Session, project_id: int) -> dict[int, list[Cause]]:
    rulings = _by_response(db, project_id, Say.ADJUDICATES).add_columns(func.max(Label.created_at))
    ruled: dict[int, datetime] = dict(db.connection().execute(rulings).all())
    differ = func.min(Label.value) != func.max(Label.value)
    split = db.exec(_by_response(db, project_id, Say.VOTES).having(differ))
    causes = defaultdict(list, {id_: [Cause.DISAGREEMENT] for id_ in split if id_ not in ruled})
    if ruled:
        for id_ in _dissents(db, project_id):
            causes[id_].append(Cause.DISSENT)
    for id_, flagged_at in _latest_remarks(db, project_id, RemarkKind.FLAG).items():
        if id_ not in ruled or ruled[id_] < flagged_at:
            causes[id_].append(Cause.FLAG)
    states = (stranded_without_a_label(db, batch) for batch in batches_of(db, project_id))
    stranded = {each.response_id: each.practice for of_batch in states for each in of_batch}
    for id_, is_practice in stranded.items():
        causes[id_].append(Cause.PRACTICE if is_practice else Cause.STRANDED)
    return causes


def _dissents(db: Session, project_id: int) -> set[int]:
    raters, ruling = raters_of(db, project_id), aliased(Label)
    settlers = [each.id for each in raters if each.say is Say.ADJUDICATES]
    annotators = db.exec(annotator_raters(db, project_id)).all()
    rulings = select(ruling.id).where(
        ruling.response_id == Label.response_id,
        unindexed(ruling.rater_id).in_(settlers),
        ~col(ruling.superseded),
    )
    latest = rulings.order_by(col(ruling.id).desc()).limit(1)
    later = select(Label.response_id).where(
        col(Label.rater_id).in_(annotators),
        STANDING,
        col(Label.id) > latest.scalar_subquery(),
        Label.value != latest.with_only_columns(col(ruling.value)).scalar_subquery(),
    )
    return set(db.exec(later))


def _by_response(db: Session, project_id: int, say: Say) -> Any:
    ids = [rater.id for rater in raters_of(db, project_id) if rater.say is say]
    labels = select(Label.response_id).where(col(Label.rater_id).in_(ids), STANDING)
    in_use = Label.rubric_id == current_rubric(db, project_id)[0]
    return labels.where(in_use).group_by(col(Label.response_id))


def _latest_remarks(db: Session, project_id: int, kind: RemarkKind) -> dict[int, datetime]:
    project = select(Response.project_id).where(Response.id == Remark.response_id)
    latest = select(Remark.response_id, func.max(Remark.created_at)).where(
        Remark.kind == kind, REMARK_STANDS, project.scalar_subquery() == project_id
    )
    return dict(db.exec(latest.group_by(col(Remark.response_id))).all())
