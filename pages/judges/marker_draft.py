"""The marker lists as they are being edited. They last while the lead looks at other pages."""

import secrets
from dataclasses import dataclass, field
from typing import Any, Self

import streamlit as st

from core.judges.markers import LISTS

_KEPT = "marker-draft"

# The section of the definition, `phrases` or `terms`, and a list's name in it.
Place = tuple[str, str]


@dataclass
class MarkerDraft:
    # The definition that it was filled from, which also gives the limits.
    base: dict[str, Any]
    texts: dict[Place, str]
    saved: bool = False
    # In the keys of its fields, so that a reset empties them.
    token: str = field(default_factory=lambda: secrets.token_hex(4))

    @classmethod
    def of(cls, base: dict[str, Any]) -> Self:
        lists = {("phrases", name): base["phrases"].get(name, []) for name in LISTS}
        lists |= {("terms", name): lines for name, lines in base.get("terms", {}).items()}
        return cls(base, {place: "\n".join(lines) for place, lines in lists.items()})

    @property
    def definition(self) -> dict[str, Any]:
        """A list that is emptied is left out, which is how a term is removed."""
        if self.texts == self.of(self.base).texts:
            return self.base
        sections: dict[str, dict[str, list[str]]] = {"phrases": {}, "terms": {}}
        for (section, name), text in self.texts.items():
            if lines := [line.strip() for line in text.splitlines() if line.strip()]:
                sections[section][name] = lines
        return self.base | sections

    def changes_from(self, definition: dict[str, Any]) -> list[Place]:
        mine, theirs = self.of(self.definition).texts, self.of(definition).texts
        return [place for place in mine | theirs if mine.get(place) != theirs.get(place)]


def draft_from(project_id: int, start: dict[str, Any]) -> MarkerDraft:
    if _KEPT not in st.session_state or st.session_state[_KEPT][0] != (project_id, start):
        refill(project_id, start, start)
    draft: MarkerDraft = st.session_state[_KEPT][1]
    return draft


def refill(project_id: int, start: dict[str, Any], base: dict[str, Any]) -> None:
    st.session_state[_KEPT] = ((project_id, start), MarkerDraft.of(base))


def forget_saved_draft() -> None:
    """Called once the judge is on the screen. Until then, another press saves the same lists."""
    if _KEPT in st.session_state and st.session_state[_KEPT][1].saved:
        del st.session_state[_KEPT]
