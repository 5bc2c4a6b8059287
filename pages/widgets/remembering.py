"""Work on an uploaded file, which is done again only when something has changed."""

from collections.abc import Callable
from typing import TypeVar, cast

import streamlit as st

from core.errors import DemurError

Result = TypeVar("Result")


def remembered(name: str, inputs: object, work: Callable[[], Result]) -> Result:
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


def forget_remembered() -> None:
    st.session_state.pop("kept", None)
