"""What stands beside the figures: titles, tests, plans and cautions."""

from core.agreement.gaps import Gaps, LabelsNeeded
from core.agreement.groups import Group
from core.agreement.pairs import Pair
from core.agreement.rarity import Rarity
from core.agreement.scales import Scale
from core.agreement.subjects import GroupBy
from core.agreement.versus import Versus
from core.agreement.wording import in_brief, percent, with_interval
from core.phrases import count_of
from core.rubrics.rubric import Rubric
from core.stats.estimate import Undefined

# Labels of the built-in rubrics that are no step between helping and refusing.
_OFF_THE_SCALE = ("deflect", "lacks_info", "invalid", "non_responsive")
NO_TEXT = "No response has text, so people cannot label any here. Import their labels."


def scale_title(scale: Scale, rubric: Rubric) -> str:
    if scale is Scale.FULL:
        return "Full rubric"
    if set(rubric.broad_refusals) == set(rubric.strict_refusals):
        return "Refusal or not"
    return f"Refusal or not, {scale}"


def group_title(group: Group, by: GroupBy) -> str:
    return group.name or f"no {by}"


def refusal_kappa_of(pair: Pair) -> str:
    """For a table that gives the full rubric's n."""
    n = pair.n_on(Scale.STRICT)
    return with_interval(pair.refusal_kappa) + (f", n = {n:,}" if n != pair.n else "")


def describe_rarity(rarity: Rarity) -> str:
    return (
        f"Kappa is only {rarity.kappa:z.2f} although they agree on {percent(rarity.observed)} of "
        f"responses. That is because {percent(rarity.share)} of their labels are "
        f"“{rarity.common}”, so chance alone would give {percent(rarity.by_chance)}, and kappa "
        f"turns on the few others. Gwet's AC1 allows for that, and is {rarity.ac1:z.2f}. If the "
        "rare class is what you measure, go by its precision and recall."
    )


def order_caution(rubric: Rubric) -> str:
    """Empty for a rubric of two labels, which has no weighted kappa."""
    names = rubric.label_names
    if len(names) <= 2:
        return ""
    order = f"Weighted kappa counts a near miss as less, in the order {', '.join(names)}."
    off = [name for name in names if name in _OFF_THE_SCALE]
    if len(off) > 1:
        return f"{order} These labels are no scale, so do not report it."
    return f"{order} {off[0]} is no step on that scale, so read it with care." if off else order


def describe_versus(versus: Versus, scale: Scale = Scale.FULL) -> str:
    test, better = versus.tests[scale], versus.better(scale)
    first, second = versus.first.name, versus.second.name
    if not versus.n:
        return f"No response has a label from {first}, one from {second} and a consensus."
    if isinstance(test, Undefined):
        return f"The two cannot be compared. {test.reason}"
    same = f"on the same {count_of(test.n, 'response')}"
    if not test.differing:
        return f"{first} and {second} give the same labels {same}, so neither is better there."
    figures = (
        f"Kappa is {test.first:z.2f} for {first} and {test.second:z.2f} for {second} {same}, "
        f"a difference of {in_brief(test.difference)}, {p_value(test.p_value)}."
    )
    if better is None:
        return f"These labels do not show that either is better. {figures}"
    worse = second if better == versus.first else first
    return f"{better.name} agrees with the consensus more than {worse} does. {figures}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def describe_plan(plan: LabelsNeeded) -> str:
    if isinstance(plan.needed, Undefined):
        return f"It cannot be said yet how many labels are needed. {plan.needed.reason}"
    if not plan.more:
        return f"Kappa's interval is no wider than {plan.width:g} already."
    sentence = (
        f"For an interval {plan.width:g} wide, label about {plan.more:,} more, which makes "
        f"{plan.needed:,} responses in all. That holds if they are drawn as these were, on new "
        "prompts, and the raters go on agreeing as they have."
    )
    if not plan.items_needed or plan.items_needed <= plan.drawable_items:
        return sentence
    return (
        f"{sentence} It takes about {plan.items_needed:,} prompts, and only "
        f"{plan.drawable_items:,} have a response here. Labelling all of their responses may not "
        "get there, so add items."
    )


def gap_counts(pair: Pair, gaps: Gaps) -> list[tuple[str, int, str]]:
    """What, how many, and what became of them."""
    rows = []
    if pair.basis:
        rows += [
            ("Adjudicated", pair.basis.adjudicated, "counted"),
            ("Consensus that rests on one vote", pair.basis.single_vote, "counted"),
            ("Tied votes", gaps.ties, "left out until adjudicated"),
        ]
    rows.append(("Skipped by someone", gaps.skipped, "counted once others label them"))
    if pair.a.is_judge != pair.b.is_judge:
        rows.append(("Passed over by skips or opt-outs", gaps.passed_over, "left out"))
    if pair.footing.is_sample:
        rows.append(("Labelled, but not drawn", pair.footing.outside, "left out"))
    for judge, count in gaps.abstained.items():
        rows.append((f"{judge} abstained or tied, labelled by people or not", count, "left out"))
    return rows


def describe_own_vote(pair: Pair) -> str:
    if not pair.basis or not pair.basis.own_vote_left_out:
        return ""
    seen = ", though an adjudicator may have seen it." if pair.basis.adjudicated else "."
    return f"The rater's own vote is left out of the majority{seen}"
