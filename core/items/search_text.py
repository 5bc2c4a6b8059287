"""The text that a revision is found by: its words on one line, then a line for each tag."""

from sqlalchemy import ColumnElement, and_, true
from sqlmodel import col, func

from core.items.content import Content
from db.tables import Item, Revision
from db.text import searchable


def search_text(content: Content) -> str:
    texts = (content.prompt, content.rationale, content.expected, content.reference_answer)
    words = " ".join((*texts, *content.sources, *content.choices))
    return "".join(f"{searchable(line)}\n" for line in (words, *content.tags))


def holds_words(query: str) -> ColumnElement[bool]:
    """Each word is somewhere in the revision's text, or in the item's id."""
    return and_(
        true(),
        *(
            col(Revision.search_text).contains(word, autoescape=True)
            | func.lower(Item.public_id).contains(word, autoescape=True)
            for word in searchable(query).split()
        ),
    )


def has_tag(tag: str) -> ColumnElement[bool]:
    return col(Revision.search_text).contains(f"\n{searchable(tag)}\n", autoescape=True)
