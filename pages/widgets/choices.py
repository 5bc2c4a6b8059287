"""Choosing among things that people have named."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import streamlit as st

Id = TypeVar("Id", int, str)


def choice_in_address(label: str, names: Mapping[Id, str], parameter: str) -> Id:
    """It is kept in the address, so that a reload or a link stays with it."""
    ids, key = list(names), f"chosen-{parameter}"
    if st.session_state.get(key) not in names:
        linked = (id_ for id_ in ids if str(id_) == st.query_params.get(parameter))
        st.session_state[key] = next(linked, ids[0])
    chosen: Id = st.selectbox(label, ids, format_func=names.__getitem__, key=key)
    if st.query_params.get(parameter) != str(chosen):
        st.query_params[parameter] = str(chosen)
    return chosen


def old_or_new_name(noun: str, existing: Sequence[str], usual: str, *, key: str) -> str:
    """One of those that exist, or a name that is typed."""
    options, is_known = ["", *existing], usual in existing
    if existing and (
        chosen := st.selectbox(
            noun.capitalize(),
            options,
            options.index(usual) if is_known else 0,
            format_func=lambda name: name or f"A new {noun}",
            key=f"{key}-{usual}",
            persist_state="session",
        )
    ):
        return chosen
    return st.text_input(
        f"Name of the new {noun}",
        "" if is_known else usual,
        key=f"{key}-{usual}-new",
        persist_state="session",
    )
