"""Each model's rate with the judge's errors corrected, for the responses in a ledger."""

import numpy as np
import pandas as pd

from core.rates.design import with_design
from core.rates.groups import Counts, corrected_alone
from core.rates.responses import places_in
from core.rates.verdicts import judge_verdicts, with_labels
from core.results.ledger import Ledger
from core.stats.estimate import Estimate, Undefined


def corrected_by_model(ledger: Ledger) -> dict[int, tuple[Estimate | Undefined, Counts]]:
    """Empty unless the rater is a judge, and there are labels to correct it with."""
    if not ledger.rater.is_judge or not len(ledger.people.response_ids):
        return {}
    table, basis = ledger.everything[["run", "model", "family", "counting"]], ledger.sample_basis
    table = with_labels(table, _said(ledger), ledger.people, ledger.scale)
    table = with_design(table, ledger.sample, basis)
    places = places_in(table.index.to_numpy(), ledger.responses.id)
    return {
        at: corrected_alone(table.take(places[ledger.responses.model == at]), basis)
        for at in ledger.shown_models
    }


def _said(ledger: Ledger) -> pd.DataFrame:
    """The labels are read again only for their probabilities, which no index holds."""
    said = pd.DataFrame({"verdict": ledger.said.codes[ledger.scale]}, ledger.said.ids)
    if not ledger.rater.gives_probabilities:
        return said.assign(probability=np.nan)
    project, refusals = ledger.project, ledger.scale.refusals(ledger.project.rubric)
    with ledger.workspace.read() as db:
        read = judge_verdicts(db, ledger.rater.ids[0], project.rubric_id, refusals)
    return said.assign(probability=read["probability"])
