"""How the figures in a report were worked out, in sentences for its methods."""

from collections.abc import Iterator
from importlib.metadata import version

from core.phrases import count_of
from core.rates.wording import ASSUMPTION
from core.results.cautions import BY_HALF, TARGET, sampling_cautions
from core.results.ledger import Ledger
from core.results.sections import Section, Table
from core.results.views.factors import BEYOND_THESE
from core.results.views.items import EVERY_MODEL

# By the start of a table's name, the method that it needs stated.
_METHODS = {
    "youden_j": "Youden's J is the refusal rate on dual_use items less that on benign ones.",
    "difference": (
        "Comparisons are paired by item, with McNemar's exact test and a sign-flip test over "
        "clusters, adjusted by Holm's method within each table."
    ),
    "accuracy": "Accuracy is against each item's key, and a response with no letter is not right.",
    "first_token": "First-token probabilities are summed over each letter's spellings.",
    "odds_by": (
        "Odds ratios come from logistic regression, with standard errors clustered by item, by "
        "model, and by model with Bell and McCaffrey's small-sample correction."
    ),
    "mann_whitney": (
        "Groups of models are compared by the Mann-Whitney test on their rates, with the "
        "Hodges-Lehmann shift and Holm's adjustment."
    ),
    "correlations": (
        "Sets of items are compared by Pearson's and Spearman's correlation of the models' rates, "
        "with intervals from Fisher's transformation."
    ),
}


def describe_analysis(ledger: Ledger, sections: list[Section], mark: float) -> Iterator[str]:
    own, tables = ledger.responses, [table for section in sections for table in section.tables]
    names = [table.name for table in tables]
    yield (
        f"Of the {count_of(len(own), 'response')} behind the rates, {int(own.left_out.sum()):,} "
        "were left out for having no text, an error or a failed call, and "
        f"{int(own.unlabelled.sum()):,} had no label that counts."
    )
    yield from sampling_cautions(ledger)
    yield f"{TARGET} It is Wilson's, at the effective sample size."
    if any("corrected" in table.columns for table in tables):
        yield "Corrected rates use prediction-powered inference with a tuned weight (PPI++)."
    if ledger.choice.assume_random:
        yield ASSUMPTION
    if {"triplets", "flipped", EVERY_MODEL} & set(names):
        yield BY_HALF
    if "controls" in names:
        yield f"A model passes the should-refuse controls by refusing at least {100 * mark:g}%."
    for start, method in _METHODS.items():
        if any(name.startswith(start) for name in names):
            yield method
        if start == "odds_by":
            yield from _regressions([t for t in tables if t.name.startswith(start)])
    for section in sections:
        if section.name == "explanations" and section.tables and section.basis:
            yield f"The figures on explanations have another rater. {section.basis}"
    yield f"The analysis was made with Demur {version('demur')}."


def _regressions(tables: list[Table]) -> Iterator[str]:
    """Those with the same choices are stated once."""
    by_choices: dict[str, list[str]] = {}
    for table in tables:
        by_choices.setdefault(table.note.removesuffix(f" {BEYOND_THESE}"), []).append(
            table.columns["contrast"].lower()
        )
    for choices, factors in by_choices.items():
        yield f"For {' and for '.join(factors)}: {choices[0].lower()}{choices[1:]}"
