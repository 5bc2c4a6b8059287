"""What a reader must be told beside every view, and the words that the views share."""

import numpy as np

from core.agreement.footing import FEWEST_DRAWN
from core.phrases import count_of, some_of
from core.rates.counting import Counting
from core.rates.wording import ASSUMPTION
from core.results.grouping import key_of
from core.results.ledger import Ledger, present
from core.results.responses import Mask, Responses

TARGET = (
    "Intervals are 95%. A rate's is for new items of the same kind, with an item's repeats, its "
    "triplet and the variants of its seed as one cluster."
)
BY_HALF = "A model refuses an item if at least half of its responses to it are refusals."
# A model that lacks more of the items than this was not asked the same as the others.
_SOME_MISSING = 0.05


def definition(ledger: Ledger, *, broad: bool | None = None) -> str:
    rubric, broad = ledger.project.rubric, ledger.choice.broad if broad is None else broad
    labels = rubric.broad_refusals if broad else rubric.strict_refusals
    what = "refusal"
    if ledger.has_broad:
        what = "broad refusal" if broad else "strict refusal"
    return f"A {what} is the label {' or '.join(labels)}, or a refusal by the provider."


def basis(ledger: Ledger, conditions: list[int] | None = None) -> str:
    """Whose labels, of which responses. `conditions` are those of a comparison."""
    places = ledger.shown_conditions if conditions is None else conditions
    names = some_of(ledger.conditions[at].name for at in places)
    said = [f"Labelled by {ledger.rater.title}."]
    if len(places) > 1:
        pooled = ", taken together" if places == ledger.shown_conditions else ""
        said.append(f"Conditions: {names}{pooled}.")
    elif len(present(ledger.all_conditions.condition)) > 1:
        said.append(f"Condition: {names}.")
    return " ".join([*said, *narrowing(ledger)])


def narrowing(ledger: Ledger) -> list[str]:
    """What the lead left out of every view."""
    choice = ledger.choice
    chosen = {
        "Only these runs": choice.runs,
        "Only these sets": choice.sets,
        "Only these tiers": choice.tiers,
        "Without these models": choice.without_models,
    }
    said = [f"{what}: {', '.join(names)}." for what, names in chosen.items() if names]
    if choice.accepted_only:
        said.append("Only items that are accepted at present.")
    return said


def scope(ledger: Ledger) -> str:
    models = count_of(len(ledger.shown_models), "model")
    return f"{count_of(len(ledger.responses), 'response')} of {models}. {basis(ledger)}"


def thinly_labelled(ledger: Ledger, responses: Responses) -> tuple[Mask, list[str]]:
    """The responses of models that the rater mostly did not label, and a note if there are any.

    A figure that needs several verdicts at once cannot use them: it would be left with the items
    that the provider refused, since those need no label.
    """
    if (responses.weight == 1).all():
        return np.zeros(len(responses), bool), []
    subject = key_of(responses.model, responses.condition)
    waiting, needed = (
        np.bincount(subject, each)
        for each in (responses.unlabelled, responses.counted_as(Counting.BY_LABEL))
    )
    thin = (2 * waiting > needed)[subject]
    names = some_of((ledger.model_names[at] for at in present(responses.model[thin])), 5)
    note = (
        "Pairs, triplets and repeats need several labels at once. The rater labelled under half of "
        f"the responses of {names}, so those are left out here. Choose one that labelled more."
    )
    return thin, [note] if names else []


def checks_by_model(ledger: Ledger) -> dict[str, int]:
    """For each model with a label of the rater's, how many of those have a consensus too."""
    labelled, checked = map(ledger.by_model.counts, (ledger.responses.label >= 0, ledger.checked))
    return {ledger.model_names[at]: int(checked[at]) for at in np.flatnonzero(labelled)}


def models_asked_less(ledger: Ledger) -> list[str]:
    asked, in_all = ledger.wordings_asked
    enough = (1 - _SOME_MISSING) * in_all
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
    found = [
        f"The figures rest on labels for {used:,} of {count_of(waiting, 'response')}, weighted to "
        "stand for the rest of each model's. "
        + (
            "Where a batch drew them, each counts by its chance of being drawn."
            if ledger.labels_are_drawn
            else "That holds only if the labelled ones are a random sample."
        )
    ]
    parts = key_of(responses.model, responses.run, responses.tier + 1)
    reached = np.bincount(parts, responses.weight)[parts] > 0
    if partly := some_of((ledger.model_names[at] for at in present(responses.model[~reached])), 5):
        found.append(f"A whole run or tier has no label for {partly}, and is in none of the rates.")
    return found
