"""A table as CSV, Markdown and LaTeX. Names and prompts stay text in each."""

import csv
import re
from collections.abc import Sequence
from io import StringIO
from typing import Any

from core.phrases import printable
from core.readers.formulas import guarded
from core.results.figures import Cell, Count, Figure, PValue
from core.results.sections import Row, Table, undefined_reasons
from exports import markdown

# Beyond this, a table is no longer for reading. Its CSV has every row.
MOST_PRINTED = 200
_LATEX = {char: f"\\{char}" for char in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # A row that starts with one of these would be read as part of the line break before it.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "−": "$-$",
    '"': r"\textquotedbl{}",
}


def text_of(cell: Cell) -> str:
    return "" if cell is None else str(cell)


def caption(table: Table, rows: Sequence[Row], context: str) -> str:
    """For these first rows of the table. `context` says whose labels, and of what."""
    parts = [table.note, *undefined_reasons(rows)]
    if len(rows) < len(table.rows):
        parts.append(f"The first {len(rows):,} of {len(table.rows):,} rows. The CSV has them all.")
    return " ".join(filter(None, [*parts, context]))


def as_csv(table: Table) -> bytes:
    """A figure takes a column for each of its numbers, unrounded, and shares are from 0 to 1."""
    rows = [{key: _fields(row.get(key)) for key in table.columns} for row in table.rows]
    columns = [
        (key, field)
        for key in table.columns
        for field in _in_order({name for row in rows for name in row[key]} or {""})
    ]
    text = StringIO()
    writer = csv.writer(text)
    names = (table.columns[key] + (f" ({field})" if field else "") for key, field in columns)
    writer.writerow(map(guarded, names))
    writer.writerows([row[key].get(field) for key, field in columns] for row in rows)
    # Without the byte-order mark, Excel misreads everything outside ASCII.
    return text.getvalue().encode("utf-8-sig")


def _in_order(fields: set[str]) -> list[str]:
    return [each for each in ("", "low", "high", "count", "n", "reason") if each in fields]


def _fields(cell: Cell) -> dict[str, Any]:
    match cell:
        case Figure():
            found = cell.as_json()
            return {"": found.pop("value")} | found
        case Count():
            return {"": cell.value} | ({} if cell.of is None else {"n": cell.of})
        case PValue():
            return {"": cell.value}
    return {} if cell is None else {"": guarded(cell)}


def as_markdown(table: Table, context: str) -> str:
    rows = table.rows[:MOST_PRINTED]
    cells = ([markdown.plain(text_of(row.get(key))) for key in table.columns] for row in rows)
    grid = markdown.table([markdown.plain(title) for title in table.columns.values()], cells)
    said = markdown.plain(caption(table, rows, context))
    return f"**{markdown.plain(table.title)}**\n\n{grid}\n\n{said}\n"


def latex_text(text: str) -> str:
    line = " ".join(printable(text).split())
    return re.sub("-(?=-)", "-{}", "".join(_LATEX.get(char, char) for char in line))


def _latex_cell(cell: Cell) -> str:
    if not isinstance(cell, Figure):
        return latex_text(text_of(cell))
    headline, interval = (latex_text(t).replace("-", "$-$") for t in (cell.headline, cell.interval))
    small = (rf"{{\scriptsize {each}}}" for each in (interval, latex_text(cell.basis)) if each)
    return r"\newline ".join([headline, *small])


def _width(title: str, cells: list[Cell]) -> float:
    """In characters: its longest word, or more for running text."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    words = re.split(r"[\s_/]", " ".join([title, *map(text_of, cells)]))
    least = 11 if any(isinstance(cell, Figure) for cell in cells) else 6
    return min(30, max(least, *map(len, words), *(len(text) / 5 for text in texts))) + 1


def as_latex(table: Table, context: str) -> str:
    """As wide as the text, and broken over pages where it is long."""
    rows, count = table.rows[:MOST_PRINTED], len(table.columns)
    weights = [
        _width(title, [row.get(key) for row in rows]) for key, title in table.columns.items()
    ]
    columns = "".join(
        rf">{{\raggedright\arraybackslash}}p{{\dimexpr {w / sum(weights) - 0.0005:.3f}\linewidth"
        r"-2\tabcolsep}"
        for w in weights
    )

    def line(cells: list[str]) -> str:
        # A long name may break after an underscore or a slash.
        return re.sub(r"(\\_|/)", r"\1\\allowbreak{}", " & ".join(cells)) + r" \\"

    said = latex_text(f"{table.title}. {caption(table, rows, context)}")
    header = line([latex_text(title) for title in table.columns.values()])
    lines = [
        r"% Needs \usepackage{array,booktabs,longtable}. With pdfLaTeX, \usepackage[T1]{fontenc}.",
        r"{\scriptsize\setlength{\tabcolsep}{2pt}" if count > 6 else r"{\small",
        r"\setlength{\LTcapwidth}{\linewidth}",
        rf"\begin{{longtable}}{{{columns}}}",
        rf"\caption{{{said}}} \\",
        *(rf"\toprule {header} \midrule \end{part}" for part in ("firsthead", "head")),
        *(line([_latex_cell(row.get(key)) for key in table.columns]) for row in rows),
        r"\bottomrule",
        r"\end{longtable}}",
    ]
    return "\n".join(lines) + "\n"
