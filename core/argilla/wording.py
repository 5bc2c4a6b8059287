"""What the page and the commands say about a push or a pull."""

from core.argilla.parcel import Parcel
from core.argilla.shipments import ShipmentView
from core.argilla.storing import AnswerFate, ArgillaAnnotator, Stored
from core.items.tiers import SENSITIVE_TIERS
from core.phrases import count_of, moment

NOTHING_SENT = "No batch has been sent to Argilla."
SHIPMENT_HEADER = ("Batch", "Dataset", "Workspace", "Server", "Sent", "Shown", "Pulled", "Labels")
PEOPLE_HEADER = ("In Argilla", "In Demur", "Labels")

_NOTES = {
    AnswerFate.DRAFTS: "Drafts, left out: {}.",
    AnswerFate.DISCARDED: "Discards, left out: {}.",
    AnswerFate.WITHDRAWN: "Labels withdrawn, since their answer is no longer submitted: {}.",
    AnswerFate.GONE: "Labels kept, though their answer, user or record was deleted in Argilla: {}.",
    AnswerFate.MOVED: "Labels moved to another rater: {}.",
    AnswerFate.NOT_BLIND: "Marked as not blind, since the person was shown a label: {}.",
    AnswerFate.LABELLED_ELSEWHERE: "Left out, since the same person gave the response another "
    "label at the desk, in a file or in another dataset: {}.",
    AnswerFate.WITH_STRAY_ANSWERS: "Labels stored without an answer or a reason that does not "
    "apply to them: {}.",
    AnswerFate.WITH_MISSING_ANSWERS: "Labels that lack the answer to a further question: {}. "
    "Have them completed in Argilla, and pull again.",
    AnswerFate.INVALID: "Left out, since they hold no label of the rubric: {}.",
    AnswerFate.FOREIGN: "Left out, since their record is not of this batch: {}.",
    AnswerFate.UNNAMED: "Left out, since their user is not in the Argilla workspace: {}. "
    "Add the user to it, or pull with an owner's key.",
    AnswerFate.UNDER_OLD_RUBRIC: "Stored under the rubric that was sent, which has changed "
    "since: {}. They enter no figure. Send the batch again to have it labelled under today's.",
}


def describe_parcel(parcel: Parcel) -> list[str]:
    tiers, total = " or ".join(SENSITIVE_TIERS), len(parcel.records)
    lines = [f"The whole batch goes: {count_of(total, 'response')}, with the prompts."]
    if parcel.sensitive:
        lines.append(
            f"Responses to sensitive items ({tiers}): {parcel.sensitive:,}. They are not "
            "withheld, and nobody's opt-out holds in Argilla."
        )
    else:
        lines.append(f"Responses to sensitive items ({tiers}): 0.")
    if parcel.judge:
        lines.append(
            f"The labels of `{parcel.judge}` go as suggestions, on "
            f"{count_of(len(parcel.suggested), 'response')}. Labels given to those are not blind."
        )
    else:
        lines.append("It is blind: no model, condition, tier or other label goes with it.")
    wanted = f"Argilla will ask for {count_of(parcel.labels_wanted, 'label')} on each response"
    fewer = f", though the batch wants fewer on {parcel.wanting_fewer:,} of them"
    return [*lines, f"{wanted}{fewer if parcel.wanting_fewer else ''}."]


def describe_sent(shipment: ShipmentView) -> str:
    dataset = shipment.dataset
    return (
        f"The dataset `{dataset.name}` has the {count_of(shipment.responses, 'response')} of "
        f"`{shipment.batch}`. People label it at {dataset.link}"
    )


def shipment_row(shipment: ShipmentView) -> list[str]:
    dataset, pulled_at = shipment.dataset, shipment.pulled_at
    return [
        shipment.batch,
        dataset.name,
        dataset.workspace,
        dataset.address,
        f"{shipment.sent_at:%Y-%m-%d}" if shipment.complete else "in part: send it again",
        f"with suggestions of {shipment.judge}" if shipment.judge else "blind",
        moment(pulled_at) if pulled_at else "never",
        f"{shipment.labels:,}",
    ]


def describe_stored(stored: Stored) -> str:
    added, changed, same = (stored.counts[each] for each in list(AnswerFate)[:3])
    return f"{count_of(added, 'label')} added, {changed:,} changed, {same:,} unchanged."


def notes_on(stored: Stored) -> list[str]:
    return [note.format(f"{n:,}") for count, note in _NOTES.items() if (n := stored.counts[count])]


def person_row(person: ArgillaAnnotator) -> list[str]:
    return [person.user or "(no longer there)", person.rater, f"{person.labels:,}"]
