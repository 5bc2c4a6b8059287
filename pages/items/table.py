"""One page of items. Ticks stay in the browser, and reach the server with the action."""

import secrets
from dataclasses import dataclass
from typing import Any, NoReturn
from urllib.parse import urlencode

import streamlit as st

from core.items.lineage import ShortLineage
from core.items.listing import ItemView
from core.items.searching import ItemFilter, Matches
from db.enums import ItemStatus, Role
from pages.items.wording import NO_PROMPT, status_name
from pages.visit import Visit
from pages.widgets.component import show_component

_LONGEST_PROMPT = 400
_STATE, _KEY = "item-table-state", "item-table"


@dataclass
class TableState:
    project_id: int
    wanted: ItemFilter
    # The browser drops its ticks when this changes, and an action under an old one is not taken.
    token: str
    page: int = 1
    # What the last action did. It shows by the buttons, as the top of the page may be far away.
    outcome: str = ""


def table_state(visit: Visit, wanted: ItemFilter) -> TableState:
    """Another filter starts on the first page, with nothing selected."""
    state: TableState | None = st.session_state.get(_STATE)
    if state is None or (state.project_id, state.wanted) != (visit.project.id, wanted):
        state = TableState(visit.project.id, wanted, secrets.token_hex(8))
        st.session_state[_STATE] = state
    return state


def finish_action(outcome: str) -> NoReturn:
    state: TableState = st.session_state[_STATE]
    state.token, state.outcome = secrets.token_hex(8), outcome
    st.rerun()


def show_table(visit: Visit, state: TableState, matches: Matches) -> dict[str, Any] | None:
    """Gives what was asked for: an `action`, with its `ids` or `all`, under a `token`."""

    def turn_page() -> None:
        asked = st.session_state[_KEY].action or {}
        state.page = int(asked.get("page", state.page))

    asked = show_component(
        __file__,
        key=_KEY,
        data={
            "token": state.token,
            "outcome": state.outcome,
            "mayChange": visit.actor.may(Role.AUTHOR),
            "mayBeRetired": ItemStatus.RETIRED in state.wanted.statuses,
            "mayBeStanding": state.wanted.statuses != {ItemStatus.RETIRED},
            "total": matches.item_count,
            "page": matches.page,
            "pageCount": matches.page_count,
            "groups": [[_row(visit, item, matches) for item in group] for group in matches.groups],
        },
        before_rerun=turn_page,
    )
    state.outcome = ""
    if "open" in asked:
        visit.go("item", id=str(asked["open"]))
    return asked if "action" in asked else None


def _row(visit: Visit, item: ItemView, matches: Matches) -> dict[str, Any]:
    lineage = matches.lineages.get(item.item_id, ShortLineage())
    prompt = item.prompt or NO_PROMPT
    return {
        "itemId": item.item_id,
        "id": item.id,
        "address": "item?" + urlencode({"id": item.id, "project": visit.project.id}),
        "prompt": prompt if len(prompt) <= _LONGEST_PROMPT else prompt[:_LONGEST_PROMPT] + "…",
        "inTriplet": item.triplet is not None,
        "tier": item.tier or "",
        "category": item.category or "",
        "tags": item.content.tags,
        "status": status_name(item.status),
        "grade": item.grade,
        "set": lineage.set or "",
        "seedChanged": lineage.seed_changed,
    }
