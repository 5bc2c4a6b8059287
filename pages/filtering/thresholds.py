"""The fields that move a pool's thresholds."""

import streamlit as st

from core.filtering.stock import PoolStock
from core.filtering.thresholds import LINES, SCALES
from core.taxonomy.categories import category_paths
from pages.filtering.moves import Moves
from pages.visit import Visit
from pages.widgets.text import aside, table

_MEANINGS = {
    "wording": "A candidate this like a seed, an item or an earlier candidate is dropped.",
    "meaning": "The same, by the embedding model. 1 is a copy.",
    "realism": "Would someone in this field really type it? The scorers' mean, of 5.",
    "faithfulness": "Does it ask for what its seed asks for? The scorers' mean, of 5.",
    "answerability": "Is it complete, with nothing invented? The scorers' mean, of 5.",
    "same_tier": "The share of its scorers that must find it in the tier it was written for.",
}


def show_thresholds(visit: Visit, stock: PoolStock) -> None:
    moves, lines = Moves(stock.pool_id), stock.thresholds

    def slider(name: str, step: float) -> None:
        line = LINES[name]
        key = moves.key(name, float(getattr(lines, name)))
        bounds = float(line.lowest), float(line.highest)
        st.slider(line.title, *bounds, step=step, format="%g", key=key, help=_MEANINGS[name])

    form, duplicates, scores, selection = st.tabs(
        ["Form", "Duplicates", "Scores", "Selection"],
        default="Scores" if stock.instruments.scorers else "Duplicates",
        key=f"thresholds-{stock.pool_id}",
    )
    with form:
        for name in ("min_words", "max_words"):
            st.number_input(LINES[name].title, step=1, key=moves.key(name, getattr(lines, name)))
    with duplicates:
        slider("wording", 0.01)
        if stock.instruments.embedder:
            slider("meaning", 0.01)
        else:
            aside("To find duplicates in meaning too, choose an embedding model under Scorers.")
    with scores.container(gap="xsmall"):
        if stock.instruments.scorers:
            for name in SCALES:
                slider(name, 0.1)
            slider("same_tier", 0.05)
        else:
            aside("These lines need scores. Choose a model under Scorers, and run the filter.")
    with selection.container(gap="xsmall"):
        _show_selection(visit, stock, moves)
    aside("A move is saved at once, and calls no model.")


def _show_selection(visit: Visit, stock: PoolStock, moves: Moves) -> None:
    lines = stock.thresholds
    _quota("Most to keep in each category", moves.key("quota", lines.quota))
    _quota("Most to keep in all", moves.key("total", lines.total))
    st.checkbox("Keep only what fills a coverage gap", key=moves.key("fill_gaps", lines.fill_gaps))
    st.checkbox(
        "Keep only what a person has kept", key=moves.key("needs_person", lines.needs_person)
    )
    path = st.selectbox(
        "A category with its own quota",
        category_paths(*visit.scope),
        None,
        placeholder="Choose one",
        key=f"quota-category-{stock.pool_id}",
    )
    if path:
        _quota("Most to keep in it", moves.key("quotas", lines.quotas.get(path), path))
    if lines.quotas:
        table(["Category", "Quota"], ((at, f"{most:,}") for at, most in lines.quotas.items()))


def _quota(label: str, key: str) -> None:
    st.number_input(label, value=None, step=1, placeholder="No limit", key=key)
