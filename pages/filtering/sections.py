"""The Filter page's sections, and buttons that lead from one to another."""

from enum import StrEnum

import streamlit as st

SECTION_KEY = "filter-section"


class FilterSection(StrEnum):
    FUNNEL = "Funnel"
    SCORERS = "Scorers"
    CANDIDATES = "Candidates"
    PEOPLE = "People"
    YIELD = "Yield"
    BRONZE = "Bronze items"


def lead_to(section: FilterSection, label: str) -> None:
    st.button(label, on_click=lambda: st.session_state.update({SECTION_KEY: section}))
