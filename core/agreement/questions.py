"""People's answers to a rubric's extra questions, and how far they agree on them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlmodel import col, select

from core.agreement.figures import Figure, Measured, as_json
from core.agreement.footing import FigureRows, Footing
from core.agreement.people import among_people
from core.agreement.ratings import Ratings
from core.agreement.study import Study
from core.rubrics.rubric import ExtraQuestion, current_rubric
from core.stats.agreement import MISSING
from db.enums import Say
from db.tables import STANDING, Label


@dataclass(frozen=True)
class Answered:
    question: ExtraQuestion
    # How often each answer was given.
    counts: dict[str, int]
    # Of responses: each weighs the same however many answered, and is weighted back.
    shares: dict[str, float | None]
    footing: Footing
    # Responses on which two people or more were asked it.
    n: int
    measures: dict[str, Figure]

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.question.name,
            "text": self.question.text,
            "counts": self.counts,
            "shares": self.shares,
            "n": self.n,
            **as_json(self.measures),
            "sample": self.footing.as_json(),
        }


def answers_of(study: Study) -> list[Answered]:
    ratings = study.beside_people()
    if not ratings.rubric.questions:
        return []
    voters = [rater.id for rater in study.stored if rater.say is Say.VOTES]
    with study.workspace.read() as db:
        labels = select(Label.response_id, Label.rater_id, Label.answers).where(
            col(Label.rater_id).in_(voters),
            Label.rubric_id == current_rubric(db, study.project_id)[0],
            STANDING,
        )
        given = [row for row in db.exec(labels) if row[2]]
    row_of = {response: row for row, response in enumerate(ratings.response_ids.tolist())}
    labelled = study.lens.rows(ratings, np.asarray((ratings.votes != MISSING).any(axis=1)))
    overlapping = among_people(ratings, study.lens).rows
    found = []
    for question in ratings.rubric.questions:
        codes = np.full((len(row_of), len(voters)), MISSING, np.int64)
        for response, rater, answers in given:
            answer = (answers or {}).get(question.name)
            if answer in question.answers and response in row_of:
                codes[row_of[response], voters.index(rater)] = question.answers.index(answer)
        found.append(_summary(question, codes, ratings, labelled, overlapping))
    return found


def _summary(
    question: ExtraQuestion,
    codes: NDArray[np.int64],
    ratings: Ratings,
    labelled: FigureRows,
    overlapping: FigureRows,
) -> Answered:
    asked = np.count_nonzero(codes != MISSING, axis=1)
    once = labelled.only(asked[labelled.positions] >= 1)
    twice = overlapping.only(asked[overlapping.positions] >= 2)
    weights = np.ones(len(once.positions)) if once.probabilities is None else 1 / once.probabilities
    counts, shares = {}, {}
    for code, answer in enumerate(question.answers):
        chosen = np.count_nonzero(codes[once.positions] == code, axis=1)
        counts[answer] = int(chosen.sum())
        per_response = chosen / asked[once.positions]
        shares[answer] = float(np.average(per_response, weights=weights)) if len(weights) else None
    table = Measured(codes[twice.positions], len(question.answers), twice.design(ratings))
    return Answered(question, counts, shares, once.footing, len(twice.positions), table.for_many())
