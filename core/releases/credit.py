"""What people are called in releases: a stable pseudonym, unless they chose to be credited."""

import re
from dataclasses import dataclass

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, held_roles, require_member
from core.accounts.members import members_of
from core.errors import Conflict, InvalidInput, NotAllowed
from core.labeling.raters import CONSENSUS, raters_of
from core.names import clean_name, folded, pick, unused_name
from core.projects import get_project
from core.workspace import Workspace
from db.enums import RaterKind, Role, Say
from db.tables import Credit, Item, Person, Provenance, Rater

_PSEUDONYM = re.compile(r"(person|annotator|adjudication)-\d+( \(\d+\))*")


@dataclass(frozen=True)
class Contributor:
    """Someone with an account, or a human rater without one, such as an imported column."""

    name: str
    person_id: int | None
    rater_id: int | None
    public_name: str

    @property
    def is_credited(self) -> bool:
        return not is_pseudonym(self.public_name)


def is_pseudonym(name: str) -> bool:
    return bool(_PSEUDONYM.fullmatch(name))


def contributors_of(db: Session, project_id: int) -> list[Contributor]:
    credits = select(Credit).where(Credit.project_id == project_id).order_by(col(Credit.id))
    chosen = {(each.person_id, each.rater_id): each.name for each in db.exec(credits)}
    raters = [rater for rater in raters_of(db, project_id) if rater.person_id is None]
    people = db.exec(select(Person.id, Person.name).order_by(col(Person.id)))
    everyone = [
        *((name, id_, None, f"person-{id_}") for id_, name in people),
        *((r.name, None, r.id, _pseudonym(r)) for r in raters if r.kind is RaterKind.HUMAN),
    ]
    # A judge, or someone from an imported release, may have the name that a pseudonym would.
    taken = {r.name for r in raters if r.kind is not RaterKind.HUMAN} | set(chosen.values())
    authors = select(Provenance.author).join(Item).where(Item.project_id == project_id)
    taken.update(filter(None, db.exec(authors.distinct())))
    return [
        Contributor(name, *key, chosen.get(key) or unused_name(pseudonym, taken))
        for name, person_id, rater_id, pseudonym in everyone
        if (key := (person_id, rater_id))
    ]


def _pseudonym(rater: Rater) -> str:
    """An imported consensus is what people settled on, and no further person."""
    return f"{'adjudication' if rater.say is Say.ADJUDICATES else 'annotator'}-{rater.id}"


def public_rater_names(raters: list[Rater], contributors: list[Contributor]) -> dict[int, str]:
    """A person's own labels and their adjudications bear the same name."""
    names = {(each.person_id, each.rater_id): each.public_name for each in contributors}
    return {
        rater.id: names.get((rater.person_id, None if rater.person_id else rater.id), rater.name)
        for rater in raters
    }


def list_contributors(workspace: Workspace, actor: Actor, project_id: int) -> list[Contributor]:
    """A lead is given everyone in the project. Anyone else, only themselves."""
    with workspace.read() as db:
        require_member(db, actor, project_id, *Role)
        everyone = contributors_of(db, project_id)
        if _leads(db, actor):
            shown = {None, *db.exec(members_of(project_id))}
            return [each for each in everyone if each.person_id in shown or each.is_credited]
        return [each for each in everyone if each.person_id == actor.person_id]


def set_credit(
    workspace: Workspace, actor: Actor, project_id: int, who: str, name: str
) -> Contributor:
    """An empty name brings the pseudonym back. Releases that are made already stay as they are.

    `who` is a public name. A command may also give the real one.
    """
    with workspace.transaction() as db:
        require_member(db, actor, project_id, *Role)
        get_project(db, project_id, lock=True)
        everyone = contributors_of(db, project_id)
        place = _place_of(db, actor, everyone, who)
        found = everyone[place]
        # Someone from an imported release has a second rater if they also adjudicated.
        same = [each for each in everyone if each.public_name == found.public_name]
        if name := name.strip() and clean_name(name, "name"):
            _check_free(db, project_id, name, [each for each in everyone if each not in same])
        if name or found.is_credited:
            for each in same:
                account, rater = each.person_id, each.rater_id
                db.add(Credit(project_id=project_id, person_id=account, rater_id=rater, name=name))
        return contributors_of(db, project_id)[place]


def _leads(db: Session, actor: Actor) -> bool:
    return Role.LEAD in held_roles(db, actor)


def _place_of(db: Session, actor: Actor, everyone: list[Contributor], who: str) -> int:
    places = {each.public_name: place for place, each in enumerate(everyone)}
    if actor.person_id is None:
        by_name = {each.name: place for place, each in reversed(list(enumerate(everyone)))}
        return pick(places | by_name, who, "person or human rater")
    # In the app, a lead speaks only for those who cannot sign in.
    allowed = (actor.person_id, None) if _leads(db, actor) else (actor.person_id,)
    if who not in places or everyone[places[who]].person_id not in allowed:
        raise NotAllowed("People choose for themselves whether to be credited.")
    return places[who]


def _check_free(db: Session, project_id: int, name: str, others: list[Contributor]) -> None:
    if is_pseudonym(folded(name)):
        raise InvalidInput(f"{name} looks like a pseudonym. Give a name, or leave it empty.")
    judges = [r.name for r in raters_of(db, project_id) if r.kind is not RaterKind.HUMAN]
    if folded(name) in map(folded, [CONSENSUS, *judges, *(each.public_name for each in others)]):
        raise Conflict(f"Someone or something else appears as {name}. Add an initial, say.")
