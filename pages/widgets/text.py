"""Showing text as written. Streamlit's own elements read it as Markdown, and fetch its images."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Literal

import streamlit as st

from core.errors import DemurError
from pages.widgets.direction import direction

Tone = Literal["info", "success", "warning", "error"]


def apply_style() -> None:
    st.html(Path(__file__).with_name("style.css"))


def escaped(text: object) -> str:
    return escape(str(text)).replace("\n", "&#10;")


def passage(text: str, title: str) -> None:
    heading = f'<div class="demur-heading">{escaped(title)}</div>'
    st.html(f'{heading}<div class="demur-passage" dir="{direction(text)}">{escaped(text)}</div>')


def prose(text: str) -> None:
    st.html(f'<div class="demur-prose">{escaped(text)}</div>')


def aside(text: str) -> None:
    st.html(f'<div class="demur-aside" dir="auto">{escaped(text)}</div>')


def notice(tone: Tone, text: str) -> None:
    role = "alert" if tone == "error" else "status"
    st.html(f'<div class="demur-notice demur-{tone}" role="{role}">{escaped(text)}</div>')


def _cell(value: object) -> str:
    return f'<td dir="{direction(str(value))}">{escaped(value)}</td>'


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    head = "".join(f'<th scope="col">{escaped(cell)}</th>' for cell in header)
    body = "".join("<tr>" + "".join(map(_cell, row)) + "</tr>" for row in rows)
    st.html(
        f'<table class="demur-table"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    )


@contextmanager
def errors_shown() -> Iterator[None]:
    """Shows a refusal in place, and lets the rest of the page keep what was typed."""
    try:
        yield
    except DemurError as error:
        notice("error", str(error))


def carry_notice(text: str, tone: Tone = "success") -> None:
    """For the top of the next page that is drawn."""
    st.session_state["carried-notice"] = (tone, text)


def rerun_with(text: str, tone: Tone = "success") -> None:
    carry_notice(text, tone)
    st.rerun()


def show_carried_notice() -> None:
    # Always one element, so that what follows keeps its place, and its state, between runs.
    with st.container():
        if carried := st.session_state.pop("carried-notice", None):
            notice(*carried)
