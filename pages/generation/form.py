"""The fields of a new generation."""

from typing import Any

import streamlit as st

from core.generation.request import DEFAULT_VARIANTS, GenerationRequest
from core.generation.seeds import SEED_GRADES
from core.generation.strategies import FROM_SEED
from core.items.tiers import TRIPLET_TIERS
from core.runs.request import ItemChoice
from core.taxonomy.categories import category_paths
from db.enums import Strategy
from pages.visit import Visit
from pages.widgets.choices import old_or_new_name
from pages.widgets.numbers import cap_field, whole_number
from pages.widgets.text import notice

_SOURCES = {
    "From gold": "Variants of accepted gold or imported items, the seeds.",
    "From the taxonomy": "Questions for the coverage gaps. They are less like gold.",
}


def choose_request(
    visit: Visit, models: list[str], pools: list[str], form_id: str
) -> GenerationRequest | None:
    """None while something is missing, which it then says."""

    def some(label: str, options: list[Any]) -> tuple[Any, ...]:
        return tuple(st.multiselect(label, options, placeholder="All", **_kept(label, form_id)))

    source = st.radio(
        "Source",
        list(_SOURCES),
        captions=list(_SOURCES.values()),
        horizontal=True,
        label_visibility="collapsed",
        **_kept("source", form_id),
    )
    from_taxonomy = source != next(iter(_SOURCES))
    with st.container(horizontal=True):
        generators = st.multiselect(
            "Generators",
            models,
            models if len(models) == 1 else None,
            placeholder="Several give more variety",
            **_kept("generators", form_id),
        )
        variants = whole_number(
            "Candidates for each missing item" if from_taxonomy else "Variants of each seed",
            DEFAULT_VARIANTS,
            help="In all. They are shared out among the generators.",
            width=250,
            **_kept("variants", form_id),
        )
    with st.container():
        strategies = () if from_taxonomy else _choose_strategies(form_id)
    with st.container(horizontal=True):
        tiers = some("Tiers", list(TRIPLET_TIERS))
        grades = () if from_taxonomy else some("Grades", list(SEED_GRADES))
        categories = some("Categories", category_paths(*visit.scope))
    with st.container(horizontal=True):
        usual = GenerationRequest(from_taxonomy=from_taxonomy).pool_name
        pool = old_or_new_name("pool", pools, usual, key=f"pool-{form_id}")
        cap = cap_field(None, **_kept("cap", form_id))
    if not generators:
        notice("info", "Choose one generator or more, to see the calls and their cost.")
    elif not (strategies or from_taxonomy):
        notice("info", "Tick one strategy or more.")
    elif not pool.strip():
        notice("info", "Name the pool. Its candidates are filtered together.")
    else:
        items = ItemChoice(tiers, grades, categories)
        return GenerationRequest(
            tuple(generators), from_taxonomy, variants, strategies, items, pool, cap=cap
        )
    return None


def _choose_strategies(form_id: str) -> tuple[Strategy, ...]:
    st.caption("Strategies. Each keeps the seed's intent and tier.")
    with st.container(horizontal=True, gap="xsmall"):
        return tuple(
            strategy
            for strategy, meaning in FROM_SEED.items()
            if st.checkbox(
                f"**{strategy.capitalize()}.** {meaning}",
                True,
                width=430,
                **_kept(strategy, form_id),
            )
        )


def _kept(field: str, form_id: str) -> dict[str, Any]:
    """The plan outlasts a visit to the Models page or the templates."""
    return {"key": f"{field}-{form_id}", "persist_state": "session"}
