"""Reading people's answers from the datasets that hold a batch."""

from collections import defaultdict
from dataclasses import dataclass

from core.accounts.actor import Actor
from core.argilla.answers import Fetched
from core.argilla.shipments import ShipmentView, list_shipments
from core.errors import NotFound
from core.phrases import excerpt
from core.workspace import Workspace
from exports.argilla.access import address_in_environment, checked_address
from exports.argilla.server import connected


@dataclass(frozen=True)
class Haul:
    # For `store_answers`.
    fetched: list[Fetched]
    # One for each dataset that was not found.
    notes: list[str]


def fetch_answers(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    batch: str | None = None,
    *,
    address: str | None = None,
) -> Haul:
    """Of one batch or of all. With no address given or set, from where each was sent."""
    shipments = list_shipments(workspace, actor, project_id, batch)
    if not shipments:
        what = f"`{excerpt(batch)}` has not been" if batch else "No batch has been"
        raise NotFound(f"{what} sent to Argilla. First run `demur argilla push BATCH`.")
    by_server: defaultdict[str, list[ShipmentView]] = defaultdict(list)
    for each in shipments:
        where = address or address_in_environment() or each.dataset.address
        is_operators = actor.person_id is None if address else each.sent_by_operator
        by_server[checked_address(where, set_by_operator=is_operators)].append(each)
    haul = Haul([], [])
    for where, sent in by_server.items():
        with connected(where) as server:
            there = {each.id: each for each in server.datasets()}
            for each in sent:
                if remote := there.get(each.dataset.id):
                    answers = server.answers(remote.id)
                    usernames = server.usernames(remote.workspace_id)
                    haul.fetched.append(Fetched(each.id, answers, usernames))
                else:
                    haul.notes.append(_not_found(each, where, server.username))
    if not haul.fetched:
        raise NotFound("\n".join(haul.notes))
    return haul


def _not_found(shipment: ShipmentView, address: str, username: str) -> str:
    dataset = shipment.dataset
    cause = (
        f"It was deleted, or `{excerpt(username)}` is not in the workspace `{dataset.workspace}`."
        if address == dataset.address
        else f"It was sent to {dataset.address}."
    )
    return (
        f"The dataset `{dataset.name}` is not at {address}. {cause} Labels that were pulled "
        "from it stay."
    )
