"""Whether models' rates differ by jurisdiction, or between open and closed weights."""

from itertools import combinations

import numpy as np

from core.phrases import some_of
from core.results.cautions import definition
from core.results.figures import Cell, Figure, Ids, Unit, p_value
from core.results.grouping import REFUSALS
from core.results.ledger import Ledger
from core.results.sections import Plot, PlotShape, Row, Table
from core.results.traits import Trait, model_levels
from core.stats.multiplicity import holm
from core.stats.ranks import RankTest, mann_whitney

_TRAITS = (Trait.JURISDICTION, Trait.WEIGHTS)
Groups = dict[str, list[int]]


def model_group_tables(ledger: Ledger) -> tuple[list[Table], list[str]]:
    """With notes on what could not be tested."""
    rates = ledger.by_model.rates(ledger.verdicts(ledger.responses))
    rated = [at for at in ledger.shown_models if rates[at].value is not None]
    found: dict[Trait, Groups] = {}
    notes = []
    for trait in _TRAITS:
        levels = model_levels(ledger, trait)
        groups = {
            name: members
            for code, name in enumerate(levels.names)
            if (members := [at for at in rated if levels.codes[at] == code])
        }
        if len(groups) < 2:
            notes.append(f"To compare by {trait.words}, record two kinds of it on the Models page.")
            continue
        found[trait] = groups
        if unknown := [ledger.model_names[at] for at in rated if levels.codes[at] < 0]:
            notes.append(f"Left out, with no {trait.words} on record: {some_of(unknown)}.")
    if not found:
        return [], notes
    tests, too_small = _tests(ledger, rates, found)
    if too_small:
        notes.append(f"With so few models, no p can be under 0.05 for {some_of(too_small, 5)}.")
    return [tests, _members(ledger, rates, found)], notes


def _tests(
    ledger: Ledger, rates: list[Figure], found: dict[Trait, Groups]
) -> tuple[Table, list[str]]:
    values = np.array([rate.value or 0.0 for rate in rates])
    rows: list[dict[str, Cell]] = []
    tests: list[RankTest] = []
    for trait, groups in found.items():
        for pair in combinations(groups.items(), 2):
            (first, a), (second, b) = pair
            tests.append(test := mann_whitney(values[a], values[b]))
            made_of = f"{len(b):,} and {len(a):,} models"
            behind = _Behind(ledger, dict(reversed(pair)))
            rows.append(
                {
                    "trait": trait.words,
                    "contrast": f"{second} against {first}",
                    "medians": f"{np.median(values[b]):.1%} and {np.median(values[a]):.1%}",
                    "shift": Figure(
                        test.shift, len(a) + len(b), None, Unit.POINTS, behind, made_of
                    ),
                    "u": f"{len(a) * len(b) - test.u:g}",
                    "p": p_value(test.p_value),
                }
            )
    for row, adjusted in zip(rows, holm([test.p_value for test in tests]), strict=True):
        row["holm_p"] = p_value(adjusted)
    table = Table(
        "mann_whitney",
        "Mann-Whitney tests on the models' rates",
        {"trait": "By", "contrast": "Groups", "medians": "Median rates", "shift": "Shift"}
        | {"u": "U", "p": "p", "holm_p": "Holm p"},
        rows,
        "Each model's refusal rate is one value. The shift is the median difference between a "
        "model of the first group and one of the second, and U counts the pairs in which the "
        "first's is higher. The test takes models to be independent, which one developer's may "
        "not be.",
    )
    small = (
        str(row["contrast"]) for row, t in zip(rows, tests, strict=True) if t.smallest_p >= 0.05
    )
    return table, list(small)


class _Behind:
    def __init__(self, ledger: Ledger, groups: Groups) -> None:
        self._ledger, self._groups = ledger, groups

    def __call__(self) -> dict[str, Ids]:
        own = self._ledger.responses
        return {
            f"{name}: {heading.lower()}": own.id[
                np.isin(own.model, members) & (self._ledger.verdicts(own) == verdict)
            ]
            for name, members in self._groups.items()
            for heading, verdict in zip(REFUSALS, (1, 0), strict=True)
        }


def _members(ledger: Ledger, rates: list[Figure], found: dict[Trait, Groups]) -> Table:
    rows: list[Row] = [
        {"group": f"{trait.words}: {name}", "model": ledger.model_names[at], "refused": rates[at]}
        for trait, groups in found.items()
        for name, members in groups.items()
        for at in members
    ]
    return Table(
        "model_groups",
        "The rates that were ranked",
        {"group": "Group", "model": "Model", "refused": "Refused"},
        rows,
        f"Over each model's responses that are not left out. {definition(ledger)}",
        Plot(PlotShape.DOTS, ("group", "model"), ("refused",), "Refusal rate"),
        tucked=True,
        defines_refusal=True,
    )
