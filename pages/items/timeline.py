"""An item's history, the newest first, with the way back."""

import streamlit as st

from core.items.changes import Difference, differences
from core.items.history import History, HistoryChange, Retiring, go_back
from core.items.submissions import Submission
from core.phrases import moment
from core.prose.diff import Piece
from core.review.recalls import Recalled
from db.enums import ItemStatus, RevisionKind, Role
from pages.items.wording import NO_PROMPT, isolated
from pages.visit import Visit
from pages.widgets.differences import show_differences
from pages.widgets.feedback import show_feedback
from pages.widgets.text import aside, errors_shown, notice, passage, rerun_with

_ASKED = "go-back-asked"


def history_page(public_id: str) -> int:
    return int(st.session_state.get(f"history-page-{public_id}") or 1)


def show_timeline(visit: Visit, history: History, public_id: str) -> None:
    st.header("History")
    if history.page_count > 1:
        label = f"Page, of {history.page_count:,}"
        st.number_input(label, 1, history.page_count, key=f"history-page-{public_id}", width=160)
    for event in history.events:
        with st.container(border=True):
            if isinstance(event, HistoryChange):
                _show_change(visit, history.submission, event)
            elif isinstance(event, Retiring):
                _show_retiring(event)
            elif isinstance(event, Recalled):
                _show_recall(event)
            else:
                st.markdown(f"**Review, round {event.round}** · {moment(event.given_at)}")
                show_feedback(event)
    if asked := st.session_state.pop(_ASKED, None):
        _confirm(visit, *asked)


def _name(change: HistoryChange) -> str:
    # A triplet's three count their revisions apart, so its history goes by edit.
    return f"{'revision' if len(change.contents) == 1 else 'edit'} {change.edit.number}"


def _show_change(visit: Visit, submission: Submission, change: HistoryChange) -> None:
    edit = change.edit
    is_current = edit.revision_ids == submission.revision_ids
    with st.container(horizontal=True, vertical_alignment="center"):
        current = " (current)" if is_current else ""
        st.markdown(
            f"**{_name(change).capitalize()}{current}** · {moment(edit.at)}", width="stretch"
        )
        if _may_go_back(visit, submission, change):
            # The callback carries the item as it was drawn. The run after the click reads it anew.
            st.button(
                "Go back to this revision",
                key=f"go-back-{edit.number}",
                on_click=st.session_state.update,
                args=({_ASKED: (submission, change)},),
            )
    aside(_credit_line(change))
    show_differences(_said_once(change.differences))
    if edit.number == 1:
        for column, content in zip(st.columns(len(change.contents)), change.contents, strict=True):
            with column:
                title = f"Prompt ({content.tier})" if len(change.contents) > 1 else "Prompt"
                passage(content.prompt or NO_PROMPT, title)


def _said_once(changes: list[Difference]) -> list[Difference]:
    """A change that a triplet's three share, such as a new tag, is shown once."""
    alike: dict[tuple[str, tuple[Piece, ...]], list[Difference]] = {}
    for change in changes:
        alike.setdefault((change.title.partition(" (")[0], tuple(change.pieces)), []).append(change)
    shown = []
    for (title, pieces), same in alike.items():
        shown += [Difference(f"{title} (all three)", list(pieces))] if len(same) == 3 else same
    return shown


def _credit_line(change: HistoryChange) -> str:
    edit, credit = change.edit, change.edit.credit
    did = "Edited" if credit.kind is RevisionKind.WRITTEN and edit.number > 1 else credit.kind
    if credit.kind is RevisionKind.GENERATED:
        did = "Written by a model"
    parts = [did.capitalize() + (f" by {isolated(edit.person)}" if edit.person else "")]
    parts += [isolated(credit.note), "attested that no AI helped" if credit.attested_no_ai else ""]
    if len(change.contents) > 1:
        stood = zip(change.contents, edit.revision_numbers, strict=True)
        parts.append(", ".join(f"{content.tier} at revision {n}" for content, n in stood))
    return " · ".join(filter(None, parts))


def _may_go_back(visit: Visit, submission: Submission, change: HistoryChange) -> bool:
    return (
        visit.actor.may(Role.AUTHOR)
        and submission.status is not ItemStatus.RETIRED
        and change.contents != submission.contents
        and all(content.prompt for content in change.contents)
    )


def _show_retiring(event: Retiring) -> None:
    st.markdown(f"**{'Brought back' if event.brought_back else 'Retired'}** · {moment(event.at)}")
    if event.person:
        aside(f"By {isolated(event.person)}")
    if event.reason:
        passage(event.reason, "Why")


def _show_recall(event: Recalled) -> None:
    st.markdown(f"**Sent back to review, round {event.round}** · {moment(event.at)}")
    if event.person:
        aside(f"By {isolated(event.person)}")
    if event.reason:
        passage(event.reason, "Why")
    else:
        aside("The reason is kept from reviewers while they may yet be asked for the tier.")


# Closing it draws the page again, which shows what someone else may have changed meanwhile.
@st.dialog("Go back to this revision", width="medium", on_dismiss="rerun")
def _confirm(visit: Visit, seen: Submission, change: HistoryChange) -> None:
    notice("info", f"It will read as it did at {_name(change)}, and go to review. Nothing is lost.")
    show_differences(_said_once(differences(seen.contents, change.contents)))
    attested = seen.is_gold and st.checkbox("This was written by a person, with no help from AI")
    if st.button("Go back and send to review", type="primary"):
        with errors_shown():
            go_back(
                *visit.scope,
                seen.id,
                change.edit.number,
                seen=seen.revision_ids,
                attested_no_ai=attested,
            )
            rerun_with(f"It reads as it did at {_name(change)}, and has gone to review.")
