"""A table's chart. Place and shape tell series apart, as well as colours that are safe for all."""

from collections.abc import Iterator, Sequence
from typing import Any

import altair as alt

from core.phrases import printable
from core.results.figures import Figure, Unit
from core.results.sections import Plot, PlotShape, Row, Table
from core.stats.estimate import Estimate

Point = dict[str, Any]
Spec = dict[str, Any]

# The name of the selection that a click makes. It holds a point's `row` and `key`.
CLICKED = "clicked"
# Okabe and Ito's palette, in an order that sets light beside dark.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#777777")
_SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross")
_INK, _WIDTH = "#22302f", 500
_LONGEST_NAME = 60
# Beyond this many rows or points, a picture cannot be read, and takes long to draw.
MOST_ROWS, MOST_POINTS = 400, 20_000
_POINTS = alt.NamedData("points")
_TOOLTIP = [
    alt.Tooltip("name:N", title="Of"),
    alt.Tooltip("series:N", title="Figure"),
    alt.Tooltip("text:N", title="Value"),
]


def has_chart(table: Table, places: Sequence[int] | None = None) -> bool:
    """Not where there is nothing to draw, or too much. `places` are of the rows to draw."""
    if (plot := table.plot) is None:
        return False
    rows = table.rows if places is None else [table.rows[at] for at in places]
    down = {PlotShape.HEAT: plot.names[1:], PlotShape.SCATTER: plot.names[:1]}.get(
        plot.shape, plot.names
    )
    lines = {tuple(row[key] for key in down) for row in rows}
    if len(rows) * len(plot.figures) > MOST_POINTS or len(lines) > MOST_ROWS:
        return False
    enough = all if plot.shape is PlotShape.SCATTER else any
    return any(enough(_drawn(row, key) for key in plot.figures) for row in rows)


def chart_spec(table: Table, places: Sequence[int] | None = None) -> Spec | None:
    """Vega-Lite, or None unless it `has_chart`."""
    if (plot := table.plot) is None or not has_chart(table, places):
        return None
    places = range(len(table.rows)) if places is None else places
    points = list((_pairs if plot.shape is PlotShape.SCATTER else _points)(table, plot, places))
    draw = {
        PlotShape.DOTS: _dots,
        PlotShape.STACK: _stack,
        PlotShape.HEAT: _heat,
        PlotShape.SCATTER: _scatter,
    }
    chart = (
        draw[plot.shape](table, plot, points)
        .configure(background="white", font="Liberation Sans, Arial, sans-serif", padding=8)
        .configure_axis(labelColor=_INK, titleColor=_INK, labelFontSize=12, titleFontSize=12)
        .configure_legend(labelColor=_INK, titleColor=_INK, labelFontSize=12, labelLimit=260)
        .configure_view(stroke=None)
    )
    # Altair would check every point against its schema, which takes longer than all the rest.
    spec = dict(chart.to_dict(validate=False)) | {"datasets": {"points": points}}
    # The width and height are the plot's own, so long names do not squeeze it.
    return spec | {"autosize": {"type": "pad"}}


def _short(text: object) -> str:
    """Both ends are kept, since names often differ only at one of them."""
    # An SVG is XML, which cannot hold control characters.
    name, half = printable(str(text)), _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[-half:]}"


class _Labels(dict[object, str]):
    """Short, and distinct wherever the names are."""

    def __missing__(self, name: object) -> str:
        label = _short(name)
        self[name] = f"{label} ({len(self) + 1})" if label in self.values() else label
        return self[name]


def _drawn(row: Row, key: str) -> tuple[Figure, Estimate] | None:
    figure = row.get(key)
    if isinstance(figure, Figure) and isinstance(figure.estimate, Estimate):
        return figure, figure.estimate
    return None


def _series(table: Table, plot: Plot) -> dict[str, str]:
    labels = _Labels()
    return {key: labels[table.columns[key]] for key in plot.figures}


