"""Where a judge rates a model of its own developer, which it may favour."""

from dataclasses import dataclass
from typing import Any

from sqlmodel import Session, col, select

from core.judges.scope import rater_among
from core.judges.stages import llm_part
from core.judges.starting import calling_judges
from core.judges.versions import JudgeView
from core.models.registry import models_of
from core.phrases import count_of, some_of
from core.spelling import loose
from db.enums import JudgmentStatus
from db.queries import count_rows
from db.tables import Cell, Judgment, Model, Response


@dataclass(frozen=True)
class OwnModel:
    judge: str
    model: str
    # None where it is the very same model, and no developer is given.
    developer: str | None
    responses: int


@dataclass(frozen=True)
class Kinship:
    own_models: list[OwnModel]
    # Judging or judged, and with no developer to compare.
    unknown: list[str]

    @property
    def warnings(self) -> list[str]:
        found = [
            f"{own.judge} labelled {count_of(own.responses, 'response')} of {own.model}, "
            + (f"and {own.developer} makes both." if own.developer else "which is its own model.")
            + " A judge may favour its own kind."
            for own in self.own_models
        ]
        unchecked = f"No developer is given for {some_of(self.unknown)}, so this is not checked."
        return found + (
            [f"A judge may favour its own developer's models. {unchecked}"] if self.unknown else []
        )


def kinship_of(db: Session, project_id: int, judge: JudgeView, among: Any = None) -> Kinship:
    """`among` is a query for the ids of the responses that count. By default, all do."""
    models = {model.id: model for model in models_of(db, project_id)}
    by_name = {model.name: model for model in models.values()}
    own_models, unknown = [], set[str]()
    for each in calling_judges(db, project_id, judge):
        judging = by_name[llm_part(each)["model"]["name"]]
        # Model by model, since most are neither kin nor unknown, and need no count.
        for _, judged in sorted(models.items()):
            rated = _rated(each, judged, among)
            nameless = {model.name for model in (judging, judged) if not model.developer}
            if _are_kin(judging, judged):
                if count := count_rows(db, rated):
                    own_models.append(OwnModel(each.name, judged.name, judging.developer, count))
            elif nameless - unknown and db.exec(rated.limit(1)).first():
                unknown |= nameless
    return Kinship(own_models, sorted(unknown))


def _rated(judge: JudgeView, model: Model, among: Any) -> Any:
    query = select(Judgment.id).join(Response).join(Cell).where(Cell.model_id == model.id)
    query = query.where(
        rater_among(Judgment.rater_id, [judge.id]), Judgment.status == JudgmentStatus.LABELLED
    )
    return query if among is None else query.where(col(Response.id).in_(among))


def _are_kin(judging: Model, judged: Model) -> bool:
    if judging.developer and judged.developer:
        return loose(judging.developer) == loose(judged.developer)
    return judging.litellm_name == (judged.litellm_name or judged.name)
