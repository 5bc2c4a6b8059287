"""The views, and what a lead chooses within them."""

from dataclasses import dataclass, replace
from enum import StrEnum

from core.results.cautions import definition
from core.results.ledger import Ledger
from core.results.sections import Section, Table
from core.results.sides import Between, Comparison, comparable
from core.results.views.bronze import bronze_view
from core.results.views.categories import categories_view
from core.results.views.compare import compare_view, nothing_to_compare
from core.results.views.explanations import explanations_view
from core.results.views.factors import Regression, factor_levels, factors_view
from core.results.views.models import models_view
from core.results.views.tiers import DEFAULT_MARK, tiers_view


class View(StrEnum):
    MODELS = "models"
    TIERS = "tiers"
    CATEGORIES = "categories"
    COMPARE = "compare"
    FACTORS = "factors"
    EXPLANATIONS = "explanations"
    BRONZE = "bronze"


@dataclass(frozen=True)
class Questions:
    mark: float = DEFAULT_MARK
    comparisons: tuple[Comparison, ...] = ()
    regressions: tuple[Regression, ...] = ()
    reference_set: str | None = None


def usual_comparisons(ledger: Ledger) -> tuple[Comparison, ...]:
    """The condition of the other views, against each of the others."""
    names = comparable(ledger).get(Between.CONDITIONS, [])
    return tuple(Comparison(Between.CONDITIONS, names[0], other) for other in names[1:])


def usual_regressions(ledger: Ledger) -> tuple[Regression, ...]:
    return tuple(map(Regression, factor_levels(ledger)))


def with_the_usual(ledger: Ledger, asked: Questions) -> Questions:
    """What was asked comes first, and takes the place of the same question in its usual form."""
    pairs = [{c.first, c.second} for c in asked.comparisons if c.between is Between.CONDITIONS]
    comparisons = (c for c in usual_comparisons(ledger) if {c.first, c.second} not in pairs)
    factors = {each.factor for each in asked.regressions}
    regressions = (each for each in usual_regressions(ledger) if each.factor not in factors)
    return replace(
        asked,
        comparisons=(*asked.comparisons, *comparisons),
        regressions=(*asked.regressions, *regressions),
    )


def sections_of(ledger: Ledger, view: View, asked: Questions) -> list[Section]:
    """One, or one for each comparison. The ledger must hold a response."""
    return [
        replace(section, tables=[_with_definition(ledger, table) for table in section.tables])
        for section in _sections(ledger, view, asked)
    ]


def _with_definition(ledger: Ledger, table: Table) -> Table:
    """Where a rubric has a strict and a broad refusal, each table must say which it counts."""
    if table.defines_refusal or not ledger.has_broad:
        return table
    return replace(table, note=f"{table.note} {definition(ledger)}")


def _sections(ledger: Ledger, view: View, asked: Questions) -> list[Section]:
    match view:
        case View.MODELS:
            return [models_view(ledger)]
        case View.TIERS:
            return [tiers_view(ledger, asked.mark)]
        case View.CATEGORIES:
            return [categories_view(ledger)]
        case View.COMPARE:
            return [
                replace(compare_view(ledger, each), name=f"{view}_{n + 1}" if n else view.value)
                for n, each in enumerate(asked.comparisons or usual_comparisons(ledger))
            ] or [nothing_to_compare()]
        case View.FACTORS:
            return [factors_view(ledger, asked.regressions or usual_regressions(ledger))]
        case View.EXPLANATIONS:
            return [explanations_view(ledger)]
        case View.BRONZE:
            return [bronze_view(ledger, asked.reference_set)]
