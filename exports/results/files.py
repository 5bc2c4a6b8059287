"""The files that one table can be had as."""

from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from core.results.cautions import basis, cautions
from core.results.ledger import Ledger
from core.results.report import Report
from core.results.sections import Section, Table
from exports.results.charts import Spec, chart_spec, has_chart
from exports.results.pictures import as_png, as_svg, captioned
from exports.results.tables import as_csv, as_latex, as_markdown


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    mime: str


SVG, PNG = Format("SVG", "svg", "image/svg+xml"), Format("PNG", "png", "image/png")
CSV = Format("CSV", "csv", "text/csv")
MARKDOWN, LATEX = Format("Markdown", "md", "text/markdown"), Format("LaTeX", "tex", "text/x-tex")

_METHODS = "methods"
_SIMULATED = "Simulated: model-written items, model-labelled responses, fictional models."


def context_of(ledger: Ledger, section: Section) -> str:
    """What must go with each of its tables, wherever that goes."""
    said = [_SIMULATED] if ledger.project.simulated else []
    said.append(section.basis or basis(ledger))
    if section.name == _METHODS:
        return " ".join(said)
    return " ".join([*said, "Intervals are 95%.", *cautions(ledger), *section.warnings])


@dataclass(frozen=True)
class TableFiles:
    table: Table
    # The files' name, without a suffix.
    stem: str
    context: str

    @cached_property
    def spec(self) -> Spec | None:
        return chart_spec(self.table)

    @cached_property
    def _svg(self) -> str:
        assert self.spec is not None
        return as_svg(captioned(self.spec, self.table.title, f"{self.table.note} {self.context}"))

    @property
    def formats(self) -> list[Format]:
        return [*([SVG, PNG] if has_chart(self.table) else []), CSV, MARKDOWN, LATEX]

    def name(self, kind: Format) -> str:
        return f"{self.stem}.{kind.suffix}"

    def content(self, kind: Format) -> bytes:
        if kind in (SVG, PNG):
            return as_png(self._svg) if kind == PNG else self._svg.encode()
        if kind == CSV:
            return as_csv(self.table)
        return (as_markdown if kind == MARKDOWN else as_latex)(self.table, self.context).encode()


def files_of(ledger: Ledger, section: Section) -> list[TableFiles]:
    context = context_of(ledger, section)
    prefix = f"simulated-{section.name}" if ledger.project.simulated else section.name
    return [TableFiles(table, f"{prefix}-{table.name}", context) for table in section.tables]


def methods_section(report: Report) -> Section:
    return Section(_METHODS, "Methods", [report.versions], basis="From the record of each call.")


def report_files(report: Report) -> list[TableFiles]:
    """The table of versions comes last."""
    sections = [*report.sections, methods_section(report)]
    return [files for section in sections for files in files_of(report.ledger, section)]


def contents(tables: list[TableFiles]) -> dict[str, bytes]:
    """By the file's name."""
    return {each.name(kind): each.content(kind) for each in tables for kind in each.formats}


def zipped(tables: list[TableFiles]) -> bytes:
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name, content in contents(tables).items():
            archive.writestr(name, content)
    return packed.getvalue()
