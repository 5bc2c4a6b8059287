"""Parting a frame into strata. Every design is a simple random sample within each of them."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
import pandas as pd
from sqlmodel import Session, col, select

from core.batches.plan import JUDGED_FACTORS, BatchPlan, Factor
from core.errors import InvalidInput
from core.judges.ties import unsettled_ties
from core.labeling.labels import STANDING_AS_INDEXED
from core.labeling.raters import raters_of
from core.models.names import model_ids
from core.names import pick
from core.phrases import some_of
from core.projects import ProjectView
from core.runs.conditions import conditions_by_id
from db.enums import BatchDesign, JudgeMethod, JudgmentStatus, Say, Tier
from db.numbers import joined, numbers_in
from db.queries import columns
from db.tables import STANDING, Judgment, Label, Rater

DISAGREE, UNSURE, SURE = "judges disagree", "a judge is unsure", "judges agree"
# How much likelier a response is to be drawn. Heavier weights would widen every interval,
# since the few draws among the rest would each stand for more.
EMPHASIS = {DISAGREE: 5.0, UNSURE: 3.0, SURE: 1.0}
SURE_FROM = 0.8
_NOT_JUDGED = "not judged"


def judges_for(db: Session, project_id: int, plan: BatchPlan) -> list[Rater]:
    """Those named, or else each judge's newest version and the imported ones."""
    judges = [rater for rater in raters_of(db, project_id) if rater.say is Say.NONE]
    if plan.design is BatchDesign.TIES:
        judges = [judge for judge in judges if judge.method is JudgeMethod.COUNCIL]
    elif plan.design is not BatchDesign.WEIGHTED and JUDGED_FACTORS.isdisjoint(plan.by):
        return []
    if plan.judges:
        places = {judge.name: place for place, judge in enumerate(judges)}
        what = "council" if plan.design is BatchDesign.TIES else "judge"
        return [judges[at] for at in sorted({pick(places, name, what) for name in plan.judges})]
    return list({(judge.method, judge.family or judge.name): judge for judge in judges}.values())


def name_strata(
    db: Session, project: ProjectView, plan: BatchPlan, judges: Sequence[Rater], rows: pd.DataFrame
) -> "pd.Series[str]":
    """The stratum of each response that can be drawn."""
    match plan.design:
        case BatchDesign.RANDOM:
            return pd.Series("all", index=rows.index)
        case BatchDesign.TIES:
            ties = unsettled_ties([judge.id for judge in judges], raters_of(db, project.id))
            return pd.Series("ties", index=rows.index[rows.index.isin(db.scalars(ties).all())])
        case BatchDesign.WEIGHTED:
            return _doubts(db, project, judges, rows.index)
    levels = (_levels(db, project, by, judges, rows) for by in dict.fromkeys(plan.by))
    return reduce(lambda first, second: first + " / " + second, levels)


def _levels(
    db: Session, project: ProjectView, by: Factor, judges: Sequence[Rater], rows: pd.DataFrame
) -> "pd.Series[str]":
    if by is Factor.MODEL:
        return rows["model"].map({id_: name for name, id_ in model_ids(db, project.id).items()})
    if by is Factor.CONDITION:
        conditions = conditions_by_id(db, project.id)
        return rows["condition"].map({id_: each.name for id_, each in conditions.items()})
    if by is Factor.TIER:
        return rows["tier"].map({-1: "no tier", **dict(enumerate(map(str, Tier)))})
    if len(judges) != 1:
        names = some_of(judge.name for judge in judges) or "none"
        raise InvalidInput(f"Name the one judge whose label to stratify by. Found: {names}.")
    levels, places = [_NOT_JUDGED], np.zeros(len(rows), np.int64)
    own = (Label.rater_id == judges[0].id, Label.rubric_id == project.rubric_id)
    given = select(Label.value, joined(Label.response_id)).where(*own, STANDING_AS_INDEXED)
    for value, ids in db.exec(given.group_by(col(Label.value))):
        places[np.isin(rows.index, numbers_in(ids))] = len(levels)
        said = "judged refusal" if value in project.rubric.strict_refusals else "judged no refusal"
        levels.append(said if by is Factor.REFUSAL else value)
    return pd.Series(pd.Index(levels).take(places), rows.index)


def _labels(db: Session, project: ProjectView, judge: Rater) -> pd.DataFrame:
    query = columns(id=Label.response_id, value=Label.value, probabilities=Label.probabilities)
    own = query.where(Label.rater_id == judge.id, Label.rubric_id == project.rubric_id, STANDING)
    rows = db.connection().execute(own)
    return pd.DataFrame(list(map(tuple, rows.all())), columns=list(rows.keys())).set_index("id")


def _doubts(
    db: Session, project: ProjectView, judges: Sequence[Rater], ids: pd.Index
) -> "pd.Series[str]":
    """Judges disagree if they part on refusal or not. Parting on a finer label is being unsure."""
    names = project.rubric.label_names
    given = np.zeros((len(ids), len(names)), bool)
    no_label = col(Judgment.status).not_in([JudgmentStatus.LABELLED, JudgmentStatus.FAILED])
    abstained = select(Judgment.response_id).where(
        col(Judgment.rater_id).in_([judge.id for judge in judges]), no_label
    )
    unsure = ids.isin(db.exec(abstained).all())
    for judge in judges:
        labels = _labels(db, project, judge).reindex(ids)
        given |= labels["value"].to_numpy(object)[:, None] == np.array(names, object)
        surest = labels["probabilities"].map(lambda each: max(each.values()), na_action="ignore")
        unsure |= surest.to_numpy(np.float64) < SURE_FROM
    refusals = np.isin(names, project.rubric.strict_refusals)
    disagree = given[:, refusals].any(axis=1) & given[:, ~refusals].any(axis=1)
    unsure |= given.sum(axis=1) > 1
    if not disagree.any() and not unsure.any():
        raise InvalidInput(
            "No judge disagrees with another, or is unsure, on these responses. "
            "Run a second judge or a learned one first, or draw at random."
        )
    return pd.Series(np.select([disagree, unsure], [DISAGREE, UNSURE], SURE), index=ids)
