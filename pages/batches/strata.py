"""A batch's strata, before and after it is drawn."""

import streamlit as st

from core.batches.drawing import BatchPreview
from core.batches.wording import STRATA_HEADER, strata_rows
from pages.widgets.text import table

_MOST_UNFOLDED = 8


def show_strata(batch: BatchPreview) -> None:
    rows = strata_rows(batch)
    with st.expander(f"{len(rows):,} strata") if len(rows) > _MOST_UNFOLDED else st.container():
        table(STRATA_HEADER, rows)
