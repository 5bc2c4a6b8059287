"""A call's request and reply, as they went over the wire."""

import json
from typing import Any

import streamlit as st

from pages.widgets.text import passage


def as_text(body: Any) -> str:
    text = body if isinstance(body, str) else json.dumps(body, indent=2, ensure_ascii=False)
    # Half an emoji is shown as its escape, since it cannot be sent to a browser.
    return text.encode(errors="backslashreplace").decode()


def show_exchange(request: Any, raw: Any, earlier_tries: Any = None) -> None:
    with st.expander("The exact request and the raw reply"):
        passage("None was sent." if request is None else as_text(request), "Request")
        passage("None came." if raw is None else as_text(raw), "Raw reply")
        if earlier_tries:
            passage(as_text(earlier_tries), "Tries that failed before it")
