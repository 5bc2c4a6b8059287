"""Who labels a batch."""

from collections.abc import Sequence

from sqlmodel import Session, col, delete, select

from core.accounts.members import accounts_with, members_of
from core.errors import InvalidInput
from core.names import pick
from core.phrases import count_of
from db.enums import Role
from db.tables import Participant, Person


def people_with(db: Session, project_id: int, *roles: Role) -> dict[str, int]:
    """The project's active members, by name. The demo's account is nobody to count on."""
    members = select(Person.name, Person.id).where(col(Person.id).in_(members_of(project_id)))
    able = members.where(col(Person.id).in_(accounts_with(*roles)))
    return dict(db.exec(able.order_by(Person.folded_name)).all())


def possible_participants(db: Session, project_id: int) -> dict[str, int]:
    return people_with(db, project_id, Role.ANNOTATOR, Role.LEAD)


def participant_ids(
    db: Session, project_id: int, names: Sequence[str], labels_wanted: int
) -> set[int]:
    possible = possible_participants(db, project_id)
    ids = {pick(possible, name, "annotator") for name in names}
    if ids and len(ids) < labels_wanted:
        raise InvalidInput(
            f"{count_of(len(ids), 'annotator')} cannot give a response {labels_wanted} labels. "
            "Name more people, or ask for fewer labels."
        )
    return ids


def store_participants(db: Session, batch_id: int, person_ids: set[int]) -> None:
    db.exec(delete(Participant).where(col(Participant.batch_id) == batch_id))
    db.add_all(Participant(batch_id=batch_id, person_id=id_) for id_ in sorted(person_ids))
