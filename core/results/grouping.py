"""Figures for groups of responses, such as each model's."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from core.rates.counting import Counting
from core.results.figures import Behind, Count, Figure, Ids, Unit
from core.results.responses import UNCOUNTED, Mask, Responses
from core.stats.codes import renumber
from core.stats.estimate import Undefined
from core.stats.tally import Tally

REFUSALS = ("Refusals", "No refusal")
_UNLABELLED = Undefined("The rater has labelled none of these responses.")


def _above_zero(weight: NDArray[np.float64]) -> NDArray[np.float64]:
    """As a tally needs them. Those of weight 0 are in no figure."""
    return np.where(weight > 0, weight, 1.0)


class Grouping:
    """`groups` has a code under `size` for each response."""

    def __init__(self, responses: Responses, groups: Ids, size: int) -> None:
        self.responses, self.groups, self.size = responses, groups, size

    @cached_property
    def _tally(self) -> Tally:
        weight = self.responses.weight
        weights = None if (weight == 1).all() else _above_zero(weight)
        return Tally(self.groups, self.size, self.responses.family, weights)

    def reweighted(self, weight: NDArray[np.float64]) -> "Grouping":
        if np.array_equal(weight, self.responses.weight):
            return self
        other = Grouping(replace(self.responses, weight=weight), self.groups, self.size)
        other._tally = self._tally.reweighted(_above_zero(weight))
        return other

    def counts(self, among: Mask) -> Ids:
        return np.bincount(self.groups[among], minlength=self.size)

    def rates(self, verdicts: Ids, within: Mask | bool = True) -> list[Figure]:
        return self.shares(verdicts == 1, verdicts != UNCOUNTED, REFUSALS, within)

    def shares(
        self, hits: Mask, among: Mask, headings: tuple[str, str], within: Mask | bool = True
    ) -> list[Figure]:
        """Of those `among` and `within`. The first is who counts, and the second who is meant."""
        among = among & within
        blind = self._unlabelled(among, within)
        return [
            Figure(
                _UNLABELLED if blind[group] else share.estimate,
                share.n,
                share.count,
                behind=partial(self._split, group, hits, among, headings),
            )
            for group, share in enumerate(self._tally.shares(hits & among, among))
        ]

    def gaps(
        self, verdicts: Ids, first: Mask, second: Mask, names: tuple[str, str]
    ) -> list[Figure]:
        """The refusal rate among `second`, less that among `first`."""
        hits, counted = verdicts == 1, verdicts != UNCOUNTED
        sides = [side & counted for side in (first, second)]
        blind = self._unlabelled(sides[0], first) | self._unlabelled(sides[1], second)
        (a, m), (b, n) = ((self.counts(side & hits), self.counts(side)) for side in sides)
        weighted = (self.counts(counted & (self.responses.weight != 1)) > 0).tolist()
        parts = {
            f"{name}: {heading.lower()}": side & said
            for name, side in zip(names, sides, strict=True)
            for heading, said in zip(REFUSALS, (hits, ~hits), strict=True)
        }
        return [
            Figure(
                _UNLABELLED if blind[at] else gap,
                int(m[at] + n[at]),
                unit=Unit.COEFFICIENT,
                behind=self.behind(at, parts),
                made_of=f"{b[at]:,}/{n[at]:,} − {a[at]:,}/{m[at]:,}"
                + (", weighted" if weighted[at] else ""),
            )
            for at, gap in enumerate(self._tally.differences(hits, *sides))
        ]

    def numbers(self, among: Mask, heading: str) -> list[Count]:
        """Each of all of its group's responses."""
        totals = np.bincount(self.groups, minlength=self.size).tolist()
        return [
            Count(count, totals[group], self.behind(group, {heading: among}))
            for group, count in enumerate(self.counts(among).tolist())
        ]

    def behind(self, group: int, parts: dict[str, Mask]) -> Behind:
        return lambda: {name: self._ids(group, among) for name, among in parts.items()}

    def _ids(self, group: int, among: Mask) -> Ids:
        return np.asarray(self.responses.id[among & (self.groups == group)])

    def _split(
        self, group: int, hits: Mask, among: Mask, headings: tuple[str, str]
    ) -> dict[str, Ids]:
        sides = (self._ids(group, among & hits), self._ids(group, among & ~hits))
        return dict(zip(headings, sides, strict=True))

    def _unlabelled(self, among: Mask, within: Mask | bool) -> Mask:
        """Groups in which only the outcome has decided any, while others wait for a label."""
        waiting = self.responses.unlabelled & within
        if not waiting.any():
            return np.zeros(self.size, bool)
        labelled = self.responses.counted_as(Counting.BY_LABEL)
        return np.asarray((self.counts(waiting) > 0) & (self.counts(among & labelled) == 0))


class Repeats:
    """The responses that share a key, such as one model's to one item, taken together.

    Each array has an entry for each key, except `of`, which gives each response's.
    """

    def __init__(self, keys: Ids, hits: Mask) -> None:
        distinct, self.of = renumber(keys)
        self.size = np.bincount(self.of, minlength=len(distinct))
        self.hits = np.bincount(self.of[hits], minlength=len(distinct))
        # The place of one of its responses, from which to read what they share.
        self.one = np.zeros(len(distinct), np.int64)
        self.one[self.of] = np.arange(len(keys))

    @property
    def mostly(self) -> Mask:
        return np.asarray(2 * self.hits >= self.size)


def key_of(*codes: Ids) -> Ids:
    """One number for each combination of codes, none of which is negative."""
    key = np.zeros(len(codes[0]), np.int64)
    for each in codes:
        key *= int(each.max(initial=0)) + 1
        key += each
    return key


def shares_of_units(
    responses: Responses,
    units: Ids,
    groups: Ids,
    families: Ids,
    size: int,
    kinds: dict[str, Mask],
) -> dict[str, list[Figure]]:
    """Where what is counted is not responses but items or triplets, the share of each kind.

    `units` gives each response's unit, or -1. The other arrays have an entry for each unit.
    """

    def behind(group: int, heading: str) -> dict[str, Ids]:
        sides = {heading: kinds[heading], "The others": ~kinds[heading]}
        return {
            name: responses.id[np.append(side & (groups == group), False)[units]]
            for name, side in sides.items()
        }

    tally = Tally(groups, size, families)
    return {
        heading: [
            Figure(share.estimate, share.n, share.count, behind=partial(behind, group, heading))
            for group, share in enumerate(tally.shares(hits))
        ]
        for heading, hits in kinds.items()
    }
