"""What an adjudicator is shown: a response, with what people said of it.

No judge's label or model's name is shown, since the consensus is what judges are scored against.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_person
from core.adjudication.waiting import AdjudicationList, Cause, listed
from core.labeling.opt_outs import in_tiers, tiers_declined
from core.labeling.raters import rater_title, raters_of
from core.workspace import Workspace
from db.enums import RemarkKind, Role, Say
from db.queries import in_batches, unindexed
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


@dataclass
class Opinion:
    rater: str
    label: str | None = None
    answers: dict[str, str] = field(default_factory=dict)
    note: str = ""
    flagged: bool = False
    skipped: bool = False


@dataclass(frozen=True)
class Adjudication:
    id: int
    rater: str
    label: str
    reason: str


@dataclass(frozen=True)
class CaseToSettle:
    id: str
    prompt: str | None
    text: str
    causes: list[Cause]
    opinions: list[Opinion]
    ruling: Adjudication | None


@dataclass(frozen=True)
class Cases:
    cases: list[CaseToSettle]
    total: int


def next_cases(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    listing: AdjudicationList = AdjudicationList.WAITING,
    *,
    after: str = "",
) -> Cases:
    """In random order, from the one after that id."""
    with workspace.read() as db:
        person_id = require_person(db, actor, project_id, Role.LEAD)
        causes = listed(db, project_id, listing)
        ids = _shown(db, person_id, causes)
        page = [id_ for public_id, id_ in ids if public_id > after][:CASES_AT_ONCE]
        return Cases(_cases(db, project_id, {id_: causes[id_] for id_ in page}), len(ids))


def count_cases(db: Session, person_id: int, project_id: int) -> int:
    return len(_shown(db, person_id, listed(db, project_id, AdjudicationList.WAITING)))


def _shown(db: Session, person_id: int, ids: Iterable[int]) -> list[tuple[str, int]]:
    """Those with text to read, and in no tier that the person has opted out of."""
    declined = in_tiers(Response.id, tiers_declined(db, person_id))
    named = select(Response.public_id, Response.id).where(~declined, Response.text != "")
    found = (db.exec(named.where(col(Response.id).in_(some))) for some in in_batches(ids))
    return sorted(chain.from_iterable(found))


def _cases(db: Session, project_id: int, causes: dict[int, list[Cause]]) -> list[CaseToSettle]:
    raters = {each.id: each for each in raters_of(db, project_id) if each.say is not Say.NONE}
    opinions: defaultdict[int, dict[object, Opinion]] = defaultdict(dict)
    rulings = {}
    given = select(Label).where(col(Label.response_id).in_(causes), STANDING)
    given = given.where(unindexed(Label.rater_id).in_(raters))
    for label in db.exec(given.order_by(col(Label.id))):
        rater = raters[label.rater_id]
        title = rater.name if rater.person_id else rater_title(rater.name, rater.kind)
        if rater.say is Say.ADJUDICATES:
            rulings[label.response_id] = Adjudication(
                label.id, title, label.value, label.rationale or ""
            )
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
        CaseToSettle(
            public_id, prompt, text, causes[id_], list(opinions[id_].values()), rulings.get(id_)
        )
        for id_, public_id, prompt, text in db.exec(texts)
    ]
    return sorted(cases, key=lambda case: case.id)
