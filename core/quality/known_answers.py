"""The practice round and the hidden checks. None is edited: it is retired, and another added."""

from collections import Counter
from dataclasses import dataclass
from random import Random

from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_member
from core.errors import Conflict, InvalidInput, NotFound
from core.labeling.remarks import clean_note
from core.phrases import excerpt
from core.projects import ProjectView, get_project
from core.quality.eligible import (
    EligibleResponse,
    choose_settled,
    declined_by,
    eligible_response,
    readable_response,
)
from core.quality.scoring import check_marks, practice_marks
from core.workspace import Workspace
from db.enums import KnownUse, Role
from db.queries import columns
from db.tables import Cell, KnownAnswer, Response, Revision

MOST = {KnownUse.PRACTICE: 50, KnownUse.CHECK: 500}
NOUNS = {KnownUse.PRACTICE: "practice response", KnownUse.CHECK: "hidden check"}


@dataclass(frozen=True)
class KnownAnswerView:
    response: str
    use: KnownUse
    label: str
    explanation: str
    # Both are None in a tier that the lead has opted out of.
    prompt: str | None
    text: str | None
    # These count people.
    met: int
    right: int

    @property
    def doubtful(self) -> bool:
        """When most of two people or more miss it, the answer itself may be wrong."""
        return self.met >= 2 and 2 * self.right < self.met


def list_known_answers(
    workspace: Workspace, actor: Actor, project_id: int
) -> list[KnownAnswerView]:
    """Those in use. Practice comes first, in the order in which people meet it."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        project = get_project(db, project_id)
        marks = {
            KnownUse.PRACTICE: practice_marks(db, project),
            KnownUse.CHECK: check_marks(db, project),
        }
        tally = Counter((use, each.response_id, each.right) for use in marks for each in marks[use])
        query = columns(
            id=Response.id,
            response=Response.public_id,
            use=KnownAnswer.use,
            label=KnownAnswer.label,
            explanation=KnownAnswer.explanation,
            prompt=Revision.prompt,
            text=Response.text,
            declined=declined_by(db, actor),
        )
        query = query.select_from(KnownAnswer).join(Response).join(Cell).join(Revision)
        query = query.where(KnownAnswer.project_id == project_id, ~col(KnownAnswer.retired))
        in_order = query.order_by(KnownAnswer.use != KnownUse.PRACTICE, KnownAnswer.id)
        return [
            KnownAnswerView(
                row.response,
                KnownUse(row.use),
                row.label,
                row.explanation,
                prompt=None if row.declined else row.prompt,
                text=None if row.declined else row.text,
                met=tally[row.use, row.id, True] + tally[row.use, row.id, False],
                right=tally[row.use, row.id, True],
            )
            for row in db.connection().execute(in_order)
        ]


def add_known_answer(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    response: str,
    use: KnownUse,
    label: str | None = None,
    explanation: str = "",
    *,
    replace: bool = False,
) -> tuple[str, EligibleResponse]:
    """Gives the label, which is the consensus unless one is given. Adding it twice is harmless."""
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        project = get_project(db, project_id, lock=True)
        response_id = readable_response(db, project_id, response)
        eligible = eligible_response(db, project, response_id)
        if (label := eligible.consensus if label is None else label) is None:
            raise InvalidInput(
                "People have no consensus on that response. "
                f"Give its right label: {', '.join(project.rubric.label_names)}."
            )
        new = _new(project, actor, response_id, use, label, explanation)
        if old := _in_use(db, response_id):
            if (old.use, old.label, old.explanation) == (use, label, new.explanation):
                return label, eligible
            if not replace:
                raise Conflict(
                    f"That response is a {NOUNS[old.use]} already, with the answer {old.label}. "
                    "Replace that answer, or retire it first."
                )
            old.retired = True
            db.flush()
        _require_room(db, project_id, use, 1)
        db.add(new)
        return label, eligible


def pick_known_answers(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    use: KnownUse,
    count: int,
    *,
    seed: int | None = None,
) -> dict[str, int]:
    """From responses whose label people have settled. Gives how many were added, by label."""
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        project = get_project(db, project_id, lock=True)
        if count < 1:
            raise InvalidInput(f"The number to pick must be 1 or more, and is {count:,}.")
        _require_room(db, project_id, use, count)
        chosen = choose_settled(db, project, count, Random(seed))
        if not chosen:
            raise InvalidInput(
                "No response is left that was adjudicated, or on which two people or more were "
                "unanimous. Have some labelled first, or give the answers one by one."
            )
        # An adjudicator's reason is no explanation, since it may tell what other people said.
        db.add_all(_new(project, actor, id_, use, label, "") for id_, label in chosen.items())
        return dict(sorted(Counter(chosen.values()).items()))


def retire_known_answer(workspace: Workspace, actor: Actor, project_id: int, response: str) -> None:
    """Nobody meets it again. It stays in the database, with every attempt."""
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        get_project(db, project_id, lock=True)
        known = _in_use(db, readable_response(db, project_id, response))
        if known is None:
            raise NotFound(
                f"The response `{excerpt(response)}` has no known answer in use. "
                "It may be retired already."
            )
        known.retired = True


def _new(
    project: ProjectView, actor: Actor, response_id: int, use: KnownUse, label: str, why: str
) -> KnownAnswer:
    project.rubric.check_label(label)
    return KnownAnswer(
        project_id=project.id,
        response_id=response_id,
        use=use,
        label=label,
        explanation=clean_note(why, "explanation"),
        created_by=actor.person_id,
    )


def _in_use(db: Session, response_id: int) -> KnownAnswer | None:
    known = select(KnownAnswer).where(KnownAnswer.response_id == response_id)
    return db.exec(known.where(~col(KnownAnswer.retired))).first()


def _require_room(db: Session, project_id: int, use: KnownUse, more: int) -> None:
    counted = select(func.count()).where(KnownAnswer.project_id == project_id)
    now = db.exec(counted.where(KnownAnswer.use == use, ~col(KnownAnswer.retired))).one()
    if now + more > MOST[use]:
        advice = f"Add {MOST[use] - now} at most" if now < MOST[use] else "Retire some first"
        raise InvalidInput(
            f"A project can have {MOST[use]} {NOUNS[use]}s, and this has {now}. {advice}."
        )
