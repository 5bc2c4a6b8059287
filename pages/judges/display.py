"""Small things that several of the judges' pages show."""

import streamlit as st

from pages.widgets.direction import direction
from pages.widgets.text import escaped, passage


def carried_run() -> dict[str, str]:
    """The run that the lead came from, to pass on in a link."""
    return {"run": st.query_params["run"]} if "run" in st.query_params else {}


def in_words(name: str) -> str:
    return name.replace("_", " ").capitalize()


def marked_passage(text: str, matched: str | None, title: str) -> None:
    if not matched or matched not in text:
        passage(text, title)
        return
    before, words, after = map(escaped, text.partition(matched))
    st.html(
        f'<div class="demur-heading">{escaped(title)}</div>'
        f'<div class="demur-passage" dir="{direction(text)}">'
        f"{before}<mark>{words}</mark>{after}</div>"
    )
