"""How many responses to draw from each stratum."""

from collections.abc import Sequence

import numpy as np

# One label says nothing of how a stratum's labels vary.
FEWEST_PER_STRATUM = 2


def fewest_draws(responses: Sequence[int]) -> int:
    return sum(min(FEWEST_PER_STRATUM, count) for count in responses)


def allocate(size: int, responses: Sequence[int], shares: Sequence[float]) -> list[int]:
    """As near to `shares` as whole numbers allow. What a stratum cannot give goes to the others.

    `size` is at least `fewest_draws`. Each further draw goes where it is most due (Sainte-Laguë).
    """
    most, due = np.array(responses), np.array(shares, np.float64)
    drawn = np.minimum(FEWEST_PER_STRATUM, most)
    for _ in range(min(size, int(most.sum())) - int(drawn.sum())):
        drawn[np.argmax(np.where(drawn < most, due / (drawn + 0.5), -1))] += 1
    return [int(count) for count in drawn]
