"""The record of each dataset in Argilla that holds a batch."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.argilla.parcel import Parcel
from core.audit.log import record
from core.batches.managing import batches_of, named_batch
from core.projects import get_project
from core.workspace import Workspace
from db.enums import Action, Destination, Role
from db.tables import Shipment


@dataclass(frozen=True)
class Dataset:
    """Where it is in Argilla."""

    address: str
    workspace: str
    name: str
    id: str

    @property
    def link(self) -> str:
        return f"{self.address}/dataset/{self.id}/annotation-mode"


@dataclass(frozen=True)
class ShipmentView:
    id: int
    batch: str
    dataset: Dataset
    rubric_id: int
    judge: str | None
    responses: int
    sensitive: int
    # Else the push was interrupted.
    complete: bool
    sent_at: datetime
    pulled_at: datetime | None
    # How many of its answers were labels after the last pull.
    labels: int
    sent_by_operator: bool


def shipments_in(db: Session, project_id: int) -> list[Shipment]:
    own = select(Shipment).where(
        Shipment.project_id == project_id, Shipment.destination == Destination.ARGILLA
    )
    return list(db.exec(own.order_by(col(Shipment.id))))


def amend(shipment: Shipment, **details: Any) -> None:
    # A change inside the dict would not be saved.
    shipment.details = shipment.details | details


def list_shipments(
    workspace: Workspace, actor: Actor, project_id: int, batch: str | None = None
) -> list[ShipmentView]:
    """The oldest first."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        chosen = (
            batches_of(db, project_id) if batch is None else [named_batch(db, project_id, batch)]
        )
        names = {each.id: each.name for each in chosen}
        sent = shipments_in(db, project_id)
        return [_view(each, names[each.batch_id]) for each in sent if each.batch_id in names]


def note_shipment(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    parcel: Parcel,
    dataset: Dataset,
    *,
    complete: bool,
) -> ShipmentView:
    """Before the first response leaves, and again after the last. A dataset has one record."""
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        get_project(db, project_id, lock=True)
        sent = {each.details["dataset_id"]: each for each in shipments_in(db, project_id)}
        shipment = sent.get(dataset.id) or Shipment(
            project_id=project_id,
            destination=Destination.ARGILLA,
            batch_id=parcel.batch_id,
            details={
                "dataset_id": dataset.id,
                "rubric_id": parcel.rubric_id,
                "judge": parcel.judge,
                "responses": len(parcel.records),
                "complete": False,
                "suggested": [],
                "pulled_at": None,
                # By the id of an Argilla user: their rater, and the labels that came from here.
                "raters": {},
                "labels": {},
            },
            person_id=actor.person_id,
        )
        if dataset.id not in sent:
            record(
                db, actor, Action.SENT, project_id, f"Batch {parcel.batch}", f"To {dataset.address}"
            )
        shipment.address = dataset.address
        amend(
            shipment,
            workspace=dataset.workspace,
            dataset=dataset.name,
            sensitive=parcel.sensitive,
            suggested=sorted({*shipment.details["suggested"], *parcel.suggested}),
            complete=complete or shipment.details["complete"],
        )
        db.add(shipment)
        db.flush()
        return _view(shipment, parcel.batch)


def _view(shipment: Shipment, batch: str) -> ShipmentView:
    details = shipment.details
    return ShipmentView(
        shipment.id,
        batch,
        Dataset(shipment.address, details["workspace"], details["dataset"], details["dataset_id"]),
        details["rubric_id"],
        details["judge"],
        details["responses"],
        details["sensitive"],
        details["complete"],
        shipment.created_at,
        datetime.fromisoformat(details["pulled_at"]) if details["pulled_at"] else None,
        labels=sum(map(len, details["labels"].values())),
        sent_by_operator=shipment.person_id is None,
    )
