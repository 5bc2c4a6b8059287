"""Which of people's labels may speak for other responses, and for which."""

from enum import StrEnum

import numpy as np
import pandas as pd

from core.batches.sample import Sample
from core.errors import InvalidInput

OUTSIDE = -1


class Basis(StrEnum):
    BATCHES = "batches"
    # A lead states that the labels are a simple random sample.
    ASSUMED = "assumed_random"
    NONE = "none"


def basis_of(*, has_batch: bool, assume_random: bool) -> Basis:
    if has_batch and assume_random:
        raise InvalidInput(
            "There is a random batch, so nothing has to be assumed. Leave out --assume-random."
        )
    if has_batch:
        return Basis.BATCHES
    return Basis.ASSUMED if assume_random else Basis.NONE


def with_design(table: pd.DataFrame, sample: Sample | None, basis: Basis) -> pd.DataFrame:
    """For all of a project's responses, so that any group of them can be taken afterwards.

    Adds `stratum` (OUTSIDE where none could have been drawn), `drawn`, `passed_over`, and two
    probabilities: `chance` of a consensus, and `chance_seen` of that, a tie or being passed over.
    """
    ids, settled = table.index.to_numpy(), table["consensus"].notna().to_numpy()
    by_label = table["by_label"].to_numpy()
    stratum = np.full(len(ids), OUTSIDE)
    drawn, passed_over = np.zeros((2, len(ids)), bool)
    if sample is not None:
        stratum = pd.Series(sample.strata, sample.frame).reindex(ids, fill_value=OUTSIDE).to_numpy()
        drawn = np.isin(ids, sample.drawn) & by_label
        passed_over = np.isin(ids, sample.passed_over) & by_label & ~settled
    elif basis is Basis.ASSUMED:
        drawn = (settled | table["tied"].to_numpy()) & by_label
        # A run with no label at all came later. Models are kept apart in case their shares differ.
        sampled = table["run"].isin(table["run"][drawn]).to_numpy() & by_label
        stratum = np.where(sampled, table.groupby(["run", "model"]).ngroup(), OUTSIDE)

    def chances(entering: np.ndarray) -> np.ndarray:
        if sample is None:
            return pd.Series(entering).groupby(stratum).transform("mean").to_numpy(float)
        found = np.ones(len(ids))
        if entering.any():
            found[entering] = np.minimum(1, sample.probabilities(ids[entering]))
        return found

    return table.assign(
        stratum=stratum,
        drawn=drawn,
        passed_over=passed_over,
        chance=chances(drawn & settled),
        chance_seen=chances(drawn & (settled | table["tied"].to_numpy() | passed_over)),
    )
