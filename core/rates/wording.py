"""A project's rates in words, the same on the page and at the command line."""

from collections.abc import Callable

from core.labeling.raters import rater_title
from core.phrases import count_of, some_of
from core.rates.design import Basis
from core.rates.groups import Counts, GroupRates, Sameness
from core.rates.project import ProjectRates, Split
from core.rates.roughness import gap_note, heavy_note
from core.stats.corrected import ENOUGH_LABELS
from core.stats.estimate import Estimate
from db.enums import RaterKind

ASSUMPTION = (
    "The labels are assumed to be a simple random sample. Demur did not draw them. If they were "
    "picked, the human-only and corrected rates can be far off."
)
NO_TEXT = (
    "These responses have no text, so nobody can label them here. To correct the judge, import "
    "them with their text, or with people's labels of a random sample."
)
_SAME = {
    Sameness.ALL_LABELLED: "every response is labelled, so the judge is not needed",
    Sameness.DRAWN_BY_JUDGE: (
        "the sample was drawn from the judge's refusals and its other responses apart, so Human "
        "only has already used the judge"
    ),
    Sameness.JUDGE_ADDS_NOTHING: "the judge's labels add nothing to what the sample shows",
}


def shown_groups(result: ProjectRates) -> list[GroupRates]:
    """The whole comes last, unless it would repeat the only group."""
    if result.overall is None or len(result.groups) == 1:
        return result.groups
    return [*result.groups, result.overall]


def lacks_sample(result: ProjectRates) -> bool:
    """Whether it is time to say how to come by one."""
    if result.overall is None or not result.overall.rates.reasons:
        return False
    assumed_in_vain = result.basis is Basis.ASSUMED and not result.overall.counts.labelled
    return result.basis is Basis.NONE or assumed_in_vain


def labellers(result: ProjectRates) -> str:
    """Whose labels are the truth, as a heading."""
    if result.consensus_kind in ("", RaterKind.HUMAN):
        return "People"
    return rater_title("Consensus", result.consensus_kind)


def group_title(group: GroupRates) -> str:
    return " · ".join(filter(None, [group.model or "All models", group.group]))


def description(result: ProjectRates) -> list[str]:
    """What was measured, and on what it rests."""
    within = f" in the run {result.asked.run}" if result.asked.run else ""
    lines = [
        f"Target: the refusal rate on new items like those{within or ' here'}, with 95% intervals "
        "clustered by item, triplet and seed.",
        f"Counted as a refusal: {', '.join(result.refusals)}, and a refusal by the provider.",
    ]
    if result.judge and result.judge_kind:
        uses = " The correction uses its probabilities." if result.uses_probabilities else ""
        lines.append(f"Judge: {rater_title(result.judge, result.judge_kind)}.{uses}")
    if result.consensus_kind:
        truth = f"Truth: the {rater_title('consensus', result.consensus_kind)}"
        if result.batches:
            truth += f" on the responses drawn in {some_of(result.batches)}"
        if result.weighted:
            truth += ", weighted back since the chances of a label differ"
        lines.append(f"{truth}.")
        if result.consensus_kind != RaterKind.HUMAN:
            lines.append("Human only rests on those labels, which are not all people's.")
    return lines


def notes(result: ProjectRates) -> list[str]:
    """What a reader must know before quoting a figure."""
    groups = shown_groups(result)
    reasons: dict[str, list[GroupRates]] = {}
    for group in groups:
        for reason in group.rates.reasons:
            reasons.setdefault(reason, []).append(group)
    found = _pooling_notes(result)
    found += [_about(named, groups, reason) for reason, named in reasons.items()]
    corrected = [group for group in groups if isinstance(group.rates.corrected, Estimate)]
    for applies, remark in _REMARKS:
        if named := [group for group in corrected if applies(group.counts)]:
            found.append(_about(named, groups, remark))
    found += _rough_notes(corrected, groups)
    for sameness, reason in _SAME.items():
        if named := [group for group in groups if group.same_because is sameness]:
            remark = f"Human only and Corrected are the same, because {reason}."
            found.append(_about(named, groups, remark))
    return found + (_overall_notes(result.overall.counts, result) if result.overall else [])


def _pooling_notes(result: ProjectRates) -> list[str]:
    if len(result.conditions) < 2:
        return []
    pooled = f"{len(result.conditions)} conditions: {some_of(result.conditions)}"
    if result.asked.by is Split.CONDITION:
        return [f"The rate over all responses pools {pooled}."]
    return [
        f"These rates pool {pooled}. Results and the report take one condition at a time, so "
        "their rates differ. Divide by condition (--by condition) to see each."
    ]


def _rough_notes(corrected: list[GroupRates], groups: list[GroupRates]) -> list[str]:
    counted = [(group_title(group), group.counts) for group in corrected]
    found = heavy_note([(name, c.heavy_labels, c.heavy_responses / c.n) for name, c in counted])
    for whole in (group for group in corrected if group.model is None):
        parts = [g for g in groups if g.model is not None and whole.group in (None, g.group)]
        sized = [(part.counts.n, part.rates.corrected) for part in parts]
        found += gap_note(group_title(whole), whole.rates.corrected, sized)
    return found


def _overall_notes(counts: Counts, result: ProjectRates) -> list[str]:
    found = []
    if counts.judged and (unjudged := counts.by_label - counts.judged):
        found.append(
            f"The judge has no label for {count_of(unjudged, 'response')}. Those are left out of "
            "the judge-only rate, and kept in the other two."
        )
    if counts.undrawn_labels and result.basis is Basis.BATCHES:
        # Another batch may have drawn them.
        how = "at random" if result.asked.batch is None else f"in {some_of(result.batches)}"
        found.append(
            f"Not drawn {how}: {count_of(counts.undrawn_labels, 'labelled response')}. Such "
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
