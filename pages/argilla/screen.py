"""A batch goes to Argilla, and people's answers come back as labels."""

import streamlit as st

from core.argilla.shipments import list_shipments
from core.batches.listing import batch_names
from exports.argilla.access import api_key, require_sdk
from pages.argilla.pulling import offer_pull
from pages.argilla.sending import offer_push
from pages.visit import Visit
from pages.widgets.choices import choice_in_address
from pages.widgets.text import errors_shown, notice, prose


def show(visit: Visit) -> None:
    st.title("Argilla")
    prose("People can label a batch in Argilla, and their answers count as those at the desk do.")
    names = batch_names(*visit.scope)
    if not names:
        notice("info", "There is no batch to send. Draw one first.")
        visit.link("batches", "Batches")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        batch = choice_in_address("Batch", {name: name for name in reversed(names)}, "batch")
        visit.link("batches", "Batches")
        visit.link("agreement", "Agreement")
    with st.container(), errors_shown():
        require_sdk()
        api_key()
    with st.container():
        if shipments := list_shipments(*visit.scope, batch):
            offer_pull(visit, batch, shipments)
    offer_push(visit, batch)
