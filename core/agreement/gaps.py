"""What a figure leaves out, how far that could move it, and how many more labels it needs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlmodel import Session, col, select

from core.agreement.pairs import Pair, consensus_for
from core.agreement.study import Study
from core.agreement.subjects import subjects_of
from core.errors import InvalidInput
from core.stats.agreement import MISSING
from core.stats.estimate import Undefined
from core.stats.planning import items_needed
from db.enums import JudgmentStatus, RemarkKind
from db.tables import REMARK_STANDS, Judgment, Remark, Response

Ids = NDArray[np.int64]

_NO_IDS = np.empty(0, np.int64)
_NO_LABEL = (JudgmentStatus.REFUSED, JudgmentStatus.UNREADABLE, JudgmentStatus.TIE)


@dataclass(frozen=True)
class Gaps:
    ties: int
    # Responses that somebody skipped, whether or not another has labelled them since.
    skipped: int
    # Drawn, and left with no label by skips or opt-outs.
    passed_over: int
    # By judge: responses of the whole project on which it abstained, or its council tied.
    abstained: dict[str, int]
    # Percent agreement if the ties and those passed over all went against the rater, or for it.
    bounds: tuple[float, float] | None


@dataclass(frozen=True)
class Plan:
    width: float
    # Responses with both labels: now, and needed in all.
    n: int
    needed: int | Undefined

    @property
    def more(self) -> int | None:
        return None if isinstance(self.needed, Undefined) else max(0, self.needed - self.n)


def plan_for(pair: Pair, width: float) -> Plan:
    if not 0 < width <= 2:
        raise InvalidInput(
            "The width is an interval's upper limit minus its lower. "
            "Give a number above 0 and up to 2, such as 0.1."
        )
    table = pair.on()
    return Plan(width, pair.n, items_needed(table.codes, width, **table.design))


def gaps_of(study: Study, pair: Pair) -> Gaps:
    ratings, lens = pair.ratings, study.lens
    tied, passed_over = _NO_IDS, _NO_IDS
    with study.workspace.read() as db:
        if pair.b.is_consensus:
            labelled = ratings.column(pair.a.name) != MISSING
            counted = lens.alongside(ratings, pair.footing) & labelled
            tied = ratings.response_ids[counted & consensus_for(ratings, pair.a).tied]
            if lens.sample and pair.footing.is_sample and pair.a.is_judge:
                passed_over = _in_view(db, study, lens.sample.passed_over)
        skipped = _skipped(db, study.project_id)
        if lens.sample and pair.footing.is_sample:
            skipped = np.intersect1d(skipped, lens.sample.drawn)
        return Gaps(
            ties=len(tied),
            skipped=len(_in_view(db, study, skipped)),
            passed_over=len(passed_over),
            abstained=_abstentions(db, study, pair),
            bounds=_bounds(study, pair, np.concatenate([tied, passed_over])),
        )


def _bounds(study: Study, pair: Pair, unknown: Ids) -> tuple[float, float] | None:
    """Ties and skips are the hard cases, so they cannot be taken to be like the rest."""
    if not len(unknown) or not pair.n:
        return None
    ids = np.concatenate([pair.ratings.response_ids[pair.rows.positions], unknown])
    weights = np.ones(len(ids))
    if (sample := study.lens.sample) and pair.footing.is_sample:
        # Chances are those in the whole sample, whichever model is looked at.
        labelled = np.intersect1d(pair.ratings.response_ids, sample.drawn)
        reached = np.union1d(labelled, sample.passed_over)
        weights = 1 / sample.probabilities(reached)[np.searchsorted(reached, ids)]
    agreed = weights[: pair.n] @ (pair.codes[:, 0] == pair.codes[:, 1])
    return float(agreed / weights.sum()), float((agreed + weights[pair.n :].sum()) / weights.sum())


def _skipped(db: Session, project_id: int) -> Ids:
    skips = select(Remark.response_id).join(Response).where(Response.project_id == project_id)
    return np.unique(
        np.fromiter(db.exec(skips.where(Remark.kind == RemarkKind.SKIP, REMARK_STANDS)), np.int64)
    )


def _abstentions(db: Session, study: Study, pair: Pair) -> dict[str, int]:
    unlabelled = select(Judgment.response_id).where(col(Judgment.status).in_(_NO_LABEL))
    counts = {}
    for rater in study.stored:
        if rater.method and rater.name in (pair.a.name, pair.b.name):
            ids = np.fromiter(db.exec(unlabelled.where(Judgment.rater_id == rater.id)), np.int64)
            counts[rater.name] = len(_in_view(db, study, ids))
    return counts


def _in_view(db: Session, study: Study, ids: Ids) -> Ids:
    if study.lens.model_id is None:
        return ids
    return ids.compress(subjects_of(db, study.project_id, ids).model_ids == study.lens.model_id)
