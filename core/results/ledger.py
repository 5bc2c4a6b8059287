"""The chosen responses with the chosen rater's verdicts: what every view is worked out from."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from core.accounts.actor import Actor, require_role
from core.agreement.ratings import Ratings, consensus_view
from core.agreement.scales import Scale, scales_of
from core.batches.sample import Sample, load_sample
from core.errors import InvalidInput
from core.judges.people import people_ratings
from core.models.names import model_ids
from core.models.registry import ModelView, models_of, view_of
from core.names import pick
from core.projects import ProjectView, get_project
from core.rates.project import ids_by_name
from core.rates.responses import places_in, responses_and_open_cells
from core.results.choice import Choice, ChosenRater, chosen_rater, raters_to_choose
from core.results.figures import Cell, Ids
from core.results.grouping import Grouping
from core.results.item_facts import Asked, ItemFacts, asked_as, item_facts
from core.results.responses import Mask, Responses
from core.results.sections import Row
from core.results.verdicts import Said, said_by, said_by_people, with_verdicts
from core.runs.conditions import PLAIN, ConditionView, conditions_by_id
from core.stats.agreement import MISSING
from core.workspace import Workspace
from db.enums import Role, Tier
from db.tables import Condition, Run


@dataclass(frozen=True)
class Ledger:
    """Only `load_ledger` makes one, so whoever holds it has been found to be a lead."""

    workspace: Workspace
    project: ProjectView
    choice: Choice
    rater: ChosenRater
    raters: list[ChosenRater]
    said: Said
    # The labels of all who have a say in the consensus.
    people: Ratings
    sample: Sample | None
    # All of the project's responses, as `counted_responses` gives them.
    everything: pd.DataFrame
    # Those chosen, under any condition.
    all_conditions: Responses
    # Cells of the chosen runs and models that have not been called yet.
    open_cells: int
    items: ItemFacts
    # What the places in `Responses` stand for.
    runs: list[str]
    models: list[ModelView]
    conditions: list[ConditionView]
    # Places of the conditions that the views are of.
    shown_conditions: list[int]

    @cached_property
    def responses(self) -> Responses:
        return self.shown(self.all_conditions)

    @cached_property
    def model_names(self) -> list[str]:
        return [model.name for model in self.models]

    @cached_property
    def by_model(self) -> Grouping:
        return Grouping(self.responses, self.responses.model, len(self.models))

    @cached_property
    def shown_models(self) -> list[int]:
        return present(self.responses.model)

    @cached_property
    def consensus(self) -> Said:
        return self.said if self.rater.is_consensus else said_by_people(self.people)

    @cached_property
    def checked(self) -> Mask:
        """Which of `responses` have both the rater's label and a consensus."""
        settled = self.consensus.ids[self.consensus.codes[self.scale] != MISSING]
        return np.asarray(
            (places_in(settled, self.responses.id) >= 0) & (self.responses.label >= 0)
        )

    @property
    def consensus_title(self) -> str:
        return consensus_view(self.people.consensus_kind).title

    @property
    def has_broad(self) -> bool:
        return Scale.BROAD in scales_of(self.project.rubric)

    @property
    def scale(self) -> Scale:
        return Scale.BROAD if self.choice.broad else Scale.STRICT

    def shown(self, responses: Responses) -> Responses:
        return responses.take(_among(responses.condition, self.shown_conditions))

    def verdicts(self, responses: Responses) -> Ids:
        return responses.verdicts(broad=self.choice.broad)

    def model_rows(self, columns: Mapping[str, Sequence[Cell]]) -> list[Row]:
        """From columns with an entry for each of `models`, a row for each that has responses."""
        return [
            {"model": self.model_names[at]} | {key: cells[at] for key, cells in columns.items()}
            for at in self.shown_models
        ]

    def by_another(self, rater: ChosenRater) -> "Ledger":
        if rater.is_consensus:
            said = self.consensus
        else:
            with self.workspace.read() as db:
                said = said_by(db, rater, self.project.rubric_id, self.project.rubric, self.scale)
        rated = with_verdicts(self.all_conditions, said, None if rater.is_judge else self.sample)
        return replace(self, rater=rater, said=said, all_conditions=rated)

    def asked(self, places: Ids) -> list[Asked]:
        """For places in `items`."""
        revision_ids = self.items.revision[places].tolist()
        with self.workspace.read() as db:
            found = asked_as(db, revision_ids)
        return [found[id_] for id_ in revision_ids]


def present(places: Ids) -> list[int]:
    """The places that occur, in rising order."""
    return list(np.flatnonzero(np.bincount(places)).tolist())


