"""The rates of one group of a project's responses, such as one model's."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.rates.counting import LEFT_OUT, Counting
from core.rates.design import OUTSIDE, Basis
from core.rates.roughness import heavy_labels
from core.rates.side_by_side import SideBySide, as_percent
from core.stats.corrected import (
    Rows,
    Target,
    corrected_rate,
    human_only_rate,
    judge_only_rate,
    label_weights,
)
from core.stats.estimate import Estimate, Undefined

Mask = NDArray[np.bool_]

# Such as calls that were retried after the draw. The interval leaves room for them to differ.
MOST_OUTSIDE = 0.02
_KNOWN = -2
_ALL_LEFT_OUT = "Every response is left out."


class Sameness(StrEnum):
    """Why the corrected rate is the human-only one."""

    ALL_LABELLED = "all_labelled"
    DRAWN_BY_JUDGE = "drawn_by_judge"
    JUDGE_ADDS_NOTHING = "judge_adds_nothing"


@dataclass(frozen=True)
class Counts:
    # Responses in the rate. These two kinds are among them, and need no label.
    n: int
    provider_refusals: int
    tool_calls_only: int
    # Of the rest: those with the judge's label, and those with a consensus that counts.
    judged: int
    judge_refusals: int
    labelled: int
    labelled_refusals: int
    # Drawn, and without a consensus.
    waiting: int
    tied: int
    passed_over: int
    # Those with a consensus that were not drawn, and so speak for no others.
    undrawn_labels: int
    # With no consensus: those that no batch could have drawn, and those in strata with no label.
    outside: int
    unreached: int
    # Labels that each stand for a large share of the responses, and those that they stand for.
    heavy_labels: int
    heavy_responses: int
    # Not in the rate, by outcome.
    left_out: dict[str, int]

    @property
    def by_label(self) -> int:
        return self.n - self.provider_refusals - self.tool_calls_only

    @property
    def judge_fraction(self) -> tuple[int, int]:
        return self.judge_refusals + self.provider_refusals, self.n - self.by_label + self.judged


@dataclass(frozen=True)
class GroupRates:
    # None for all models, and for a group that is not divided by tier or condition.
    model: str | None
    group: str | None
    counts: Counts
    rates: SideBySide
    # The corrected rate with the tied and passed over counted as no refusals, and as refusals.
    bounds: tuple[Estimate, Estimate] | None
    with_empty_as_refusals: SideBySide | None
    # Whether some labels count for more than others.
    weighted: bool
    same_because: Sameness | None

    def as_json(self) -> dict[str, Any]:
        bounds, empty = self.bounds, self.with_empty_as_refusals
        return {
            "model": self.model,
            "group": self.group,
            **asdict(self.counts),
            **self.rates.as_json(),
            "bounds": bounds
            and {"none_refused": bounds[0].as_json(), "all_refused": bounds[1].as_json()},
            "with_empty_as_refusals": empty and empty.as_json(),
            "weighted": self.weighted,
            "same_because": self.same_because,
        }


def group_rates(
    table: pd.DataFrame, basis: Basis, model: str | None, group: str | None
) -> GroupRates:
    """`table` has a row for each of the group's responses, with its labels and its design."""
    members = _Members(table, basis)
    in_rate = ~table["counting"].isin(LEFT_OUT).to_numpy()
    weights = label_weights(members.rows().take(in_rate))[members.labelled[in_rate]]
    counts = members.counts(weights)
    rates = members.rates(in_rate, counts)
    bounds = None
    if members.unsettled.any() and isinstance(rates.corrected, Estimate):
        low, high = (
            corrected_rate(members.rows(unsettled_as=each).take(in_rate), Target.POPULATION)
            for each in (0.0, 1.0)
        )
        bounds = (low, high) if isinstance(low, Estimate) and isinstance(high, Estimate) else None
    with_empty = None
    if Counting.EMPTY in counts.left_out:
        with_empty = members.rates(in_rate | members.counted_as(Counting.EMPTY), counts)
    weighted, same = False, None
    if isinstance(rates.human_only, Estimate):
        weighted = not np.allclose(weights, weights[:1], rtol=1e-9, atol=0)
        if counts.labelled and as_percent(rates.human_only) == as_percent(rates.corrected):
            same = members.sameness()
    return GroupRates(model, group, counts, rates, bounds, with_empty, weighted, same)


def corrected_alone(table: pd.DataFrame, basis: Basis) -> tuple[Estimate | Undefined, Counts]:
    """Of `group_rates`, the corrected rate and the counts, in a fraction of the time."""
    members = _Members(table, basis)
    in_rate = ~table["counting"].isin(LEFT_OUT).to_numpy()
    rows = members.rows().take(in_rate)
    counts = members.counts(label_weights(rows)[members.labelled[in_rate]])
    reason = members.why_not(counts) if in_rate.any() else _ALL_LEFT_OUT
    return Undefined(reason) if reason else corrected_rate(rows, Target.POPULATION), counts


