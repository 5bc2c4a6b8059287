"""On an item's page: how a bronze item was made, and what was varied from a seed."""

import streamlit as st

from core.items.history import History
from core.items.lineage import LineageView
from core.items.seed_flags import SeedChange, clear_flag
from core.items.submissions import Submission
from core.phrases import count_of, moment
from db.enums import ItemStatus, Role
from pages.items.wording import isolated
from pages.visit import Visit
from pages.widgets.differences import show_differences
from pages.widgets.text import aside, errors_shown, notice, passage, rerun_with, table

_CLEARED = "flag-cleared"
_CHANGES = {
    "edited": "was edited",
    "retired": "was retired",
    "no longer accepted": "lost its acceptance",
}


def show_lineage(visit: Visit, history: History, public_id: str) -> None:
    if history.lineage:
        _show_making(visit, history.submission, history.lineage, public_id)
    elif (stated := history.provenance) and stated["set"]:
        st.header("How it was made")
        titles = {"set": "Set", "generator": "Generator", "strategy": "Strategy", "seed_id": "Seed"}
        table(list(titles.values()), [[stated[name] or "none" for name in titles]])
        visit.link("items", "Show its set", set=stated["set"])
    if history.variants:
        st.header("Variants")
        were = "was" if history.variants == 1 else "were"
        aside(
            f"{count_of(history.variants, 'bronze item')} {were} varied from it. Changing what "
            "it asks, or retiring it, flags its variants."
        )
        visit.link("items", "Show its variants", varied_from=public_id)


def _show_making(
    visit: Visit, submission: Submission, lineage: LineageView, public_id: str
) -> None:
    st.header("How it was made")
    seeds = (f"{isolated(seed.id)} at revision {seed.revision}" for seed in lineage.seeds)
    facts = {
        "Set": lineage.set,
        "Generator": lineage.generator,
        "Strategy": f"{lineage.strategy}, template version {lineage.template_version}",
        "Seed": ", ".join(seeds) or "none: it is from the taxonomy",
    }
    table(list(facts), [list(facts.values())])
    with st.container(horizontal=True):
        if lineage.seeds:
            visit.link("item", "Open its seed", id=lineage.seeds[0].id)
        visit.link("items", "Show its set", set=lineage.set)
        visit.link("candidate", "See its checks, scores and raw reply", id=public_id)
    if lineage.dropped_for:
        passage(lineage.dropped_for, "Dropped at triage, after it became an item")
    if cleared := st.session_state.pop(_CLEARED, None):
        with errors_shown():
            clear_flag(*visit.scope, cleared[0], seen=cleared[1])
            rerun_with("The flag is cleared. It comes back if the seed changes again.")
    if lineage.change:
        _show_change(visit, submission, lineage, lineage.change)


def _show_change(
    visit: Visit, submission: Submission, lineage: LineageView, change: SeedChange
) -> None:
    how = " and ".join(dict.fromkeys(_CHANGES[s.change] for s in lineage.seeds if s.change))
    said = f"Its seed {how} after this was varied from it."
    is_open = not change.seen_in and submission.status is not ItemStatus.RETIRED
    may_clear = visit.actor.may(Role.REVIEWER)
    if is_open:
        clear = "say that it still holds" if may_clear else "ask a reviewer to clear this flag"
        notice("warning", f"{said} Edit or retire this item if need be. Once it is right, {clear}.")
    elif ruling := change.seen_in:
        aside(f"{said} {isolated(ruling.name)} kept it even so, on {moment(ruling.created_at)}.")
    else:
        aside(said)
    if lineage.seed_differences:
        aside("What changed in the seed:")
        show_differences(lineage.seed_differences)
    if is_open and may_clear:
        # The callback carries the flag as it was drawn. The run after the click reads it anew.
        st.button(
            "It still holds",
            on_click=st.session_state.update,
            args=({_CLEARED: (submission.id, change.flag)},),
        )
        if lineage.dropped_for:
            aside("That replaces the ruling to drop it.")
