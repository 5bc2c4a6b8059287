"""The responses that wait for an adjudicator, with what people said of each.

No judge's label or model's name is shown, since the consensus is what judges are scored against.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_person
from core.batches.managing import batches_of
from core.batches.progress import draw_states
from core.labeling.opt_outs import in_tiers, tiers_declined
from core.labeling.raters import rater_title, raters_of
from core.rubrics.rubric import current_rubric
from core.workspace import Workspace
from db.enums import RemarkKind, Role, Say
from db.queries import in_batches
from db.tables import (
    REMARK_STANDS,
    STANDING,
    Cell,
    Label,
    Person,
    Remark,
    Response,
    Revision,
)

CASES_AT_ONCE = 10


class Cause(StrEnum):
    """Why a response is in the queue."""

    DISAGREEMENT = "disagreement"
    FLAG = "flag"
    # It has no label, and everyone who could give one has skipped it or opted out.
    STRANDED = "stranded"


@dataclass
class Opinion:
    rater: str
    label: str | None = None
    answers: dict[str, str] = field(default_factory=dict)
    note: str = ""
    flagged: bool = False
    skipped: bool = False


@dataclass(frozen=True)
class Ruling:
    id: int
    rater: str
    label: str
    reason: str


@dataclass(frozen=True)
class Case:
    id: str
    prompt: str | None
    text: str
    causes: list[Cause]
    opinions: list[Opinion]
    ruling: Ruling | None


@dataclass(frozen=True)
class Cases:
    cases: list[Case]
    total: int


def next_cases(
    workspace: Workspace, actor: Actor, project_id: int, *, settled: bool = False, after: str = ""
) -> Cases:
    """In random order, from the one after that id. `settled` gives those settled here instead."""
    with workspace.read() as db:
        person_id = require_person(db, actor, Role.LEAD)
        labels = _Labels(db, project_id)
        causes = labels.settled_here() if settled else labels.causes()
        shown = ~in_tiers(Response.id, tiers_declined(db, person_id))
        named = select(Response.public_id, Response.id).where(shown, Response.text != "")
        ids = sorted(
            row
            for some in in_batches(causes)
            for row in db.exec(named.where(col(Response.id).in_(some)))
        )
        page = [id_ for public_id, id_ in ids if public_id > after][:CASES_AT_ONCE]
        return Cases(_cases(db, labels, {id_: causes[id_] for id_ in page}), len(ids))


def count_cases(db: Session, project_id: int) -> int:
    causes = _Labels(db, project_id).causes()
    readable = select(func.count()).where(Response.text != "")
    return sum(
        db.exec(readable.where(col(Response.id).in_(some))).one() for some in in_batches(causes)
    )


class _Labels:
    """Queries over a project's labels by people."""

    def __init__(self, db: Session, project_id: int) -> None:
        self._db, self._project_id = db, project_id
        self._rubric_id = current_rubric(db, project_id)[0]
        self.raters = {
            each.id: each for each in raters_of(db, project_id) if each.say is not Say.NONE
        }

    def by(self, query: Any, say: Say) -> Any:
        ids = [id_ for id_, rater in self.raters.items() if rater.say is say]
        return query.where(
            col(Label.rater_id).in_(ids), Label.rubric_id == self._rubric_id, STANDING
        )

    def causes(self) -> dict[int, list[Cause]]:
        rulings = select(Label.response_id, func.max(Label.created_at)).group_by(
            col(Label.response_id)
        )
        ruled = dict(self._db.exec(self.by(rulings, Say.ADJUDICATES)).all())
        voted = self.by(select(Label.response_id), Say.VOTES).group_by(Label.response_id)
        split = self._db.exec(voted.having(func.min(Label.value) != func.max(Label.value)))
        causes = defaultdict(list, {id_: [Cause.DISAGREEMENT] for id_ in split if id_ not in ruled})
        flags = select(Remark.response_id, func.max(Remark.created_at)).where(
            Remark.kind == RemarkKind.FLAG,
            REMARK_STANDS,
            select(Response.project_id).where(Response.id == Remark.response_id).scalar_subquery()
            == self._project_id,
        )
        for id_, flagged_at in self._db.exec(flags.group_by(col(Remark.response_id))):
            if id_ not in ruled or ruled[id_] < flagged_at:
                causes[id_].append(Cause.FLAG)
        batches = batches_of(self._db, self._project_id)
        states = (state for batch in batches for state in draw_states(self._db, batch))
        for id_ in {
            state.response_id for state in states if state.stranded and not state.has_any_label
        }:
            causes[id_].append(Cause.STRANDED)
        return causes

    def settled_here(self) -> dict[int, list[Cause]]:
        accounts = [id_ for id_, rater in self.raters.items() if rater.person_id]
        ruled = self.by(select(Label.response_id), Say.ADJUDICATES)
        return {id_: [] for id_ in self._db.exec(ruled.where(col(Label.rater_id).in_(accounts)))}


def _cases(db: Session, labels: _Labels, causes: dict[int, list[Cause]]) -> list[Case]:
    opinions: defaultdict[int, dict[object, Opinion]] = defaultdict(dict)
    rulings = {}
    given = select(Label).where(col(Label.response_id).in_(causes), STANDING)
    given = given.where((col(Label.rater_id) + 0).in_(labels.raters))
    for label in db.exec(given.order_by(col(Label.id))):
        rater = labels.raters[label.rater_id]
        title = rater.name if rater.person_id else rater_title(rater.name, rater.kind)
        if rater.say is Say.ADJUDICATES:
            rulings[label.response_id] = Ruling(label.id, title, label.value, label.rationale or "")
        else:
            opinion = Opinion(title, label.value, label.answers or {})
            opinions[label.response_id][rater.person_id or rater.name] = opinion
    remarks = select(Remark, Person.name).join(Person).where(col(Remark.response_id).in_(causes))
    for remark, name in db.exec(remarks.where(REMARK_STANDS).order_by(col(Remark.id))):
        opinion = opinions[remark.response_id].setdefault(remark.person_id, Opinion(name))
        opinion.note = opinion.note or remark.note
        opinion.flagged |= remark.kind is RemarkKind.FLAG
        opinion.skipped |= remark.kind is RemarkKind.SKIP
    texts = select(Response.id, Response.public_id, Revision.prompt, Response.text)
    texts = (
        texts.select_from(Response).join(Cell).join(Revision).where(col(Response.id).in_(causes))
    )
    cases = [
        Case(public_id, prompt, text, causes[id_], list(opinions[id_].values()), rulings.get(id_))
        for id_, public_id, prompt, text in db.exec(texts)
    ]
    return sorted(cases, key=lambda case: case.id)
