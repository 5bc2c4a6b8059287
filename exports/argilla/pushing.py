"""Sending a batch to Argilla. A push that was cut short is finished by the next."""

from collections.abc import Callable
from dataclasses import dataclass

from core.accounts.actor import Actor
from core.argilla.parcel import Parcel
from core.argilla.shipments import Dataset, ShipmentView, list_shipments, note_shipment
from core.errors import Conflict, InvalidInput, NotFound
from core.names import pick
from core.phrases import count_of, excerpt, some_of
from core.workspace import Workspace
from exports.argilla.access import checked_address
from exports.argilla.server import RemoteDataset, Server, connected


@dataclass(frozen=True)
class PushTarget:
    """Where a parcel would go."""

    address: str
    workspace: str
    workspace_id: str
    members: int
    dataset: str
    # From an earlier push of the same.
    existing: RemoteDataset | None

    def describe(self) -> str:
        is_there = " It is there from an earlier push, and keeps its answers."
        return (
            f"It goes to {self.address}, as the dataset `{self.dataset}` in the workspace "
            f"`{self.workspace}`. That workspace's {count_of(self.members, 'member')} and the "
            f"server's owners can read it.{is_there if self.existing else ''}"
        )


def find_target(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    parcel: Parcel,
    *,
    address: str | None = None,
    argilla_workspace: str | None = None,
) -> PushTarget:
    """For a lead to confirm. It sends nothing."""
    earlier = list_shipments(workspace, actor, project_id, parcel.batch)
    parcel.raise_if_blocked()
    with connected(checked_address(address, set_by_operator=actor.person_id is None)) as server:
        workspace_id, name = _workspace(server, argilla_workspace)
        existing = _own_dataset(server, workspace_id, parcel, earlier)
        members = len(server.members(workspace_id))
    dataset = existing.name if existing else parcel.dataset
    return PushTarget(server.address, name, workspace_id, members, dataset, existing)


def push_batch(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    parcel: Parcel,
    target: PushTarget,
    on_progress: Callable[[int], None] = lambda sent: None,
) -> ShipmentView:
    scope = (workspace, actor, project_id)
    earlier = list_shipments(*scope, parcel.batch)
    parcel.raise_if_blocked()
    address = checked_address(target.address, set_by_operator=actor.person_id is None)
    with connected(address) as server:
        # Looked for again, since the confirmation may have waited.
        remote = _own_dataset(server, target.workspace_id, parcel, earlier)
        remote = remote or server.create_draft(target.workspace_id, parcel)
        dataset = Dataset(target.address, target.workspace, remote.name, remote.id)
        note_shipment(*scope, parcel, dataset, complete=False)
        if not remote.is_published:
            server.publish(remote.id, parcel)
        # All of them each time: Argilla may have stored a record and not yet listed it.
        for sent in server.send(remote.id, parcel.records):
            on_progress(sent)
    return note_shipment(*scope, parcel, dataset, complete=True)


def _workspace(server: Server, name: str | None) -> tuple[str, str]:
    usable = sorted(server.workspaces().items(), key=lambda pair: pair[1])
    names = [each for _, each in usable]
    if not usable:
        raise NotFound(
            f"`{excerpt(server.username)}` is in no workspace of Argilla at {server.address}. "
            "Have an owner make one, and add that user and the annotators to it."
        )
    if not name and len(usable) > 1:
        raise InvalidInput(
            f"Argilla has several workspaces: {some_of(names)}. Name one (--workspace)."
        )
    places = {each: place for place, each in enumerate(names)}
    return usable[pick(places, name or names[0], "Argilla workspace")]


def _own_dataset(
    server: Server, workspace_id: str, parcel: Parcel, earlier: list[ShipmentView]
) -> RemoteDataset | None:
    """By its id where that was recorded, since its name and guidelines can be edited."""
    same = {
        each.dataset.id
        for each in earlier
        if (each.rubric_id, each.judge) == (parcel.rubric_id, parcel.judge)
    }
    there = [each for each in server.datasets() if each.workspace_id == workspace_id]
    ours = [each for each in there if each.id in same]
    named = next((each for each in there if each.name == parcel.dataset), None)
    if named and (named in ours or parcel.mark in named.guidelines):
        return named
    if ours and not parcel.is_named:
        return ours[0]
    if named:
        is_of_batch = any(each.dataset.id == named.id for each in earlier)
        holds = "this batch with other suggestions or another rubric"
        raise Conflict(
            f"Argilla already has a dataset `{excerpt(named.name)}`, which holds "
            f"{holds if is_of_batch else 'something else'}. It was not touched. "
            "Give the dataset another name (--dataset)."
        )
    return None
