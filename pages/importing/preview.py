"""Showing how a file would change the project's items."""

from collections.abc import Sequence

import streamlit as st

from core.imports.summary import MOST_SHOWN, ItemChange
from core.items.changes import differences
from pages.widgets.differences import show_differences
from pages.widgets.text import aside


def show_changes(changes: Sequence[ItemChange]) -> None:
    if not changes:
        return
    with st.container(height=380 if len(changes) > 2 else "content", border=True):
        for change in changes:
            aside(change.headline)
            show_differences(differences([change.old], [change.new]))
        if len(changes) == MOST_SHOWN:
            aside(f"Only the first {MOST_SHOWN} changes are shown.")
