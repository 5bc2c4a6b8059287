"""The report as one file, which runs no script and fetches nothing."""

from base64 import b64encode
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from core.projects import SIMULATED_NOTICE
from core.results.cautions import TARGET
from core.results.figures import Figure
from core.results.report import Report
from exports.results.files import (
    CSV,
    LATEX,
    MARKDOWN,
    SVG,
    Format,
    TableFiles,
    files_of,
    methods_section,
)
from exports.results.pictures import as_svg
from exports.results.tables import MOST_PRINTED, caption, text_of

# A longer table's CSV would make the file too large to send.
MOST_EMBEDDED = 10_000


def report_html(report: Report, command: str) -> bytes:
    """`command` is the one that makes it again."""
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.tests["figure"] = lambda cell: isinstance(cell, Figure)
    text = pages.get_template("report.html").render(
        report=report,
        project=report.ledger.project,
        command=command,
        simulated=SIMULATED_NOTICE,
        target=TARGET,
        methods=methods_section(report),
        files_of=lambda section: files_of(report.ledger, section),
        most_printed=MOST_PRINTED,
        picture=_picture,
        links=_links,
        caption=caption,
        text_of=text_of,
    )
    return text.encode()


def _address(kind: Format, content: bytes) -> str:
    return f"data:{kind.mime};base64,{b64encode(content).decode()}"


def _picture(files: TableFiles) -> str | None:
    # As an image, an SVG can run nothing, whatever names it holds.
    return _address(SVG, as_svg(files.spec).encode()) if files.spec else None


def _links(files: TableFiles) -> list[tuple[str, str, str]]:
    """The title, the file's name and the address of each."""
    kinds = [CSV, MARKDOWN, LATEX] if len(files.table.rows) <= MOST_EMBEDDED else [MARKDOWN, LATEX]
    return [(kind.title, files.name(kind), _address(kind, files.content(kind))) for kind in kinds]
