"""One item or triplet: what it says, where it came from, and where it stands."""

import streamlit as st

from core.errors import NotAllowed, NotFound
from core.items.content import FIELDS, TITLES, as_text
from core.items.history import Edit, History, item_history
from core.items.submissions import Submission
from core.phrases import count_of, moment
from core.prose.diff import mark_differences
from db.enums import Grade, ItemStatus, RevisionKind
from pages.items.lineage import show_lineage
from pages.items.timeline import history_page, show_timeline
from pages.items.wording import NO_PROMPT, isolated, status_name
from pages.visit import Visit
from pages.widgets.differences import marked_passage
from pages.widgets.text import aside, notice, passage, table

_ON_ONE_LINE = ("tier", "category", "tags")


def show(visit: Visit) -> None:
    public_id = st.query_params.get("id", "")
    try:
        if not public_id:
            raise NotFound("This address names no item. Open one from Items.")
        history = item_history(*visit.scope, public_id, page=history_page(public_id))
    except (NotFound, NotAllowed) as error:
        st.title("Item")
        notice("info", str(error))
        if isinstance(error, NotAllowed):
            visit.link("review", "Go to Review")
        visit.link("items", "Back to the items")
        return
    submission = history.submission
    heading, links = st.columns(2, vertical_alignment="center")
    heading.title("Item" if len(submission.items) == 1 else "Triplet")
    with links.container(horizontal=True, horizontal_alignment="right"):
        if submission.status is not ItemStatus.RETIRED:
            visit.link("write", "Edit", item=public_id)
        visit.link("erase", "Erase", item=public_id)
        visit.link("items", "Back to the items")
    _show_standing(visit, history)
    _show_fields(submission)
    show_lineage(visit, history, public_id)
    _show_uses(history)
    show_timeline(visit, history, public_id)


def _show_standing(visit: Visit, history: History) -> None:
    submission, needed = history.submission, visit.project.approvals_needed
    first = submission.items[0]
    reviews = f"{history.review_count} of {needed} needed"
    if submission.status is ItemStatus.ACCEPTED:
        # The project may have needed another number at the time.
        unreviewed = "accepted by the filter" if history.lineage else "accepted without one"
        unreviewed = "accepted before its release" if history.provenance else unreviewed
        reviews = str(history.review_count or unreviewed)
    made_here = "generated here" if history.lineage else "written here"
    facts = {
        "Id": first.triplet or first.id,
        "Status": status_name(submission.status),
        "Reviews": reviews,
        "Grade": first.grade,
        "Origin": history.origin or ("a release" if history.provenance else made_here),
    }
    table(list(facts), [list(facts.values())])
    aside(_provenance(history))
    if submission.status is ItemStatus.IN_REVIEW and history.possible_reviewers < needed:
        notice(
            "warning",
            f"It needs {count_of(needed, 'approval')}, and has "
            f"{count_of(history.possible_reviewers, 'possible reviewer')}. A lead can invite "
            "reviewers under People, or change the rules of review under Setup.",
        )
    if submission.status is ItemStatus.RETIRED:
        notice("info", "It is retired, so new runs and releases leave it out.")
        visit.link("items", "Find it among the retired items", status="retired", q=first.id)


def _provenance(history: History) -> str:
    first, *later = history.edits
    grade = history.submission.items[0].grade
    made = "Imported" if first.credit.kind is RevisionKind.IMPORTED else "Written"
    sentences = [
        _credited("Written by a model, and added" if grade is Grade.BRONZE else made, first, grade)
    ]
    if history.provenance:
        sentences = [_as_released(history.provenance["author"], first, grade)]
    if edits := [edit for edit in later if edit.credit.kind is RevisionKind.WRITTEN]:
        sentences.append(_credited("Last edited", edits[-1], grade))
    return " ".join(sentences)


def _as_released(author: str | None, first: Edit, grade: Grade) -> str:
    came = f"It came in a release on {moment(first.at)}"
    if grade is Grade.BRONZE:
        return f"{came}. A model wrote it."
    if first.credit.attested_no_ai:
        return f"{came}, which says that {isolated(author or 'a person')} wrote it without AI."
    return f"{came}."


def _credited(did: str, edit: Edit, grade: Grade) -> str:
    said = f"{did}{f' by {isolated(edit.person)}' if edit.person else ''} on {moment(edit.at)}"
    if edit.credit.attested_no_ai:
        return f"{said}, attesting that no AI helped."
    return f"{said}, with no attestation about AI." if grade is Grade.GOLD else f"{said}."


def _show_fields(submission: Submission) -> None:
    items = submission.items
    prompts = mark_differences([item.prompt or NO_PROMPT for item in items])
    for column, item, pieces in zip(st.columns(len(items)), items, prompts, strict=True):
        with column:
            marked_passage(pieces, f"Prompt ({item.tier})" if len(items) > 1 else "Prompt")
            aside(f"{isolated(item.id)} · revision {item.revision}")
    texts = {field: [as_text(item.content, field) for item in items] for field in FIELDS[1:]}
    short = [field for field in _ON_ONE_LINE if len(set(texts[field])) == 1 and texts[field][0]]
    if short:
        table([TITLES[field] for field in short], [[texts[field][0] for field in short]])
    for field, each in texts.items():
        # A triplet's tiers stand over its prompts.
        if field in short or field == "tier" or not any(each):
            continue
        if len(set(each)) == 1:
            passage(each[0], TITLES[field])
            continue
        for column, item, text in zip(st.columns(len(items)), items, each, strict=True):
            with column:
                passage(text or "Not given.", f"{TITLES[field]} ({item.tier})")
    if blank := [TITLES[field].lower() for field, each in texts.items() if not any(each)]:
        aside(f"Not given: {', '.join(blank)}.")


def _show_uses(history: History) -> None:
    uses = [(f"Run {isolated(run.name)}", run) for run in history.runs]
    uses += [(f"Release {release.name}", release) for release in history.releases]
    if not uses:
        return
    items = history.submission.items
    st.header("Runs and releases")
    table(
        ["Used in", "When", *(item.tier or "" if len(items) > 1 else "As" for item in items)],
        ([name, moment(use.at), *map(_revisions, use.revision_numbers)] for name, use in uses),
    )


def _revisions(numbers: tuple[int, ...]) -> str:
    return ", ".join(f"revision {number}" for number in numbers) or "not used"
