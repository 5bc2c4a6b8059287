"""The funnel as bars. Each part has a pattern as well as a colour, and its count in words."""

from pathlib import Path

import streamlit as st

from core.filtering.funnel import StageCounts
from core.filtering.wording import STAGES, reason_title
from pages.widgets.text import escaped

_PARTS = ("passed", "waiting", "dropped")


def show_chart(steps: list[StageCounts]) -> None:
    st.html(Path(__file__).with_name("chart.css"))
    legend = "".join(f'<span><i class="{part}"></i>{part.capitalize()}</span>' for part in _PARTS)
    rows = "".join(_row(step, steps[0].reached) for step in steps)
    st.html(f'<div class="demur-funnel"><div class="legend">{legend}</div>{rows}</div>')


def _row(step: StageCounts, whole: int) -> str:
    counts = step.passed, sum(step.waiting.values()), sum(step.dropped.values())
    bar = "".join(
        f'<i class="{part}" style="width: {count / whole:.2%}"></i>'
        for part, count in zip(_PARTS, counts, strict=True)
        if count
    )
    reasons = " ".join(
        f"{title}: {', '.join(f'{reason_title(why)} ({n:,})' for why, n in by_reason.items())}."
        for title, by_reason in (("Dropped", step.dropped), ("Waiting", step.waiting))
        if by_reason
    )
    return (
        f'<div class="stage"><b>{STAGES[step.stage]}</b><div class="bar">{bar}</div>'
        f'<span class="passing">{step.passed:,} of {step.reached:,}</span>'
        f'<div class="reasons">{escaped(reasons)}</div></div>'
    )
