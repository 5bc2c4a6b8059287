"""Every rater against every other."""

import streamlit as st

from core.agreement.basis_wording import basis_in_brief
from core.agreement.figures import Figure
from core.agreement.footing import FootingKind
from core.agreement.pairs import Pair
from core.agreement.scales import Scale, scales_of
from core.agreement.sentences import scale_title
from core.agreement.study import Study
from core.agreement.wording import with_interval
from core.phrases import count_of
from core.stats.estimate import Estimate
from pages.agreement.choices import open_pair
from pages.agreement.grid import Grid, GridCell, show_grid
from pages.visit import Visit
from pages.widgets.text import aside, notice, table

_SIGNS = {FootingKind.WEIGHTED: "*", FootingKind.UNDRAWN: "†"}
_KEYS = {FootingKind.WEIGHTED: "* Weighted back.", FootingKind.UNDRAWN: "† Not a drawn sample."}


def show(visit: Visit, study: Study, chosen: Pair) -> None:
    pairs = [pair for pair in study.every_pair() if pair.n]
    if not pairs:
        notice("info", "No two raters have labelled the same response here.")
        return
    rubric = visit.project.rubric
    scales = {scale_title(scale, rubric): scale for scale in scales_of(rubric)}
    scale = scales[st.radio("Cohen's kappa on", scales, horizontal=True, key="agreement-scale")]
    kappas = {pair: pair.on(scale).cohen_kappa() for pair in pairs}
    _show_matrix(study, kappas, scale)
    kinds = {pair.footing.kind for pair in pairs}
    aside(
        "Under each kappa is the number of responses. Press a cell to choose that pair. Two judges "
        "are compared on all that they share, and a person with the consensus of the others. "
        + " ".join(key for kind, key in _KEYS.items() if kind in kinds)
    )
    table(
        ["Rater", "Against", "Responses", "Kappa (95% interval)", ""],
        (
            (p.a.title, p.b.title, f"{p.n_on(scale):,}", with_interval(kappa), basis_in_brief(p))
            for p, kappa in kappas.items()
        ),
    )


def _show_matrix(study: Study, kappas: dict[Pair, Figure], scale: Scale) -> None:
    cells = {}
    for pair, kappa in kappas.items():
        cell = _cell(pair, kappa, pair.n_on(scale))
        cells[pair.a.name, pair.b.name] = cells[pair.b.name, pair.a.name] = cell
    compared = {name for name, _ in cells}
    rows = [rater for rater in study.raters if rater.name in compared]
    columns = [*([study.consensus] if study.consensus.name in compared else []), *rows]
    # With many raters, a column has room for a number only.
    numbers = {rater.name: f"{n}" for n, rater in enumerate(rows, 1)} if len(rows) > 6 else {}
    grid = Grid(
        "Kappa between all raters",
        "",
        [f"{numbers[r.name]}. {r.title}" if numbers else r.title for r in rows],
        "",
        [numbers.get(rater.name, rater.name) for rater in columns],
        [[cells.get((a.name, b.name), GridCell("")) for b in columns] for a in rows],
    )
    if pressed := show_grid(grid, key=f"matrix-{study.project_id}"):
        open_pair(rows[pressed[0]], columns[pressed[1]])


def _cell(pair: Pair, kappa: Figure, n: int) -> GridCell:
    sign = _SIGNS.get(pair.footing.kind, "")
    said = [
        f"kappa {with_interval(kappa)}",
        count_of(n, "response"),
        basis_in_brief(pair),
    ]
    return GridCell(
        text=f"{kappa.value:z.2f}{sign}" if isinstance(kappa, Estimate) else "–",
        small=f"{n:,}",
        spoken=f"{pair.a.name} and {pair.b.name}: {', '.join(filter(None, said))}",
        # Squared, since most kappas lie in the upper half.
        shade=max(0.0, kappa.value) ** 2 if isinstance(kappa, Estimate) else 0.0,
        opens=True,
    )
