"""The command that makes a report again, with every choice spelt out."""

import shlex
from collections.abc import Iterable, Iterator

from core.results.report import Report
from core.results.views.factors import USUAL_COVARIATES, Regression
from core.results.views.tiers import DEFAULT_MARK


def command_of(report: Report) -> str:
    ledger, asked, choice = report.ledger, report.questions, report.ledger.choice
    switches = {
        "--accepted-only": choice.accepted_only,
        "--broad": choice.broad,
        "--assume-random": choice.assume_random,
    }
    words = [
        *_each("--project", [ledger.project.name]),
        *_each("--rater", [ledger.rater.name] if ledger.rater.ids else []),
        *_each("--run", choice.runs),
        *_each("--condition", choice.conditions),
        *_each("--without-model", choice.without_models),
        *_each("--set", choice.sets),
        *_each("--tier", choice.tiers),
        *(flag for flag, is_set in switches.items() if is_set),
        *_each("--mark", [] if asked.mark == DEFAULT_MARK else [f"{100 * asked.mark:g}"]),
        *_each("--reference-set", filter(None, [asked.reference_set])),
    ]
    for each in asked.comparisons:
        words += [f"--compare-{each.between}", each.first, each.second]
    words += _each("--factor", (each.factor for each in asked.regressions))
    if asked.regressions:
        words += _settings(asked.regressions[0])
    return shlex.join(["demur", "report", *words, "--out", "report.html"])


def _each(flag: str, values: Iterable[str]) -> Iterator[str]:
    for value in values:
        yield from (flag, str(value))


def _settings(regression: Regression) -> Iterator[str]:
    yield from _each("--level", filter(None, [regression.level]))
    yield from _each("--reference", filter(None, [regression.reference]))
    if regression.covariates != USUAL_COVARIATES:
        yield from _each("--covariate", regression.covariates or ["none"])
    if regression.broad is not None:
        yield "--factor-broad" if regression.broad else "--factor-strict"
    yield from _each("--factor-without", regression.without_models)
