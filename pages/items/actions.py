"""What can be done to the selected items. Each dialog holds the very ids that it has counted."""

from collections.abc import Sequence
from typing import NoReturn

import streamlit as st

from core.items.filing import ActionReach, add_tag, describe_selection, move_items, remove_tag
from core.items.retiring import MAX_REASON_LENGTH, bring_back, retire
from core.items.searching import UNSET, Facets
from core.phrases import count_of, excerpt
from pages.items.filters import MOST_TAGS, forget_facets
from pages.items.table import finish_action
from pages.items.wording import isolated
from pages.visit import Visit
from pages.widgets.text import aside, errors_shown, notice


def start_action(visit: Visit, facets: Facets, action: str, item_ids: Sequence[int]) -> None:
    if action == "bring-back":
        changed = bring_back(*visit.scope, item_ids)
        _done(changed, "Brought back {}.", "None of the selected items is retired.")
    selection = describe_selection(*visit.scope, item_ids)
    match action:
        case "add-tag":
            _add_tag(visit, selection)
        case "remove-tag":
            _remove_tag(visit, selection)
        case "move":
            _move(visit, selection, facets.categories)
        case "retire":
            _retire(visit, selection)


@st.dialog("Add a tag")
def _add_tag(visit: Visit, selection: ActionReach) -> None:
    _show_reach(selection)
    with st.form("add-tag", border=False):
        tag = st.text_input("Tag to add", placeholder="Commas part several tags")
        if st.form_submit_button("Add the tag", type="primary"):
            with errors_shown():
                changed = add_tag(*visit.scope, selection.item_ids, tag)
                _done(changed, f"Added the tag {_quoted(tag)} to {{}}.", "They all have that tag.")


@st.dialog("Remove a tag")
def _remove_tag(visit: Visit, selection: ActionReach) -> None:
    if not selection.tags:
        notice("info", "None of the selected items has a tag.")
        return
    _show_reach(selection)
    with st.form("remove-tag", border=False):
        tag = st.selectbox("Tag to remove", selection.tags[:MOST_TAGS])
        if st.form_submit_button("Remove the tag", type="primary"):
            with errors_shown():
                changed = remove_tag(*visit.scope, selection.item_ids, tag)
                _done(changed, f"Removed the tag {_quoted(tag)} from {{}}.", "None has that tag.")


@st.dialog("Move to a category")
def _move(visit: Visit, selection: ActionReach, categories: list[str]) -> None:
    _show_reach(selection)
    path = st.selectbox(
        "Move to", [*categories, UNSET], None, lambda p: p or "No category", placeholder="Choose"
    )
    if st.button("Move them", type="primary", disabled=path is None):
        with errors_shown():
            changed = move_items(*visit.scope, selection.item_ids, path)
            where = f"to {_quoted(path)}" if path else "out of any category"
            _done(changed, f"Moved {{}} {where}.", "They are all there already.")


@st.dialog("Retire")
def _retire(visit: Visit, selection: ActionReach) -> None:
    standing = len(selection.item_ids) - selection.retired
    if not standing:
        notice("info", "All of the selected items are retired already.")
        return
    _show_reach(selection)
    aside(
        "A retired item is left out of new runs and releases. Earlier ones keep it, "
        "and you can bring it back."
    )
    if selection.variants:
        variants = count_of(selection.variants, "bronze item")
        notice("warning", f"This flags {variants} varied from them, and retires none of those.")
    with st.form("retire", border=False):
        reason = st.text_input("Why? (optional)", max_chars=MAX_REASON_LENGTH)
        if st.form_submit_button(f"Retire {count_of(standing, 'item')}", type="primary"):
            with errors_shown():
                changed = retire(*visit.scope, selection.item_ids, reason)
                _done(changed, "Retired {}.", "They are all retired already.")


def _show_reach(selection: ActionReach) -> None:
    reach = f"This applies to {count_of(len(selection.item_ids), 'item')}."
    if selection.siblings:
        reach += f" The filter hides {selection.siblings:,} of them, but a triplet stays together."
    notice("info", reach)


def _quoted(name: str) -> str:
    # Its braces are doubled for `_done`.
    return f"“{isolated(excerpt(name))}”".replace("{", "{{").replace("}", "}}")


def _done(changed: int, sentence: str, why_not: str) -> NoReturn:
    """`{}` in the sentence stands for how many items changed."""
    forget_facets()
    if not changed:
        finish_action(f"Nothing changed. {why_not}")
    finish_action(sentence.format(count_of(changed, "item")))
