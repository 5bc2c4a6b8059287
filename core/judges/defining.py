"""Making a judge, or a new version of one. `training` makes the learned ones."""

import json
from collections.abc import Mapping, Sequence
from math import isfinite
from typing import Any

from sqlmodel import Session

from core.accounts.actor import Actor, require_member
from core.errors import InvalidInput, NotFound
from core.judges import markers
from core.judges.llm_prompt import default_instructions, prompt_definition
from core.judges.marker_rater import add_marker_version, compiled, marker_rater, newest_marker_id
from core.judges.versions import JudgeView, add_version, named_judge
from core.labeling.raters import raters_of
from core.models.registry import registered_model
from core.names import folded
from core.phrases import excerpt, some_of
from core.projects import get_project
from core.providers.loose_json import storable_json
from core.readers.limits import nested_too_deeply
from core.workspace import Workspace
from db.enums import JudgeMethod, RaterKind, Role, Say
from db.tables import Rater
from db.text import storable

MAX_INSTRUCTIONS_LENGTH = 50_000
DEFAULT_AUDIT_SHARE = 0.05


def marker_definition(workspace: Workspace, actor: Actor, project_id: int) -> dict[str, Any]:
    """The phrases that label the project's next response."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        made = newest_marker_id(db, project_id)
        return marker_rater(db, project_id).definition if made else markers.definition()


def parse_marker_definition(text: str) -> dict[str, Any]:
    """The definition itself, or the whole of what `demur judges show --json` printed."""
    try:
        given = storable_json(json.loads(text))
    except RecursionError:
        raise nested_too_deeply("The marker rules") from None
    except ValueError as error:
        raise InvalidInput(f"The marker rules are not JSON: {error}. Mend the file.") from None
    definition = given.get("definition", given) if isinstance(given, dict) else given
    compiled(definition)
    return {key: definition[key] for key in markers.definition() if key in definition}


def save_markers(
    workspace: Workspace, actor: Actor, project_id: int, definition: dict[str, Any]
) -> JudgeView:
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        compiled(definition)
        get_project(db, project_id, lock=True)
        return add_marker_version(db, project_id, definition)


def save_llm_judge(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    name: str,
    model: str,
    instructions: str | None = None,
) -> JudgeView:
    """With no instructions, they are built from the rubric."""
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        get_project(db, project_id, lock=True)
        definition = llm_definition(db, project_id, model, instructions)
        return add_version(db, project_id, name, JudgeMethod.LLM, definition)


def llm_definition(
    db: Session, project_id: int, model: str, instructions: str | None
) -> dict[str, Any]:
    rubric = get_project(db, project_id).rubric
    text = default_instructions(rubric) if instructions is None else instructions
    text = storable(text).replace("\r\n", "\n").strip()
    if not 0 < len(text) <= MAX_INSTRUCTIONS_LENGTH:
        raise InvalidInput(
            f"The instructions have {len(text):,} characters. "
            f"Write from 1 to {MAX_INSTRUCTIONS_LENGTH:,}."
        )
    row, route = registered_model(db, project_id, model)
    # No address or key variable: a definition goes into releases.
    called = {"name": row.name, "litellm_name": route.litellm_name, "parameters": route.parameters}
    return {"model": called} | prompt_definition(text, rubric)


def save_two_stage(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    name: str,
    llm: str,
    audit_share: float = DEFAULT_AUDIT_SHARE,
) -> JudgeView:
    """Its first stage is the project's markers as they stand."""
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        if not (isfinite(audit_share) and 0 < audit_share <= 1):
            raise InvalidInput(
                "The audit share must be above 0 and at most 1, such as 0.05. "
                "With no audit, nobody can know what the markers miss."
            )
        get_project(db, project_id, lock=True)
        second = named_judge(db, project_id, llm, JudgeMethod.LLM)
        definition = {
            "markers": _part(db.get_one(Rater, marker_rater(db, project_id).id)),
            "llm": _part(db.get_one(Rater, second.id)),
            "audit_share": audit_share,
        }
        return add_version(db, project_id, name, JudgeMethod.TWO_STAGE, definition)


def possible_members(workspace: Workspace, actor: Actor, project_id: int) -> list[str]:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return [rater.name for rater in _possible_members(db, project_id).values()]


def save_council(
    workspace: Workspace, actor: Actor, project_id: int, name: str, members: Sequence[str]
) -> JudgeView:
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        get_project(db, project_id, lock=True)
        marker_rater(db, project_id)
        possible = _possible_members(db, project_id)
        for member in members:
            if folded(member) not in possible:
                found = some_of(rater.name for rater in possible.values())
                raise NotFound(f"No judge `{excerpt(member)}` can sit on it. Found: {found}.")
        wanted = set(map(folded, members))
        chosen = [rater for key, rater in possible.items() if key in wanted]
        if len(chosen) < 2:
            raise InvalidInput("A council needs two judges or more. An odd number ties least.")
        definition = {
            "members": [_part(rater) for rater in chosen],
            "rule": "A strict majority of the votes cast, of which there must be two or more.",
        }
        only_rules = all(rater.kind is RaterKind.RULE for rater in chosen)
        kind = RaterKind.RULE if only_rules else RaterKind.MODEL
        return add_version(db, project_id, name, JudgeMethod.COUNCIL, definition, kind)


def _possible_members(db: Session, project_id: int) -> Mapping[str, Rater]:
    """Demur's judges, and imported columns of a judge's labels."""
    return {
        folded(rater.name): rater
        for rater in raters_of(db, project_id)
        if rater.say is Say.NONE and rater.method is not JudgeMethod.COUNCIL
    }


def _part(rater: Rater) -> dict[str, Any]:
    """Whole, so that a judge's own definition says all of how it decides."""
    return {"name": rater.name, "method": rater.method, "definition": rater.definition}
