"""What a sheet that is uploaded again means for the drafts that its author has."""

from collections import defaultdict
from collections.abc import Sequence

from core.drafts.stored import DraftView
from core.duplicates.index import DuplicateIndex


def outdated_by(new: Sequence[DraftView], own: Sequence[DraftView]) -> set[str]:
    """The keys of sheet drafts whose rows have since been filled in or corrected.

    A draft that was typed in, or that has a prompt which the row lacks, is never among them.
    """
    by_prompt = defaultdict(list)
    for draft in new:
        for content in () if draft.base else draft.contents:
            by_prompt[content.prompt].append(draft)
    outdated = set()
    for old in own:
        written = {(at, c.prompt) for at, c in enumerate(old.contents) if c.prompt}
        if old.is_typed_in or old.base or not written:
            continue
        later = [
            draft.contents
            for draft in by_prompt[min(written)[1]]
            if len(draft.contents) == len(old.contents)
            and all(draft.contents[at].prompt == prompt for at, prompt in written)
        ]
        if later and old.contents not in later:
            outdated.add(old.key)
    return outdated


def resembling(new: Sequence[DraftView], own: Sequence[DraftView]) -> set[str]:
    """The keys of new drafts with a prompt that is nearly that of an earlier draft."""
    index = DuplicateIndex()
    index.add(enumerate(content.prompt for draft in own for content in draft.contents))
    return {
        draft.key
        for draft in new
        if any(next(index.similar(content.prompt), None) for content in draft.contents)
    }
