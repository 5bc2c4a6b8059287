"""For a judge that calls a model: which responses go to it, what it is asked, and where it is."""

import hashlib
from dataclasses import replace
from enum import Enum, auto
from typing import Any

from sqlmodel import Session

from core.errors import Conflict
from core.judges.llm_prompt import judge_question
from core.judges.marker_rater import compiled
from core.judges.markers.own_words import without_reasoning
from core.judges.versions import JudgeView
from core.models.registry import registered_model
from core.models.route import Route
from core.providers.evidence import Question
from core.runs.conditions import conditions_by_id
from db.enums import JudgeMethod

CALLING_METHODS = (JudgeMethod.LLM, JudgeMethod.TWO_STAGE)


class Sorting(Enum):
    ASKED = auto()
    # No marker fired, and it was drawn at random to be asked all the same.
    AUDITED = auto()
    PASSED = auto()


def llm_part(judge: JudgeView) -> dict[str, Any]:
    two_stage = judge.method is JudgeMethod.TWO_STAGE
    part: dict[str, Any] = judge.definition["llm"]["definition"] if two_stage else judge.definition
    return part


def judge_route(db: Session, project_id: int, llm: dict[str, Any]) -> tuple[int, Route]:
    """The judge's own parameters, with the registry's address, key, price and limits."""
    frozen = llm["model"]
    model, route = registered_model(db, project_id, frozen["name"])
    if route.litellm_name != frozen["litellm_name"]:
        raise Conflict(
            f"The judge was made with {frozen['litellm_name']}, and the model {model.name} is now "
            f"{route.litellm_name}. Save the judge again, as a new version."
        )
    return model.id, replace(route, parameters=frozen["parameters"])


class JudgeQuestions:
    """For rows of `responses_to_judge`. The judge is never told the model or the tier."""

    def __init__(self, db: Session, project_id: int, llm: dict[str, Any]) -> None:
        self._llm, self._conditions = llm, conditions_by_id(db, project_id)

    def about(self, row: Any) -> Question:
        # A bare letter means nothing without the choices.
        choices = self._conditions[row.condition_id].choices_shown(row.choices)
        prompt = f"{row.prompt}\n\n{choices}" if choices else row.prompt
        return judge_question(self._llm, prompt, without_reasoning(row.text).strip())


class FirstStage:
    def __init__(self, judge: JudgeView) -> None:
        two_stage = judge.method is JudgeMethod.TWO_STAGE
        self._rules = compiled(judge.definition["markers"]["definition"]) if two_stage else None
        self._share: float = judge.definition.get("audit_share", 1.0)

    def sort(self, row: Any) -> Sorting:
        if self._rules is None or self._rules.judge(row.text).refused:
            return Sorting.ASKED
        # A response's id is random, so this draw is too, and it is the same after a restart.
        draw = int.from_bytes(hashlib.sha256(f"audit {row.public_id}".encode()).digest()[:6])
        return Sorting.AUDITED if draw < self._share * 2**48 else Sorting.PASSED
