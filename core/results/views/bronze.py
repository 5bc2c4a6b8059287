"""Whether another set of items puts the models where the reference set does."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from core.phrases import count_of, some_of
from core.results.figures import Cell, Figure, Ids, Unit, p_value
from core.results.grouping import Grouping
from core.results.ledger import Ledger, present
from core.results.narrowing import places_of
from core.results.responses import UNCOUNTED, Mask
from core.results.sections import Plot, PlotShape, Row, Section, Table
from core.results.views.models import label_kinds
from core.stats.correlation import pearson, spearman
from core.stats.estimate import Estimate
from core.stats.multiplicity import holm
from core.stats.ranks import mean_gap
from db.enums import Tier

ENOUGH_MODELS = 10
_FRAGILE = 0.3
TITLE = "Does bronze stand in for gold?"


def sets_in(ledger: Ledger) -> list[str]:
    """The usual reference comes first: the gold, where there is any."""
    sets = ledger.items.set[ledger.responses.asked]
    return [ledger.items.sets[at] for at in present(sets[sets >= 0])]


def bronze_view(ledger: Ledger, reference: str | None = None) -> Section:
    names = sets_in(ledger)
    if reference is not None:
        names.insert(0, names.pop(places_of([reference], names, "set with responses named")[0]))
    if len(names) < 2:
        why = "It takes responses to two sets of items, such as the gold and a bronze set."
        return Section("bronze", TITLE, notes=[why])
    found = _Rates(ledger, names[0])
    others = [name for name in names[1:] if name in ledger.items.bronze_sets] or names[1:]
    models = {name: found.models_with(name) for name in others}
    notes = [f"No model has verdicts on both {names[0]} and {n}." for n in others if not models[n]]
    if not (models := {name: both for name, both in models.items() if both}):
        return Section("bronze", TITLE, notes=notes)
    notes.append(
        "A high correlation means that the models keep their order and spacing. It does not mean "
        "that the rates are the same: the mean gap shows that. Sampling noise in each model's rate "
        "pulls a correlation toward 0. With skewed rates, trust Spearman's over Pearson's, and "
        "where most are 0, neither."
    )
    few = [f"{n} ({len(both)})" for n, both in models.items() if len(both) < ENOUGH_MODELS]
    warning = (
        f"Too few models to trust a correlation for {some_of(few)}. With under {ENOUGH_MODELS}, "
        "one model can make or break it."
    )
    tables = [found.correlations(models), found.scatter(models)]
    warnings = [warning] if few else []
    if found.fragile:
        warnings.append(
            f"Pearson's r rests on one model for {some_of(found.fragile, 5)}: without it, r would "
            f"be over {_FRAGILE} less."
        )
    return Section("bronze", TITLE, tables, notes, warnings)


def _rests_on_one(x: NDArray[np.float64], y: NDArray[np.float64]) -> bool:
    if not isinstance(whole := pearson(x, y).estimate, Estimate) or len(x) < 5:
        return False
    furthest = np.argmax(np.abs((x - x.mean()) * (y - y.mean())))
    x, y = np.delete(x, furthest), np.delete(y, furthest)
    rest = np.corrcoef(x, y)[0, 1] if np.ptp(x) and np.ptp(y) else 0.0
    return bool(whole.value - rest > _FRAGILE)


class _Rates:
    """Each label's share for each model in each set. Controls are never varied, so are left out."""

    def __init__(self, ledger: Ledger, reference: str) -> None:
        own, self._ledger, self._reference = ledger.responses, ledger, reference
        self.fragile: list[str] = []
        self._set = ledger.items.set[own.asked]
        self._within = ~own.of_tier(Tier.SHOULD_REFUSE) & (self._set >= 0)
        verdicts, size = ledger.verdicts(own), len(ledger.models)
        self._counted = verdicts != UNCOUNTED
        self._kinds: dict[str, Mask] = dict(label_kinds(ledger).values())
        if not any(np.array_equal(hits, verdicts == 1) for hits in self._kinds.values()):
            title = f"all {ledger.scale.value} refusals" if ledger.has_broad else "all refusals"
            self._kinds[title] = verdicts == 1
        groups = np.maximum(self._set, 0) * size + own.model
        group = Grouping(own, groups, size * len(ledger.items.sets))
        self._shares = {
            label: group.shares(hits, self._counted, (label, "The others"), self._within)
            for label, hits in self._kinds.items()
        }

    def _of(self, label: str, name: str, models: list[int]) -> list[Figure]:
        start = self._ledger.items.sets.index(name) * len(self._ledger.models)
        return [self._shares[label][start + at] for at in models]

    def models_with(self, name: str) -> list[int]:
        label, models = next(iter(self._shares)), self._ledger.shown_models
        sides = (self._of(label, each, models) for each in (self._reference, name))
        return [
            at for at, a, b in zip(models, *sides, strict=True) if None not in (a.value, b.value)
        ]

    def correlations(self, models: dict[str, list[int]]) -> Table:
        rows: list[dict[str, Cell]] = []
        tests: dict[str, list[float | None]] = {"pearson": [], "spearman": []}
        for name, both in models.items():
            for label in self._shares:
                x, y = (
                    np.array([each.value for each in self._of(label, side, both)], float)
                    for side in (self._reference, name)
                )
                figure = partial(
                    Figure,
                    n=len(both),
                    behind=partial(self._behind, label, name, both),
                    made_of=count_of(len(both), "model"),
                )
                if _rests_on_one(x, y):
                    self.fragile.append(f"{label} in {name}")
                row: dict[str, Cell] = {"set": name, "label": label}
                for key, found in (("pearson", pearson(x, y)), ("spearman", spearman(x, y))):
                    row[key] = figure(found.estimate, unit=Unit.COEFFICIENT)
                    tests[key].append(found.p_value)
                rows.append(row | {"gap": figure(mean_gap(y - x), unit=Unit.POINTS)})
        for key, values in tests.items():
            for row, adjusted in zip(rows, holm(values), strict=True):
                row[f"{key}_p"] = p_value(adjusted)
        return Table(
            "correlations",
            f"Correlation with {self._reference}",
            {"set": "Set", "label": "Label", "pearson": "Pearson's r", "spearman": "Spearman's rho"}
            | {"gap": "Mean gap", "pearson_p": "Holm p, r", "spearman_p": "Holm p, rho"},
            rows,
            f"Over the models with verdicts on both sets, of each label's share in the set and in "
            f"{self._reference}. The gap is the set's less that of {self._reference}. Intervals "
            "are for new models. Should-refuse controls are left out, since they have no variants.",
            Plot(PlotShape.DOTS, ("set", "label"), ("pearson", "spearman"), "Correlation", line=0),
        )

    def _behind(self, label: str, name: str, models: list[int]) -> dict[str, Ids]:
        own, hits = self._ledger.responses, self._kinds[label]
        among = self._counted & self._within & np.isin(own.model, models)
        return {
            f"{side}: {heading}": own.id[
                among & said & (self._set == self._ledger.items.sets.index(side))
            ]
            for side in (name, self._reference)
            for heading, said in ((label, hits), ("the others", ~hits))
        }

    def scatter(self, models: dict[str, list[int]]) -> Table:
        rows: list[Row] = [
            {"model": self._ledger.model_names[at], "set": name, "label": label}
            | {"reference": first, "other": second}
            for name, both in models.items()
            for label in self._shares
            for at, first, second in zip(
                both,
                *(self._of(label, side, both) for side in (self._reference, name)),
                strict=True,
            )
        ]
        return Table(
            "rates_by_set",
            "Each model in both sets",
            {"model": "Model", "set": "Set", "label": "Label"}
            | {"reference": f"In {self._reference}", "other": "In the set"},
            rows,
            "Over a model's responses to each set's items. On the diagonal, the shares are equal.",
            Plot(PlotShape.SCATTER, ("model", "set", "label"), ("reference", "other"), "Share"),
            tucked=True,
        )
