"""The chosen responses with the chosen rater's verdicts: what every view is worked out from."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from core.accounts.actor import Actor, require_member
from core.agreement.ratings import Ratings, consensus_view
from core.agreement.scales import Scale, scales_of
from core.batches.sample import Sample, load_sample
from core.judges.people import people_ratings
from core.models.registry import ModelView
from core.projects import ProjectView, get_project
from core.rates.design import Basis, basis_of
from core.rates.responses import places_in, responses_and_open_cells, standing_responses
from core.results.choice import ChosenRater, ResultsChoice, chosen_rater, raters_to_choose
from core.results.figures import Cell, Ids
from core.results.grouping import Grouping, key_of
from core.results.item_facts import AskedRevision, ItemFacts, asked_as
from core.results.narrowing import Narrowing, among, read_stock
from core.results.responses import Mask, Responses
from core.results.said import Said, said_by, said_by_people
from core.results.sections import Row
from core.results.verdicts import with_verdicts
from core.runs.conditions import ConditionView
from core.stats.agreement import MISSING
from core.stats.codes import renumber
from core.workspace import Workspace
from db.enums import Role
from db.queries import prefer_indexes

Found = TypeVar("Found")


@dataclass(frozen=True)
class Ledger:
    """Only `load_ledger` makes one, so whoever holds it has been found to be a lead."""

    workspace: Workspace
    project: ProjectView
    choice: ResultsChoice
    rater: ChosenRater
    raters: list[ChosenRater]
    said: Said
    # The labels of all who have a say in the consensus.
    people: Ratings
    sample: Sample | None
    sample_basis: Basis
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
        every = self.all_conditions
        return every.take(among(every.condition, self.shown_conditions))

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
    def wordings_asked(self) -> tuple[Ids, int]:
        """How many each of `models` was asked, and how many any was."""
        wordings = self.items.wording[self.responses.asked]
        pairs = renumber(key_of(self.responses.model, wordings))[0]
        models = pairs // (wordings.max(initial=0) + 1)
        return np.bincount(models, minlength=len(self.models)), len(present(wordings))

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
    def labels_are_drawn(self) -> bool:
        """Whether the rater's labels, where they are few, are known to be a random sample."""
        return not self.rater.is_judge and self.sample is not None

    @property
    def has_broad(self) -> bool:
        return Scale.BROAD in scales_of(self.project.rubric)

    @property
    def scale(self) -> Scale:
        return Scale.BROAD if self.choice.broad else Scale.STRICT

    def verdicts(self, responses: Responses) -> Ids:
        return responses.verdicts(broad=self.choice.broad)

    def model_rows(self, columns: Mapping[str, Sequence[Cell]]) -> list[Row]:
        """From columns with an entry for each of `models`, a row for each that has responses."""
        return [
            {"model": self.model_names[at]} | {key: cells[at] for key, cells in columns.items()}
            for at in self.shown_models
        ]

    def by_consensus(self) -> "Ledger | None":
        """None if there is none, or it is the rater already."""
        rater = next((each for each in self.raters if each.is_consensus), self.rater)
        if rater == self.rater:
            return None
        rated = with_verdicts(self.all_conditions, self.consensus, self.sample)
        return replace(self, rater=rater, said=self.consensus, all_conditions=rated)

    def asked(self, places: Ids) -> list[AskedRevision]:
        """For places in `items`."""
        revision_ids = self.items.revision[places].tolist()
        with self.workspace.read() as db:
            found = asked_as(db, revision_ids)
        return [found[id_] for id_ in revision_ids]


def present(places: Ids) -> list[int]:
    """The places that occur, in rising order."""
    return list(np.flatnonzero(np.bincount(places)).tolist())


def load_ledger(
    workspace: Workspace, actor: Actor, project_id: int, choice: ResultsChoice
) -> Ledger:
    def apart(read: Callable[..., Found], *given: Any) -> Found:
        with workspace.read() as own:
            prefer_indexes(own)
            return read(own, *given)

    # The long reads go side by side. What is written meanwhile may be passed over.
    with workspace.read() as db, ThreadPoolExecutor(3) as threads:
        require_member(db, actor, project_id, Role.LEAD)
        prefer_indexes(db)
        project = get_project(db, project_id)
        stocked = threads.submit(apart, read_stock, project_id)
        answered = threads.submit(apart, standing_responses, project_id)
        raters = raters_to_choose(db, project_id, ranked=choice.rater is None)
        rater = chosen_rater(raters, choice.rater)
        labels = None if rater.is_consensus else threads.submit(apart, said_by, rater, project)
        sample, people = load_sample(db, project_id), people_ratings(db, project_id)
        said, found = labels.result() if labels else said_by_people(people), stocked.result()
    sample_basis = basis_of(has_batch=sample is not None, assume_random=choice.assume_random)
    narrowing = Narrowing(choice, found)
    everything, open_cells = responses_and_open_cells(answered.result(), found.cells)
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
        sample_basis=sample_basis,
        everything=everything,
        all_conditions=with_verdicts(chosen, said, None if rater.is_judge else sample),
        open_cells=narrowing.count_open(open_cells),
        items=found.items,
        runs=list(found.runs),
        models=list(found.models.values()),
        conditions=list(found.conditions.values()),
        shown_conditions=narrowing.shown_conditions(chosen),
    )
