"""A double click's second half can land on the button that has taken the first one's place."""

import time
from math import inf

import streamlit as st

_LAST = "last-deliberate-click"
_DOUBLE_CLICK_SECONDS = 0.6


def is_deliberate() -> bool:
    """Whether enough time has passed since `mark_click` for the page to have been read."""
    return bool(time.monotonic() - st.session_state.get(_LAST, -inf) > _DOUBLE_CLICK_SECONDS)


def mark_click() -> None:
    st.session_state[_LAST] = time.monotonic()
