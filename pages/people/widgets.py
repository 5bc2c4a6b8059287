"""What inviting someone and changing them have in common."""

import streamlit as st

from db.enums import Role
from pages.server.address import link_for_others
from pages.server.settings import serves_only_this_machine
from pages.widgets.text import notice


def role_boxes(key: str, held: tuple[Role, ...]) -> list[Role]:
    with st.container(horizontal=True):
        return [r for r in Role if st.checkbox(r.value, r in held, key=f"{key}-{r}")]


def show_link(lasts: str, **query: str) -> None:
    st.code(link_for_others(**query), None, wrap_lines=True)
    st.caption(f"Copy it now, and send it to them yourself. It works once, within {lasts}.")
    if serves_only_this_machine():
        notice(
            "info",
            "This link opens only on this computer. To try it, use a private window. For people "
            "elsewhere, whoever runs Demur must first follow “Serving a team” in its manual.",
        )
