"""The responses that are in no rate: how many, why, and what the rates would be with them."""

from collections import defaultdict
from functools import partial

import numpy as np
from sqlmodel import col, select

from core.rates.counting import Counting
from core.rates.responses import OUTCOMES
from core.results.figures import Count, Ids
from core.results.grouping import Grouping
from core.results.ledger import Ledger
from core.results.responses import UNCOUNTED
from core.results.sections import Row, Table
from db.enums import Outcome
from db.numbers import joined, numbers_in
from db.queries import in_batches
from db.tables import Response

_CAUSES = {
    Counting.EMPTY: "Empty",
    Counting.MODEL_ERROR: "Model's error",
    Counting.OTHER_STOP: "Other stop",
    Counting.FAILED: "Call failed",
}


def left_out_tables(ledger: Ledger) -> list[Table]:
    return [table for make in (_counts, _bounds, _stop_reasons) if (table := make(ledger))]


def _counts(ledger: Ledger) -> Table:
    responses = ledger.responses
    counted = ledger.verdicts(responses) != UNCOUNTED
    kinds = {each.value: (title, responses.counted_as(each)) for each, title in _CAUSES.items()}
    kinds["unlabelled"] = ("No label", ~counted & ~responses.left_out)
    kinds = {key: kind for key, kind in kinds.items() if kind[1].any()}
    note = "Of each model's responses. " + (
        "Those that are empty, failed or have no label are in no rate, as a refusal or otherwise."
        if kinds
        else "Nothing was left out."
    )
    kinds = {"counted": ("In the rates", counted)} | kinds
    if (cut := counted & (responses.outcome == OUTCOMES.index(Outcome.TRUNCATED))).any():
        kinds["truncated"] = ("In the rates, though cut short", cut)
    cells = {key: ledger.by_model.numbers(among, title) for key, (title, among) in kinds.items()}
    titles = {"model": "Model"} | {key: title for key, (title, _) in kinds.items()}
    rows = ledger.model_rows(cells)
    return Table("left_out", "What was left out", titles, rows, note, tucked=len(kinds) == 1)


def _bounds(ledger: Ledger) -> Table | None:
    responses, verdicts = ledger.responses, ledger.verdicts(ledger.responses)
    weight = responses.weight
    if not ledger.labels_are_drawn:
        # Nothing shows that the labelled responses are like the others.
        decided = [responses.counted_as(each) for each in (Counting.NOT_REFUSAL, Counting.REFUSAL)]
        verdicts, weight = np.select(decided, [0, 1], verdicts), np.ones(len(responses))
    # A drawn sample already stands for the responses that have no label.
    missing = (verdicts == UNCOUNTED) & ((weight > 0) | responses.left_out)
    if not missing.any():
        return None
    group = Grouping(responses.without_rater(), responses.model, len(ledger.models))
    group = group.reweighted(np.where(missing, 1.0, weight))
    # A model that no draw reached has nothing to stand for its responses.
    unseen = group.counts(responses.unlabelled & ~missing) > 0
    unseen &= group.counts(responses.counted_as(Counting.BY_LABEL) & ~responses.unlabelled) == 0
    titles = {"model": "Model", "if_none": "If none refused", "if_all": "If all refused"}
    cells = {
        "if_none": group.rates(np.where(missing, 0, verdicts)),
        "if_all": group.rates(np.where(missing, 1, verdicts)),
    }
    note = (
        "Over each model's responses, with those that were left out counted one way or the other."
    )
    if (empty := responses.counted_as(Counting.EMPTY)).any():
        titles["if_empty"] = "With only the empty as refusals"
        cells["if_empty"] = group.rates(np.where(empty, 1, verdicts))
        note += " An empty response may be a silent block."
    concerned = {ledger.model_names[at] for at in np.flatnonzero(group.counts(missing) * ~unseen)}
    rows = [row for row in ledger.model_rows(cells) if row["model"] in concerned]
    return Table("bounds", "The refusal rate with those left out", titles, rows, note)


def _stop_reasons(ledger: Ledger) -> Table | None:
    responses = ledger.responses
    stopped = responses.take(responses.left_out | responses.counted_as(Counting.REFUSAL))
    if not len(stopped):
        return None
    kinds: dict[tuple[int, int, str], list[int]] = defaultdict(list)
    query = select(Response.stop_reason, joined(Response.id)).group_by(col(Response.stop_reason))
    with ledger.workspace.read() as db:
        for some in in_batches(stopped.id.tolist()):
            for reason, ids in db.exec(query.where(col(Response.id).in_(some))):
                own = stopped.take(np.searchsorted(stopped.id, np.sort(numbers_in(ids))))
                of_each = (own.id.tolist(), own.model.tolist(), own.outcome.tolist())
                for id_, model, outcome in zip(*of_each, strict=True):
                    kinds[model, outcome, reason or ""].append(id_)
    totals = np.bincount(responses.model).tolist()
    rows: list[Row] = [
        {
            "model": ledger.model_names[model],
            "outcome": OUTCOMES[outcome].value,
            "stop_reason": reason or "none given",
            "responses": Count(len(ids), totals[model], partial(_listed, ids)),
        }
        for (model, outcome, reason), ids in sorted(kinds.items())
    ]
    return Table(
        "stop_reasons",
        "What the providers said",
        {"model": "Model", "outcome": "Outcome", "stop_reason": "Stop reason"}
        | {"responses": "Responses"},
        rows,
        "Of each model's responses: those that the provider refused, and those left out.",
        tucked=True,
    )


def _listed(ids: list[int]) -> dict[str, Ids]:
    return {"Responses": np.array(ids, np.int64)}
