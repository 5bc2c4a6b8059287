"""Which rater each user of Argilla is. A shared name is never taken for the same person."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.accounts.members import members_of
from core.argilla.answers import Fetched, Status
from core.argilla.shipments import shipments_in
from core.errors import Conflict, InvalidInput, NotFound
from core.judges.versions import MARKERS
from core.labeling.raters import CONSENSUS, add_rater, raters_of
from core.names import MAX_NAME_LENGTH, folded, pick
from core.phrases import excerpt, some_of
from core.spelling import loose
from core.workspace import Workspace
from db.enums import RaterKind, Role, Say
from db.tables import Person, Rater


@dataclass(frozen=True)
class WhoIsWho:
    """A lead's word on users, by their names in Argilla. It is remembered."""

    # With the account or rater that each one is.
    same: Mapping[str, str] = field(default_factory=dict)
    # Those who are nobody else in Demur.
    apart: Collection[str] = ()


@dataclass(frozen=True)
class User:
    id: str
    name: str
    # Who they were in an earlier pull, as `Roster.people` names them.
    known_as: str | None
    # For a new user, an account or a rater of much the same name.
    namesake: str | None


class Namesakes(Conflict):
    def __init__(self, users: Sequence[User]) -> None:
        lines = (
            f"  `{excerpt(user.name)}` in Argilla, and `{excerpt(user.namesake or '')}` in Demur"
            for user in users
        )
        super().__init__(
            "\n".join(
                [
                    "These may be one person or two, so nothing was stored:",
                    *lines,
                    "For each, pass --same USER=NAME if they are one, or --apart USER if not.",
                ]
            )
        )


def who_answered(
    workspace: Workspace, actor: Actor, project_id: int, fetched: Sequence[Fetched]
) -> tuple[list[User], list[str]]:
    """The users, and the names of all whom a user could be."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        roster = Roster(db, project_id)
        return roster.users(fetched), sorted(roster.people(), key=folded)


class Roster:
    def __init__(self, db: Session, project_id: int) -> None:
        self._db, self._project_id = db, project_id
        self._raters = {rater.id: rater for rater in raters_of(db, project_id)}
        real = select(Person).where(~col(Person.simulated))
        labelled = col(Person.id).in_({each.person_id for each in self._raters.values()})
        self._accounts = list(
            db.exec(real.where(col(Person.id).in_(members_of(project_id)) | labelled))
        )
        # By a user's id, which outlasts a change of name.
        self.known: dict[str, Rater] = {
            user_id: self._raters[rater_id]
            for shipment in shipments_in(db, project_id)
            for user_id, rater_id in shipment.details["raters"].items()
        }

    def users(self, fetched: Sequence[Fetched]) -> list[User]:
        """Those who have a name, and have submitted an answer now or before."""
        names = {
            answer.user_id: each.usernames[answer.user_id]
            for each in fetched
            for answer in each.answers
            if answer.user_id in each.usernames
            and (answer.status is Status.SUBMITTED or answer.user_id in self.known)
        }
        taken = {_likeness(each.name): each.name for each in self._people_and_voters()}
        return [
            User(id_, name, self._name_of(self.known[id_]), None)
            if id_ in self.known
            else User(id_, name, None, taken.get(_likeness(name)))
            for id_, name in sorted(names.items(), key=lambda pair: pair[1])
        ]

    def people(self) -> dict[str, Person | Rater]:
        """An account can have the name of a rater who is someone else."""
        named: dict[str, Person | Rater] = {}
        for each in self._people_and_voters():
            named[f"{each.name} (no account)" if each.name in named else each.name] = each
        return named

    def _name_of(self, rater: Rater) -> str:
        wanted = (Person, rater.person_id) if rater.person_id else (Rater, rater.id)
        names = {(type(each), each.id): name for name, each in self.people().items()}
        return names.get(wanted, rater.name)

    def _people_and_voters(self) -> list[Person | Rater]:
        voters = (each for each in self._raters.values() if each.say is Say.VOTES)
        return [*self._accounts, *(each for each in voters if each.person_id is None)]

    def settle(self, fetched: Sequence[Fetched], who: WhoIsWho) -> None:
        """Gives every user a rater in `known`."""
        users, people = self.users(fetched), self.people()
        decided = {*who.same, *who.apart}
        if strangers := sorted(decided - {user.name for user in users}):
            raise NotFound(
                f"No user of Argilla called `{excerpt(strangers[0])}` has submitted an answer. "
                f"Found: {some_of(user.name for user in users) or 'none'}."
            )
        if both := sorted(who.same.keys() & set(who.apart)):
            raise InvalidInput(f"`{excerpt(both[0])}` cannot be both the same and apart. Pick one.")
        if open_ := [user for user in users if user.namesake and user.name not in decided]:
            raise Namesakes(open_)
        places = {name: place for place, name in enumerate(people)}
        for user in users:
            if user.name in who.same:
                chosen = list(people.values())[pick(places, who.same[user.name], "person")]
                is_rater = isinstance(chosen, Rater)
                self.known[user.id] = self._raters[chosen.id] if is_rater else self._of(chosen)
            elif user.known_as is None or user.name in who.apart:
                self.known[user.id] = self._own(user)

    def _of(self, account: Person | Rater) -> Rater:
        """The rater that holds their labels from the desk."""
        for rater in self._raters.values():
            if (rater.person_id, rater.say) == (account.id, Say.VOTES):
                return rater
        return self._add(account.name, person_id=account.id)

    def _own(self, user: User) -> Rater:
        # With a definition, no imported column of the same name is taken for them.
        definition = {"argilla_user": user.id}
        for rater in self._raters.values():
            if rater.definition == definition:
                return rater
        name = excerpt(user.name, MAX_NAME_LENGTH - 20).strip() or "unnamed"
        others: list[Person | Rater] = [*self._accounts, *self._raters.values()]
        taken = {CONSENSUS, MARKERS, *(_likeness(each.name) for each in others)}
        return self._add(f"{name} (Argilla)" if _likeness(name) in taken else name, definition)

    def _add(
        self, name: str, definition: dict[str, str] | None = None, *, person_id: int | None = None
    ) -> Rater:
        voter = (self._db, self._project_id, name, RaterKind.HUMAN, Say.VOTES)
        rater = add_rater(*voter, person_id=person_id, definition=definition)
        self._raters[rater.id] = rater
        return rater


def _likeness(name: str) -> str:
    """`ana.ruiz` may well be Ana Ruiz."""
    return loose(name) or name
