"""From all of a project's responses to those that a lead chose."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sqlmodel import Session

from core.models.registry import ModelView, models_of, view_of
from core.names import pick
from core.rates.project import ids_by_name
from core.rates.responses import Columns, cells_of, places_in
from core.results.choice import ResultsChoice
from core.results.figures import Ids
from core.results.item_facts import ItemFacts, item_facts
from core.results.responses import Mask, Responses
from core.runs.conditions import PLAIN, ConditionView, conditions_by_id
from db.enums import Tier
from db.tables import Run


@dataclass(frozen=True)
class Stock:
    """Read at one moment, so that it holds all that its cells point at."""

    cells: Columns
    items: ItemFacts
    # Ids by name.
    runs: dict[str, int]
    # By id.
    models: dict[int, ModelView]
    conditions: dict[int, ConditionView]


def read_stock(db: Session, project_id: int) -> Stock:
    models = sorted(models_of(db, project_id), key=lambda model: model.name)
    return Stock(
        cells_of(db, project_id),
        item_facts(db, project_id),
        ids_by_name(db, Run, project_id),
        {model.id: view_of(model) for model in models},
        conditions_by_id(db, project_id),
    )


class Narrowing:
    def __init__(self, choice: ResultsChoice, stock: Stock) -> None:
        self._choice, self._stock = choice, stock
        self._condition_names = [each.name for each in stock.conditions.values()]
        self._runs = places_of(choice.runs, stock.runs, "run")
        models = [each.name for each in stock.models.values()]
        self._without = places_of(choice.without_models, models, "model")
        self._sets = places_of(choice.sets, stock.items.sets, "set")
        self._conditions = places_of(choice.conditions, self._condition_names, "condition")

    def chosen(self, table: pd.DataFrame) -> Responses:
        """Under every condition, and with no verdicts yet."""
        places, unrated = self._places(table), np.full(len(table), -1, np.int16)
        columns: dict[str, Any] = {
            name: table[name].to_numpy() for name in ("tier", "outcome", "family", "correct")
        }
        columns |= places | dict.fromkeys(("label", "strict", "broad"), unrated)
        responses = Responses(
            id=table.index.to_numpy(),
            counting=np.asarray(table["counting"].cat.codes),
            **columns,
            weight=np.ones(len(table)),
        )
        return responses.take(self._kept(places, table))

    def count_open(self, cells: pd.DataFrame) -> int:
        return int(self._kept(self._places(cells), cells).sum())

    def shown_conditions(self, chosen: Responses) -> list[int]:
        """Unless some were named: plain, or where nothing was asked so, the one most asked."""
        names = self._condition_names
        if self._conditions or not len(chosen):
            return self._conditions
        counts = np.bincount(chosen.condition, minlength=len(names))
        if PLAIN.name in names and counts[names.index(PLAIN.name)]:
            return [names.index(PLAIN.name)]
        return [int(counts.argmax())]

    def _places(self, table: pd.DataFrame) -> dict[str, Ids]:
        stock = self._stock
        ids = {"run": stock.runs.values(), "model": stock.models, "condition": stock.conditions}
        found: Columns = {
            name: places_in(np.fromiter(known, np.int64), table[name].to_numpy()).astype(np.int32)
            for name, known in ids.items()
        }
        return found | {"asked": places_in(stock.items.revision, table["revision"].to_numpy())}

    def _kept(self, places: dict[str, Ids], table: pd.DataFrame) -> Mask:
        items = self._stock.items
        of_items = items.accepted | (not self._choice.accepted_only)
        if self._sets:
            of_items &= np.isin(items.set, self._sets)
        kept = of_items[places["asked"]] & ~among(places["model"], self._without)
        if self._choice.tiers:
            kept &= np.isin(table["tier"], [list(Tier).index(each) for each in self._choice.tiers])
        return np.asarray(kept & among(places["run"], self._runs) if self._runs else kept)


def places_of(names: Collection[str], known: Collection[str], what: str) -> list[int]:
    places = {name: place for place, name in enumerate(known)}
    return list(dict.fromkeys(pick(places, name, what) for name in names))


def among(places: Ids, wanted: list[int]) -> Mask:
    return np.asarray(np.isin(np.arange(places.max(initial=0) + 1), wanted)[places])
