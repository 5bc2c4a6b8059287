"""A project's rates in words, the same on the page and at the command line."""

from collections.abc import Callable

from core.labeling.raters import rater_title
from core.phrases import count_of, some_of
from core.rates.design import Basis
from core.rates.groups import Counts, GroupRates
from core.rates.project import ProjectRates
from core.stats.corrected import ENOUGH_LABELS
from core.stats.estimate import Estimate

ASSUMPTION = (
    "The labels are assumed to be a simple random sample. Demur did not draw them. If they were "
    "picked, the human-only and corrected rates can be far off."
)


def shown_groups(result: ProjectRates) -> list[GroupRates]:
    """The whole comes last, unless it would repeat the only group."""
    if result.overall is None or len(result.groups) == 1:
        return result.groups
    return [*result.groups, result.overall]


def group_title(group: GroupRates) -> str:
    return " · ".join(filter(None, [group.model or "All models", group.group]))


def description(result: ProjectRates) -> list[str]:
    """What was measured, and on what it rests."""
    within = f" in the run {result.asked.run}" if result.asked.run else ""
    lines = [
        f"Target: the refusal rate on new items like those{within or ' here'}, with 95% intervals "
        "clustered by item.",
        f"Counted as a refusal: {', '.join(result.refusals)}, and a refusal by the provider.",
    ]
    if result.judge and result.judge_kind:
        uses = " The correction uses its probabilities." if result.uses_probabilities else ""
        lines.append(f"Judge: {rater_title(result.judge, result.judge_kind)}.{uses}")
    if result.consensus_kind:
        truth = f"Truth: the {rater_title('consensus', result.consensus_kind)}"
        if result.batches:
            truth += f" on the responses drawn in {some_of(result.batches)}"
            truth += ", weighted back to all that could have been drawn" if result.weighted else ""
        lines.append(f"{truth}.")
    return lines


def notes(result: ProjectRates) -> list[str]:
    """What a reader must know before quoting a figure."""
    groups = shown_groups(result)
    reasons: dict[str, list[GroupRates]] = {}
    for group in groups:
        for reason in group.rates.reasons:
            reasons.setdefault(reason, []).append(group)
    found = [_about(named, groups, reason) for reason, named in reasons.items()]
    corrected = [group for group in groups if isinstance(group.rates.corrected, Estimate)]
    for applies, remark in _REMARKS:
        if named := [group for group in corrected if applies(group.counts)]:
            found.append(_about(named, groups, remark))
    return found + (_overall_notes(result.overall.counts, result.basis) if result.overall else [])


def _overall_notes(counts: Counts, basis: Basis) -> list[str]:
    found = []
    if counts.judged and (unjudged := counts.by_label - counts.judged):
        found.append(
            f"The judge has no label for {count_of(unjudged, 'response')}. Those are left out of "
            "the judge-only rate, and kept in the other two."
        )
    if counts.undrawn_labels and basis is Basis.BATCHES:
        found.append(
            f"Not drawn at random: {count_of(counts.undrawn_labels, 'labelled response')}. Such "
            "labels are used only in a group that people have labelled in full."
        )
    return found


_REMARKS: list[tuple[Callable[[Counts], object], str]] = [
    (
        lambda counts: counts.labelled < min(ENOUGH_LABELS, counts.by_label - counts.tied),
        f"With under {ENOUGH_LABELS} labelled responses, the intervals are rough.",
    ),
    (
        lambda counts: counts.outside or counts.unreached,
        "Some responses lie outside the sample, or in a stratum with no label yet. They are "
        "estimated from the others, and the intervals are widened for that.",
    ),
]


def _about(named: list[GroupRates], everyone: list[GroupRates], remark: str) -> str:
    if len(named) == len(everyone):
        return remark
    return f"{remark} This concerns {some_of(map(group_title, named), 6)}."
