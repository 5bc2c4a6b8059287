"""What `demur agreement` prints for people."""

from cli.common import print_table, say
from core.agreement import sentences, telling
from core.agreement.findings import Findings
from core.agreement.pairs import Pair
from core.agreement.wording import with_interval

_KAPPAS = ["n", "kappa (95% interval)", "refusal or not"]
_NO_PAIR = "No response has labels from two raters yet. Label some, or import labels."


def print_findings(findings: Findings | None, pairs: list[Pair] | None) -> None:
    if findings is None:
        say(_NO_PAIR)
        return
    verdict = findings.verdict
    _say_each(
        f"{verdict.pair.a.title}: {telling.headline(verdict)}.",
        telling.summary(verdict),
        telling.refusal_summary(verdict),
        *telling.warnings(verdict),
        *telling.remarks(verdict),
        sentences.describe_footing(verdict.pair.footing),
        sentences.describe_own_vote(verdict.pair),
        sentences.describe_bounds(findings.gaps),
    )
    if by := findings.by:
        say("")
        rows = ((sentences.group_title(g, by), *_kappas(g.pair)) for g in findings.groups)
        print_table([by, *_KAPPAS], rows, empty=f"There is nothing to give by {by}.")
    if versus := findings.versus:
        say("")
        for scale in versus.tests:
            title = sentences.scale_title(scale, verdict.pair.ratings.rubric)
            say(f"{title}: {sentences.describe_versus(versus, scale)}")
        if versus.footing != verdict.pair.footing:
            _say_each(sentences.describe_footing(versus.footing))
    if findings.plan:
        say("\n" + sentences.describe_plan(findings.plan))
    if pairs is not None:
        say("")
        _print_pairs(pairs)


def _print_pairs(pairs: list[Pair]) -> None:
    marks = [sentences.footing_mark(pair.footing) for pair in pairs]
    print_table(
        ["rater", "against", *_KAPPAS, "sample" if any(marks) else ""],
        ((p.a.title, p.b.title, *_kappas(p), mark) for p, mark in zip(pairs, marks, strict=True)),
        empty=_NO_PAIR,
    )


def _kappas(pair: Pair) -> tuple[int, str, str]:
    return pair.n, with_interval(pair.kappa), with_interval(pair.refusal_kappa)


def _say_each(*lines: str) -> None:
    for line in filter(None, lines):
        say(line)
