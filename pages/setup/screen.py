"""A lead's settings for the project."""

import streamlit as st

from pages.setup import guidance, review_rules, taxonomy
from pages.visit import Visit

_TABS = {
    "Taxonomy": taxonomy.show,
    "Tiers and guidelines": guidance.show,
    "Review": review_rules.show,
}


def show(visit: Visit) -> None:
    st.title("Setup")
    # All are drawn each time, so that what was typed in one tab outlasts a look at another.
    for tab, draw in zip(st.tabs(list(_TABS), key="setup-tab"), _TABS.values(), strict=True):
        with tab:
            draw(visit)
