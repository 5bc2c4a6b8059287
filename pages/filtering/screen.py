"""A pool's filter, one section at a time."""

from collections.abc import Callable

import streamlit as st

from core.filtering.funnel import Funnel, pool_funnel
from core.filtering.stages import State
from core.generation.pools import list_pools
from pages.filtering import bronze, listing, overview, people, scorers, yields
from pages.filtering.moves import Moves
from pages.filtering.sections import SECTION_KEY, FilterSection
from pages.visit import Visit
from pages.widgets.choices import choice_in_address
from pages.widgets.text import aside, errors_shown, notice

_SECTIONS: dict[FilterSection, Callable[[Visit, Funnel], None]] = {
    FilterSection.FUNNEL: overview.show,
    FilterSection.SCORERS: scorers.show,
    FilterSection.CANDIDATES: listing.show,
    FilterSection.PEOPLE: people.show,
    FilterSection.YIELD: yields.show,
    FilterSection.BRONZE: bronze.show,
}


def show(visit: Visit) -> None:
    st.title("Filter")
    if not (pools := list_pools(*visit.scope)):
        notice("info", "The filter picks the best of generated candidates, and there are none yet.")
        visit.link("generate", "Generate candidates")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pool_id = choice_in_address("Pool", pools, "pool")
        visit.link("generate", "Its generations", pool=str(pool_id))
    heading = st.container(horizontal=True, vertical_alignment="center")
    section = heading.segmented_control(
        "Show",
        list(_SECTIONS),
        default=FilterSection.FUNNEL,
        required=True,
        key=SECTION_KEY,
        persist_state="session",
        label_visibility="collapsed",
        wrap=True,
    )
    # Always one element, so that the thresholds keep their place when a move is refused.
    with st.container(gap="xsmall"):
        with errors_shown():
            Moves(pool_id).store(visit)
        funnel = pool_funnel(*visit.scope, pool_id)
        if not funnel.stock.entries:
            notice("info", "This pool has no candidates yet. Its generations say why.")
            return
    with heading:
        aside(_headline(funnel))
    with st.container(key=f"filter-{section}"):
        _SECTIONS[section](visit, funnel)


def _headline(funnel: Funnel) -> str:
    items = f", of which {funnel.promoted:,} are items" if funnel.promoted else ""
    triplets = any(len(seeds) > 1 for seeds in funnel.stock.seeds.values())
    counted = " A triplet counts as three." if triplets else ""
    return f"Kept {funnel.count(State.KEPT):,} of {funnel.count():,}{items}.{counted}"
