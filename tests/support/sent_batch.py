"""A batch that is on record as sent to Argilla, for the tests that need no server."""

from sqlmodel import select

from core.accounts.actor import OPERATOR
from core.argilla.answers import Answer, Fetched, Status
from core.argilla.parcel import pack_batch
from core.argilla.people import WhoIsWho
from core.argilla.shipments import Dataset, note_shipment
from core.argilla.storing import store_answers
from db.tables import STANDING, Label, Rater, Response


def answer(user, response, label, status=Status.SUBMITTED, **others):
    return Answer(response, f"id-of-{user}", status, {"label": label, **others})


def standing_labels(workspace):
    """People's, by rater and the response's public id."""
    given = select(Rater.name, Response.public_id, Label).select_from(Label).join(Rater)
    with workspace.read() as db:
        rows = db.exec(given.join(Response).where(STANDING, Rater.say == "votes"))
        return {(rater, response): label for rater, response, label in rows}


class SentBatch:
    def __init__(self, workspace, project, batch, **choices):
        self.scope = (workspace, OPERATOR, project.id)
        parcel = pack_batch(*self.scope, batch, **choices)
        dataset = Dataset("https://argilla.invalid", "team", parcel.dataset, parcel.mark)
        self.id = note_shipment(*self.scope, parcel, dataset, complete=True).id
        self.ids = [record.id for record in parcel.records]

    def pull(self, *answers, names=None, dry_run=False, **who):
        """Gives the counts that are not zero."""
        if names is None:
            names = {each.user_id: each.user_id.removeprefix("id-of-") for each in answers}
        fetched = [Fetched(self.id, answers, names)]
        stored = store_answers(*self.scope, fetched, WhoIsWho(**who), dry_run=dry_run)
        return dict(+stored.counts)
