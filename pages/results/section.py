"""A view's tables, each with its chart, its downloads and the responses behind it."""

from functools import partial
from itertools import takewhile

import streamlit as st

from core.results.figures import Count, Figure
from core.results.ledger import Ledger
from core.results.sections import PlotShape, Row, Section, Table, undefined_reasons
from core.results.views.items import EVERY_MODEL, NO_MODEL
from exports.results.charts import CLICKED, MOST_ROWS, chart_spec
from exports.results.files import TableFiles, files_of
from pages.results.behind import open_responses
from pages.results.figures import show_figures
from pages.results.send_back import offer_to_send_back
from pages.visit import Visit
from pages.widgets.paging import page_offset
from pages.widgets.text import aside, escaped, notice, prose

_ROWS_A_PAGE, _ITEMS_A_PAGE, _LINES_A_PAGE = 50, 10, 25
_NO_NAMES = ("prompt", "status", "medians")

Click = tuple[Row, str]


def show_section(visit: Visit, ledger: Ledger, section: Section) -> None:
    if not section.tables:
        notice("info", " ".join(section.notes))
        return
    with st.container():
        for warning in section.warnings:
            notice("warning", warning)
    for files in files_of(ledger, section):
        with st.container(key=f"table-{files.table.name}"):
            show_table(visit, files)
    if section.notes:
        st.divider()
    for note in section.notes:
        prose(note)


@st.fragment
def show_table(visit: Visit, files: TableFiles) -> None:
    """A click or a new page draws this again, and works out nothing anew."""
    table, key = files.table, f"results-{visit.project.id}-{files.stem}"
    st.html(f'<h2 class="demur-title">{escaped(table.title)}</h2>')
    on_chart = _chart(table, key) if table.plot else None
    shown: list[Row] = []
    in_table = None
    if table.rows and (not table.tucked or st.toggle("Show the table", key=f"{key}-shown")):
        size = _ITEMS_A_PAGE if "prompt" in table.columns else _ROWS_A_PAGE
        place = st.container()
        start = page_offset(len(table.rows), key=f"{key}-page-{len(table.rows)}", size=size)
        shown = list(table.rows[start : start + size])
        with place:
            in_table = show_figures(table, shown, key=key)
    aside(" ".join([table.note, *undefined_reasons(shown)]))
    if table.rows:
        _downloads(files, key)
    if table.name in (EVERY_MODEL, NO_MODEL) and shown:
        offer_to_send_back(visit, table, shown)
    if click := on_chart or in_table:
        _open(visit, table, *click)


def _chart(table: Table, key: str) -> Click | None:
    turn, clicked = f"{key}-turn", f"{key}-clicked"
    chart = f"{key}-chart-{st.session_state.get(turn, 0)}"

    def remember() -> None:
        st.session_state[clicked] = st.session_state[chart]["selection"].get(CLICKED)
        # A new chart has nothing selected, so that the same point can be clicked again.
        st.session_state[turn] = st.session_state.get(turn, 0) + 1

    place = st.container()
    if spec := chart_spec(table, _page_of_heat_map(table, key)):
        place.vega_lite_chart(spec=spec, width="content", theme=None, key=chart, on_select=remember)
    elif len(table.rows) > MOST_ROWS:
        aside("There is too much here for a chart. Narrow the choices to get one.")
    for point in st.session_state.pop(clicked, None) or ():
        if point.get("row") in range(len(table.rows)):
            return table.rows[int(point["row"])], str(point.get("key"))
    return None


def _page_of_heat_map(table: Table, key: str) -> list[int] | None:
    """The places of its cells. With many more lines, the columns' names would be out of sight."""
    if table.plot is None or table.plot.shape is not PlotShape.HEAT:
        return None
    of_cells = [str(row[table.plot.names[1]]) for row in table.rows]
    lines = sorted(set(of_cells))
    start = page_offset(len(lines), key=f"{key}-lines-{len(lines)}", size=_LINES_A_PAGE)
    shown = set(lines[start : start + _LINES_A_PAGE])
    return [at for at, line in enumerate(of_cells) if line in shown]


def _downloads(files: TableFiles, key: str) -> None:
    with st.container(horizontal=True):
        for kind in files.formats:
            st.download_button(
                kind.title,
                partial(files.content, kind),
                files.name(kind),
                kind.mime,
                key=f"{key}-{kind.suffix}",
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
            )


def _open(visit: Visit, table: Table, row: Row, key: str) -> None:
    cell = row.get(key)
    if isinstance(cell, Figure | Count) and cell.behind:
        naming = (row.get(each) for each in table.columns if each not in _NO_NAMES)
        names = map(str, takewhile(lambda name: isinstance(name, str), naming))
        title = f"{' · '.join([*names, table.columns[key]])}: {cell}"
        open_responses(visit, title, cell.behind())
