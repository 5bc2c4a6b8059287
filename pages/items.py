"""The project's items."""

import streamlit as st

from core.items.listing import count_items, list_items
from core.phrases import excerpt
from pages.visit import Visit
from pages.widgets.paging import PAGE_SIZE, page_offset
from pages.widgets.text import notice, table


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
    table(
        ["Prompt", "Tier", "Category", "Status", "Grade", "Id"],
        (
            (
                excerpt(item.prompt or "(no prompt)", 600),
                item.tier or "",
                item.category or "",
                item.status.replace("_", " "),
                item.grade,
                item.id,
            )
            for item in list_items(*visit.scope, offset=offset, limit=PAGE_SIZE)
        ),
    )
