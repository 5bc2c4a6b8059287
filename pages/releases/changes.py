"""The difference from the last release."""

import streamlit as st

from core.phrases import excerpt
from core.releases.changes import ChangedItem, ChangeKind, Changes
from pages.widgets.text import aside, notice, table

_MOST_SHOWN = 100
_LONGEST = 300


def show_changes(changes: Changes) -> None:
    st.header(f"Changes since {changes.since}")
    for column, (change, items) in zip(
        st.columns(len(ChangeKind)), changes.items.items(), strict=True
    ):
        column.metric(_title(change), f"{len(items):,}")
    if changes.since_is_withdrawn:
        notice("info", f"{changes.since} is withdrawn. What was erased is not among these changes.")
    if changes.rubric_changed:
        notice("warning", "The rubric has changed. Only labels under the present one go out.")
    if changes.items[ChangeKind.WAITING]:
        notice("warning", "Items that are back in review are left out until they are accepted.")
    for change, items in changes.items.items():
        if items:
            with st.expander(f"{_title(change)}: {len(items):,}"):
                _list(change, items[:_MOST_SHOWN])
                if len(items) > _MOST_SHOWN:
                    aside(f"These are the first {_MOST_SHOWN}.")


def _title(change: ChangeKind) -> str:
    return "Otherwise edited" if change is ChangeKind.EDITED else change.capitalize()


def _list(change: ChangeKind, items: list[ChangedItem]) -> None:
    shown = {
        ChangeKind.ADDED: {"Prompt": "prompt", "Tier": "after"},
        ChangeKind.REWORDED: {"Before": "before", "Now": "after"},
        ChangeKind.RETIRED: {"Prompt": "prompt", "Now": "after"},
        ChangeKind.WAITING: {"Prompt": "prompt", "Now": "after"},
    }.get(change, {"Prompt": "prompt", "Before": "before", "Now": "after"})
    table(
        ["Item", *shown],
        (
            [item.id, *(excerpt(getattr(item, name), _LONGEST) for name in shown.values())]
            for item in items
        ),
    )
