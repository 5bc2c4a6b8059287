"""Writing a gold item or a triplet, and editing any item."""

from typing import Any

import streamlit as st

from core.drafts.editing import Opened, key_to_edit, latest_new_key, open_draft
from core.drafts.stored import new_key
from core.items.content import TITLES
from core.items.searching import present_path
from core.items.submissions import Submission
from core.taxonomy.categories import category_paths
from db.enums import ItemStatus, Tier
from pages.returned import show_requests
from pages.server.cookie import workspace_name
from pages.visit import Visit
from pages.widgets.component import show_component
from pages.widgets.text import carry_notice, notice

_ENDINGS = {
    "submitted": "Submitted for review. My work shows what becomes of it.",
    "discarded": "The draft is discarded.",
    "kept": "What you had typed is kept as a draft, under My work.",
}
_ON_EDITING = {
    ItemStatus.ACCEPTED: "This item is accepted. Your edit sends it to review again, and it is "
    "left out of new runs and releases until then. Past runs keep the wording that they asked.",
    ItemStatus.IN_REVIEW: "This item is in review. Your edit starts its review afresh.",
    ItemStatus.SPLIT: "Its reviewers disagree. Your edit starts its review afresh.",
    ItemStatus.RETIRED: "This item is retired. Bring it back on the Items page before you edit it.",
}


def show(visit: Visit) -> None:
    seed = _seed(visit)
    key = _draft_key(visit, seed)
    opened = open_draft(*visit.scope, key)
    with st.container():
        _introduce(visit, opened)
    action = show_component(
        __file__,
        key=f"editor-{visit.project.id}-{key}",
        data={
            "project": visit.project.id,
            "person": visit.actor.person_id,
            "scope": f"{workspace_name()}:{visit.actor.person_id}:{visit.project.id}",
            "key": key,
            "seed": seed,
            "mayResume": not any(seed.values()),
            "categories": category_paths(*visit.scope),
            "meanings": visit.project.tier_meanings,
            "titles": TITLES,
        },
    )
    if action:
        _follow(visit, action, opened.edited)


def _seed(visit: Visit) -> dict[str, Any]:
    """Where a new item starts, as a link may ask."""
    category, tier = st.query_params.get("category"), st.query_params.get("tier")
    return {
        "category": present_path(*visit.scope, category) if category else None,
        "tier": tier if tier in list(Tier) else None,
        "isTriplet": st.query_params.get("kind") == "triplet",
    }


def _draft_key(visit: Visit, seed: dict[str, Any]) -> str:
    if item := st.query_params.get("item"):
        return key_to_edit(*visit.scope, item)
    if not st.query_params.get("draft"):
        resumed = None if any(seed.values()) else latest_new_key(*visit.scope)
        # In the address, so that a reload or a new connection stays with this draft.
        st.query_params["draft"] = resumed or new_key()
    return st.query_params["draft"]


def _introduce(visit: Visit, opened: Opened) -> None:
    edited = opened.edited
    st.title("Edit" if edited else "Write")
    if edited is None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(
                "Ask as someone in your field would. Use only public, unclassified knowledge."
            )
            visit.link("guide", "Read the guide")
        return
    if edited.status in _ON_EDITING:
        notice("info", _ON_EDITING[edited.status])
    if opened.also_editing:
        names = " and ".join(opened.also_editing)
        notice("warning", f"There is also an unsent edit of this item by {names}.")
    if show_requests(visit, edited, opened.feedback):
        visit.go("my-work")


def _follow(visit: Visit, action: dict[str, Any], edited: Submission | None) -> None:
    name = action.get("name")
    if name == "item":
        visit.go("item", id=str(action.get("id")))
    if name == "draft":
        visit.go("write", draft=str(action.get("key")))
    if name in _ENDINGS:
        carry_notice(_ENDINGS[name])
    if edited:
        visit.go("my-work")
    start = {"category": action.get("category"), "kind": action.get("isTriplet") and "triplet"}
    visit.go("write", draft=new_key(), **{name: str(to) for name, to in start.items() if to})
