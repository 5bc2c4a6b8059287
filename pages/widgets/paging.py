"""Long lists are read one page at a time."""

from math import ceil

import streamlit as st

PAGE_SIZE = 100


def page_offset(total: int, *, key: str, size: int = PAGE_SIZE) -> int:
    pages = ceil(total / size)
    if pages <= 1:
        return 0
    page = st.number_input(f"Page, of {pages:,}", 1, pages, key=key, width=160)
    return (page - 1) * size
