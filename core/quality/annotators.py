"""Each annotator's pace, accuracy on known answers, and agreement with the others."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from sqlmodel import Session, col, func, select
from sqlmodel.sql.expression import SelectOfScalar

from core.accounts.actor import Actor, require_member
from core.batches.managing import batches_of, named_batch
from core.batches.participants import people_with
from core.projects import get_project
from core.quality.scoring import KnownAnswerMark, check_marks, practice_marks
from core.quality.votes import PeopleVotes, load_votes
from core.stats.agreement import MISSING, cohen_kappa, percent_agreement_estimate
from core.stats.estimate import Estimate, Undefined
from core.stats.rates import wilson_rate
from core.workspace import Workspace
from db.enums import RemarkKind, Role
from db.tables import REMARK_STANDS, Draw, Participant, Person, Remark, Response

_NOT_MET = Undefined("They have met no hidden check that is in use.")
_NOT_SHARED = Undefined("None of their responses has a majority label from other people.")


@dataclass(frozen=True)
class KnownAnswerScore:
    right: int
    met: int


@dataclass(frozen=True)
class WithOthers:
    """Against the strict majority of everyone else's own labels, as given and not weighted."""

    n: int
    # Left out, since the others had no majority.
    tied: int
    percent: Estimate | Undefined
    kappa: Estimate | Undefined


@dataclass(frozen=True)
class AnnotatorReport:
    name: str
    active: bool
    labels: int
    median_seconds: float | None
    skips: int
    flags: int
    practice: KnownAnswerScore
    checks: KnownAnswerScore
    with_others: WithOthers

    @property
    def check_rate(self) -> Estimate | Undefined:
        return wilson_rate(self.checks.right, self.checks.met) if self.checks.met else _NOT_MET


def annotator_reports(
    workspace: Workspace, actor: Actor, project_id: int, batch: str | None = None
) -> list[AnnotatorReport]:
    """Of all who are expected to label, and anyone else who has. Practice is in no batch."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        project = get_project(db, project_id)
        batch_id = None if batch is None else named_batch(db, project_id, batch).id
        votes = load_votes(db, project, _drawn(batch_id) if batch_id else None)
        remarks = _remarks(db, project_id, batch_id)
        practice, checks = practice_marks(db, project), check_marks(db, project, batch_id)
        places = {
            person_id: column
            for column, person_id in enumerate(votes.person_ids)
            if person_id and (votes.codes[:, column] != MISSING).any()
        }
        marks = checks if batch_id else checks + practice
        at_work = {*places, *(who for who, _ in remarks), *(mark.person_id for mark in marks)}
        batches = [batch_id] if batch_id else [each.id for each in batches_of(db, project_id)]
        expected = _expected(db, project_id, batches)
        people = select(Person).where(col(Person.id).in_(at_work | expected))
        return [
            AnnotatorReport(
                person.name,
                person.active,
                *_pace(votes, places.get(person.id)),
                skips=remarks[person.id, RemarkKind.SKIP],
                flags=remarks[person.id, RemarkKind.FLAG],
                practice=_score(practice, person.id),
                checks=_score(checks, person.id),
                with_others=_with_others(votes, places.get(person.id)),
            )
            for person in db.exec(people.order_by(Person.folded_name))
            # The demo's people are expected only in the demo.
            if person.id in at_work or project.simulated or not person.simulated
        ]


def _expected(db: Session, project_id: int, batch_ids: list[int]) -> set[int]:
    """Every annotator, unless each of the batches names its people."""
    named = select(Participant.batch_id, Participant.person_id)
    pairs = db.exec(named.where(col(Participant.batch_id).in_(batch_ids))).all()
    people = {person_id for _, person_id in pairs}
    if batch_ids and {batch_id for batch_id, _ in pairs} == set(batch_ids):
        return people
    return people | set(people_with(db, project_id, Role.ANNOTATOR).values())


def _drawn(batch_id: int) -> SelectOfScalar[int]:
    return select(Draw.response_id).where(Draw.batch_id == batch_id)


def _remarks(db: Session, project_id: int, batch_id: int | None) -> Counter[tuple[int, RemarkKind]]:
    its_project = select(Response.project_id).where(Response.id == Remark.response_id)
    within = its_project.scalar_subquery() == project_id
    counted = select(Remark.person_id, Remark.kind, func.count()).where(
        col(Remark.response_id).in_(_drawn(batch_id)) if batch_id else within, REMARK_STANDS
    )
    rows = db.exec(counted.group_by(col(Remark.person_id), col(Remark.kind)))
    return Counter({(who, RemarkKind(kind)): count for who, kind, count in rows})


def _pace(votes: PeopleVotes, column: int | None) -> tuple[int, float | None]:
    if column is None:
        return 0, None
    timed = votes.seconds[~np.isnan(votes.seconds[:, column]), column]
    labels = int(np.count_nonzero(votes.codes[:, column] != MISSING))
    return labels, float(np.median(timed)) if len(timed) else None


def _score(marks: list[KnownAnswerMark], person_id: int) -> KnownAnswerScore:
    own = [mark.right for mark in marks if mark.person_id == person_id]
    return KnownAnswerScore(sum(own), len(own))


def _with_others(votes: PeopleVotes, column: int | None) -> WithOthers:
    if column is None:
        return WithOthers(0, 0, _NOT_SHARED, _NOT_SHARED)
    cast, majority = votes.codes != MISSING, votes.majority_without(column)
    shared = cast[:, column] & (cast.sum(axis=1) > 1)
    compared = shared & (majority != MISSING)
    n, tied = int(compared.sum()), int((shared & ~compared).sum())
    if not n:
        return WithOthers(0, tied, _NOT_SHARED, _NOT_SHARED)
    pair = np.column_stack([votes.codes[compared, column], majority[compared]])
    items = votes.item_ids[compared]
    percent = percent_agreement_estimate(pair, clusters=items)
    return WithOthers(n, tied, percent, cohen_kappa(pair, clusters=items))
