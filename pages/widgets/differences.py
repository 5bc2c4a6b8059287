"""Words that were removed, added or differ. Each is struck or underlined as well as coloured."""

from collections.abc import Iterable, Sequence

import streamlit as st

from core.items.changes import Difference
from core.prose.diff import Piece
from pages.widgets.direction import direction
from pages.widgets.text import escaped

_TAGS = {"same": "span", "removed": "del", "added": "ins", "differs": "mark"}


def marked_passage(pieces: Sequence[Piece], title: str) -> None:
    body = "".join(f"<{_TAGS[p.kind]}>{escaped(p.text)}</{_TAGS[p.kind]}>" for p in pieces)
    heading = f'<div class="demur-heading">{escaped(title)}</div>'
    runs = direction("".join(piece.text for piece in pieces))
    st.html(f'{heading}<div class="demur-passage" dir="{runs}">{body}</div>')


def show_differences(differences: Iterable[Difference]) -> None:
    for difference in differences:
        marked_passage(difference.pieces, difference.title)
