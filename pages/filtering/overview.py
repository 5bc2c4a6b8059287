"""The funnel, its thresholds beside it, and the candidates at the line that was last moved."""

import streamlit as st

from core.filtering.funnel import Funnel, StageCounts
from core.filtering.stages import Stage
from core.filtering.starting import filter_progress
from pages.filtering.chart import show_chart
from pages.filtering.margin import show_margin
from pages.filtering.notes import show_notes
from pages.filtering.sections import FilterSection, lead_to
from pages.filtering.thresholds import show_thresholds
from pages.visit import Visit
from pages.widgets.text import notice


def show(visit: Visit, funnel: Funnel) -> None:
    steps = funnel.steps()
    left, right = st.container(key="funnel-and-thresholds").columns([3, 2], gap="medium")
    with left:
        show_chart(steps)
        _show_what_is_next(visit, funnel, steps)
    with right:
        show_thresholds(visit, funnel.stock)
    show_margin(visit, funnel)


def _show_what_is_next(visit: Visit, funnel: Funnel, steps: list[StageCounts]) -> None:
    stock = funnel.stock
    waits = any(step.waiting for step in steps if step.stage is not Stage.PEOPLE)
    progress = filter_progress(*visit.scope, stock.pool_id) if waits else None
    if progress and progress.job.is_moving:
        notice("info", f"The filter is at work, so these counts will change. {progress.summary}")
        lead_to(FilterSection.SCORERS, "Follow it")
        return
    show_notes(visit, funnel)
    if waits or stock.is_stale or not stock.instruments.scorers:
        lead_to(FilterSection.SCORERS, "Choose scorers and run the filter")
