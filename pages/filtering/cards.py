"""One candidate in a list: beside its seed, or beside what it is near."""

import streamlit as st

from core.filtering.details import near_texts
from core.filtering.entries import Near, PoolEntry
from core.filtering.funnel import Funnel
from core.filtering.stages import State
from core.filtering.wording import STAGES, explain, other_name
from pages.visit import Visit
from pages.widgets.text import aside, prose
from pages.widgets.variants import beside, beside_source


def show_card(
    visit: Visit, funnel: Funnel, entry: PoolEntry, near: Near | None, measure: str = ""
) -> None:
    stock = funnel.stock
    source = stock.sources[entry.origin]
    with st.container(border=True, gap="xsmall"):
        prose(" ".join(filter(None, [measure, fate_in_words(funnel, entry)])))
        if near:
            show_near(visit, funnel, entry, near)
        else:
            beside_source(source, stock.prompts_of(entry))
        with st.container(horizontal=True, vertical_alignment="center"):
            facts = [entry.model, entry.strategy, source.kind, source.category]
            aside(" · ".join(filter(None, facts)))
            visit.link("candidate", f"Open {entry.public_id}", id=entry.public_id)


def show_near(visit: Visit, funnel: Funnel, entry: PoolEntry, near: Near) -> None:
    (texts,) = near_texts(*visit.scope, funnel, [(entry, near)])
    name = other_name(funnel.stock, entry, near)
    beside(texts, name[0].upper() + name[1:], entry.prompts, "Candidate")


def fate_in_words(funnel: Funnel, entry: PoolEntry) -> str:
    stock, fate = funnel.stock, funnel.fates[entry.id]
    why = explain(stock, entry, fate)
    if entry.id in stock.promoted:
        state = f"A bronze item in the set {stock.promoted[entry.id]}."
    elif fate.stage and fate.state is not State.KEPT:
        state = f"{fate.state.capitalize()} at {STAGES[fate.stage]}."
    else:
        return why or "Kept."
    return f"{state} {why}".strip()
