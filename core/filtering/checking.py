"""The checks that need no model: form, the scanner, and duplicates by wording."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

from sqlalchemy import bindparam, update
from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.duplicates.nearest import nearest
from core.filtering.comparands import project_prompts, project_stamp
from core.filtering.form import form_problem
from core.filtering.neighbours import ComparedCandidate, compare
from core.filtering.stages import OVERSIZED
from core.generation.briefs import SOURCE_COLUMNS, Sources
from core.generation.pools import get_pool
from core.generation.prompts import Source
from core.items.content import MAX_TEXT_LENGTH
from core.prose.words import words
from core.scanner.scan import scan
from core.workspace import Workspace
from db.enums import Role
from db.queries import columns, in_batches, insert_rows
from db.tables import Brief, Candidate, Check, Pool
from db.tables.columns import now


def check_pool(workspace: Workspace, actor: Actor, project_id: int, pool_id: int) -> None:
    """Checks what is new, and compares the rest again if the project's items have changed."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        get_pool(db, project_id, pool_id)
    with pool_turn(workspace, pool_id):
        with workspace.read() as db:
            pool = db.get_one(Pool, pool_id)
            stamp, new = project_stamp(db, pool), _unchecked(db, pool)
            new_items = stamp != (pool.compared or {}).get("wording")
            if not (new or new_items):
                return
            sources, items = Sources(db, project_id, new), project_prompts(db, pool)
            checked = db.exec(checks_in(pool_id, Check.wording)).all()
        in_order = [*checked, *((row.id, row.prompts, None) for row in new)]
        compared = [
            ComparedCandidate(id_, _cut(prompts), before) for id_, prompts, before in in_order
        ]
        found = compare(nearest, compared, items, new_items=new_items)
        for some in in_batches(new):
            rows = [
                _own_faults(row.prompts, sources.source(row))
                | {"candidate_id": row.id, "wording": found.pop(row.id)}
                for row in some
            ]
            with workspace.transaction() as db:
                insert_rows(db, Check, rows)
        store_comparisons(workspace, pool_id, "wording", found, stamp)


def pool_turn(workspace: Workspace, pool_id: int) -> AbstractContextManager[None]:
    """One at a time adds checks, since their order decides which of two duplicates stays."""
    return workspace.turn(f"pool-{pool_id}")


def checks_in(pool_id: int, found: Any) -> Any:
    """The rows of `ComparedCandidate`."""
    checks = select(Candidate.id, Candidate.prompts, found).join(Check)
    return checks.where(Candidate.pool_id == pool_id).order_by(col(Check.id))


def store_comparisons(
    workspace: Workspace, pool_id: int, by: str, found: Mapping[int, dict[str, Any]], stamp: str
) -> None:
    change = update(Check).where(col(Check.candidate_id) == bindparam("candidate"))
    for some in in_batches(found):
        with workspace.transaction() as db:
            db.connection().execute(change, [{"candidate": id_, by: found[id_]} for id_ in some])
    with workspace.transaction() as db:
        pool = db.get_one(Pool, pool_id, with_for_update={"key_share": True})
        # The time tells whoever holds the pool in memory to read it again.
        pool.compared = (pool.compared or {}) | {by: stamp, "at": now().isoformat()}


def first_finding(prompts: Sequence[str]) -> str | None:
    return next((found.looks_like for prompt in prompts for found in scan(prompt)), None)


def _unchecked(db: Session, pool: Pool) -> list[Any]:
    query = columns(id=Candidate.id, prompts=Candidate.prompts).add_columns(*SOURCE_COLUMNS)
    checked = select(Check.id).where(Check.candidate_id == Candidate.id).exists()
    new = query.join_from(Candidate, Brief).where(Candidate.pool_id == pool.id, ~checked)
    return list(db.exec(new.order_by(Candidate.id)))


def _own_faults(whole: Sequence[str], source: Source) -> dict[str, Any]:
    prompts = _cut(whole)
    rule: str | None = None
    detail = None
    topic = source.category or ""
    context = "" if source.seeds else f"{topic} {source.description} {source.scenario}"
    if (longest := max(map(len, whole))) > MAX_TEXT_LENGTH:
        rule, detail = OVERSIZED, f"It has {longest:,} characters, which no item can hold."
    elif problem := form_problem(prompts, source.seeds, context=context, topic=topic):
        rule, detail = problem.rule, problem.detail
    counts = [len(words(prompt)) for prompt in prompts]
    return {
        "fewest_words": min(counts),
        "most_words": max(counts),
        "form_rule": rule,
        "form_problem": detail,
        "finding": first_finding(prompts),
    }


def _cut(prompts: Sequence[str]) -> list[str]:
    return [prompt[:MAX_TEXT_LENGTH] for prompt in prompts]
