"""What a rater said of a response besides its label: a reason code, and answers to questions."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import Text, cast
from sqlmodel import Session, col, func, select

from core.rates.responses import places_in
from core.results.figures import Ids
from core.results.ledger import Ledger
from core.results.responses import Mask
from core.results.said import standing_by
from db.enums import Say
from db.numbers import joined, numbers_in
from db.tables import Label, Rater

_NEVER_IN_JSON = "\x1f"


@dataclass(frozen=True)
class Detail:
    values: list[str]
    # For each of the ledger's responses, a place in `values`, or -1.
    codes: Ids

    def equals(self, value: str) -> Mask:
        return np.asarray(self.codes == (self.values.index(value) if value in self.values else -2))


@dataclass(frozen=True)
class _Given:
    """One rater's one value, and the places of the responses that it was given to."""

    value: str
    places: Ids
    adjudicated: bool


def reason_codes(ledger: Ledger) -> Detail:
    return _settled(ledger, _given(ledger, _codes_given), str)


def answers(ledger: Ledger, questions: tuple[str, ...]) -> dict[str, Detail]:
    given = _given(ledger, _answers_given)

    def reader(name: str) -> Callable[[str], str | None]:
        return lambda text: (json.loads(text) or {}).get(name)

    return {name: _settled(ledger, given, reader(name)) for name in questions}


def _codes_given(db: Session, labels: tuple[Any, ...]) -> Iterator[tuple[str, Ids]]:
    query = select(Label.reason_code, joined(Label.response_id)).where(*labels)
    for code, ids in db.exec(query.group_by(col(Label.value), col(Label.reason_code))):
        if code:
            yield code, numbers_in(ids)


def _answers_given(db: Session, labels: tuple[Any, ...]) -> Iterator[tuple[str, Ids]]:
    # To group them, a database would sort them, which takes twice as long as all of this.
    texts = func.aggregate_strings(cast(col(Label.answers), Text), _NEVER_IN_JSON)
    query = select(joined(Label.response_id), texts).where(col(Label.answers).is_not(None))
    listed, said = db.exec(query.where(*labels)).one()
    if listed:
        ids = numbers_in(listed)
        codes, values = pd.factorize(np.array(said.split(_NEVER_IN_JSON), object))
        yield from ((value, ids[codes == code]) for code, value in enumerate(values))


def _given(
    ledger: Ledger, read: Callable[[Session, tuple[Any, ...]], Iterator[tuple[str, Ids]]]
) -> list[_Given]:
    refusing = col(Label.value).in_(ledger.project.rubric.broad_refusals)
    place_of = places_in(ledger.responses.id, np.arange(ledger.responses.id[-1] + 2))
    found = []
    with ledger.workspace.read() as db:
        for rater_id in ledger.rater.ids:
            settles = db.get_one(Rater, rater_id).say is Say.ADJUDICATES
            for value, ids in read(db, (*standing_by(rater_id, ledger.project), refusing)):
                places = place_of.take(ids, mode="clip")
                found.append(_Given(value, places[places >= 0], settles))
    return found


def _settled(ledger: Ledger, given: list[_Given], read: Callable[[str], str | None]) -> Detail:
    """An adjudicator's, or else that of more than half of those who gave one."""
    said = [(value, each) for each in given if (value := read(each.value)) and len(each.places)]
    values = sorted({value for value, _ in said})
    code_of = {value: code for code, value in enumerate(values)}
    codes = np.full(len(ledger.responses), -1)
    if ledger.rater.is_consensus and (votes := [(v, e) for v, e in said if not e.adjudicated]):
        places = np.concatenate([each.places for _, each in votes])
        chosen = np.repeat([code_of[v] for v, _ in votes], [len(e.places) for _, e in votes])
        pairs, counts = np.unique(places * len(values) + chosen, return_counts=True)
        place, code = np.divmod(pairs, len(values))
        won = 2 * counts > np.bincount(places)[place]
        codes[place[won]] = code[won]
    for value, each in said:
        if each.adjudicated or not ledger.rater.is_consensus:
            codes[each.places] = code_of[value]
    return Detail(values, codes)
