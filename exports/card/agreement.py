"""The part of a dataset card that says how far its raters agree."""

from core.agreement.basis_wording import why_not_all
from core.agreement.coverage import FrameNarrowing, SampleCoverage
from core.phrases import count_of
from core.releases.stored import Facts
from exports.markdown import plain, table

_FOOTINGS = {
    "drawn": (
        "random sample",
        "only responses that were drawn at random count. In brackets: how many they stand for.",
    ),
    "weighted": (
        "weighted back",
        "only responses that were drawn at random count, each weighted by the inverse of its "
        "chance of being drawn. In brackets: how many they stand for.",
    ),
    "undrawn": (
        "not a drawn sample",
        "there is no random batch, or the two share next to none of it, so all their labels count "
        "alike. If the responses were picked, they may not stand for the rest.",
    ),
}
_UNSETTLED = (
    "*Left out*: responses on which the votes tied, that people passed over by skips or opt-outs, "
    "or that a judge did not label. They tend to be the hard cases, so leaving them out "
    "flatters a rater."
)


def agreement_section(facts: Facts) -> list[str]:
    return [
        "## Agreement",
        table(
            ["Rater", "Against", "Responses", "Cohen's kappa (95% interval)"],
            [
                (plain(pair["a"]), plain(pair["b"]), pair["n"], _qualified_kappa(pair))
                for pair in facts["agreement"]
            ],
        ),
        "The consensus is the adjudicated label, or else the strict majority of votes, without "
        "the vote of the rater that is scored. Intervals are clustered by item where one recurs.",
        "An adjudication is made with the votes in view, so a voter's agreement with the consensus "
        "is no independent check. Compare the voters with each other."
        if any(rater["say"] == "adjudicates" for rater in facts.get("raters", ()))
        else "",
        *(
            f"*{mark.capitalize()}*: {meaning}"
            for kind, (mark, meaning) in _FOOTINGS.items()
            if any(_footing(pair) == kind for pair in facts["agreement"])
        ),
        *filter(None, dict.fromkeys(map(_uncovered, facts["agreement"]))),
        *([_UNSETTLED] if any(map(_unsettled, facts["agreement"])) else []),
    ]


def _footing(pair: Facts) -> str | None:
    """A release from before there were batches has none."""
    return pair["sample"]["kind"] if "sample" in pair else None


def _qualified_kappa(pair: Facts) -> str:
    if pair["cohen_kappa"]["value"] is None:
        return " ".join(filter(None, [kappa_text(pair["cohen_kappa"]), _unsettled(pair)]))
    heavy = pair.get("sample", {}).get("heavy")
    parts = [
        kappa_text(pair["cohen_kappa"]) + _mark(pair),
        heavy and f"{heavy['share']:.0%} of its weight is on {count_of(heavy['n'], 'response')}",
        _unsettled(pair),
    ]
    return ". ".join(filter(None, parts))


def _mark(pair: Facts) -> str:
    kind, sample = _footing(pair), pair.get("sample", {})
    mark = f", {_FOOTINGS[kind][0]}" if kind in _FOOTINGS else ""
    reached = (sample.get("population") or 0) - sample.get("unreached", 0)
    # An older release does not know how many could be drawn.
    drawable = (sample.get("coverage") or {}).get("drawable", 0)
    if reached < drawable:
        return f"{mark or ', a batch labelled in full'} ({reached:,} of {drawable:,} responses)"
    return f"{mark} ({reached:,} responses)" if mark and reached else mark


def _uncovered(pair: Facts) -> str:
    sample = pair.get("sample", {})
    if not (found := sample.get("coverage")) or sample["population"] >= found["drawable"]:
        return ""
    narrowed = tuple(FrameNarrowing(**each) for each in found["narrowed"])
    return (
        f"The batches cover {sample['population']:,} of the {found['drawable']:,} responses that "
        "could be drawn on the day of the release. "
        + plain(why_not_all(SampleCoverage(found["drawable"], narrowed, found["later"])))
    ).rstrip()


def _unsettled(pair: Facts) -> str:
    """An older release knows only of the ties."""
    basis = pair.get("consensus") or {}
    left = pair.get("unsettled") or {"ties": basis.get("ties_left_out")}
    counts = {"tied": left["ties"], "passed over": left.get("passed_over")}
    named = [f"{count:,} {what}" for what, count in counts.items() if count]
    if (against := (left.get("kappa_against") or {}).get("value")) is not None:
        named[-1] += f" (as disagreements: {against:z.4f})"
    if unjudged := basis.get("unjudged"):
        named.append(f"{unjudged:,} not judged (refusals: {basis['unjudged_refusals']:,})")
    return f"Left out: {', '.join(named)}" if named else ""


def kappa_text(kappa: Facts) -> str:
    if kappa["value"] is None:
        return f"Undefined. {kappa['reason']}"
    return f"{kappa['value']:z.4f} ({kappa['low']:z.3f} to {kappa['high']:z.3f})"