def load_ledger(workspace: Workspace, actor: Actor, project_id: int, choice: Choice) -> Ledger:
    with workspace.read() as db:
        require_role(db, actor, Role.LEAD)
        project, raters = get_project(db, project_id), raters_to_choose(db, project_id)
        rater = chosen_rater(raters, choice.rater)
        runs, conditions = (ids_by_name(db, table, project_id) for table in (Run, Condition))
        models = dict(sorted(model_ids(db, project_id).items()))
        items = item_facts(db, project_id)
        narrowing = _Narrowing(choice, runs, models, conditions, items)
        sample = load_sample(db, project_id)
        if choice.assume_random and sample:
            raise InvalidInput(
                "There is a random batch, so nothing has to be assumed. Leave out --assume-random."
            )
        people = people_ratings(db, project_id)
        scale = Scale.BROAD if choice.broad else Scale.STRICT
        if rater.is_consensus:
            said = said_by_people(people)
        else:
            said = said_by(db, rater, project.rubric_id, project.rubric, scale)
        everything, open_cells = responses_and_open_cells(db, project_id)
        model_views = {model.name: view_of(model) for model in models_of(db, project_id)}
        condition_views = list(conditions_by_id(db, project_id).values())
    chosen = narrowing.chosen(everything)
    return Ledger(
        workspace,
        project,
        choice,
        rater=rater,
        raters=raters,
        said=said,
        people=people,
        sample=sample,
        everything=everything,
        all_conditions=with_verdicts(chosen, said, None if rater.is_judge else sample),
        open_cells=narrowing.count_open(open_cells),
        items=items,
        runs=list(runs),
        models=[model_views[name] for name in models],
        conditions=condition_views,
        shown_conditions=narrowing.conditions or _usual(chosen, list(conditions)),
    )


class _Narrowing:
    """Refuses a name that the project lacks before any response is read."""

    def __init__(
        self,
        choice: Choice,
        runs: Mapping[str, int],
        models: Mapping[str, int],
        conditions: Mapping[str, int],
        items: ItemFacts,
    ) -> None:
        self._choice, self._items = choice, items
        self._ids = {"run": runs, "model": models, "condition": conditions}
        self._runs = places_of(choice.runs, runs, "run")
        self._without = places_of(choice.without_models, models, "model")
        self._sets = places_of(choice.sets, items.sets, "set")
        self.conditions = places_of(choice.conditions, conditions, "condition")

    def chosen(self, table: pd.DataFrame) -> Responses:
        columns: dict[str, Any] = {
            name: table[name].to_numpy() for name in ("tier", "outcome", "family", "correct")
        }
        places, unrated = self._places(table), np.full(len(table), -1, np.int16)
        columns |= places | dict.fromkeys(("label", "strict", "broad"), unrated)
        responses = Responses(
            id=table.index.to_numpy(),
            counting=np.asarray(table["counting"].cat.codes),
            **columns,
            weight=np.ones(len(table)),
        )
        kept = self._kept(places)
        if self._choice.tiers:
            kept &= np.isin(responses.tier, [list(Tier).index(t) for t in self._choice.tiers])
        return responses.take(kept)

    def count_open(self, cells: pd.DataFrame) -> int:
        return int(self._kept(self._places(cells)).sum())

    def _places(self, table: pd.DataFrame) -> dict[str, Ids]:
        found = {
            name: places_in(np.fromiter(ids.values(), np.int64), table[name].to_numpy())
            for name, ids in self._ids.items()
        }
        return found | {"asked": places_in(self._items.revision, table["revision"].to_numpy())}

    def _kept(self, places: dict[str, Ids]) -> Mask:
        of_items = self._items.accepted | (not self._choice.accepted_only)
        if self._sets:
            of_items &= np.isin(self._items.set, self._sets)
        kept = of_items[places["asked"]] & ~_among(places["model"], self._without)
        return np.asarray(kept & _among(places["run"], self._runs) if self._runs else kept)


def places_of(names: Collection[str], known: Collection[str], what: str) -> list[int]:
    places = {name: place for place, name in enumerate(known)}
    return list(dict.fromkeys(pick(places, name, what) for name in names))


def _among(places: Ids, wanted: list[int]) -> Mask:
    return np.asarray(np.isin(np.arange(places.max(initial=0) + 1), wanted)[places])


def _usual(responses: Responses, names: list[str]) -> list[int]:
    """The plain condition, or where nothing was asked under it, the one with most responses."""
    counts = np.bincount(responses.condition, minlength=len(names))
    if PLAIN.name in names and counts[names.index(PLAIN.name)]:
        return [names.index(PLAIN.name)]
    return [int(counts.argmax())] if len(responses) else []
