"""A pool's candidates, by state, stage and reason."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import streamlit as st

from core.filtering.funnel import Funnel
from core.filtering.stages import Stage, State
from core.filtering.wording import STAGES, reason_title
from core.phrases import count_of
from pages.filtering.cards import show_card
from pages.visit import Visit
from pages.widgets.paging import page_offset
from pages.widgets.text import aside, notice

Option = TypeVar("Option", bound=str)

_PER_PAGE = 10


def show(visit: Visit, funnel: Funnel) -> None:
    pool_id = funnel.stock.pool_id

    def choose(
        label: str, options: Iterable[Option], title: Callable[[Option], str]
    ) -> Option | None:
        """The choice outlasts a visit to a candidate's page."""
        key = f"candidates-{label}-{pool_id}"
        return st.selectbox(
            label, list(options), None, title, key, placeholder="Any", persist_state="session"
        )

    with st.container(horizontal=True, vertical_alignment="bottom"):
        state = choose("State", State, str.capitalize)
        stage = choose("Stage", Stage, STAGES.__getitem__)
        found = {funnel.fates[entry.id].reason for entry in funnel.having(state, stage)}
        reason = choose("Reason", sorted(found - {""}, key=reason_title), reason_title)
        entries = list(funnel.having(state, stage, reason))
        key = f"candidates-{pool_id}-{state}-{stage}-{reason}"
        offset = page_offset(len(entries), key=key, size=_PER_PAGE)
    if not entries:
        notice("info", "No candidate matches. Clear the state or the stage.")
        return
    triplets = sum(len(entry.prompts) > 1 for entry in entries)
    among = f", with {count_of(triplets, 'triplet')} among them" if triplets else ""
    aside(f"{len(entries):,} in this list{among}.")
    for entry in entries[offset : offset + _PER_PAGE]:
        show_card(visit, funnel, entry, funnel.fates[entry.id].near)
