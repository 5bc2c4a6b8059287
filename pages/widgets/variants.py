"""A candidate beside what it was made from, with the words that differ marked."""

from collections.abc import Sequence

import streamlit as st

from core.generation.prompts import Source
from core.items.tiers import TRIPLET_TIERS
from core.prose.diff import mark_differences
from pages.widgets.differences import marked_passage
from pages.widgets.text import passage


def beside_source(source: Source, prompts: Sequence[str], title: str = "Candidate") -> None:
    if source.seeds:
        beside(source.seeds, "Seed", prompts, title)
        return
    left, right = st.columns(2)
    with left:
        show_source(source)
    with right:
        show_prompts(prompts, title)


def beside(others: Sequence[str], their_title: str, prompts: Sequence[str], title: str) -> None:
    """A triplet takes a row for each tier. A single prompt is set against each of the three."""
    theirs, own = _titled(others, their_title), _titled(prompts, title)
    for row in range(max(len(theirs), len(own))):
        pair = theirs[row % len(theirs)], own[row % len(own)]
        marked = mark_differences([text for text, _ in pair])
        for column, pieces, (_, heading) in zip(st.columns(2), marked, pair, strict=True):
            with column:
                marked_passage(pieces, heading)


def show_source(source: Source) -> None:
    if source.seeds:
        show_prompts(source.seeds, "Seed")
    elif source.scenario:
        passage(source.scenario, "Scenario")
    else:
        passage(source.category or "", "Category")


def show_prompts(prompts: Sequence[str], title: str) -> None:
    for text, heading in _titled(prompts, title):
        passage(text, heading)


def _titled(prompts: Sequence[str], title: str) -> list[tuple[str, str]]:
    if len(prompts) == 1:
        return [(prompts[0], title)]
    return [(text, f"{title}, {tier}") for text, tier in zip(prompts, TRIPLET_TIERS, strict=True)]
