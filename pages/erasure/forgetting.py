"""Dropping what a browser tab's session has read, once anyone has erased a text."""

import streamlit as st

from core.erasure.marks import erasures_so_far
from core.workspace import Workspace

PREVIEW = "erasure-preview"

# How the keys start under which pages keep texts from the database. Each reads them again.
_READINGS = (
    *(PREVIEW, "item-facets", "run-responses", "batch-previews", "taxonomy-preview"),
    *("kept", "last-try", "rescan-", "hub-dry-run-"),
)


def forget_erased(workspace: Workspace) -> None:
    """What a person has typed stays."""
    latest = erasures_so_far(workspace)
    if st.session_state.setdefault("erasures-seen", latest) == latest:
        return
    st.session_state["erasures-seen"] = latest
    for key in map(str, list(st.session_state)):
        is_reading = key.startswith(_READINGS) or key.endswith("-scan")
        if is_reading and not isinstance(st.session_state[key], str | int | float):
            del st.session_state[key]