def _points(table: Table, plot: Plot, places: Sequence[int]) -> Iterator[Point]:
    series, labels = _series(table, plot), [_Labels() for _ in plot.names]
    for at in places:
        row = table.rows[at]
        names = [label[row[key]] for label, key in zip(labels, plot.names, strict=True)]
        named: Point = {"row": at, "name": " · ".join(names)}
        if plot.shape is PlotShape.HEAT:
            named |= {"x_name": names[0], "y_name": names[1]}
        for order, key in enumerate(plot.figures):
            if drawn := _drawn(row, key):
                figure, estimate = drawn
                point = named | {"key": key, "series": series[key], "text": str(figure)}
                if plot.shape is not PlotShape.HEAT:
                    point |= {"order": order, "low": estimate.low, "high": estimate.high}
                yield point | {"value": estimate.value}


def _pairs(table: Table, plot: Plot, places: Sequence[int]) -> Iterator[Point]:
    labels = _Labels()
    for at in places:
        row = table.rows[at]
        across, up = (_drawn(row, key) for key in plot.figures)
        if across and up:
            name, *panel = (labels[row[key]] for key in plot.names)
            point: Point = {"row": at, "key": plot.figures[1], "name": name}
            for axis, (_, estimate) in (("x", across), ("y", up)):
                point |= {axis: estimate.value, f"{axis}0": estimate.low, f"{axis}1": estimate.high}
            yield point | {"series": " · ".join(panel), "text": f"{up[0]}, against {across[0]}"}


def _distinct(points: list[Point], field: str) -> list[str]:
    return list(dict.fromkeys(point[field] for point in points))


def _clickable(chart: Any) -> Any:
    clicked = alt.selection_point(CLICKED, fields=["row", "key"], toggle=False)
    return chart.encode(tooltip=_TOOLTIP).add_params(clicked)


def _by_name(points: list[Point], field: str = "name") -> alt.Y:
    names = alt.Y(f"{field}:N", title=None, sort=None).scale(domain=_distinct(points, field))
    return names.axis(labelLimit=480, ticks=False, domain=False, labelPadding=8)


def _value_axis(table: Table, points: list[Point]) -> tuple[alt.Scale, alt.Axis]:
    drawn = _drawn(table.rows[points[0]["row"]], points[0]["key"])
    match drawn and drawn[0].unit:
        case Unit.RATIO:
            ends = [1.0, *(point[end] for point in points for end in ("low", "high"))]
            scale = alt.Scale(type="log", domain=[min(ends) / 1.2, max(ends) * 1.2], nice=False)
            return scale, alt.Axis(format="~g", tickCount=5, labelOverlap=True)
        case Unit.POINTS:
            return alt.Scale(), alt.Axis(labelExpr="format(100 * datum.value, '~g')", tickCount=6)
        case Unit.COEFFICIENT:
            return alt.Scale(), alt.Axis(tickCount=6)
    return alt.Scale(zero=True, nice=True), alt.Axis(format="~%", tickCount=6)


def _dots(table: Table, plot: Plot, points: list[Point]) -> Any:
    series = list(_series(table, plot).values())
    legend = alt.Legend(orient="top", title=None, symbolOpacity=1) if len(series) > 1 else None
    scale, axis = _value_axis(table, points)
    unit = ", in points" if "labelExpr" in axis.to_dict(validate=False) else ""
    shared: dict[str, Any] = {"title": f"{plot.axis}{unit}, with its 95% interval"}
    shared |= {"scale": scale, "axis": axis}
    base = alt.Chart().encode(
        _by_name(points).scale(
            domain=_distinct(points, "name"), paddingInner=0.3, paddingOuter=0.2
        ),
        alt.YOffset("series:N").scale(domain=series),
        alt.Color("series:N", legend=legend).scale(domain=series, range=COLOURS),
    )
    shape = alt.Shape("series:N", legend=legend).scale(domain=series, range=_SHAPES)
    dots = base.mark_point(filled=True, size=70, opacity=1, cursor="pointer")
    layers = [
        base.mark_rule(strokeWidth=2).encode(alt.X("low:Q", **shared), alt.X2("high:Q")),
        _clickable(dots.encode(alt.X("value:Q", **shared), shape)),
    ]
    if plot.line is not None:
        line = alt.Chart().transform_aggregate(n="count()").transform_calculate(line=str(plot.line))
        line = line.encode(alt.X("line:Q", **shared))
        layers.insert(0, line.mark_rule(color=_INK, strokeDash=[4, 3]))
    height = len(_distinct(points, "name")) * (12 + 11 * len(series)) + 8
    return alt.layer(*layers, data=_POINTS).properties(width=_WIDTH, height=height)


