"""Keeping the thresholds' fields in step with the pool, which other leads may change too."""

import secrets
from typing import Any

import streamlit as st

from core.errors import DemurError
from core.filtering.margins import MARGINS, QUOTAS
from core.filtering.stock import set_thresholds
from pages.visit import Visit

# A threshold's name, and for one of the quotas by category, the category.
Field = tuple[str, str | None]


class Moves:
    def __init__(self, pool_id: int) -> None:
        self._pool_id = pool_id
        # Each field's key, and the value that it had when it last agreed with the pool.
        self._fields: dict[Field, tuple[str, Any]] = st.session_state.setdefault(
            f"threshold-fields-{pool_id}", {}
        )
        # Of the list that says which line's candidates are shown.
        self.line_key = f"line-{pool_id}"

    def key(self, name: str, stored: Any, category: str | None = None) -> str:
        """A change made elsewhere gives a new field, so the old one cannot write its value back."""
        known = self._fields.get((name, category))
        if known is None or known[1] != stored:
            known = self._fields[name, category] = f"threshold-{secrets.token_hex(8)}", stored
        st.session_state.setdefault(known[0], stored)
        return known[0]

    def store(self, visit: Visit) -> None:
        """Only what this person has moved. A field that is refused goes back to what is stored."""
        for (name, category), (key, agreed) in list(self._fields.items()):
            value = st.session_state.get(key, agreed)
            value = round(value, 6) if isinstance(value, float) else value
            if value == agreed:
                continue
            if name != "needs_person":
                st.session_state[self.line_key] = name if name in MARGINS else QUOTAS
            change = {name: {category: value} if category else value}
            try:
                set_thresholds(*visit.scope, self._pool_id, change)
            except DemurError:
                self._fields.pop((name, category), None)
                raise
            self._fields[name, category] = key, value
