"""What is to be erased, and the guards against a slip."""

import unicodedata
from dataclasses import dataclass, field
from enum import StrEnum

from sqlmodel import Session, col, select

from core.erasure.folding import fold
from core.erasure.marks import ERASED
from core.errors import InvalidInput, NotFound
from core.filtering.stages import Stage
from core.judges.versions import MARKERS
from core.phrases import excerpt
from core.rubrics.rubric import Rubric
from core.runs.conditions import PLAIN
from db import enums
from db.tables import Item, Response, Revision, RubricVersion
from db.text import storable

# In letters and digits. A character of Chinese, Japanese or Korean counts for two.
SHORTEST, SHORTEST_UNASKED = 4, 8
MAX_LENGTH = 1_000_000
MAX_IDS = 100


@dataclass(frozen=True)
class Wanted:
    """All that it names is erased wherever it stands, in any project."""

    text: str = field(default="", repr=False)
    # Public ids within the project: every prompt that an item has had, and all that a model said.
    project_id: int | None = None
    items: tuple[str, ...] = ()
    responses: tuple[str, ...] = ()


def length_of(text: str) -> int:
    letters = filter(str.isalnum, unicodedata.normalize("NFC", text.replace(ERASED, "")))
    return sum(1 + (unicodedata.east_asian_width(char) == "W") for char in letters)


def texts_of(db: Session, wanted: Wanted) -> list[str]:
    if len(wanted.text) > MAX_LENGTH:
        raise InvalidInput(f"The text has more than {MAX_LENGTH:,} characters. Erase it in parts.")
    if len(wanted.items) + len(wanted.responses) > MAX_IDS:
        raise InvalidInput(f"Name at most {MAX_IDS} items and responses at a time.")
    texts = [storable(wanted.text).strip()] if wanted.text.strip() else []
    if texts and _is_too_short(texts[0]):
        raise InvalidInput(
            f"The text is too short to erase safely. Give at least {SHORTEST} letters or digits, "
            "such as with the words around it."
        )
    for id_ in wanted.items:
        own = select(Revision.prompt).join(Item).where(Item.project_id == wanted.project_id)
        texts += _stored("item", id_, list(db.exec(own.where(Item.public_id == id_))))
    for id_ in wanted.responses:
        said = select(Response.text, Response.reasoning).where(Response.public_id == id_)
        row = db.exec(said.where(Response.project_id == wanted.project_id)).first()
        texts += _stored("response", id_, list(row or ()))
    if not texts:
        raise InvalidInput("There is no text to erase. Give one, or an item's or a response's id.")
    return list(dict.fromkeys(texts))


def _stored(what: str, id_: str, texts: list[str | None]) -> list[str]:
    if not texts:
        raise NotFound(f"This project has no {what} `{excerpt(id_)}`. Check the id.")
    usable = [text for text in texts if text and not _is_too_short(text)]
    if not usable:
        raise InvalidInput(
            f"The {what} `{excerpt(id_)}` has no text that can be erased: it has none, it is "
            f"erased already, or it has fewer than {SHORTEST} letters or digits."
        )
    return usable


def _is_too_short(text: str) -> bool:
    return length_of(text) < SHORTEST or fold(text) in ERASED


def own_words(db: Session) -> frozenset[str]:
    """The values that Demur goes by: those of its closed sets, and of the rubrics."""
    sets = [each for each in StrEnum.__subclasses__() if each.__module__ == enums.__name__]
    words = {*map(str, Stage), *(member.value for each in sets for member in each)}
    words |= {MARKERS, PLAIN.name, "consensus", "train", "held_out"}
    for rubric in map(Rubric.parse, db.exec(select(col(RubricVersion.definition)))):
        words |= {*rubric.label_names, *rubric.reason_codes}
        words |= {word for each in rubric.questions for word in (each.name, *each.answers)}
    return frozenset(words)
