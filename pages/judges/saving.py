"""What every judge's form begins and ends with."""

from collections.abc import Sequence
from typing import NoReturn

import streamlit as st

from core.judges.versions import JudgeView
from pages.judges.display import carried_run
from pages.visit import Visit
from pages.widgets.text import carry_notice

_SAVED = "last-saved-judge"


def ask_name(earlier: JudgeView | None, suggested: str = "") -> str:
    """A version keeps the name of its judge."""
    if earlier:
        return earlier.family
    return st.text_input("Name", suggested, help="Its labels bear this name.")


def position_of(wanted: str | None, options: Sequence[str]) -> int:
    return options.index(wanted) if wanted in options else 0


def open_saved(visit: Visit, saved: JudgeView, earlier: JudgeView | None) -> NoReturn:
    if earlier and earlier.id == saved.id:
        carry_notice("Nothing has changed, so there is no new version.", "info")
    else:
        carry_notice(f"Saved {saved.name}.")
    st.session_state[_SAVED] = (visit.project.id, saved.name)
    visit.go("judge", name=saved.name, **carried_run())


def follow_last_save(visit: Visit) -> None:
    """A second click on Save can come when the address has changed and the page has not."""
    project_id, name = st.session_state.get(_SAVED, (None, None))
    if project_id == visit.project.id:
        visit.go("judge", name=name, **carried_run())
