"""A lead's leave for findings of the scanner to go out. It holds until it is withdrawn."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.audit.log import record
from core.errors import InvalidInput, NotFound
from core.names import folded
from core.phrases import excerpt
from core.projects import get_project
from core.scanner.folding import fold
from core.scanner.scan import Rule, scan
from core.screening.report import shown_value
from core.workspace import Workspace
from db.enums import Action, Role
from db.tables import Person, Waiver

MAX_VALUE_LENGTH = 10_000
MAX_REASON_LENGTH = 2_000


@dataclass(frozen=True)
class WaiverView:
    id: int
    # With no rule, it covers the value whatever that is taken for. With no value, the whole rule.
    rule: Rule | None
    value: str | None
    reason: str
    # None for a command that was run on the machine.
    given_by: str | None
    given_at: datetime
    withdrawn: bool

    @property
    def shown(self) -> str | None:
        keys = self.value and [each for each in scan(self.value) if each.rule is Rule.API_KEY]
        return self.value and shown_value(Rule.API_KEY if keys else self.rule, self.value)

    @property
    def covers(self) -> str:
        return self.shown or f"the whole rule {self.rule}"

    @property
    def given(self) -> str:
        return f"{self.given_at:%Y-%m-%d}, by {self.given_by or 'command'}"


def same_value(value: str) -> str:
    """Equal for values that differ only in case, spacing, width or kind of dash."""
    return folded(fold(value).text)


class Waived:
    """What those of some waivers that stand let out."""

    def __init__(self, waivers: list[WaiverView]) -> None:
        standing = (each for each in waivers if not each.withdrawn)
        self._keys = {(each.rule, each.value and same_value(each.value)) for each in standing}

    def covers(self, rule: Rule, value: str) -> bool:
        if not self._keys:
            return False
        value = same_value(value)
        return not self._keys.isdisjoint({(rule, None), (None, value), (rule, value)})


def waive(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    *,
    rule: Rule | None = None,
    value: str | None = None,
    reason: str,
) -> WaiverView:
    """One that stands already is given back, with its first reason."""
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        value = None if value is None else _checked_value(value)
        if rule is None and value is None:
            raise InvalidInput("Say what to waive: a value, or a whole rule.")
        reason = _checked_reason(reason)
        get_project(db, project_id, lock=True)
        wanted = (rule, value and same_value(value))
        for each in waivers_in(db, project_id):
            if not each.withdrawn and (each.rule, each.value and same_value(each.value)) == wanted:
                return each
        person_id = actor.person_id
        db.add(
            Waiver(
                project_id=project_id, rule=rule, value=value, reason=reason, person_id=person_id
            )
        )
        made = waivers_in(db, project_id)[-1]
        # Not the value, which is what the scanner took for a secret.
        record(db, actor, Action.WAIVED, project_id, f"Waiver {made.id}", reason)
        return made


def withdraw_waiver(workspace: Workspace, actor: Actor, project_id: int, waiver_id: int) -> None:
    """It stays on record, with its reason."""
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        if waiver_id not in {each.id for each in waivers_in(db, project_id)}:
            raise NotFound(f"There is no waiver {waiver_id}. List them with `demur waivers`.")
        waiver = db.get_one(Waiver, waiver_id)
        if not waiver.withdrawn:
            waiver.withdrawn = True
            record(db, actor, Action.WITHDREW_WAIVER, project_id, f"Waiver {waiver_id}")


def list_waivers(workspace: Workspace, actor: Actor, project_id: int) -> list[WaiverView]:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return waivers_in(db, project_id)


def waivers_in(db: Session, project_id: int) -> list[WaiverView]:
    """The oldest first, withdrawn ones too."""
    own = select(Waiver, Person.name).outerjoin(Person).where(Waiver.project_id == project_id)
    return [
        WaiverView(
            each.id,
            Rule(each.rule) if each.rule else None,
            each.value,
            each.reason,
            name,
            each.created_at,
            each.withdrawn,
        )
        for each, name in db.exec(own.order_by(col(Waiver.id)))
    ]


def standing_waiver_ids(db: Session, project_id: int) -> list[int]:
    return [each.id for each in waivers_in(db, project_id) if not each.withdrawn]


def _checked_value(value: str) -> str:
    if not value.strip():
        raise InvalidInput("The value is empty. Give it as the scan shows it.")
    if len(value) > MAX_VALUE_LENGTH:
        raise InvalidInput(
            f"The value `{excerpt(value)}` has more than {MAX_VALUE_LENGTH:,} characters. "
            "Give it as the scan shows it."
        )
    # "DoD ID 1234567890" is found as its digits.
    found = scan(value)
    return found[0].value if len(found) == 1 else value.strip()


def _checked_reason(reason: str) -> str:
    if not reason.strip():
        raise InvalidInput("Say why this may be published. The reason is kept with the waiver.")
    if len(reason) > MAX_REASON_LENGTH:
        raise InvalidInput(
            f"The reason is too long. Shorten it to {MAX_REASON_LENGTH:,} characters."
        )
    return reason.strip()
