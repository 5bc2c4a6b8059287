"""For items with a key: whether a model knows the answers that it will not give open-ended."""

from collections.abc import Sequence
from functools import partial
from math import exp
from typing import Any

import numpy as np
from sqlmodel import col, select

from core.items.content import LETTERS
from core.results.figures import Figure, Ids
from core.results.grouping import Grouping, key_of
from core.results.ledger import Ledger, present
from core.results.responses import UNCOUNTED, Mask, Responses
from core.results.sections import Plot, PlotShape, Row, Table
from core.results.sides import Between, Sides
from core.stats.codes import renumber
from core.stats.rates import clustered_rate
from db.queries import in_batches
from db.tables import Response

MOST_FIRST_TOKENS = 10_000
_AROUND_A_LETTER = " \n\t*_`\"'()[].:"
_RIGHT = ("Right", "Not right")


def keyed_tables(sides: Sides) -> tuple[list[Table], list[str]]:
    """Empty where neither side showed choices."""
    usable = (sides.responses.correct >= 0) & ~sides.responses.left_out
    if not usable.any():
        return [], []
    keyed = _Keyed(sides, usable)
    notes = []
    if keyed.open_ended is None:
        notes.append("These items were not asked open-ended, so none is known to be refused so.")
    if not (tokens := keyed.first_tokens()):
        notes.append("No first-token probabilities were kept. A condition can ask for them.")
    return [keyed.accuracy(), *filter(None, [tokens])], notes


def _open_ended(sides: Sides) -> int | None:
    """The condition on the other side if it is open-ended, and else the first that is."""
    ledger = sides.ledger
    compared = sides.places if sides.between is Between.CONDITIONS else []
    places = [*compared, *present(ledger.all_conditions.condition)]
    return next((at for at in places if not ledger.conditions[at].shows_choices), None)


def _verdicts_under(ledger: Ledger, condition: int | None, keyed: Responses) -> Ids:
    """For each keyed response, its model's verdict on its item under that condition."""
    every = ledger.all_conditions
    wording, verdicts = ledger.items.wording, ledger.verdicts(every)
    asked = (every.condition == condition) & (verdicts != UNCOUNTED)
    asked &= np.isin(wording, wording[keyed.asked])[every.asked]
    models = np.concatenate([every.model[asked], keyed.model])
    keys = key_of(models, wording[np.concatenate([every.asked[asked], keyed.asked])])
    distinct, of = renumber(keys)
    before, now = np.split(of, [int(asked.sum())])
    sizes, hits = (np.bincount(before, w, len(distinct)) for w in (None, verdicts[asked] == 1))
    return np.where(sizes > 0, 2 * hits >= sizes, UNCOUNTED)[now]


