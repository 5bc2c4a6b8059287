"""People's labels on a batch, and which of them came from one dataset in Argilla.

A pull changes only those, so it cannot undo a correction made at the desk or in another dataset.
"""

from collections import defaultdict
from typing import Any, NamedTuple

from sqlmodel import Session, col, select, update

from core.argilla.shipments import amend
from core.imports.label_details import FullLabel
from core.labeling.labels import NewLabel, store_labels
from db.enums import Say
from db.queries import columns, in_batches, unindexed
from db.tables import STANDING, Draw, Label, Rater, Shipment

# A response's id and a rater's.
Key = tuple[int, int]


class Held(NamedTuple):
    response_id: int
    label: FullLabel
    blind: bool | None
    # The Argilla user, if it came from this dataset.
    user_id: str | None
    # None until it is saved.
    id: int | None = None


class StandingLabels:
    def __init__(self, db: Session, shipment: Shipment) -> None:
        self._db, self._shipment = db, shipment
        users = {id_: user for user, ids in shipment.details["labels"].items() for id_ in ids}
        self._held = {
            (row.response, row.rater): Held(
                row.response,
                FullLabel(row.value, row.code, row.answers or None),
                row.blind,
                users.get(row.id),
                row.id,
            )
            for row in self._rows()
        }
        self._superseded: list[int] = []

    def get(self, key: Key) -> Held | None:
        return self._held.get(key)

    def keys_of(self, user_id: str) -> list[Key]:
        return [key for key, held in self._held.items() if held.user_id == user_id]

    def withdraw(self, key: Key) -> Held:
        held = self._held.pop(key)
        if held.id is not None:
            self._superseded.append(held.id)
        return held

    def put(self, key: Key, label: FullLabel, user_id: str, *, blind: bool | None) -> None:
        if key in self._held:
            self.withdraw(key)
        self._held[key] = Held(key[0], label, blind, user_id)

    def save(self) -> None:
        for ids in in_batches(self._superseded):
            old = update(Label).where(col(Label.id).in_(ids))
            self._db.connection().execute(old.values(superseded=True))
        new = [
            NewLabel(
                *key,
                held.label.value,
                blind=held.blind,
                reason_code=held.label.reason_code,
                answers=dict(held.label.answers) if held.label.answers else None,
            )
            for key, held in self._held.items()
            if held.id is None
        ]
        store_labels(self._db, self._shipment.details["rubric_id"], new)
        labels = defaultdict(list)
        for row in self._rows():
            held = self.get((row.response, row.rater))
            if held and held.user_id:
                labels[held.user_id].append(row.id)
        amend(self._shipment, labels=dict(labels))

    def _rows(self) -> Any:
        drawn = select(Draw.response_id).where(Draw.batch_id == self._shipment.batch_id)
        voters = select(Rater.id).where(Rater.say == Say.VOTES)
        labels = columns(
            id=Label.id,
            response=Label.response_id,
            rater=Label.rater_id,
            value=Label.value,
            code=Label.reason_code,
            answers=Label.answers,
            blind=Label.blind,
        ).where(col(Label.response_id).in_(drawn), unindexed(Label.rater_id).in_(voters), STANDING)
        labels = labels.where(Label.rubric_id == self._shipment.details["rubric_id"])
        return self._db.connection().execute(labels.order_by(Label.id)).all()
