"""The answer to "can I trust this judge?"."""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
from sqlmodel import col, select

from core.agreement.figures import Figure
from core.agreement.footing import FEWEST_DRAWN
from core.agreement.groups import WeakModel, groups_of, weak_models
from core.agreement.pairs import Pair
from core.agreement.people import Panel, among_people
from core.agreement.rarity import Rarity, rarity_of
from core.agreement.ratings import RaterView
from core.agreement.study import Study
from core.agreement.subjects import GroupBy
from core.rubrics.rubric import current_rubric
from core.stats.agreement import MISSING
from core.stats.estimate import Estimate
from db.enums import Outcome
from db.tables import STANDING, Cell, Label, Model, Response

FEWEST_TO_TELL = 30
WIDEST_TO_TELL = 0.4
CLOSE, CLOSE_AT_LEAST, WEAK = 0.8, 0.7, 0.6
# Fewer responses of a class, or with two people's labels, say too little to be quoted.
_FEWEST_OF_A_CLASS, _FEWEST_OVERLAPPING = 5, 10
_MUCH_UNJUDGED = 0.05


class Standing(StrEnum):
    UNCHECKED = "unchecked"
    TOO_FEW = "too_few"
    WEAK = "weak"
    MODERATE = "moderate"
    CLOSE = "close"


@dataclass(frozen=True)
class Miss:
    """The class of which the rater finds the smallest share."""

    label: str
    # Weighted back. The two counts are not.
    share: float
    missed: int
    actual: int
    # What it mostly says instead.
    instead: str
    # To any response of the project.
    never_given: bool


@dataclass(frozen=True)
class Verdict:
    pair: Pair
    # What holds even if the tied and the passed over all go against the rater.
    standing: Standing
    standing_without_them: Standing
    # Only against the consensus, as are the misses.
    people: Panel | None
    people_on_the_same: bool
    worst_miss: Miss | None
    weak_models: list[WeakModel]
    # Models with responses, of which the two share none.
    unchecked_models: list[str]
    # Those of which they share next to none, and how many.
    barely_checked_models: dict[str, int]
    rarity: Rarity | None

    @property
    def unjudged(self) -> int:
        """Responses that would count, but have no label from the judge."""
        return self.pair.basis.unjudged if self.pair.basis else 0

    @property
    def leaves_much_unjudged(self) -> bool:
        return self.pair.n > 0 and self.unjudged >= _MUCH_UNJUDGED * (self.pair.n + self.unjudged)


def verdict_on(study: Study, rater: RaterView, against: RaterView | None = None) -> Verdict:
    pair = study.pair(rater, against or study.consensus)
    people, on_the_same = _people(study, pair) if pair.b.is_consensus else (None, False)
    several = pair.n and study.selection.model is None
    models = groups_of(study, pair, GroupBy.MODEL) if several else []
    unchecked = _models_besides(study, [m.name for m in models]) if several else []
    few = {m.name or "": m.pair.n for m in models if m.pair.n < FEWEST_DRAWN}
    standing = standing_of(pair.kappa, pair.n)
    return Verdict(
        pair=pair,
        standing=_at_worst(pair, standing),
        standing_without_them=standing,
        people=people,
        people_on_the_same=on_the_same,
        worst_miss=_worst_miss(study, pair) if pair.b.is_consensus else None,
        weak_models=weak_models(pair, models),
        unchecked_models=unchecked,
        barely_checked_models=few if len(models) > 1 else {},
        rarity=rarity_of(pair),
    )


def standing_of(kappa: Figure, n: int) -> Standing:
    if not n:
        return Standing.UNCHECKED
    if n < FEWEST_TO_TELL or not isinstance(kappa, Estimate):
        return Standing.TOO_FEW
    if kappa.high - kappa.low > WIDEST_TO_TELL and kappa.high >= CLOSE:
        return Standing.TOO_FEW
    if kappa.value >= CLOSE and kappa.low >= CLOSE_AT_LEAST:
        return Standing.CLOSE
    return Standing.WEAK if kappa.value < WEAK else Standing.MODERATE


def _at_worst(pair: Pair, standing: Standing) -> Standing:
    kappa = pair.unsettled.kappa_against if pair.unsettled else None
    if kappa is None or standing not in (Standing.CLOSE, Standing.MODERATE):
        return standing
    return min(standing, standing_of(kappa, pair.n), key=list(Standing).index)


def _people(study: Study, pair: Pair) -> tuple[Panel, bool]:
    """On the responses that the rater labelled, if enough of them have two people's labels.

    Ties stay in: without them, two people would always agree.
    """
    ratings = pair.ratings
    everywhere = among_people(ratings, study.lens)
    labelled = ratings.column(pair.a.name) != MISSING
    same = among_people(ratings, study.lens, labelled & study.lens.alongside(ratings, pair.footing))
    if same.n and same.n >= min(_FEWEST_OVERLAPPING, everywhere.n):
        return same, True
    return everywhere, False


def _worst_miss(study: Study, pair: Pair) -> Miss | None:
    counts, shares = np.array(pair.confusion), pair.shares()
    wrong = shares * (1 - np.eye(len(shares)))
    misses = [
        Miss(
            label,
            share=float(wrong[:, code].sum() / shares[:, code].sum()),
            missed=int(counts[:, code].sum() - counts[code, code]),
            actual=int(counts[:, code].sum()),
            instead=pair.labels[int(wrong[:, code].argmax())],
            never_given=not counts[code].any(),
        )
        for code, label in enumerate(pair.labels)
        if counts[:, code].sum() >= _FEWEST_OF_A_CLASS and wrong[:, code].any()
    ]
    worst = max(misses, key=lambda miss: (miss.share, miss.missed), default=None)
    if worst and worst.never_given and _has_given(study, pair.a, worst.label):
        return replace(worst, never_given=False)
    return worst


def _has_given(study: Study, rater: RaterView, label: str) -> bool:
    rater_id = next(each.id for each in study.stored if each.name == rater.name)
    given = select(Label.id).where(Label.rater_id == rater_id, Label.value == label, STANDING)
    with study.workspace.read() as db:
        in_use = Label.rubric_id == current_rubric(db, study.project_id)[0]
        return db.exec(given.where(in_use).limit(1)).first() is not None


def _models_besides(study: Study, checked: list[str | None]) -> list[str]:
    answered = select(Cell.id).join(Response).where(Response.outcome != Outcome.FAILED)
    with study.workspace.read() as db:
        models = select(Model.id, Model.name).where(Model.project_id == study.project_id)
        return [
            name
            for model_id, name in db.exec(models.order_by(col(Model.name))).all()
            if name not in checked
            and db.exec(answered.where(Cell.model_id == model_id).limit(1)).first()
        ]
