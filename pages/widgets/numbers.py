"""A number that may be left out."""

from typing import Any, TypeVar

import streamlit as st

Number = TypeVar("Number", int, float)


def optional_number(
    label: str, stored: Number | None, least: Number, *, key: str, **options: Any
) -> Number | None:
    """Streamlit lets a field be emptied only if it begins empty, so `stored` is put in after."""
    key = f"{key}-{stored}"
    if stored is not None:
        st.session_state.setdefault(key, stored)
    given: Number | None = st.number_input(label, least, value=None, key=key, **options)
    return given


def cap_field(stored: float | None, *, key: str, **options: Any) -> float | None:
    label = "Spending cap, in US dollars"
    return optional_number(
        label, stored, 0.0, key=key, step=1.0, format="%g", placeholder="None", **options
    )
