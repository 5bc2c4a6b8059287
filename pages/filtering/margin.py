"""The candidates on either side of a line."""

import streamlit as st

from core.filtering.funnel import Funnel
from core.filtering.margins import MARGINS, QUOTAS, either_side
from core.filtering.thresholds import LINES, SCALES
from pages.filtering.cards import show_card
from pages.filtering.moves import Moves
from pages.visit import Visit
from pages.widgets.text import aside

_EACH_SIDE = 3
_MEASURES = {
    "min_words": "Words: {:,g}.",
    "max_words": "Words: {:,g}.",
    "wording": "Similarity {:.2f}.",
    "meaning": "Similarity {:.2f}.",
    **{scale: f"{scale.capitalize()} {{:g}}." for scale in SCALES},
    "same_tier": "Same tier for {:.0%}.",
    QUOTAS: "Number {:,} in the order of choice.",
}


def show_margin(visit: Visit, funnel: Funnel) -> None:
    stock = funnel.stock
    key = Moves(stock.pool_id).line_key
    st.session_state.setdefault(key, "realism" if stock.instruments.scorers else "wording")
    heading = st.container(horizontal=True, vertical_alignment="center")
    heading.header("On either side of the line", width="content")
    line = heading.selectbox(
        "Line",
        MARGINS,
        format_func=lambda name: (
            LINES[name].title.removesuffix(" from") if name in LINES else "Quotas"
        ),
        key=key,
        persist_state="session",
        label_visibility="collapsed",
        width=340,
    )
    margin = either_side(funnel, line, _EACH_SIDE)
    if not (margin.passing or margin.failing):
        aside("No quota is full." if line == QUOTAS else "This line decides about no candidate.")
        return
    sides = {"Just passing": margin.passing, "Just failing": margin.failing}
    columns = st.container(key="either-side").columns(2)
    for column, (title, side) in zip(columns, sides.items(), strict=True):
        with column:
            st.subheader(title)
            for each in side:
                show_card(visit, funnel, each.entry, each.near, _MEASURES[line].format(each.value))
            if not side:
                aside("None.")
