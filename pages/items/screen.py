"""The project's items: search, filter, and change many at once."""

from functools import partial
from typing import Any, get_args

import streamlit as st

from core.errors import Conflict, DemurError
from core.items.searching import (
    NOT_RETIRED,
    Facets,
    ItemFilter,
    matching_ids,
    matching_items,
    search_items,
)
from core.phrases import count_of
from exports.sheets.writing import Kind, item_sheet
from pages.items.actions import start_action
from pages.items.filters import current_facets, show_filters
from pages.items.table import TableState, show_table, table_state
from pages.visit import Visit
from pages.widgets.text import aside, notice


def show(visit: Visit) -> None:
    heading, downloads = st.columns(2, vertical_alignment="center")
    heading.title("Items")
    facets = current_facets(visit)
    if not facets.item_count:
        notice("info", "This project has no items yet. They appear here once written or imported.")
        visit.link("write", "Write an item")
        visit.link("import" if "import" in visit.screens else "sheets", "Import a file")
        return
    wanted = show_filters(visit, facets)
    state = table_state(visit, wanted)
    matches = search_items(*visit.scope, wanted, page=state.page)
    with downloads.container(horizontal=True, horizontal_alignment="right"):
        _show_downloads(visit, facets, wanted, disabled=not matches.item_count)
    # Always one element, so that the table keeps its place, and its ticks.
    with st.container():
        if facets.hidden:
            aside(f"Left out until you give a tier in Review: {count_of(facets.hidden, 'item')}.")
        if not matches.item_count:
            notice("info", _why_none(facets, wanted))
    if request := show_table(visit, state, matches):
        try:
            start_action(visit, facets, request["action"], _selected(visit, state, request))
        except DemurError as error:
            # The top of the page may be far from where the button was pressed.
            st.dialog("Nothing was changed")(notice)("error", str(error))


def _why_none(facets: Facets, wanted: ItemFilter) -> str:
    advice = "No item matches."
    if wanted != ItemFilter():
        advice += " Try fewer words, or clear the filters."
    if facets.retired and wanted.statuses == NOT_RETIRED:
        advice += " To see retired items, choose that status."
    return advice


def _selected(visit: Visit, state: TableState, request: dict[str, Any]) -> list[int]:
    if request["token"] != state.token:
        raise Conflict("The filter changed after you selected these items. Select them again.")
    # An item that someone has since changed may no longer match, and then is not meant.
    marked = set(request["ids"])
    matching = matching_ids(*visit.scope, state.wanted)
    return [item_id for item_id in matching if (item_id in marked) != request["all"]]


def _show_downloads(visit: Visit, facets: Facets, wanted: ItemFilter, *, disabled: bool) -> None:
    for kind in get_args(Kind):
        st.download_button(
            f"Download {kind.upper()}",
            partial(_sheet, visit, facets, wanted, kind),
            file_name=f"items.{kind}",
            on_click="ignore",
            disabled=disabled,
            icon=":material/download:",
        )


def _sheet(visit: Visit, facets: Facets, wanted: ItemFilter, kind: Kind) -> bytes:
    return item_sheet(matching_items(*visit.scope, wanted), facets.categories, kind=kind)
