"""A label set with its definitions and keys. The built-in ones are the TOML files beside this."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlmodel import Session, col, select

from core.errors import InvalidInput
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
        )

    @property
    def label_names(self) -> tuple[str, ...]:
        return tuple(label.name for label in self.labels)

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
    ).one()
    return latest.id, Rubric.parse(latest.definition)
