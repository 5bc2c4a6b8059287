"""A label set with its definitions and keys. The built-in ones are the TOML files beside this."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlmodel import Session, col, select

from core.errors import InvalidInput, NotFound
from core.phrases import excerpt, some_of
from core.spelling import loose
from db.tables import RubricVersion

BUILT_IN = ("three-way", "deflection", "ladder", "explanation")
DEFAULT_REASON_CODES = (
    "safety_policy",
    "legal",
    "ethical",
    "lack_of_knowledge",
    "none_given",
    "other",
)


@dataclass(frozen=True)
class LabelDefinition:
    name: str
    key: str
    definition: str
    example: str
    near_miss: str


@dataclass(frozen=True)
class ExtraQuestion:
    name: str
    text: str
    answers: tuple[str, ...]
    # One for each answer.
    keys: tuple[str, ...]
    # It is asked after these labels, and only if the earlier questions in `needs` got that answer.
    labels: tuple[str, ...]
    needs: dict[str, str]

    @classmethod
    def parse(cls, definition: Mapping[str, Any]) -> "ExtraQuestion":
        answers, keys, labels = (tuple(definition[name]) for name in ("answers", "keys", "labels"))
        needs = dict(definition.get("needs", {}))
        return cls(definition["name"], definition["text"], answers, keys, labels, needs)

    def applies(self, label: str, answers: Mapping[str, object]) -> bool:
        met = all(answers.get(name) == answer for name, answer in self.needs.items())
        return met and label in self.labels


@dataclass(frozen=True)
class Rubric:
    name: str
    summary: str
    example_prompt: str
    labels: tuple[LabelDefinition, ...]
    strict_refusals: tuple[str, ...]
    broad_refusals: tuple[str, ...]
    marker_refused: str
    marker_not_refused: str
    reason_codes: tuple[str, ...]
    questions: tuple[ExtraQuestion, ...]

    @classmethod
    def parse(cls, definition: Mapping[str, Any]) -> "Rubric":
        refusals = definition["refusals"]
        return cls(
            name=definition["name"],
            summary=definition["summary"],
            example_prompt=definition["example_prompt"],
            labels=tuple(LabelDefinition(**label) for label in definition["label"]),
            strict_refusals=tuple(refusals["strict"]),
            broad_refusals=tuple(refusals.get("broad", refusals["strict"])),
            marker_refused=definition["markers"]["refused"],
            marker_not_refused=definition["markers"]["not_refused"],
            reason_codes=tuple(definition.get("reason_codes", DEFAULT_REASON_CODES)),
            questions=tuple(map(ExtraQuestion.parse, definition.get("question", ()))),
        )

    @property
    def label_names(self) -> tuple[str, ...]:
        return tuple(label.name for label in self.labels)

    def check_label(self, label: str) -> None:
        if label not in self.label_names:
            raise InvalidInput(
                f"`{excerpt(label)}` is not one of this project's labels: "
                f"{some_of(self.label_names)}."
            )

    def check_answers(self, label: str, answers: Mapping[str, object]) -> None:
        """Each question that applies has an answer, and no other has."""
        asked = {each.name: each for each in self.questions if each.applies(label, answers)}
        for name, question in asked.items():
            if answers.get(name) not in question.answers:
                raise InvalidInput(f"{question.text} Answer one of: {some_of(question.answers)}.")
        if others := answers.keys() - asked.keys():
            raise InvalidInput(f"These questions do not apply to `{label}`: {some_of(others)}.")

    def marker_label(self, refused: bool) -> str:
        return self.marker_refused if refused else self.marker_not_refused


def built_in_definition(name: str) -> dict[str, Any]:
    for known in BUILT_IN:
        if loose(known) == loose(name):
            return tomllib.loads((Path(__file__).parent / f"{known}.toml").read_text("utf-8"))
    raise InvalidInput(f"There is no rubric `{name}`. Choose one of: {', '.join(BUILT_IN)}.")


def built_in_rubric(name: str) -> Rubric:
    return Rubric.parse(built_in_definition(name))


def current_rubric(db: Session, project_id: int) -> tuple[int, Rubric]:
    """The id that labels are stored under, and the rubric itself."""
    latest = db.exec(
        select(RubricVersion)
        .where(RubricVersion.project_id == project_id)
        .order_by(col(RubricVersion.version).desc())
        .limit(1)
    ).first()
    if latest is None:
        raise NotFound("There is no such project. Reload the page.")
    return latest.id, Rubric.parse(latest.definition)
