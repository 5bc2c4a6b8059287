"""Making the kept candidates bronze items, in a set."""

import streamlit as st

from core.errors import Conflict
from core.filtering.funnel import Funnel
from core.filtering.promotion import promote
from core.filtering.stages import State
from core.items.sets import set_names
from core.phrases import count_of
from pages.filtering.notes import show_notes
from pages.visit import Visit
from pages.widgets.choices import old_or_new_name
from pages.widgets.once import once
from pages.widgets.text import aside, errors_shown, prose, rerun_with


def show(visit: Visit, funnel: Funnel) -> None:
    sets = list(dict.fromkeys(funnel.stock.promoted.values()))
    new, waiting = funnel.count(State.KEPT) - funnel.promoted, funnel.count(State.WAITING)
    with st.container():
        if new:
            prose(f"This makes {count_of(new, 'new bronze item')}, accepted and ready to run.")
        elif sets:
            prose("All that are kept are bronze items already.")
        else:
            prose("Nothing is kept yet. The funnel shows where the candidates are.")
        if waiting:
            prose(f"Still waiting, and left out: {waiting:,}. They can be added later.")
        show_notes(visit, funnel)
    with st.container():
        if new:
            _offer(visit, funnel, new, sets[-1] if sets else funnel.stock.name)
    for name in sets:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            prose(f"The set {name}")
            visit.link("items", "See its items", set=name)
            visit.link("new-run", "Run it", set=name)


def _offer(visit: Visit, funnel: Funnel, new: int, usual: str) -> None:
    pool_id = funnel.stock.pool_id
    # A press agrees to the number that was on the screen, which is the one of the last draw.
    agreed = st.session_state.get(f"new-bronze-{pool_id}")
    st.session_state[f"new-bronze-{pool_id}"] = new
    with st.container(horizontal=True):
        name = old_or_new_name("set", set_names(*visit.scope), usual, key=f"set-{pool_id}")
    aside("Once made, they stay items wherever the thresholds are moved.")
    if st.button("Make bronze items", type="primary"):
        with errors_shown(), st.spinner("Adding the items…"):
            try:
                made = once(
                    ("promote", pool_id, name, agreed),
                    lambda: promote(*visit.scope, pool_id, name, expected=agreed),
                )
            except Conflict as conflict:
                rerun_with(str(conflict), "error")
            else:
                rerun_with(made.summary)
