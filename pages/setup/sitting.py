"""What a lead was shown when they began to edit, so that a save can tell what others changed."""

import secrets
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import streamlit as st

Seen = TypeVar("Seen")


@dataclass
class Sitting(Generic[Seen]):
    name: str
    seen: Seen
    # For its widgets, so that a new sitting starts with none of the old one's typing.
    key: str = field(default_factory=lambda: secrets.token_hex(4))

    def end(self) -> None:
        st.session_state.pop(self.name, None)


def sitting_for(name: str, now: Seen) -> Sitting[Seen]:
    """It lasts while the widget that has its `key` stays on the page."""
    sitting: Sitting[Seen] | None = st.session_state.get(name)
    if sitting is None or sitting.key not in st.session_state:
        sitting = st.session_state[name] = Sitting(name, now)
    return sitting
