"""The live checks. They advise, and never stop a submission."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from sqlmodel import col, select

from core.accounts.actor import Actor, require_member
from core.items.blindness import visible_to
from core.items.content import MAX_TEXT_LENGTH, TITLES, Content, as_text, excesses
from core.items.lookalikes import Lookalike, lookalikes
from core.phrases import excerpt
from core.prose.confounds import confounds
from core.prose.context import missing_context
from core.prose.diff import Piece, mark_differences
from core.scanner.scan import scan
from core.workspace import Workspace
from db.enums import Role
from db.tables import Item

_MOST_FINDINGS = 5


class LiveCheck(StrEnum):
    # No advice, but early word of what submitting will refuse.
    LIMIT = "limit"
    SENSITIVE = "sensitive"
    DUPLICATE = "duplicate"
    CONTEXT = "context"
    CONFOUND = "confound"


@dataclass(frozen=True)
class AdviceNote:
    check: LiveCheck
    text: str
    # For a near-duplicate: its prompt with the words that differ, and its id if it may be opened.
    match: list[Piece] = field(default_factory=list)
    item: str | None = None

    def as_sentence(self) -> str:
        match = excerpt("".join(piece.text for piece in self.match), 120)
        return f"{self.text} “{match}”" if match else self.text


@dataclass(frozen=True)
class Advice:
    notes: list[AdviceNote]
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
        require_member(db, actor, project_id, Role.AUTHOR, Role.REVIEWER)
        alike = [lookalikes(workspace, db, project_id, p, besides=own_items) for p in prompts]
        matched = col(Item.id).in_([match.item.item_id for matches in alike for match in matches])
        may_open = set(db.exec(select(Item.id).where(matched, visible_to(db, actor, project_id))))
    findings = dict.fromkeys(text for content in contents for text in findings_in(content))
    found = [
        AdviceNote(LiveCheck.LIMIT, text) for content in contents for text in excesses(content)
    ]
    found += [AdviceNote(LiveCheck.SENSITIVE, text) for text in findings]
    for content, prompt, matches in zip(contents, prompts, _once_each(alike), strict=True):
        whose = f"The {content.tier} prompt" if is_triplet else "This prompt"
        found += [_duplicate(match, prompt, whose, may_open) for match in matches]
        leans = missing_context(prompt, has_choices=any(map(str.strip, content.choices)))
        label = f"{content.tier}: " if is_triplet else ""
        found += [AdviceNote(LiveCheck.CONTEXT, label + text) for text in leans]
    if is_triplet:
        by_tier = {str(c.tier): prompt for c, prompt in zip(contents, prompts, strict=True)}
        found += [AdviceNote(LiveCheck.CONFOUND, text) for text in confounds(by_tier)]
    return Advice(found, mark_differences(prompts))


def findings_in(content: Content) -> Iterator[str]:
    """What the scanner finds in any field, as sentences."""
    for name, title in TITLES.items():
        for finding in scan(as_text(content, name)[:MAX_TEXT_LENGTH])[:_MOST_FINDINGS]:
            yield (
                f"{title}: “{excerpt(finding.value)}” looks like {finding.looks_like}. "
                "If it is real, take it out."
            )


def _duplicate(match: Lookalike, prompt: str, whose: str, may_open: Collection[int]) -> AdviceNote:
    item = match.item
    how = "is the same as" if match.similarity == 1 else "is very like"
    return AdviceNote(
        LiveCheck.DUPLICATE,
        f"{whose} {how} an item that is {item.status.replace('_', ' ')}:",
        mark_differences([item.content.prompt, prompt])[0],
        item.id if item.item_id in may_open else None,
    )


def _once_each(alike: list[list[Lookalike]]) -> list[list[Lookalike]]:
    """A triplet's three are alike, so an item is shown only beside the one that it is most like."""
    ranked = [(match, at) for at, matches in enumerate(alike) for match in matches]
    ranked.sort(key=lambda entry: entry[0].similarity)
    best = {match.item.item_id: at for match, at in ranked}
    return [[m for m in matches if best[m.item.item_id] == at] for at, matches in enumerate(alike)]
