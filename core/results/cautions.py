"""What a reader must be told beside every view, and the words that the views share."""

import numpy as np

from core.agreement.footing import FEWEST_DRAWN
from core.phrases import count_of, some_of
from core.rates.counting import Counting
from core.rates.wording import ASSUMPTION
from core.results.grouping import Repeats, key_of
from core.results.ledger import Ledger, present

TARGET = (
    "Intervals are 95%, for the rate on new items of the same kind. An item's repeats, its "
    "triplet and the variants of its seed count as one cluster."
)
BY_HALF = "A model refuses an item if at least half of its responses to it are refusals."
# A model that lacks more of the items than this was not asked the same as the others.
_SOME_MISSING = 0.05


def definition(ledger: Ledger, *, broad: bool | None = None) -> str:
    rubric, broad = ledger.project.rubric, ledger.choice.broad if broad is None else broad
    labels = rubric.broad_refusals if broad else rubric.strict_refusals
    kind = ("broad " if broad else "strict ") * ledger.has_broad
    return f"A {kind}refusal is the label {' or '.join(labels)}, or a refusal by the provider."


def scope(ledger: Ledger) -> str:
    """What the figures are of."""
    shown = [ledger.conditions[at].name for at in ledger.shown_conditions]
    others = [
        ledger.conditions[at].name
        for at in present(ledger.all_conditions.condition)
        if at not in ledger.shown_conditions
    ]
    said = (
        f"{count_of(len(ledger.responses), 'response')} of "
        f"{count_of(len(ledger.shown_models), 'model')}, as labelled by {ledger.rater.title}"
    )
    if len(shown) > 1:
        return f"{said}, with the conditions {some_of(shown)} taken together."
    return f"{said}, under the condition {shown[0]} alone." if others and shown else f"{said}."


def checks_by_model(ledger: Ledger) -> dict[str, int]:
    """For each model with a label of the rater's, how many of those have a consensus too."""
    labelled, checked = map(ledger.by_model.counts, (ledger.responses.label >= 0, ledger.checked))
    return {ledger.model_names[at]: int(checked[at]) for at in np.flatnonzero(labelled)}


def models_asked_less(ledger: Ledger) -> list[str]:
    responses = ledger.responses
    wordings = ledger.items.wording[responses.asked]
    pairs = Repeats(key_of(responses.model, wordings), responses.strict == 1)
    asked = np.bincount(responses.model[pairs.one], minlength=len(ledger.models))
    enough = (1 - _SOME_MISSING) * len(present(wordings))
    return [ledger.model_names[at] for at in ledger.shown_models if asked[at] < enough]


def cautions(ledger: Ledger) -> list[str]:
    found = [*_unchecked(ledger), *sampling_cautions(ledger)]
    if ledger.choice.assume_random:
        found.append(ASSUMPTION)
    if ledger.open_cells:
        found.append(
            f"A run is not finished: {count_of(ledger.open_cells, 'call')} still to be made. "
            "The figures will change."
        )
    if fewer := models_asked_less(ledger):
        found.append(
            f"The models were not all asked the same items: {some_of(fewer, 5)} had fewer. Narrow "
            "the runs or the sets, or use Compare, which pairs by item."
        )
    return found


def _unchecked(ledger: Ledger) -> list[str]:
    checks = checks_by_model(ledger) if ledger.rater.is_judge else {}
    few = [model for model, count in checks.items() if count < FEWEST_DRAWN]
    if not few:
        return []
    if not any(checks.values()):
        return [
            f"Nobody has checked the judge {ledger.rater.name} on these responses. Its rates can "
            "be far off, and by a different amount for each model."
        ]
    return [
        f"The judge {ledger.rater.name} was checked on fewer than {FEWEST_DRAWN} responses of "
        f"{some_of(few, 5)}."
    ]


def sampling_cautions(ledger: Ledger) -> list[str]:
    responses = ledger.responses
    if (responses.weight == 1).all():
        return []
    waiting = int(responses.counted_as(Counting.BY_LABEL).sum())
    used = waiting - int(responses.unlabelled.sum())
    if not used:
        return [f"{ledger.rater.title} has no label for any of these responses."]
    drawn = not ledger.rater.is_judge and ledger.sample is not None
    return [
        f"The figures rest on labels for {used:,} of {count_of(waiting, 'response')}, weighted to "
        "stand for the rest of each model's. "
        + (
            "Where a batch drew them, each counts by its chance of being drawn."
            if drawn
            else "That holds only if the labelled ones are a random sample."
        )
    ]
