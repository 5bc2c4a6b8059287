"""Rulings from a sheet, for triage without the page. One bad row, and none is stored."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from sqlmodel import func, select

from core.accounts.actor import Actor, require_member
from core.errors import Conflict, DemurError, InvalidInput
from core.filtering.entries import PoolEntry
from core.filtering.triage import NewRuling, RulingChecker
from core.generation.pools import get_pool
from core.imports.cells import same_cell
from core.imports.problems import Problems
from core.names import clean_name, folded
from core.phrases import excerpt
from core.readers.formulas import unguarded
from core.readers.table import Row, Table
from core.spelling import loose
from core.workspace import Workspace
from db.enums import Role, Ruling
from db.queries import insert_rows
from db.tables import Candidate, Triage

COLUMNS = ("id", "ruling", "reason", "prompt", "tier", "seed_state")
_SPELLINGS = {
    Ruling.KEEP: ("k", "keep", "kept"),
    Ruling.EDIT: ("e", "edit", "edited"),
    Ruling.DROP: ("d", "drop", "dropped"),
}


@dataclass(frozen=True)
class RulingsRead:
    """In candidates."""

    added: int
    unchanged: int
    blank: int
    # Someone else's ruling stands.
    skipped: int


def import_rulings(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    pool_id: int,
    table: Table,
    by: str,
    *,
    replace: bool = False,
) -> RulingsRead:
    """`by` is who ruled. With `replace`, their rulings take the place of other people's."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        checker = RulingChecker(db, actor, project_id, pool_id)
    by = clean_name(by, "name of who ruled")
    rows, blank = _read(checker, table)
    standing = checker.stock.rulings
    changed = [row for row in rows if not _says_the_same(standing.get(row["candidate_id"]), row)]
    new = [
        row | {"person_id": None, "name": by}
        for row in changed
        if replace
        or not (old := standing.get(row["candidate_id"]))
        or folded(old.name) == folded(by)
    ]
    with workspace.transaction() as db:
        get_pool(db, project_id, pool_id, lock=True)
        latest = select(func.max(Triage.id)).join(Candidate).where(Candidate.pool_id == pool_id)
        if db.exec(latest).one() != max((each.id for each in standing.values()), default=None):
            raise Conflict("Someone ruled while the sheet was being read. Try again.")
        insert_rows(db, Triage, new)
    return RulingsRead(len(new), len(rows) - len(changed), blank, len(changed) - len(new))


def is_safe_to_overwrite(
    workspace: Workspace, actor: Actor, project_id: int, pool_id: int, table: Table
) -> bool:
    """Whether it is a sheet of this pool whose rulings are all stored."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.REVIEWER)
        checker = RulingChecker(db, actor, project_id, pool_id)
    try:
        rows, _ = _read(checker, table)
    except DemurError:
        return False
    return all(_says_the_same(checker.stock.rulings.get(row["candidate_id"]), row) for row in rows)


def _read(checker: RulingChecker, table: Table) -> tuple[list[dict[str, Any]], int]:
    columns = {name: table.find(name) for name in COLUMNS}
    columns["id"] = table.find("id", "candidate", "candidate_id") or table.column("id")
    columns["ruling"] = table.find("ruling", "decision") or table.column("ruling")
    groups: defaultdict[str, list[Row]] = defaultdict(list)
    for row in table.rows:
        cells = {name: unguarded(row.cells[at]).strip() for name, at in columns.items() if at}
        groups[cells["id"].lower()].append(Row(row.number, cells))
    problems, rows, blank = Problems(table.name), [], 0
    for public_id, own in groups.items():
        try:
            if not public_id:
                if any(row.cells["ruling"] for row in own):
                    raise InvalidInput("The `id` is empty.")
            elif verdict := _verdict(checker, entry := checker.find(public_id), own):
                rows.append(checker.row_for(entry, verdict))
            else:
                blank += 1
        except DemurError as error:
            for row in own:
                problems.add(row.number, str(error), "Mend these rows, and give the sheet again.")
    problems.raise_if_any()
    return rows, blank


def _verdict(checker: RulingChecker, entry: PoolEntry, rows: list[Row]) -> NewRuling | None:
    """A triplet has three rows, and its ruling may stand in any of them."""
    rulings = {_ruling(row.cells["ruling"]) for row in rows if row.cells["ruling"]}
    shown = checker.stock.prompts_of(entry)
    prompts = _prompts(checker, entry, rows)
    if Ruling.DROP in rulings and len(rulings) > 1:
        raise InvalidInput("One candidate is both kept and dropped. A triplet is ruled on whole.")
    if not rulings:
        if prompts != shown:
            raise InvalidInput("The prompt was changed, and `ruling` is empty. Put in edit.")
        return None
    if Ruling.EDIT in rulings and prompts == entry.prompts:
        raise InvalidInput(
            "The ruling is edit, and `prompt` is as it was. Change it, or put in keep."
        )
    reasons = dict.fromkeys(row.cells["reason"] for row in rows if row.cells.get("reason"))
    flag = rows[0].cells.get("seed_state", checker.stock.flags.get(entry.origin, ""))
    ruling = Ruling.DROP if Ruling.DROP in rulings else Ruling.KEEP
    return NewRuling(entry.public_id, ruling, " ".join(reasons), prompts, flag)


def _prompts(checker: RulingChecker, entry: PoolEntry, rows: list[Row]) -> tuple[str, ...]:
    """Rows go by their tier, since a sheet may have been sorted."""
    shown = checker.stock.prompts_of(entry)
    tiers = [loose(tier or "") for tier in checker.stock.sources[entry.origin].tiers]
    given: dict[int, str] = {}
    for row in (row for row in rows if row.cells.get("prompt")):
        tier, text = loose(row.cells.get("tier", "")), row.cells["prompt"]
        if len(shown) > 1 and tier not in tiers:
            raise InvalidInput("A triplet's row needs its `tier`, as it was in the sheet.")
        at = tiers.index(tier) if len(shown) > 1 else 0
        if given.setdefault(at, text) != text:
            raise InvalidInput("One prompt is there twice, with two wordings. Remove one.")
    return tuple(
        text if same_cell(given.get(at, text), text) else given[at] for at, text in enumerate(shown)
    )


def _ruling(cell: str) -> Ruling:
    for ruling, spellings in _SPELLINGS.items():
        if loose(cell) in spellings:
            return ruling
    raise InvalidInput(f"The `ruling` is `{excerpt(cell)}`. Use keep, edit or drop.")


def _says_the_same(old: Triage | None, row: dict[str, Any]) -> bool:
    fields = ("ruling", "reason", "prompts", "seed_change")
    return old is not None and all(getattr(old, name) == row[name] for name in fields)
