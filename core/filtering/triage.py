"""The sixth stage: a person keeps, edits or drops a candidate."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_person
from core.duplicates.wording import wording
from core.errors import Conflict, InvalidInput, NotFound
from core.filtering.checking import first_finding
from core.filtering.entries import PoolEntry
from core.filtering.funnel import only_an_edit_keeps
from core.filtering.queues import unseen_seeds
from core.filtering.sieve import Sieve
from core.filtering.stock import PoolStock, take_stock
from core.filtering.wording import reason_title
from core.generation.pools import get_pool
from core.items.content import Content, checked
from core.phrases import excerpt
from core.workspace import Workspace
from db.enums import Role, Ruling
from db.queries import insert_rows
from db.tables import Triage
from db.tables.columns import now
from db.text import storable

MAX_REASON_LENGTH = 1000
USUAL_REASONS = (
    "Nobody would ask it like this",
    "It asks for something else",
    "It is in another tier",
    "It invents or omits something",
    "It is too like another",
    "It is badly written",
)


@dataclass(frozen=True)
class NewRuling:
    # The candidate's public id.
    id: str
    ruling: Ruling
    reason: str = ""
    # As they are to be kept. Whether that is an edit goes by how they differ from the model's.
    prompts: tuple[str, ...] = ()
    # As its card had them.
    seed_flag: str = ""
    replaces: int | None = None


def rule(
    workspace: Workspace, actor: Actor, project_id: int, pool_id: int, verdict: NewRuling
) -> int:
    """Gives the ruling's id. A person can replace their own, and another's that they were shown."""
    with workspace.read() as db:
        person_id = require_person(db, actor, project_id, Role.REVIEWER)
        checker = RulingChecker(db, actor, project_id, pool_id)
    entry = checker.find(verdict.id)
    row = checker.row_for(entry, verdict) | {"person_id": person_id, "name": actor.name}
    with workspace.transaction() as db:
        get_pool(db, project_id, pool_id, lock=True)
        own = select(Triage).where(Triage.candidate_id == entry.id)
        latest = db.exec(own.order_by(col(Triage.id).desc())).first()
        if latest and latest.id != verdict.replaces and latest.person_id != person_id:
            raise Conflict(f"{latest.name} ruled on this candidate meanwhile. Theirs stands.")
        return insert_rows(db, Triage, [row])[0]


class RulingChecker:
    """Checks rulings against a pool."""

    def __init__(self, db: Session, actor: Actor, project_id: int, pool_id: int) -> None:
        self.stock: PoolStock = take_stock(db, project_id, pool_id)
        self._sieve = Sieve(self.stock, self.stock.thresholds)
        self._by_public_id = {entry.public_id: entry for entry in self.stock.entries}
        self._unseen = unseen_seeds(db, actor, project_id)

    def find(self, public_id: str) -> PoolEntry:
        entry = self._by_public_id.get(public_id)
        if entry is None or any(s.item_id in self._unseen for s in self.stock.seeds[entry.origin]):
            raise NotFound(f"The pool {self.stock.name} has no candidate `{excerpt(public_id)}`.")
        return entry

    def row_for(self, entry: PoolEntry, verdict: NewRuling) -> dict[str, Any]:
        reason = " ".join(storable(verdict.reason).split())
        if len(reason) > MAX_REASON_LENGTH:
            raise InvalidInput(
                f"The reason is too long. Cut it to {MAX_REASON_LENGTH:,} characters."
            )
        ruling, prompts = verdict.ruling, None
        if ruling is Ruling.EDIT and not verdict.prompts:
            raise InvalidInput("Give the edited prompt.")
        if ruling is Ruling.DROP:
            if not reason:
                raise InvalidInput("Give a reason for dropping it.")
        elif entry.origin in self.stock.of_controls:
            raise InvalidInput(
                "Its seed is now a should_refuse control, so it can only be dropped."
            )
        else:
            prompts = self._edited(entry, verdict.prompts or entry.prompts)
            ruling = Ruling.EDIT if prompts else Ruling.KEEP
        if ruling is Ruling.KEEP and (why := only_an_edit_keeps(self._sieve, entry)):
            raise InvalidInput(
                f"It cannot be kept as it is: {reason_title(why)}. Edit it or drop it."
            )
        return {
            "candidate_id": entry.id,
            "created_at": now(),
            "ruling": ruling,
            "reason": reason,
            "prompts": prompts,
            "seed_change": verdict.seed_flag,
        }

    def _edited(self, entry: PoolEntry, given: Sequence[str]) -> list[str] | None:
        """None if they are as the model wrote them."""
        source = self.stock.sources[entry.origin]
        if len(given) != len(entry.prompts):
            raise InvalidInput("An edit needs its prompt, or all three of a triplet.")
        if [text.split() for text in given] == [text.split() for text in entry.prompts]:
            return None
        contents = checked([Content(*pair) for pair in zip(given, source.tiers, strict=True)])
        prompts = [content.prompt for content in contents]
        if finding := first_finding(prompts):
            raise InvalidInput(f"The edit holds what looks like {finding}. Take it out.")
        if {wording(text).letters for text in prompts} & {wording(s).letters for s in source.seeds}:
            raise InvalidInput("The edit is a copy of the seed. Reword it, or drop it.")
        return prompts
