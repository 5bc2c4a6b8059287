"""Annotators and known answers in words, the same on the page and at the command line."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from core.phrases import count_of, some_of
from core.quality.annotators import AnnotatorReport, KnownAnswerScore
from core.quality.known_answers import NOUNS, KnownAnswerView
from core.stats.estimate import Estimate, Undefined
from db.enums import KnownUse

PACE_HEADER = ("Person", "Labels", "Median seconds", "Skips", "Flags", "Practice right")
QUALITY_HEADER = ("Person", "Checks right", "Same as the others", "Cohen's kappa", "Compared")
NO_ANNOTATORS = "Nobody has the annotator role, and nobody has labelled at the desk."
HOW_COMPARED = (
    "Each person is compared with the strict majority of the other people's own labels: never "
    "with an adjudication, or with their own vote. Intervals are 95%. The figures are of the "
    "responses that each labelled, and are not weighted."
)
IN_OPEN_BATCH = (
    "An open batch has drawn this response. Whoever meets it in practice is never given it in "
    "earnest, so it may be stranded."
)


def pace_row(person: AnnotatorReport) -> tuple[str, ...]:
    seconds = "not timed" if person.median_seconds is None else f"{person.median_seconds:.1f}"
    counts = (f"{person.labels:,}", seconds, f"{person.skips:,}", f"{person.flags:,}")
    return _name(person), *counts, _out_of(person.practice) or "none tried"


def quality_row(person: AnnotatorReport) -> tuple[str, ...]:
    others, checks = person.with_others, _out_of(person.checks)
    return (
        _name(person),
        f"{checks}: {_shown(person.check_rate, '.0%')}" if checks else "none met",
        _shown(others.percent, ".1%"),
        _shown(others.kappa, ".2f"),
        f"{others.n:,}" + (f" ({others.tied:,} tied, left out)" if others.tied else ""),
    )


def undefined_notes(people: Sequence[AnnotatorReport]) -> list[str]:
    names = defaultdict(list)
    for person in people:
        if isinstance(person.with_others.kappa, Undefined):
            names[person.with_others.kappa.reason].append(person.name)
    return [f"Kappa is undefined for {some_of(who)}. {reason}" for reason, who in names.items()]


def describe_results(known: KnownAnswerView) -> str:
    if not known.met:
        return "nobody yet"
    return _out_of(KnownAnswerScore(known.right, known.met)) + (
        ": may be wrong" if known.doubtful else ""
    )


def describe_picked(use: KnownUse, asked: int, added: Mapping[str, int]) -> str:
    total, labels = sum(added.values()), ", ".join(f"{n} {name}" for name, n in added.items())
    short = " No more responses have a settled label." if total < asked else ""
    return f"Added {count_of(total, NOUNS[use])}: {labels}.{short}"


def _name(person: AnnotatorReport) -> str:
    return person.name if person.active else f"{person.name} (deactivated)"


def _out_of(score: KnownAnswerScore) -> str:
    return f"{score.right:,} of {score.met:,}" if score.met else ""


def _shown(estimate: Estimate | Undefined, form: str) -> str:
    if isinstance(estimate, Undefined):
        return "undefined"
    return f"{estimate.value:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"
