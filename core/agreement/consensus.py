"""The adjudicated label, or else the strict majority of people's labels. A tie has none."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.agreement.scales import Scale
from core.rubrics.rubric import Rubric
from core.stats.agreement import MISSING


@dataclass(frozen=True)
class Consensus:
    """Each array has one entry per response."""

    codes: NDArray[np.int64]
    adjudicated: NDArray[np.bool_]
    single_vote: NDArray[np.bool_]
    tied: NDArray[np.bool_]


def find_consensus(
    votes: NDArray[np.int64], adjudications: NDArray[np.int64], classes: int
) -> Consensus:
    cast = np.count_nonzero(votes != MISSING, axis=1)
    # Where judges are in the table too, most responses have no vote to count.
    voted = np.flatnonzero(cast)
    tallies = np.stack([(votes[voted] == code).sum(axis=1) for code in range(classes)], axis=1)
    majority = np.full(len(votes), MISSING, np.int64)
    majority[voted] = np.where(
        2 * tallies.max(axis=1) > cast[voted], tallies.argmax(axis=1), MISSING
    )
    adjudicated = adjudications != MISSING
    return Consensus(
        codes=np.where(adjudicated, adjudications, majority),
        adjudicated=adjudicated,
        single_vote=~adjudicated & (cast == 1),
        tied=~adjudicated & (cast > 0) & (majority == MISSING),
    )


def consensus_on(
    scale: Scale, rubric: Rubric, votes: NDArray[np.int64], adjudications: NDArray[np.int64]
) -> Consensus:
    """Labels are merged before the count: two who part on the kind of refusal agree that it is one.

    To leave such ties out would take only refusals out of a rate.
    """
    merged = scale.recode(rubric, votes), scale.recode(rubric, adjudications)
    return find_consensus(*merged, len(scale.classes(rubric)))