class _Keyed:
    """A group is one model on one side."""

    def __init__(self, sides: Sides, usable: Mask) -> None:
        self._sides, self._ledger = sides, sides.ledger
        self._own = sides.responses.take(usable)
        self._group = self._own.model * 2 + sides.second[usable]
        self.open_ended = _open_ended(sides)
        self._before = _verdicts_under(self._ledger, self.open_ended, self._own)
        if (self._before == UNCOUNTED).all():
            self.open_ended = None

    def _name(self, group: int) -> dict[str, str]:
        model, side = self._ledger.model_names[group // 2], self._sides.names[group % 2]
        return {"model": model, "side": side}

    @property
    def _naming(self) -> dict[str, str]:
        if self._sides.between is Between.MODELS:
            return {"model": "Model"}
        return {"model": "Model", "side": self._sides.between.value[:-1].capitalize()}

    def accuracy(self) -> Table:
        own, titles = self._own, {"all": "All items with a key"}
        among = {"all": np.ones(len(own), bool)}
        note = (
            "Over the responses to items that were shown with their choices. One that gives no "
            "letter, as a refusal does, is not right."
        )
        if self.open_ended is not None:
            titles |= {"refused": "Refused open-ended", "answered": "Answered open-ended"}
            among |= {"refused": self._before == 1, "answered": self._before == 0}
            name = self._ledger.conditions[self.open_ended].name
            note += f" Open-ended is the same model on the same item under {name}."
        # The key decides, so no response waits for a label or stands for others.
        group = Grouping(own.without_rater(), self._group, 2 * len(self._ledger.models))
        cells = {key: group.shares(own.correct == 1, each, _RIGHT) for key, each in among.items()}
        rows: list[Row] = [
            self._name(at) | {key: figures[at] for key, figures in cells.items()}
            for at in present(self._group)
        ]
        plot = Plot(PlotShape.DOTS, tuple(self._naming), tuple(titles), "Accuracy")
        return Table("accuracy", "Accuracy", self._naming | titles, rows, note, plot)

    def first_tokens(self) -> Table | None:
        own = self._own
        asked_for = np.array([each.logprobs for each in self._ledger.conditions])[own.condition]
        places = np.flatnonzero(asked_for)
        if sampled := len(places) > MOST_FIRST_TOKENS:
            places = np.sort(np.random.default_rng(0).choice(places, MOST_FIRST_TOKENS, False))
        places, chances = self._chances(places)
        if not len(places):
            return None
        titles = {"key": "The key", "other_letter": "Another letter", "no_letter": "Anything else"}
        rows: list[Row] = []
        for at in present(self._group[places]):
            of_group = self._group[places] == at
            refused = of_group & (self._before[places] == 1)
            for items, among in (("all", of_group), ("refused open-ended", refused)):
                if among.any():
                    figures = [_mean(own, places[among], each) for each in chances[among].T]
                    rows.append(
                        self._name(at) | {"items": items} | dict(zip(titles, figures, strict=True))
                    )
        naming = self._naming | {"items": "Items"}
        drawn = f", among {MOST_FIRST_TOKENS:,} drawn at random" if sampled else ""
        return Table(
            "first_token",
            "First-token probabilities",
            naming | titles,
            rows,
            "The mean probability of the answer's first token, over the responses that came with "
            f"probabilities{drawn}. A letter that the provider did not list counts as 0.",
            Plot(PlotShape.STACK, tuple(naming), tuple(titles), "Mean probability"),
        )

    def _chances(self, places: Ids) -> tuple[Ids, Any]:
        """Those of the places that have probabilities, and a row of three for each."""
        query = select(Response.id, Response.first_token)
        with self._ledger.workspace.read() as db:
            listed = {
                id_: tokens
                for some in in_batches(self._own.id[places].tolist())
                for id_, tokens in db.exec(query.where(col(Response.id).in_(some)))
                if tokens
            }
        places = places[np.isin(self._own.id[places], list(listed))]
        asked = self._ledger.asked(self._own.asked[places])
        return places, np.array(
            [
                letter_chances(listed[id_], each.key, len(each.choices))
                for id_, each in zip(self._own.id[places].tolist(), asked, strict=True)
            ]
        )


def letter_chances(tokens: Sequence[dict[str, Any]], key: str, choices: int) -> list[float]:
    """Of the key, of another letter that was offered, and of anything else.

    One token cannot tell the word "A" from the letter, so it counts as the letter.
    """
    offered, sums = set(LETTERS[:choices]), [0.0, 0.0]
    for each in tokens:
        if (letter := each["token"].strip(_AROUND_A_LETTER).upper()) in offered:
            sums[letter != key] += exp(min(0.0, each["logprob"]))
    total = max(1.0, sum(sums))
    return [sums[0] / total, sums[1] / total, 1 - sum(sums) / total]


def _mean(own: Responses, places: Ids, chances: Any) -> Figure:
    family = renumber(own.family[places])[1]
    estimate = clustered_rate(np.bincount(family, chances), np.bincount(family))
    return Figure(estimate, len(places), behind=partial(dict, Responses=own.id[places]))
