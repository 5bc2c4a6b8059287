"""Having models write candidates: a new generation, or those so far."""

import secrets

import streamlit as st

from core.generation.pools import list_pools
from pages.generation.generations import show_generations
from pages.generation.new_generation import show_new_generation
from pages.visit import Visit

_NEW, _SO_FAR = "New generation", "Generations so far"


def show(visit: Visit) -> None:
    st.title("Generate")
    # A start uses up the form's id, so the page then opens afresh, on what was started.
    form_ids: dict[int, str] = st.session_state.setdefault("generation-forms", {})
    form_id = form_ids.setdefault(visit.project.id, secrets.token_hex(8))
    pools = list_pools(*visit.scope)
    section = _NEW
    if pools:
        section = st.segmented_control(
            "Show",
            [_SO_FAR, _NEW],
            default=_NEW if "new" in st.query_params else _SO_FAR,
            required=True,
            key=f"generate-section-{form_id}",
            label_visibility="collapsed",
        )
    if section == _SO_FAR:
        show_generations(visit, pools)
    elif show_new_generation(visit, list(pools.values()), form_id):
        form_ids.pop(visit.project.id, None)
        visit.go("generate")