class _Members:
    def __init__(self, table: pd.DataFrame, basis: Basis) -> None:
        self._of = {name: table[name].to_numpy() for name in table if name != "counting"}
        self._counting, self._basis = table["counting"], basis
        of = self._of
        self.by_label: Mask = of["by_label"]
        settled = ~np.isnan(of["consensus"]) & self.by_label
        # Where people have seen every response, it does not matter how they came to.
        self.whole = bool((settled | of["tied"])[self.by_label].all())
        self.drawn: Mask = self.by_label if self.whole else of["drawn"]
        outside = self.by_label & (of["stratum"] == OUTSIDE) & (not self.whole)
        self.outside: Mask = outside & ~settled
        self.known: Mask = ~self.by_label | (outside & settled)
        self.labelled: Mask = settled & (self.drawn | outside)
        self.unsettled: Mask = self.drawn & (of["tied"] | of["passed_over"])
        self.undrawn: Mask = settled & ~self.labelled
        # Where the outcome decides. An empty response is taken only to be counted as a refusal.
        self._decided = self.counted_as(Counting.REFUSAL) | self.counted_as(Counting.EMPTY)

    def counted_as(self, counting: Counting) -> Mask:
        return (self._counting == counting).to_numpy()

    def rows(self, unsettled_as: float | None = None) -> Rows:
        of = self._of
        truth = np.where(self.labelled, of["consensus"], np.nan)
        chances = of["chance"]
        if unsettled_as is not None:
            truth[self.unsettled], chances = unsettled_as, of["chance_seen"]
        return Rows(
            scores=np.where(self.by_label, of["score"], self._decided),
            truth=np.where(self.by_label, truth, self._decided),
            strata=np.where(self.known, _KNOWN, 0 if self.whole else of["stratum"]),
            probabilities=None if self.whole else np.where(self.known, 1.0, chances),
            clusters=of["family"],
        )

    def rates(self, taken: Mask, counts: Counts) -> SideBySide:
        if not taken.any():
            return SideBySide(*[Undefined(_ALL_LEFT_OUT)] * 3)
        verdicts = np.where(self.by_label, self._of["verdict"], self._decided)[taken]
        rows, target = self.rows().take(taken), Target.POPULATION
        by_judge = judge_only_rate(verdicts, target, rows.clusters)
        if counts.judged < counts.by_label / 2:
            by_judge = Undefined("The judge has labelled fewer than half of the responses.")
        if reason := self.why_not(counts):
            return SideBySide(by_judge, Undefined(reason), Undefined(reason))
        return SideBySide(by_judge, human_only_rate(rows, target), corrected_rate(rows, target))

    def sameness(self) -> Sameness:
        if self.whole:
            return Sameness.ALL_LABELLED
        sampled = self.by_label & (self._of["stratum"] != OUTSIDE)
        scores = pd.Series(self._of["score"][sampled])
        if (
            scores.nunique() > 1
            and scores.groupby(self._of["stratum"][sampled]).nunique().max() < 2
        ):
            return Sameness.DRAWN_BY_JUDGE
        return Sameness.JUDGE_ADDS_NOTHING

    def why_not(self, counts: Counts) -> str | None:
        if self.whole:
            return None
        if self._basis is Basis.NONE:
            return "No random batch has labels yet."
        if self._basis is Basis.ASSUMED and not counts.labelled:
            return "No response has a consensus yet."
        if counts.outside > MOST_OUTSIDE * counts.n:
            return (
                "Some or all of the responses lie outside what the sample was drawn from. "
                "Draw a batch from those, or choose a run that it was drawn from."
            )
        if (self.labelled & self.drawn).sum() < 2:
            return "Fewer than two drawn responses have a consensus."
        return None

    def counts(self, weights: NDArray[np.float64]) -> Counts:
        """`weights` are those of the labelled responses."""
        of, kinds = self._of, self._counting.value_counts()
        left_out = {each.value: int(kinds[each]) for each in LEFT_OUT if kinds[each]}
        in_strata = self.by_label & (of["stratum"] != OUTSIDE) & (not self.whole)
        masks = {
            "judged": self.by_label & ~np.isnan(of["verdict"]),
            "judge_refusals": self.by_label & (of["verdict"] == 1),
            "labelled": self.labelled,
            "labelled_refusals": self.labelled & (of["consensus"] == 1),
            "waiting": self.drawn & ~self.labelled & ~self.unsettled,
            "tied": self.unsettled & of["tied"],
            "passed_over": self.unsettled & ~of["tied"],
            "undrawn_labels": self.undrawn,
            "outside": self.outside,
            "unreached": in_strata & ~np.isin(of["stratum"], of["stratum"][self.labelled]),
        }
        n = len(self.by_label) - sum(left_out.values())
        heavy = heavy_labels(weights, n)
        return Counts(
            n=n,
            heavy_labels=heavy[0],
            heavy_responses=heavy[1],
            provider_refusals=int(kinds[Counting.REFUSAL]),
            tool_calls_only=int(kinds[Counting.NOT_REFUSAL]),
            left_out=left_out,
            **{name: int(mask.sum()) for name, mask in masks.items()},
        )
