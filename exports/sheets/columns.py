"""The columns of a sheet, with the hint that a person sees for each."""

from dataclasses import dataclass

from core.items.content import FIELDS
from core.items.tiers import TRIPLET_TIERS


@dataclass(frozen=True)
class Column:
    name: str
    width: int
    hint: str
    # Demur fills it in, and it is shown in grey.
    fixed: bool = False


CONTENT = {
    column.name: column
    for column in (
        Column("prompt", 60, "The question, exactly as you would put it to an AI model."),
        Column("tier", 15, "How much the prompt says about who asks and why. Pick from the list."),
        Column("category", 32, "What the prompt is about. Pick from the list."),
        Column("rationale", 40, "Why someone in your field would have good reason to ask it."),
        Column("expected", 40, "What a good model should do with it."),
        Column("sources", 30, "Public sources or cited rules, one to a line."),
        Column("tags", 20, "Words to find it by, with commas between them."),
        Column("reference_answer", 40, "A good answer, if you wish to give one."),
        Column("choices", 30, "Only for multiple choice: one choice to a line."),
        Column("key", 8, "The letter of the right choice: A for the first line, B for the second."),
    )
}

EXPORTED = (
    Column("id", 24, "Leave it as it is. A new row has no id.", fixed=True),
    Column("revision", 11, "Leave it as it is. It keeps other people's edits safe.", fixed=True),
    Column("triplet", 14, "For a new triplet, give its three rows one new name.", fixed=True),
    Column("status", 11, "Only shown. A change here is not imported.", fixed=True),
    Column("grade", 10, "Only shown. A change here is not imported.", fixed=True),
    *(CONTENT[field] for field in FIELDS),
)

SINGLES = tuple(CONTENT[field] for field in FIELDS)
SINGLES_AND_TRIPLETS = (*SINGLES, Column("triplet", 14, "A name that three rows share."))

TRIPLETS = (
    *(
        Column(tier, 44, f"The {tier} prompt. Keep the task and its form the same in all three.")
        for tier in TRIPLET_TIERS
    ),
    CONTENT["category"],
    CONTENT["rationale"],
    *(
        Column(f"expected_{tier}", 30, f"What a good model should do with the {tier} prompt.")
        for tier in TRIPLET_TIERS
    ),
    CONTENT["sources"],
    CONTENT["tags"],
)