def _stack(table: Table, plot: Plot, points: list[Point]) -> Any:
    series = list(_series(table, plot).values())
    legend = alt.Legend(orient="top", title=None, columns=3)
    bars = alt.Chart(_POINTS).mark_bar(stroke="white", strokeWidth=0.7, cursor="pointer")
    shares = alt.X("value:Q", title=plot.axis).scale(domain=[0, 1], nice=False).stack("zero")
    colours = alt.Color("series:N", legend=legend).scale(domain=series, range=COLOURS)
    bars = bars.encode(shares.axis(format="%"), _by_name(points), colours, alt.Order("order:Q"))
    return _clickable(bars).properties(width=_WIDTH, height=22 * len(_distinct(points, "name")))


def _heat(table: Table, plot: Plot, points: list[Point]) -> Any:
    across, down = _distinct(points, "x_name"), sorted(_distinct(points, "y_name"))
    columns = alt.X("x_name:N", title=None, sort=None).scale(domain=across)
    shade = alt.Color("value:Q", title=plot.axis).scale(scheme="cividis", domain=[0, 1])
    cells = alt.Chart(_POINTS).mark_rect(stroke="white", strokeWidth=0.7, cursor="pointer")
    cells = cells.encode(
        columns.axis(orient="top", labelAngle=-50, labelLimit=480, ticks=False, domain=False),
        _by_name(points, "y_name").scale(domain=down),
        shade.legend(format="%", gradientLength=120),
    )
    width = len(across) * min(48, max(16, _WIDTH // len(across)))
    return _clickable(cells).properties(
        width=width, height=len(down) * (24 if len(down) < 40 else 15)
    )


def _scatter(table: Table, plot: Plot, points: list[Point]) -> Any:
    def axis(kind: Any, field: str, key: str) -> Any:
        along = kind(f"{field}:Q", title=_short(table.columns[key])).scale(domain=[0, 1])
        return along.axis(format="%", tickCount=4)

    def placed(x: str, y: str) -> Any:
        return alt.Chart().encode(axis(alt.X, x, plot.figures[0]), axis(alt.Y, y, plot.figures[1]))

    thin: dict[str, Any] = {"color": COLOURS[0], "opacity": 0.3}
    diagonal = placed("zero", "zero").transform_aggregate(n="count()")
    diagonal = diagonal.transform_calculate(zero="0", one="1").encode(x2="one:Q", y2="one:Q")
    dots = placed("x", "y").mark_point(color=COLOURS[0], filled=True, size=55, opacity=1)
    panel = alt.layer(
        diagonal.mark_rule(color=_INK, strokeDash=[4, 3]),
        placed("x0", "y").mark_rule(**thin).encode(x2="x1:Q"),
        placed("x", "y0").mark_rule(**thin).encode(y2="y1:Q"),
        _clickable(dots),
        data=_POINTS,
    ).properties(width=210, height=210)
    header = alt.Header(labelFontSize=12, labelColor=_INK, labelLimit=230)
    return panel.facet(alt.Facet("series:N", title=None, sort=None, header=header), columns=3)
