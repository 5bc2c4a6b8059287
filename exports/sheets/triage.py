"""Candidates as a sheet to rule in. Like the desk, it shows no score and no model's name."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from core.accounts.actor import Actor, require_member
from core.errors import DemurError, InvalidInput
from core.filtering.queues import Card, deal, first_queue
from core.filtering.rulings_file import COLUMNS, is_safe_to_overwrite
from core.filtering.stages import Queue
from core.items.content import MAX_TEXT_LENGTH
from core.readers.read import read_table
from core.readers.table import ReadOptions
from core.workspace import Workspace
from db.enums import Role
from exports.sheets.columns import Column
from exports.sheets.downloads import kind_of, save_whole
from exports.sheets.workbook import TextWorkbook
from exports.sheets.writing import Kind, csv_sheet

_COLUMNS = (
    Column("id", 18, "Leave it as it is. A triplet's three rows share one.", fixed=True),
    Column("seed", 55, "What the candidate was made from.", fixed=True),
    Column("prompt", 55, "The candidate. To edit it, change it here."),
    Column("ruling", 10, "keep, edit or drop. For a triplet, one of its rows is enough."),
    Column("reason", 30, "Needed for a drop."),
    Column("tier", 12, "The candidate must be in this tier.", fixed=True),
    Column("category", 28, "Only shown.", fixed=True),
    Column("note", 36, "Only shown.", fixed=True),
    Column("seed_state", 14, "Leave it as it is.", fixed=True),
)


def check_sheet_path(
    workspace: Workspace, actor: Actor, project_id: int, pool_id: int, path: Path
) -> None:
    """A slip between writing a sheet and reading it must not cost someone's rulings."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.REVIEWER)
    if not path.is_file() or not path.stat().st_size:
        return
    with suppress(DemurError):
        table = read_table(path, ReadOptions(), expected=COLUMNS)
        if is_safe_to_overwrite(workspace, actor, project_id, pool_id, table):
            return
    raise InvalidInput(
        f"{path} holds rulings or other data that this pool does not have. "
        "Read it with --rulings, or name another file."
    )


def save_triage_sheet(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    pool_id: int,
    queue: Queue | None,
    path: Path,
) -> tuple[Queue, int]:
    """With no queue, an unfinished sample or else the kept. Gives which, and how many it holds."""
    where = (workspace, actor, project_id, pool_id)
    queue = queue or first_queue(deal(*where, None).left)
    if not (cards := deal(*where, queue).cards):
        raise InvalidInput(f"Nothing waits for a ruling in the queue '{queue}'.")
    save_whole(path, triage_sheet(cards, kind_of(path)))
    return queue, len(cards)


def triage_sheet(cards: Iterable[Card], kind: Kind) -> bytes:
    rows = (row for card in cards for row in _rows(card))
    if kind == "csv":
        return csv_sheet(_COLUMNS, rows)
    book = TextWorkbook(())
    book.add_table("Candidates", _COLUMNS, rows)
    return book.finish()


def _rows(card: Card) -> Iterator[list[str]]:
    source = card.source
    for at, (prompt, tier) in enumerate(zip(card.prompts, source.tiers, strict=True)):
        seed = source.seeds[at] if source.seeds else source.scenario or ""
        today = f"It now reads: {card.seeds_today[at]}" if card.seeds_today else ""
        notes = [
            card.seed_note,
            today if card.seeds_today != source.seeds else "",
            card.dropped_for,
        ]
        # A blank stands for the prompt as it is, and no cell could hold one that is oversized.
        yield [
            *(card.id, seed, prompt if len(prompt) <= MAX_TEXT_LENGTH else "", "", ""),
            *(tier or "", source.category or "", " ".join(filter(None, notes)), card.seed_flag),
        ]
