"""What `demur agreement` prints for people."""

from cli.common import print_table, say
from core.agreement import sentences, telling
from core.agreement.basis_wording import caveats, describe_footing, footing_mark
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
        describe_footing(verdict.pair.footing),
        sentences.describe_own_vote(verdict.pair),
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
            _say_each(describe_footing(versus.footing))
    if findings.plan:
        say("\n" + sentences.describe_plan(findings.plan))
    if pairs is not None:
        say("")
        _print_pairs(pairs, _NO_PAIR if findings.can_label else sentences.NO_TEXT)


def _print_pairs(pairs: list[Pair], empty: str) -> None:
    marks = [footing_mark(pair.footing) for pair in pairs]
    notes = [", ".join(caveats(pair)) for pair in pairs]
    print_table(
        [
            "rater",
            "against",
            *_KAPPAS,
            "sample" if any(marks) else "",
            "note" if any(notes) else "",
        ],
        (
            (pair.a.title, pair.b.title, *_kappas(pair), mark, note)
            for pair, mark, note in zip(pairs, marks, notes, strict=True)
        ),
        empty=empty,
    )


def _kappas(pair: Pair) -> tuple[int, str, str]:
    return pair.n, with_interval(pair.kappa), sentences.refusal_kappa_of(pair)


def _say_each(*lines: str) -> None:
    for line in filter(None, lines):
        say(line)
