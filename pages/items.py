"""The project's items."""

import pandas as pd
import streamlit as st

from core.items.listing import count_items, list_items
from pages.visit import Visit
from pages.widgets.paging import PAGE_SIZE, page_offset
from pages.widgets.text import notice


def show(visit: Visit) -> None:
    st.title("Items")
    counts = count_items(*visit.scope)
    if not any(counts.values()):
        notice("info", "There are no items yet. They appear here once written or imported.")
        visit.link("write", "Write an item")
        visit.link("import", "Import a file")
        return
    st.caption(" · ".join(f"{n:,} {status.replace('_', ' ')}" for status, n in counts.items()))
    offset = page_offset(sum(counts.values()), key=f"items-page-{visit.project.id}")
    rows = pd.DataFrame(map(vars, list_items(*visit.scope, offset=offset, limit=PAGE_SIZE)))
    shown = ["prompt", "tier", "category", "status", "grade", "triplet", "id"]
    st.dataframe(
        rows[shown].fillna("").rename(columns=str.capitalize),
        hide_index=True,
        height=min(540, 40 + 56 * len(rows)),
        row_height=56,
        column_config={"Prompt": st.column_config.TextColumn(width=460)},
    )
