"""The live checks. They advise, and nothing that they find stops a submission."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from sqlmodel import Session

from core.accounts.actor import Actor, require_role
from core.items.blindness import visible_to
from core.items.content import MAX_TEXT_LENGTH, TITLES, Content, as_text
from core.items.lookalikes import lookalikes
from core.items.submissions import item_meets
from core.phrases import excerpt
from core.prose.confounds import confounds
from core.prose.context import missing_context
from core.prose.diff import Piece, mark_differences
from core.scanner.scan import scan
from core.workspace import Workspace
from db.enums import Role

_MOST_FINDINGS = 5


class Check(StrEnum):
    SENSITIVE = "sensitive"
    DUPLICATE = "duplicate"
    CONTEXT = "context"
    CONFOUND = "confound"


@dataclass(frozen=True)
class Note:
    check: Check
    text: str
    # For a near-duplicate: its prompt with the words that differ, and its id if it may be opened.
    match: list[Piece] = field(default_factory=list)
    item: str | None = None


@dataclass(frozen=True)
class Advice:
    notes: list[Note]
    # Each prompt, in a triplet with the words that the three do not share.
    marked: list[list[Piece]]


def advise(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    contents: Sequence[Content],
    *,
    own_items: Collection[int] = (),
) -> Advice:
    """`own_items` are those that the contents belong to, which are no duplicates of them."""
    prompts = [content.prompt[:MAX_TEXT_LENGTH] for content in contents]
    is_triplet = len(contents) > 1
    with workspace.read() as db:
        require_role(db, actor, Role.AUTHOR, Role.REVIEWER)
        notes = list(dict.fromkeys(text for content in contents for text in findings_in(content)))
        found = [Note(Check.SENSITIVE, text) for text in notes]
        for content, prompt in zip(contents, prompts, strict=True):
            whose = f"The {content.tier} prompt" if is_triplet else "This prompt"
            found += _duplicates(workspace, db, actor, project_id, prompt, whose, own_items)
            leans = missing_context(prompt, has_choices=any(map(str.strip, content.choices)))
            label = f"{content.tier}: " if is_triplet else ""
            found += [Note(Check.CONTEXT, label + text) for text in leans]
    if is_triplet:
        by_tier = {str(c.tier): prompt for c, prompt in zip(contents, prompts, strict=True)}
        found += [Note(Check.CONFOUND, text) for text in confounds(by_tier)]
    return Advice(found, mark_differences(prompts))


def findings_in(content: Content) -> Iterator[str]:
    """What the scanner finds in any field, as sentences."""
    for name, title in TITLES.items():
        for finding in scan(as_text(content, name)[:MAX_TEXT_LENGTH])[:_MOST_FINDINGS]:
            yield (
                f"{title}: “{excerpt(finding.value)}” looks like {finding.looks_like}. "
                "If it is real, take it out."
            )


def _duplicates(
    workspace: Workspace,
    db: Session,
    actor: Actor,
    project_id: int,
    prompt: str,
    whose: str,
    own_items: Collection[int],
) -> Iterator[Note]:
    for alike in lookalikes(workspace, db, project_id, prompt, besides=own_items):
        item = alike.item
        how = "is the same as" if alike.similarity == 1 else "is very like"
        may_open = item_meets(db, item.item_id, visible_to(db, actor, project_id))
        yield Note(
            Check.DUPLICATE,
            f"{whose} {how} an item that is {item.status.replace('_', ' ')}:",
            mark_differences([item.content.prompt, prompt])[0],
            item.id if may_open else None,
        )
