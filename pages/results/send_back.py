"""Sending the items that tell no models apart back to review."""

import streamlit as st

from core.errors import InvalidInput
from core.items.recalling import send_back
from core.phrases import excerpt
from core.results.sections import Row, Table
from core.results.views.items import ITEM_KEY
from pages.visit import Visit
from pages.widgets.text import aside, errors_shown, rerun_with


def offer_to_send_back(visit: Visit, table: Table, shown: list[Row]) -> None:
    titles = {
        str(row[ITEM_KEY]): f"{row['item']} ({row['tier']}): {excerpt(str(row['prompt'] or ''))}"
        for row in shown
    }
    key = f"send-back-{visit.project.id}-{table.name}"
    with st.expander("Send items back to review"), st.form(key, border=False):
        chosen = st.multiselect(
            "Items on this page", titles, format_func=titles.__getitem__, key=f"{key}-items"
        )
        why = f"{table.title.removeprefix('Items that ').capitalize()} it. Is its tier right?"
        reason = st.text_input("Why", why, key=f"{key}-why")
        aside(
            "A triplet goes back whole. Its responses stay in the results: to drop items for how "
            "the models answered them would bias every rate."
        )
        if st.form_submit_button("Send back"):
            with errors_shown():
                if not chosen:
                    raise InvalidInput("Choose the items to send back, from the list above.")
                sent = send_back(*visit.scope, list(map(int, chosen)), reason)
                rerun_with(sent.summary, "success" if sent.sent else "warning")
