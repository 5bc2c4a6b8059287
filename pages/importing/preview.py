"""Showing what a file would do, and working that out only when something has changed."""

from collections.abc import Callable, Sequence
from typing import TypeVar, cast

import streamlit as st

from core.errors import DemurError
from core.imports.summary import MOST_SHOWN, ItemChange
from core.items.changes import differences
from pages.widgets.differences import show_differences
from pages.widgets.text import aside

Result = TypeVar("Result")


def kept(name: str, inputs: object, work: Callable[[], Result]) -> Result:
    """The last result or refusal, for as long as the inputs stay equal."""
    slots = st.session_state.setdefault("kept", {})
    if name not in slots or slots[name][0] != inputs:
        try:
            slots[name] = (inputs, work())
        except DemurError as error:
            slots[name] = (inputs, error)
    if isinstance(result := slots[name][1], DemurError):
        raise result
    return cast(Result, result)


def forget() -> None:
    st.session_state.pop("kept", None)


def show_changes(changes: Sequence[ItemChange]) -> None:
    if not changes:
        return
    with st.container(height=380 if len(changes) > 2 else "content", border=True):
        for change in changes:
            aside(change.headline)
            show_differences(differences([change.old], [change.new]))
        if len(changes) == MOST_SHOWN:
            aside(f"Only the first {MOST_SHOWN} changes are shown.")
