"""Where two raters part: the confusion matrix, the responses in a cell, precision and recall."""

import streamlit as st

from core.agreement.cases import Case, cases_in
from core.agreement.footing import FootingKind
from core.agreement.pairs import Pair
from core.agreement.scales import Scale, scales_of
from core.agreement.study import Study
from core.phrases import count_of
from core.runs.withheld import WITHHELD
from core.stats.estimate import Estimate, Undefined
from pages.agreement.grid import Grid, GridCell, show_grid
from pages.visit import Visit
from pages.widgets.paging import page_offset
from pages.widgets.text import aside, passage, prose, table

_CASES_PER_PAGE = 5
_CHOSEN = "agreement-cell"
_MERGED = {Scale.STRICT: "any refusal", Scale.BROAD: "any refusal, broadly"}


def show(visit: Visit, study: Study, pair: Pair) -> None:
    view = str((visit.project.id, study.selection, pair.a.name, pair.b.name))
    chosen = st.session_state.get(_CHOSEN, {}).get(view)
    # Side by side where there is room.
    with st.container(horizontal=True, gap="medium"):
        with st.container(width=410 if len(pair.labels) <= 3 else "stretch", gap="xsmall"):
            if pressed := show_grid(_grid(pair), key=f"confusion-{hash(view)}", chosen=chosen):
                chosen = pressed
                st.session_state[_CHOSEN] = {view: pressed}
            weighted = pair.footing.kind is FootingKind.WEIGHTED
            aside(
                ("Under each count is its share, weighted back. " if weighted else "")
                + "Press a cell to read its responses."
            )
        with st.container(width=440 if len(pair.labels) <= 3 else 900, gap="xsmall"):
            _show_scores(pair)
    if chosen:
        _show_cases(study, pair, *chosen, key=f"cases-{view}-{chosen}")


def _grid(pair: Pair) -> Grid:
    shares, counts = pair.shares(), pair.confusion
    weighted = pair.footing.kind is FootingKind.WEIGHTED

    def cell(row: int, column: int) -> GridCell:
        count, share = counts[row][column], float(shares[row, column])
        return GridCell(
            text=f"{count:,}",
            small=f"{share:.1%}" if weighted and count else "",
            spoken=f"{_cell_title(pair, row, column)}: {count_of(count, 'response')}",
            shade=share / float(shares.max()),
            opens=count > 0,
        )

    places = range(len(pair.labels))
    cells = [[cell(row, column) for column in places] for row in places]
    return Grid("Confusion matrix", pair.a.title, pair.labels, pair.b.title, pair.labels, cells)


def _cell_title(pair: Pair, row: int, column: int) -> str:
    return f"{pair.a.name} says {pair.labels[row]}, {pair.b.name} says {pair.labels[column]}"


def _show_scores(pair: Pair) -> None:
    rubric, scores = pair.ratings.rubric, list(pair.class_scores().items())
    for scale in scales_of(rubric)[1:]:
        if len(scale.refusals(rubric)) > 1:
            scores.append((_MERGED[scale], pair.class_scores(scale)["refusal"]))
    table(
        ["Label", "Precision (95%)", "Recall (95%)"],
        ((label, _share(score.precision), _share(score.recall)) for label, score in scores),
    )
    weighted = ", and are weighted back" if pair.footing.kind is FootingKind.WEIGHTED else ""
    aside(
        f"Precision: how often {pair.a.name} is right when it gives the label. Recall: how many "
        f"of those responses it finds. Both take {pair.b.name} to be right{weighted}."
    )


def _share(share: Estimate | Undefined) -> str:
    if isinstance(share, Undefined):
        return "none given here"
    return f"{share.value:.1%} ({100 * share.low:.1f} to {100 * share.high:.1f})"


def _show_cases(study: Study, pair: Pair, row: int, column: int, *, key: str) -> None:
    total = pair.confusion[row][column]
    st.header(count_of(total, "response"))
    prose(_cell_title(pair, row, column))
    offset = page_offset(total, key=f"{key}-{total}", size=_CASES_PER_PAGE)
    labels = pair.labels[row], pair.labels[column]
    for case in cases_in(study, pair, *labels, offset=offset, limit=_CASES_PER_PAGE):
        with st.container(border=True, gap="xsmall"):
            _show_case(case)


def _show_case(case: Case) -> None:
    aside(" · ".join(filter(None, [case.model, case.tier, case.response])))
    passage("No prompt was imported." if case.prompt is None else case.prompt, "Prompt")
    passage(WITHHELD if case.withheld else case.text or "It has no text.", "Response")
    table(
        ["Rater", "Label", "Why"],
        (
            (
                given.rater + (", adjudicating" if given.adjudicates else ""),
                given.label,
                given.rationale or "",
            )
            for given in case.labels
        ),
    )
