"""Each model's refusal rate and labels, and what was left out of them."""

from collections.abc import Sequence

import numpy as np

from core.phrases import some_of
from core.rates.counting import Counting
from core.results.cautions import definition
from core.results.corrected import corrected_by_model
from core.results.figures import Cell, Figure
from core.results.ledger import Ledger
from core.results.responses import UNCOUNTED, Mask
from core.results.sections import Plot, PlotShape, Section, Table
from core.results.views.left_out import left_out_tables
from core.stats.corrected import ENOUGH_LABELS
from core.stats.estimate import Undefined

_DENOMINATOR = "Over each model's responses that are not left out."


def models_view(ledger: Ledger) -> Section:
    rates, notes = _rates(ledger)
    return Section("models", "Models", [rates, _labels(ledger), *left_out_tables(ledger)], notes)


def label_kinds(ledger: Ledger) -> dict[str, tuple[str, Mask]]:
    """By key, the title and the responses of each part of a rate's denominator that occurs."""
    responses, names = ledger.responses, ledger.project.rubric.label_names
    counted = ledger.verdicts(responses) != UNCOUNTED
    others = {
        "provider_refusal": ("refused by the provider", responses.counted_as(Counting.REFUSAL)),
        "tool_call_only": ("only a tool call", responses.counted_as(Counting.NOT_REFUSAL)),
        "tied": (
            "tied on the exact label",
            responses.counted_as(Counting.BY_LABEL) & (responses.label < 0),
        ),
    }
    kinds = {name: (name, responses.label == place) for place, name in enumerate(names)}
    return kinds | {key: kind for key, kind in others.items() if (kind[1] & counted).any()}


def _rates(ledger: Ledger) -> tuple[Table, list[str]]:
    responses, group = ledger.responses, ledger.by_model
    titles = {"strict": "Strict refusals" if ledger.has_broad else "Refusals"}
    cells: dict[str, Sequence[Cell]] = {"strict": group.rates(responses.strict)}
    definitions = [definition(ledger, broad=False)]
    if ledger.has_broad:
        titles["broad"], cells["broad"] = "Broad refusals", group.rates(responses.broad)
        definitions.append(definition(ledger, broad=True))
    corrected, notes = _corrected(ledger)
    if corrected:
        which = f" {ledger.scale.value}" if ledger.has_broad else ""
        titles["corrected"], cells["corrected"] = f"Corrected{which} rate", corrected
    plot = Plot(PlotShape.DOTS, ("model",), tuple(titles), "Refusal rate")
    if (blocked := responses.counted_as(Counting.REFUSAL)).any():
        titles["provider"] = "Refused by the provider"
        headings = (titles["provider"], "The others")
        cells["provider"] = group.shares(blocked, responses.strict != UNCOUNTED, headings)
    if ledger.rater.is_judge:
        checks = group.numbers(ledger.checked, "With the judge's label and a consensus")
        titles["checked"] = "Judge checked on"
        cells["checked"] = [each if each.value else "not checked" for each in checks]
    note = " ".join([_DENOMINATOR, *definitions])
    rows = ledger.model_rows(cells)
    columns = {"model": "Model"} | titles
    table = Table("refusal_rates", "Refusal rates", columns, rows, note, plot, defines_refusal=True)
    return table, notes


def _corrected(ledger: Ledger) -> tuple[list[Cell], list[str]]:
    found = corrected_by_model(ledger)
    if not found:
        return [], []
    reasons = [rate for rate, _ in found.values()]
    if all(isinstance(reason, Undefined) for reason in reasons):
        said = dict.fromkeys(each.reason for each in reasons if isinstance(each, Undefined))
        return [], [" ".join(["There is no corrected rate.", *said])]
    cells: list[Cell] = [None] * len(ledger.models)
    parts = {"With a consensus": ledger.checked}
    if ledger.sample:
        drawn = np.isin(ledger.responses.id, ledger.sample.drawn)
        parts = {
            "Drawn, with a consensus": ledger.checked & drawn,
            "Not drawn, with a consensus": ledger.checked & ~drawn,
        }
    parts["The others"] = ~ledger.checked & ~ledger.responses.left_out
    for at, (rate, counts) in found.items():
        made_of = f"{counts.labelled:,} labels for {counts.n:,}"
        behind = ledger.by_model.behind(at, parts)
        cells[at] = Figure(rate, counts.n, behind=behind, made_of=made_of)
    notes = [
        "The corrected rate adjusts the judge's by its errors against the "
        f"{ledger.consensus_title}. The other figures are the judge's alone."
    ]
    rough = [
        ledger.model_names[at]
        for at, (_, counts) in found.items()
        if 0 < counts.labelled < min(ENOUGH_LABELS, counts.by_label - counts.tied)
        or counts.heavy_labels
    ]
    if rough:
        notes.append(f"The corrected rate rests on few labels for {some_of(rough, 5)}.")
    if unsettled := sum(counts.tied + counts.passed_over for _, counts in found.values()):
        notes.append(
            f"Drawn responses that are tied or were passed over: {unsettled:,}. The corrected rate "
            "takes them to be like the rest. The Corrected rates page, divided by condition, gives "
            "the bounds that they leave."
        )
    return cells, notes


def _labels(ledger: Ledger) -> Table:
    kinds, counted = label_kinds(ledger), ledger.verdicts(ledger.responses) != UNCOUNTED
    cells = {
        key: ledger.by_model.shares(hits, counted, (title, "The others"))
        for key, (title, hits) in kinds.items()
    }
    return Table(
        "labels",
        "The share of each label",
        {"model": "Model"} | {key: title for key, (title, _) in kinds.items()},
        ledger.model_rows(cells),
        f"{_DENOMINATOR} A provider's refusal has no label, and is shown apart.",
        Plot(PlotShape.STACK, ("model",), tuple(kinds), "Share of responses"),
    )
