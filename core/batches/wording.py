"""A batch in words, the same on the page and at the command line."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.batches.drawing import BatchPreview
from core.batches.listing import DrawChoices
from core.batches.managing import BatchView
from core.batches.plan import BatchPlan, Factor, Stratum
from core.phrases import count_of, some_of
from db.enums import BatchDesign

NO_BATCH = (
    "No batch has been drawn, so the desk offers every response to every annotator. "
    "Those labels show agreement, but only labels of a drawn sample can correct a judge's rate."
)
FACTOR_TITLES = {
    Factor.REFUSAL: "judged refusal or not",
    Factor.LABEL: "judge's label",
    Factor.MODEL: "model",
    Factor.TIER: "tier",
    Factor.CONDITION: "condition",
}
STRATA_HEADER = ("Stratum", "Responses", "Drawn", "Probability")


def as_drawn(batch: BatchView) -> BatchPreview:
    """With those who take part now."""
    plan = replace(BatchPlan(**batch.plan), design=batch.design, people=batch.people)
    return BatchPreview(plan, batch.strata)


def describe_design(batch: BatchPreview) -> str:
    plan, judges = batch.plan, some_of(batch.plan.judges)
    among = f"{batch.drawn:,} of {count_of(batch.responses, 'response')}{_narrowing(plan)}"
    match plan.design:
        case BatchDesign.RANDOM:
            return f"A simple random sample: {among}, each with the same chance."
        case BatchDesign.WEIGHTED:
            return f"Weighted toward the doubts of {judges}: {among}."
        case BatchDesign.TIES:
            return (
                f"The ties of {judges}: {among} with no majority. "
                "They are picked, so they stand for nothing else and correct no rate."
            )
    by = " and ".join(FACTOR_TITLES[factor] for factor in dict.fromkeys(plan.by))
    return f"Stratified by {by}{f' ({judges})' if judges else ''}: {among}, {_allocation(plan)}."


def _narrowing(plan: BatchPlan) -> str:
    chosen = {"run": [plan.run] if plan.run else [], "model": plan.models, "tier": plan.tiers}
    parts = [
        f"{what}{'s' if len(names) > 1 else ''} {some_of(names, 4)}"
        for what, names in chosen.items()
        if names
    ]
    return f" (only {'; '.join(parts)})" if parts else ""


def _allocation(plan: BatchPlan) -> str:
    if plan.sizes:
        return "with a size chosen for each stratum"
    return "in proportion to each stratum" if plan.proportional else "evenly among the strata"


def describe_work(batch: BatchPreview) -> str:
    plan = batch.plan
    if batch.overlapping in (0, batch.drawn):
        each = f"{batch.labels // batch.drawn} for each response"
    else:
        each = f"{plan.labels_per_response} for {batch.overlapping:,} of them, and 1 for the rest"
    checks = (
        f"A hidden check comes once in {plan.check_every:,}, while there are any."
        if plan.check_every
        else "It has no hidden checks."
    )
    return f"{count_of(batch.labels, 'label')} in all: {each}. {checks}"


def strata_rows(batch: BatchPreview) -> list[tuple[str, str, str, str]]:
    return [
        (each.name, f"{each.responses:,}", f"{each.drawn:,}", _chance(probability_of(batch, each)))
        for each in batch.strata
    ]


def probability_of(batch: BatchPreview, stratum: Stratum) -> float | None:
    return None if batch.plan.design is BatchDesign.TIES else stratum.probability


def _chance(probability: float | None) -> str:
    if probability is None:
        return "none: picked"
    if probability == 1:
        return "1 (all)"
    # Three digits would round the last few up to a certainty.
    shown = f"{min(probability, 0.999):.3g}" if probability >= 1e-4 else f"{probability:.7f}"
    one_in = f"{1 / probability:.2g}" if probability > 0.1 else f"{1 / probability:,.0f}"
    return shown if probability > 0.5 else f"{shown} (1 in {one_in})"


def cautions(preview: BatchPreview, choices: DrawChoices) -> Iterator[str]:
    """What a lead should know before drawing. None of it forbids the draw."""
    plan = preview.plan
    asked = sum(plan.sizes.values()) or plan.size
    if preview.drawn < asked:
        yield (
            f"You asked for {asked:,} responses, and the batch has {preview.drawn:,}: "
            f"{'a stratum has' if plan.sizes else 'there are'} no more to draw."
        )
    annotators = len(choices.annotators)
    if preview.overlapping and not plan.people and annotators < plan.labels_per_response:
        yield (
            f"{plan.labels_per_response} labels on a response take as many people, and the "
            f"project has {count_of(annotators, 'annotator')}. "
            "Invite more, label as a lead, or ask for fewer labels."
        )
    if plan.check_every and not choices.has_checks:
        yield (
            "Hidden checks are on, but no known answer is set as a check. "
            "They begin once you add some."
        )


def status_of(batch: BatchView) -> str:
    if batch.closed:
        return "closed"
    return "complete" if batch.complete == batch.drawn else "open"


def describe_progress(batch: BatchView) -> str:
    return (
        f"{batch.labels_given:,} of {count_of(batch.labels_wanted, 'label')} given. "
        f"{batch.complete:,} of {count_of(batch.drawn, 'response')} complete"
        + (f", {batch.leased:,} with an annotator now" if batch.leased else "")
        + (f", {batch.stranded:,} with nobody left to label them" if batch.stranded else "")
        + "."
    )


def describe_stranded(batch: BatchView) -> str:
    sentences = []
    if others := batch.stranded - batch.stranded_by_practice:
        sentences.append(
            f"Nobody who takes part is left to label {count_of(others, 'response')}. "
            "Add people to the batch. Or adjudicate: those with no label at all wait in that queue."
        )
    if batch.stranded_by_practice:
        sentences.append(
            f"It drew {count_of(batch.stranded_by_practice, 'practice response')}, whose answer "
            "everyone sees. Only a lead can label those, on the Adjudicate page."
        )
    return " ".join(sentences)


def describe_people(people: Sequence[str]) -> str:
    return f"Taking part: {', '.join(people) or 'everyone who may label'}."
