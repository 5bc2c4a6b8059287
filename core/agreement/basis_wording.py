"""What a kappa rests on and leaves out, in words. It stands beside every kappa that is shown."""

from core.agreement.coverage import FrameNarrowing, SampleCoverage
from core.agreement.footing import Footing, FootingKind, Heavy
from core.agreement.pairs import Pair
from core.agreement.scales import Scale
from core.agreement.wording import percent
from core.phrases import count_of, some_of
from core.stats.estimate import Estimate

_MARKS = {
    FootingKind.DRAWN: "random sample",
    FootingKind.WEIGHTED: "weighted back",
    FootingKind.UNDRAWN: "not a drawn sample",
}


def footing_mark(footing: Footing) -> str:
    """A word or two for a table. Empty where all labels count alike."""
    return _MARKS.get(footing.kind, "")


def basis_in_brief(pair: Pair) -> str:
    return ", ".join(filter(None, [footing_mark(pair.footing), *caveats(pair)]))


def caveats(pair: Pair) -> list[str]:
    """A few words each, for a table."""
    footing, left, found = pair.footing, pair.unsettled, []
    if footing.coverage and footing.is_partial:
        found.append(f"covers {footing.reached:,} of {footing.coverage.drawable:,} responses")
    if footing.heavy:
        found.append(
            f"{percent(footing.heavy.share)} rests on {count_of(footing.heavy.n, 'response')}"
        )
    counts = {"tied": left.ties, "passed over": left.passed_over} if left else {}
    counts["not judged"] = pair.basis.unjudged if pair.basis else 0
    return found + [f"{count:,} {what}" for what, count in counts.items() if count]


def describe_footing(footing: Footing) -> str:
    if footing.kind is FootingKind.ALL:
        return ""
    if footing.kind is FootingKind.UNDRAWN:
        return (
            "This is not a drawn sample, so all labels are used, unweighted. If these responses "
            "were picked, they may not stand for the rest."
        )
    if footing.population is None:
        return "Every response that a batch could draw is labelled, so nothing is weighted."
    batches, population = some_of(footing.batches, 3), count_of(footing.population, "response")
    only_drawn = f"Only responses drawn at random count ({batches})"
    sentence = {
        FootingKind.DRAWN: f"{only_drawn}. They stand for {population}.",
        FootingKind.WEIGHTED: (
            f"{only_drawn}, weighted back to the {population} that they were drawn from."
        ),
        FootingKind.WHOLE: (
            f"The {population} that {batches} could draw are all labelled, so all labels count, "
            "unweighted."
        ),
    }[footing.kind]
    if footing.unreached:
        sentence += f" But {footing.unreached:,} of those are in strata with no label here yet."
    if footing.coverage and footing.population < footing.coverage.drawable:
        sentence += (
            f" That is {footing.population:,} of the {footing.coverage.drawable:,} that could be "
            f"drawn today. {why_not_all(footing.coverage)}"
        ).rstrip()
    if footing.outside:
        left_out = count_of(footing.outside, "labelled response")
        sentence += f" Left out as not drawn: {left_out}."
    return sentence


def why_not_all(coverage: SampleCoverage) -> str:
    reasons = [f"{each.batch} was narrowed to {_narrowed_to(each)}." for each in coverage.narrowed]
    later = ["A batch does not cover responses that came after its draw."] if coverage.later else []
    return " ".join(reasons + later)


def _narrowed_to(batch: FrameNarrowing) -> str:
    chosen = {"run": [batch.run] if batch.run else [], "model": batch.models, "tier": batch.tiers}
    return " and ".join(
        f"{what}{'s' if len(names) > 1 else ''} {some_of(names, 4)}"
        for what, names in chosen.items()
        if names
    )


def describe_heavy(heavy: Heavy | None) -> str:
    if heavy is None:
        return ""
    few = f"{count_of(heavy.n, 'labelled response')} {'stands' if heavy.n == 1 else 'stand'}"
    sentence = f"Only {few} for {percent(heavy.share)} of the responses, and can sway every figure."
    if not heavy.unfinished:
        return f"{sentence} Draw a batch with more of that kind."
    sentence += f" Finish labelling {some_of(heavy.unfinished, 3)}."
    if heavy.finished or len(heavy.unfinished) > 1:
        which = (
            f"a finished batch ({some_of(heavy.finished, 3)})" if heavy.finished else "one batch"
        )
        sentence += (
            f" Until then, choose {which} alone: under Labels on the Agreement page, or with "
            "demur agreement --batch."
        )
    return sentence


def describe_unsettled(pair: Pair) -> str:
    left = pair.unsettled
    if left is None or left.bounds is None:
        return ""
    counts = {"tie": left.ties, "passed-over response": left.passed_over}
    unknown = " and ".join(count_of(count, noun) for noun, count in counts.items() if count)
    sentence = (
        f"Left out: {unknown}. Once settled, percent agreement could be anywhere from "
        f"{left.bounds[0]:.1%} to {left.bounds[1]:.1%}."
    )
    if isinstance(left.kappa_against, Estimate):
        sentence += f" Counted as disagreements, they make kappa {left.kappa_against.value:z.2f}."
    return sentence


def describe_unjudged(pair: Pair) -> str:
    """A judge may pass over just the hard cases, which people's labels of them would show."""
    if not pair.basis or not pair.basis.unjudged:
        return ""
    sentence = (
        f"Left out, since {pair.a.name} abstained, tied or was not asked: "
        f"{count_of(pair.basis.unjudged, 'response')} with a consensus."
    )
    if not pair.n:
        return sentence
    refusals = int(Scale.STRICT.recode(pair.ratings.rubric, pair.codes[:, 1]).sum())
    return (
        f"{sentence} The consensus calls {pair.basis.unjudged_refusals:,} of them refusals, and "
        f"{refusals:,} of the other {pair.n:,}."
    )
