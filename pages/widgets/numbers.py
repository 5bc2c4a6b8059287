"""Fields for numbers that are acted on.

They have no bounds. Given a number out of bounds, Streamlit keeps the one before, and a button
would act on that. `core` refuses such a number, and says why.
"""

from typing import Any, TypeVar

import streamlit as st

Number = TypeVar("Number", int, float)


def whole_number(label: str, usual: int, step: int = 1, **options: Any) -> int:
    return int(st.number_input(label, value=usual, step=step, **options))


def optional_number(
    label: str, stored: Number | None, step: Number, *, key: str, **options: Any
) -> Number | None:
    """Streamlit lets a field be emptied only if it begins empty, so `stored` is put in after."""
    key = f"{key}-{stored}"
    if stored is not None:
        st.session_state.setdefault(key, stored)
    given: Number | None = st.number_input(label, value=None, step=step, key=key, **options)
    return given


def cap_field(stored: float | None, *, key: str, **options: Any) -> float | None:
    label = "Spending cap, in US dollars"
    return optional_number(label, stored, 1.0, key=key, format="%g", placeholder="None", **options)
