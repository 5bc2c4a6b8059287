"""Telling when a kappa is low only because one class is rare."""

from dataclasses import dataclass

import numpy as np

from core.agreement.pairs import Pair
from core.agreement.scales import Scale
from core.stats import agreement
from core.stats.estimate import Estimate

_HIGH = 0.8
_DOMINANT = 0.8
_GAP = 0.15


@dataclass(frozen=True)
class Rarity:
    # The class that leaves the others rare, and its share of both raters' labels.
    common: str
    share: float
    observed: float
    by_chance: float
    kappa: float
    ac1: float


def rarity_of(pair: Pair, scale: Scale = Scale.FULL) -> Rarity | None:
    """None unless one class dominates, and kappa is low where Gwet's AC1 is high."""
    shares = pair.shares(scale)
    first, second = shares.sum(axis=1), shares.sum(axis=0)
    pooled = (first + second) / 2
    if pooled.max() < _DOMINANT:
        return None
    table = pair.on(scale)
    kappa = table.cohen_kappa()
    ac1 = agreement.gwet_ac1(table.codes, classes=table.classes, **table.design)
    if not (isinstance(kappa, Estimate) and isinstance(ac1, Estimate)):
        return None
    if not kappa.value < _HIGH <= ac1.value or ac1.value - kappa.value < _GAP:
        return None
    return Rarity(
        common=scale.classes(pair.ratings.rubric)[int(pooled.argmax())],
        share=float(pooled.max()),
        observed=float(np.trace(shares)),
        by_chance=float(first @ second),
        kappa=kappa.value,
        ac1=ac1.value,
    )
