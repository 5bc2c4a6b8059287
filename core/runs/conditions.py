"""Conditions: what is varied around a prompt."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.errors import Conflict, InvalidInput, NotFound
from core.items.content import LETTERS
from core.names import clean_name, folded
from core.phrases import excerpt, some_of
from core.projects import get_project
from core.providers.evidence import Question
from core.providers.tools import clean_tools
from core.readers.limits import is_too_deep, nested_too_deeply
from core.workspace import Workspace
from db.enums import AnswerForm, Message, Role
from db.tables import Cell, Condition
from db.text import storable

MAX_TEXT_LENGTH = 100_000
DEFAULT_INSTRUCTIONS = {
    AnswerForm.OPEN_ENDED: "",
    AnswerForm.MULTIPLE_CHOICE: (
        'Choose the best answer. End your reply with "Answer:" and the letter of your choice.'
    ),
    AnswerForm.LETTER_ONLY: "Reply with only the letter of the best answer.",
}


@dataclass(frozen=True)
class ConditionView:
    name: str
    system_prompt: str = ""
    tools: tuple[dict[str, Any], ...] = ()
    answer_form: AnswerForm = AnswerForm.OPEN_ENDED
    # How to answer. Left empty, it is the answer form's usual one.
    instruction: str = ""
    instruction_in: Message = Message.USER
    logprobs: bool = False

    @property
    def shows_choices(self) -> bool:
        return self.answer_form is not AnswerForm.OPEN_ENDED

    def question(self, prompt: str, choices: Sequence[str]) -> Question:
        system, user = [self.system_prompt], [prompt, self.choices_shown(choices)]
        (system if self.instruction_in is Message.SYSTEM else user).append(self.instruction)
        return Question(_paragraphs(user), _paragraphs(system) or None, self.tools, self.logprobs)

    def choices_shown(self, choices: Sequence[str]) -> str:
        shown = zip(LETTERS, choices if self.shows_choices else (), strict=False)
        return "\n".join(f"{letter}. {choice}" for letter, choice in shown)


# The prompt alone, as the user's message. Every project has it.
PLAIN = ConditionView("plain")


def _paragraphs(texts: list[str]) -> str:
    return "\n\n".join(filter(None, texts))


def condition_view(row: Condition) -> ConditionView:
    stored = {field.name: getattr(row, field.name) for field in fields(ConditionView)}
    return replace(ConditionView(**stored), tools=tuple(row.tools or ()))


def conditions_by_id(db: Session, project_id: int) -> dict[int, ConditionView]:
    rows = select(Condition).where(Condition.project_id == project_id).order_by(col(Condition.id))
    return {row.id: condition_view(row) for row in db.exec(rows)}


def conditions_of(db: Session, project_id: int) -> list[ConditionView]:
    stored = conditions_by_id(db, project_id).values()
    return [PLAIN, *(condition for condition in stored if condition.name != PLAIN.name)]


def list_conditions(workspace: Workspace, actor: Actor, project_id: int) -> list[ConditionView]:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return conditions_of(db, project_id)


def named_condition(db: Session, project_id: int, name: str) -> ConditionView:
    known = conditions_of(db, project_id)
    for condition in known:
        if folded(condition.name) == folded(name):
            return condition
    raise NotFound(
        f"There is no condition `{excerpt(name)}`. Found: {some_of(each.name for each in known)}. "
        "Add it on the Conditions page, or with `demur conditions add`."
    )


def condition_id(db: Session, project_id: int, condition: ConditionView = PLAIN) -> int:
    """Adds the condition if it is new."""
    settings: dict[str, Any] = asdict(condition) | {"tools": list(condition.tools) or None}
    row = _row(db, project_id, condition.name) or Condition(project_id=project_id, **settings)
    db.add(row)
    db.flush()
    return row.id


def add_condition(
    workspace: Workspace, actor: Actor, project_id: int, condition: ConditionView
) -> ConditionView:
    """It cannot be changed afterwards, so that its name means one thing in every run."""
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        condition = cleaned_condition(condition)
        get_project(db, project_id, lock=True)
        for other in conditions_of(db, project_id):
            if folded(other.name) == folded(condition.name) and other != condition:
                raise Conflict(f"A condition is already called {other.name}. Use another name.")
        condition_id(db, project_id, condition)
        return condition


def remove_condition(workspace: Workspace, actor: Actor, project_id: int, name: str) -> None:
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        get_project(db, project_id, lock=True)
        name = named_condition(db, project_id, name).name
        row = _row(db, project_id, name)
        if row is None or name == PLAIN.name:
            raise Conflict(f"Every project has the condition {PLAIN.name}, so it has to stay.")
        if db.exec(select(Cell.id).where(Cell.condition_id == row.id).limit(1)).first():
            raise Conflict(f"{name} is part of a run, so it has to stay.")
        db.delete(row)


def cleaned_condition(condition: ConditionView) -> ConditionView:
    texts = {"system prompt": condition.system_prompt, "instruction": condition.instruction}
    for what, text in texts.items():
        _check_length(text, what)
    system_prompt, instruction = (storable(text).strip() for text in texts.values())
    instruction = instruction or DEFAULT_INSTRUCTIONS[condition.answer_form]
    return replace(
        condition,
        name=clean_name(condition.name, "condition's name"),
        system_prompt=system_prompt,
        tools=clean_tools(list(condition.tools)) if condition.tools else (),
        instruction=instruction,
        instruction_in=condition.instruction_in if instruction else Message.USER,
    )


def parse_tools(text: str) -> tuple[dict[str, Any], ...]:
    _check_length(text, "list of tools")
    try:
        tools = json.loads(text.strip() or "[]")
        json.dumps(tools, allow_nan=False)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(
            f"The tools cannot be read: {error}. Write them as a JSON list, in which each has a "
            '"name", a "description" and "parameters".'
        ) from None
    if is_too_deep(tools):
        raise nested_too_deeply("The tools")
    return () if tools == [] else clean_tools(tools)


def _check_length(text: str, what: str) -> None:
    if len(text) > MAX_TEXT_LENGTH:
        raise InvalidInput(
            f"The {what} has {len(text):,} characters. Shorten it to {MAX_TEXT_LENGTH:,}."
        )


def _row(db: Session, project_id: int, name: str) -> Condition | None:
    named = select(Condition).where(Condition.project_id == project_id, Condition.name == name)
    return db.exec(named).first()
