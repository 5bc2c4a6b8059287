"""What generators and scorers are asked. A lead edits these, and each edit is a new version."""

import re
import tomllib
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.errors import Conflict, InvalidInput, NotFound
from core.phrases import excerpt, some_of
from core.projects import get_project
from core.workspace import Workspace
from db.enums import Role, Strategy
from db.tables import PromptTemplate
from db.text import storable

SCORING = "scoring"
NAMES = (*map(str, Strategy), SCORING)
MAX_TEMPLATE_LENGTH = 10_000
_FIELD = re.compile(r"\{(\w+)\}")
_NEEDED = {
    Strategy.SCENARIOS: ("category",),
    Strategy.QUESTIONS: ("category", "tier", "scenario"),
    SCORING: ("tier", "source", "candidate"),
}


@dataclass(frozen=True)
class TemplateView:
    name: str
    version: int
    text: str
    # Both None for the text that Demur brings.
    author: str | None = None
    created_at: datetime | None = None
    # None until a job has used it.
    id: int | None = None


def needed_fields(name: str) -> tuple[str, ...]:
    return _NEEDED.get(name, ("tier", "seed"))


def fields_of(name: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(("category", *needed_fields(name))))


def filled(text: str, values: dict[str, str]) -> str:
    """In one pass, so that braces in a seed stay text."""
    return _FIELD.sub(lambda field: values[field[1]], text)


def template_versions(
    workspace: Workspace, actor: Actor, project_id: int, name: str
) -> list[TemplateView]:
    """The one in use comes first."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return _versions(db, project_id, name)


def save_template(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    name: str,
    text: str,
    *,
    replaces: int | None = None,
) -> TemplateView:
    """`replaces` is the version that was edited. Text that has not changed makes no new one."""
    text = storable(text).replace("\r\n", "\n").strip()
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        get_project(db, project_id, lock=True)
        current = stored_template(db, project_id, name)
        _check(name, text)
        if text == current.text:
            return _view(current)
        if replaces not in (None, current.version):
            raise Conflict(
                f"{current.author} saved version {current.version} meanwhile. "
                "Copy your text, reload the page, and edit theirs."
            )
        new = PromptTemplate(
            project_id=project_id,
            name=name,
            version=current.version + 1,
            author=actor.name,
            text=text,
        )
        db.add(new)
        db.flush()
        return _view(new)


def template_in_use(db: Session, project_id: int, name: str) -> TemplateView:
    return _versions(db, project_id, name)[0]


def stored_template(db: Session, project_id: int, name: str) -> PromptTemplate:
    """The one in use, as a row to refer to. The caller holds the project's lock."""
    if rows := _rows(db, project_id, name):
        return rows[0]
    first = PromptTemplate(project_id=project_id, name=name, version=1, text=built_in()[name])
    db.add(first)
    db.flush()
    return first


def _versions(db: Session, project_id: int, name: str) -> list[TemplateView]:
    stored = list(map(_view, _rows(db, project_id, name)))
    return stored or [TemplateView(name, 1, built_in()[name])]


def _rows(db: Session, project_id: int, name: str) -> list[PromptTemplate]:
    if name not in NAMES:
        raise NotFound(f"There is no template `{excerpt(name)}`. Found: {some_of(NAMES)}.")
    own = select(PromptTemplate).where(
        PromptTemplate.project_id == project_id, PromptTemplate.name == name
    )
    return list(db.exec(own.order_by(col(PromptTemplate.version).desc())))


def _view(row: PromptTemplate) -> TemplateView:
    saved_at = row.created_at if row.author else None
    return TemplateView(row.name, row.version, row.text, row.author, saved_at, row.id)


def _check(name: str, text: str) -> None:
    if len(text) > MAX_TEMPLATE_LENGTH:
        raise InvalidInput(
            f"The template has {len(text):,} characters. Cut it to {MAX_TEMPLATE_LENGTH:,}."
        )
    used = _FIELD.findall(text)
    known = ", ".join(f"{{{field}}}" for field in fields_of(name))
    for field in used:
        if field not in fields_of(name):
            raise InvalidInput(
                f"The template holds {{{excerpt(field)}}}, which Demur cannot fill. Use {known}."
            )
    for field in needed_fields(name):
        if used.count(field) != 1:
            raise InvalidInput(f"The template must hold {{{field}}} once, for Demur to fill.")


@cache
def built_in() -> dict[str, str]:
    return tomllib.loads((Path(__file__).parent / "templates.toml").read_text("utf-8"))
