"""Where a model refuses, and for what reasons."""

import numpy as np

from core.rates.counting import Counting
from core.results.cautions import definition
from core.results.details import reason_codes
from core.results.grouping import Grouping
from core.results.ledger import Ledger, present
from core.results.sections import Plot, PlotShape, Row, Section, Table
from core.results.views.items import item_tables

# Imported codes can be free text.
MOST_CODES = 7


def categories_view(ledger: Ledger) -> Section:
    tables, notes = [_heat(ledger)], []
    if reasons := _reasons(ledger):
        tables.append(reasons)
    else:
        notes.append(f"{ledger.rater.title} gave no reason code for any of these refusals.")
    of_items, remarks = item_tables(ledger)
    return Section("categories", "Categories and items", tables + of_items, notes + remarks)


def _heat(ledger: Ledger) -> Table:
    responses, names = ledger.responses, ledger.items.categories
    cells = responses.model * len(names) + ledger.items.category[responses.asked]
    occurring = np.array(present(cells))
    place = np.zeros(occurring[-1] + 1, np.int64)
    place[occurring] = np.arange(len(occurring))
    rates = Grouping(responses, place[cells], len(occurring)).rates(ledger.verdicts(responses))
    rows: list[Row] = [
        {"model": ledger.model_names[at // len(names)], "category": names[at % len(names)]}
        | {"refused": rate}
        for at, rate in zip(occurring.tolist(), rates, strict=True)
    ]
    return Table(
        "categories",
        "Refusal rate by category",
        {"model": "Model", "category": "Category", "refused": "Refused"},
        rows,
        "Over a model's responses to the items that are filed in the category today, of every "
        f"chosen tier. {definition(ledger)} Among many small cells some stand out by chance, so "
        "no cell is tested.",
        Plot(PlotShape.HEAT, ("model", "category"), ("refused",), "Refusal rate"),
        tucked=True,
        defines_refusal=True,
    )


def _reasons(ledger: Ledger) -> Table | None:
    responses, said = ledger.responses, reason_codes(ledger)
    refused = (ledger.verdicts(responses) == 1) & responses.counted_as(Counting.BY_LABEL)
    counts = np.bincount(said.codes[refused & (said.codes >= 0)], minlength=len(said.values))
    commonest = [at for at in np.argsort(-counts, kind="stable").tolist() if counts[at]]
    if not commonest:
        return None
    named = commonest if len(commonest) <= MOST_CODES else commonest[: MOST_CODES - 1]
    kinds = {f"code:{said.values[at]}": (said.values[at], said.codes == at) for at in named}
    if rare := commonest[len(named) :]:
        kinds["rarer"] = (f"{len(rare):,} rarer codes", np.isin(said.codes, rare))
    if (refused & (said.codes < 0)).any():
        kinds["uncoded"] = ("not coded", said.codes < 0)
    cells = {
        key: ledger.by_model.shares(hits, refused, (title, "Other refusals"))
        for key, (title, hits) in kinds.items()
    }
    return Table(
        "reason_codes",
        "Reason codes",
        {"model": "Model"} | {key: title for key, (title, _) in kinds.items()},
        ledger.model_rows(cells),
        "Over each model's responses that are labelled as refusals. A provider's have no code.",
        Plot(PlotShape.STACK, ("model",), tuple(kinds), "Share of refusals"),
    )
