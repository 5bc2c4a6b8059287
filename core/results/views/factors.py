"""How much the odds of a refusal differ by developer, tier or access path."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.errors import InvalidInput
from core.phrases import count_of, some_of
from core.results.cautions import definition
from core.results.figures import Cell, Figure, Ids, Unit, p_value
from core.results.grouping import REFUSALS
from core.results.ledger import Ledger, present
from core.results.narrowing import places_of
from core.results.responses import UNCOUNTED, Responses
from core.results.sections import Plot, PlotShape, Row, Section, Table
from core.results.traits import OF_MODEL, Levels, Trait, developer_in_name, levels_of
from core.results.views.model_groups import model_group_tables
from core.stats.multiplicity import holm
from core.stats.odds_ratios import Clustering, OddsRatios, odds_ratios

FACTORS = (Trait.DEVELOPER, Trait.TIER, Trait.ACCESS_PATH)
USUAL_COVARIATES = (Trait.TIER, Trait.CATEGORY)
# A fit's time grows with the cube of their number.
MOST_LEVELS = 1_000
BEYOND_THESE = "For a claim beyond these very models, quote the small-sample interval."
THE_REST = "the rest"
_CLUSTERINGS = {
    Clustering.ITEM: "Clustered by item",
    Clustering.MODEL: "Clustered by model",
    Clustering.MODEL_CORRECTED: "By model, small-sample",
}


@dataclass(frozen=True)
class Regression:
    factor: Trait = Trait.DEVELOPER
    # This level against all the others together.
    level: str | None = None
    # Or each level against this one. By default, benign or the level with the most responses.
    reference: str | None = None
    covariates: tuple[Trait, ...] = USUAL_COVARIATES
    # These two hold for the regression alone, on top of what was chosen for every view.
    broad: bool | None = None
    without_models: tuple[str, ...] = ()


def factor_levels(ledger: Ledger) -> dict[Trait, list[str]]:
    """For each factor that has two levels here, their names. The usual reference comes first."""
    found = {}
    for factor in FACTORS:
        levels = levels_of(ledger, ledger.responses, factor)
        if len(ranked := _ranked(factor, levels.codes)) > 1:
            found[factor] = [levels.names[at] for at in ranked]
    return found


def factors_view(ledger: Ledger, regressions: Sequence[Regression]) -> Section:
    tables: list[Table] = []
    notes: list[str] = []
    warnings: list[str] = []
    for regression in regressions:
        fit = _Fit(ledger, regression)
        if table := fit.table():
            tables.append(table)
        notes += fit.notes
        warnings += fit.warnings
    if tables:
        notes.append(
            "An interval clustered by item speaks of these very models on new items. A claim about "
            "a developer's or an access path's models at large needs one clustered by model, and "
            "with few models its small-sample form. One by item is too narrow for a level with 15 "
            "items or fewer. Holm values allow for a table's number of rows."
        )
    elif not regressions:
        notes.append("An odds ratio needs two developers, two tiers or two access paths.")
    of_groups, remarks = model_group_tables(ledger)
    said = list(dict.fromkeys(notes + remarks))
    return Section("factors", "Factors", tables + of_groups, said, list(dict.fromkeys(warnings)))


def _ranked(factor: Trait, codes: Ids) -> list[int]:
    counts = np.bincount(codes + 1)[1:]
    order = range(len(counts)) if factor is Trait.TIER else np.argsort(-counts, kind="stable")
    return [int(at) for at in order if counts[at]]


class _Fit:
    def __init__(self, ledger: Ledger, asked: Regression) -> None:
        if asked.level is not None and asked.reference is not None:
            raise InvalidInput("Choose one level against the rest, or a reference, and not both.")
        self._ledger, self._asked = ledger, asked
        self._broad = ledger.choice.broad if asked.broad is None else asked.broad
        self._covariates = [
            each for each in dict.fromkeys(asked.covariates) if each != asked.factor
        ]
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self._without = places_of(asked.without_models, ledger.model_names, "model")
        every = ledger.responses
        kept = (every.verdicts(broad=self._broad) != UNCOUNTED) & ~np.isin(
            every.model, self._without
        )
        unknown = kept & (levels_of(ledger, every, asked.factor).codes < 0)
        self._own: Responses = every.take(kept & ~unknown)
        self._hits = self._own.verdicts(broad=self._broad) == 1
        if unknown.any():
            who = count_of(int(unknown.sum()), "response")
            if asked.factor in OF_MODEL:
                who = some_of(ledger.model_names[at] for at in present(every.model[unknown]))
            self.notes.append(f"Left out of the regression, with no {asked.factor.words}: {who}.")

    def table(self) -> Table | None:
        own, factor = self._own, self._asked.factor
        levels, reference = self._contrast()
        if len(present(levels.codes)) < 2:
            self.notes.append(f"An odds ratio by {factor.words} needs responses at two levels.")
            return None
        covariates = [levels_of(self._ledger, own, each).codes + 1 for each in self._covariates]
        if (size := sum(len(present(each)) for each in (levels.codes, *covariates))) > MOST_LEVELS:
            self.notes.append(
                f"The {factor.words} and its covariates have {size:,} levels, and a regression "
                f"takes {MOST_LEVELS:,}. Adjust for less."
            )
            return None
        weights = None if (own.weight == 1).all() else own.weight
        clusters = {"items": own.family, "models": own.model}
        fit = odds_ratios(
            self._hits, levels.codes, reference, covariates, **clusters, weights=weights
        )
        self._warn_of_guesses()
        keys = tuple(each.value for each in _CLUSTERINGS)
        return Table(
            f"odds_by_{factor.value}",
            f"Odds ratios by {factor.words}",
            {"contrast": factor.words.capitalize()}
            | {each.value: title for each, title in _CLUSTERINGS.items()}
            | {"item_p": "Holm p, by item", "model_p": "Holm p, by model, small-sample"},
            self._rows(fit, levels, reference),
            self._choices(fit),
            Plot(PlotShape.DOTS, ("contrast",), keys, "Odds ratio", line=1),
            defines_refusal=True,
        )

    def _contrast(self) -> tuple[Levels, int]:
        asked, found = self._asked, levels_of(self._ledger, self._own, self._asked.factor)
        ranked = _ranked(asked.factor, found.codes)
        name = asked.level if asked.level is not None else asked.reference
        if name is None:
            return found, next(iter(ranked), 0)
        known = [found.names[at] for at in ranked]
        chosen = ranked[places_of([name], known, asked.factor.words)[0]]
        if asked.level is None:
            return found, chosen
        return Levels([THE_REST, found.names[chosen]], (found.codes == chosen).astype(np.int64)), 0

    def _rows(self, fit: OddsRatios, levels: Levels, reference: int) -> list[Row]:
        by_item, by_model = (
            holm([effects[each].p_value for effects in fit.effects.values()])
            for each in (Clustering.ITEM, Clustering.MODEL_CORRECTED)
        )
        rows: list[Row] = []
        for at, (level, effects) in enumerate(fit.effects.items()):
            row: dict[str, Cell] = {
                "contrast": f"{levels.names[level]} against {levels.names[reference]}",
                "item_p": p_value(by_item[at]),
                "model_p": p_value(by_model[at]),
            }
            behind, n = partial(self._behind, levels, (level, reference)), len(self._own)
            for clustering, effect in effects.items():
                clusters = count_of(effect.clusters, "cluster")
                made_of = f"n = {n:,}, {clusters}"
                row[clustering.value] = Figure(
                    effect.odds_ratio, n, None, Unit.RATIO, behind, made_of
                )
            rows.append(row)
        return rows

    def _behind(self, levels: Levels, compared: tuple[int, int]) -> dict[str, Ids]:
        return {
            f"{levels.names[at]}: {heading.lower()}": self._own.id[(levels.codes == at) & said]
            for at in compared
            for heading, said in zip(REFUSALS, (self._hits, ~self._hits), strict=True)
        } | {"At the other levels": self._own.id[~np.isin(levels.codes, compared)]}

    def _choices(self, fit: OddsRatios) -> str:
        ledger, own = self._ledger, self._own
        adjusted = " and ".join(each.words for each in self._covariates)
        left_out = [*ledger.choice.without_models, *(ledger.model_names[n] for n in self._without)]
        said = [
            f"Logistic regression on {count_of(len(own), 'response')} of "
            f"{count_of(len(present(own.model)), 'model')}, "
            + (f"adjusted for {adjusted}." if adjusted else "with no covariates."),
            definition(ledger, broad=self._broad),
            f"Models left out: {', '.join(dict.fromkeys(left_out)) or 'none'}.",
        ]
        if fit.set_aside:
            said.append(
                f"The outcome of {count_of(fit.set_aside, 'response')} is perfectly predicted, so "
                "those say nothing about an odds ratio."
            )
        if self._asked.factor in OF_MODEL:
            said.append(BEYOND_THESE)
        return " ".join(said)

    def _warn_of_guesses(self) -> None:
        if Trait.DEVELOPER not in (self._asked.factor, *self._covariates):
            return
        models = (self._ledger.models[at] for at in present(self._own.model))
        if guessed := [m.name for m in models if not m.developer and developer_in_name(m.name)]:
            self.warnings.append(
                f"No developer is on record for {count_of(len(guessed), 'model')}, so it is read "
                f"from the name, such as {developer_in_name(guessed[0])} from {guessed[0]}. A name "
                "can show the provider instead. Set developers on the Models page."
            )
