"""A button's work that is paid for, and that a double click must not do twice."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, TypeVar

import streamlit as st

Result = TypeVar("Result")

_DOUBLE_CLICK_SECONDS = 2.0


def once(what: Hashable, work: Callable[[], Result]) -> Result:
    """The second click draws the page in a new thread, which is given the first one's result."""
    last: dict[Hashable, tuple[float, Future[Any]]] = st.session_state.setdefault("last-try", {})
    began, future = last.get(what, (0.0, None))
    if future is None or (future.done() and time.monotonic() - began > _DOUBLE_CLICK_SECONDS):
        future = Future()
        last.clear()
        last[what] = (time.monotonic(), future)
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)
    result: Result = future.result()
    return result
