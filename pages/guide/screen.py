"""The one-page guide for authors, beside the project's own guidelines."""

from pathlib import Path

import streamlit as st

from pages.visit import Visit
from pages.widgets.text import prose, table


def show(visit: Visit) -> None:
    st.title("Guide")
    general, own = st.columns(2, gap="large")
    general.markdown(Path(__file__).with_name("authors.md").read_text("utf-8"))
    with own:
        st.header("This project's tiers")
        table(["Tier", "Meaning"], visit.project.tier_meanings.items())
        if visit.project.guidelines:
            st.header("This project's guidelines")
            prose(visit.project.guidelines)
