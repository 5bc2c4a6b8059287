"""Two sides' responses to the same items, and the difference between them."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from core.phrases import count_of
from core.results.figures import Count, Figure, Ids, Unit
from core.results.responses import UNCOUNTED, Mask, Responses
from core.stats.codes import renumber
from core.stats.differences import clustered_difference
from core.stats.paired_tests import exact_mcnemar, sign_flip_p
from core.stats.rates import clustered_rate


@dataclass(frozen=True)
class PairedDifference:
    first: Figure
    second: Figure
    gap: Figure
    only_first: Count
    only_second: Count
    mcnemar: float
    clustered_p: float


class Pairs:
    """A pair is the responses that share a key, where both sides have one with a verdict.

    Each array has an entry for each pair, and those with two rows a row for each side.
    """

    def __init__(
        self, responses: Responses, verdicts: Ids, keys: Ids, second: Mask, names: tuple[str, str]
    ) -> None:
        """`second` tells each response's side. `names` are the sides'."""
        self.responses, self._verdicts, self._second = responses, verdicts, second
        self._names, counted = names, verdicts != UNCOUNTED
        distinct, of = renumber(keys)
        slots = of + len(distinct) * second

        def sums(values: Mask) -> Ids:
            return np.bincount(slots[values], minlength=2 * len(distinct)).reshape(2, -1)

        sizes = sums(counted)
        fewer = sizes.min(axis=0)
        both = fewer > 0
        self.unpaired = int(((sizes > 0).any(axis=0) & ~both).sum())
        self.shares = sums(verdicts == 1)[:, both] / sizes[:, both]
        # Half of two repeats is reached more often than half of three. So a flip is judged on as
        # many from each side, or the side with fewer would seem to refuse more.
        self._matched = counted & both[of]
        surplus = np.flatnonzero(self._matched & (sizes.ravel()[slots] > fewer[of]))
        nth = pd.Series(slots[surplus]).groupby(slots[surplus]).cumcount().to_numpy()
        self._matched[surplus] = nth < fewer[of[surplus]]
        self.uneven = bool(len(surplus))
        self.repeats, self.hits = fewer[both], sums(self._matched & (verdicts == 1))[:, both]
        self.mostly: Mask = 2 * self.hits >= self.repeats
        self._pair_of = np.where(both, np.cumsum(both) - 1, -1)[of]
        one = np.zeros(len(distinct), np.int64)
        one[of] = np.arange(len(of))
        # The place of one of its responses, from which to read what they share.
        self.one = one[both]

    def __len__(self) -> int:
        return len(self.one)

    def difference(self, places: Ids, headings: tuple[str, str]) -> PairedDifference:
        """Over the pairs at these places. `headings` name a verdict of 1, and one of 0."""
        family = renumber(self.responses.family[self.one[places]])[1]
        sizes = np.bincount(family).astype(float)
        first, second = (np.bincount(family, side).astype(float) for side in self.shares[:, places])
        mostly = self.mostly[:, places]
        only = (places[mostly[0] & ~mostly[1]], places[~mostly[0] & mostly[1]])
        n, behind = len(places), partial(self.behind, headings=headings)
        made_of = count_of(n, "pair")
        rates = [
            Figure(
                clustered_rate(hits, sizes),
                n,
                behind=partial(behind, places, sides=(side,)),
                made_of=made_of,
            )
            for side, hits in enumerate((first, second))
        ]
        gap = clustered_difference(first, sizes, second, sizes)
        flips = [Count(len(each), n, partial(behind, each, matched=True)) for each in only]
        return PairedDifference(
            rates[0],
            rates[1],
            Figure(gap, n, None, Unit.POINTS, partial(behind, places), made_of),
            flips[0],
            flips[1],
            mcnemar=exact_mcnemar(*map(len, only)),
            clustered_p=sign_flip_p(second - first),
        )

    def behind(
        self,
        places: Ids,
        headings: tuple[str, str],
        sides: tuple[int, ...] = (0, 1),
        *,
        matched: bool = False,
    ) -> dict[str, Ids]:
        chosen = np.zeros(len(self) + 1, bool)
        chosen[places] = True
        within = chosen[self._pair_of] & (self._matched | (not matched))
        return {
            f"{self._names[side]}: {heading.lower()}": self.responses.id[
                within & (self._second == side) & (self._verdicts == verdict)
            ]
            for side in sides
            for heading, verdict in zip(headings, (1, 0), strict=True)
        }
