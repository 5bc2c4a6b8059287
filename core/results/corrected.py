"""Each model's rate with the judge's errors corrected, for the responses in a ledger."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.agreement.consensus import consensus_on
from core.rates.counting import Counting
from core.rates.design import Basis, with_design
from core.rates.groups import Counts, corrected_alone
from core.rates.responses import places_in
from core.rates.verdicts import judge_verdicts
from core.results.ledger import Ledger
from core.stats.agreement import MISSING
from core.stats.estimate import Estimate, Undefined


def corrected_by_model(ledger: Ledger) -> dict[int, tuple[Estimate | Undefined, Counts]]:
    """Empty unless the rater is a judge, and there are labels to correct it with."""
    if not ledger.rater.is_judge or not len(ledger.people.response_ids):
        return {}
    assumed = Basis.ASSUMED if ledger.choice.assume_random else Basis.NONE
    basis = Basis.BATCHES if ledger.sample else assumed
    table = with_design(_with_labels(ledger), ledger.sample, basis)
    places = places_in(table.index.to_numpy(), ledger.responses.id)
    return {
        at: corrected_alone(table.take(places[ledger.responses.model == at]), basis)
        for at in ledger.shown_models
    }


def _with_labels(ledger: Ledger) -> pd.DataFrame:
    table, said, people = ledger.everything, ledger.said, ledger.people
    found = consensus_on(ledger.scale, people.rubric, people.votes, people.adjudications)
    ids = table.index.to_numpy()
    by_judge, by_people = places_in(said.ids, ids), places_in(people.response_ids, ids)
    # A response with no label has the place -1, and so picks the entry that is added.
    verdicts = np.append(said.codes[ledger.scale], np.nan)[by_judge]
    return table[["run", "model", "family", "counting"]].assign(
        by_label=table["counting"] == Counting.BY_LABEL,
        verdict=verdicts,
        score=_scores(ledger, verdicts),
        consensus=np.append(np.where(found.codes == MISSING, np.nan, found.codes), np.nan)[
            by_people
        ],
        tied=np.append(found.tied, False)[by_people],
    )


def _scores(ledger: Ledger, verdicts: NDArray[np.float64]) -> NDArray[np.float64]:
    if not ledger.rater.gives_probabilities:
        return verdicts
    project = ledger.project
    with ledger.workspace.read() as db:
        said = judge_verdicts(
            db, ledger.rater.ids[0], project.rubric_id, project.rubric, ledger.scale
        )
    chances = said["probability"].reindex(ledger.everything.index).to_numpy()
    return np.where(np.isnan(chances), verdicts, chances)
