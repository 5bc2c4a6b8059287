"""A release's table as XLSX, in as many files as a spreadsheet's limits ask for.

XlsxWriter either holds every cell in memory or spools them to temporary files, and takes minutes
for a million rows. So the sheet's XML goes straight into the archive.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import IO
from xml.sax.saxutils import quoteattr
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from exports.release.format_sheet_rows import SheetRows

MAX_ROWS = 1_048_576
# Of a sheet's XML. It keeps a file within what Demur imports, and clear of ZIP64.
MAX_SHEET_BYTES = 700_000_000

_OPENING = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_LINK = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_CONTENT_TYPES = (
    f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" '
    'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
    f'<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/>'
    f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>'
    "</Types>"
)
# In the order of `Style`. Format 49 is Text, so that editing a cell does not run it either.
_CELL_STYLES = (
    'numFmtId="0" fontId="0"',
    'numFmtId="49" fontId="0" applyNumberFormat="1"',
    'numFmtId="49" fontId="0" applyNumberFormat="1" quotePrefix="1"',
    'numFmtId="49" fontId="1" applyNumberFormat="1" applyFont="1"',
)
_FONT = '<sz val="11"/><name val="Calibri"/>'
_STYLES = (
    f'<styleSheet xmlns="{_MAIN}">'
    f'<fonts count="2"><font>{_FONT}</font><font><b/>{_FONT}</font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    f'<cellXfs count="{len(_CELL_STYLES)}">'
    + "".join(f'<xf {style} fillId="0" borderId="0" xfId="0"/>' for style in _CELL_STYLES)
    + '</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/>'
    "</cellStyles></styleSheet>"
)
_FROZEN_HEADER = (
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    "</sheetView></sheetViews>"
)
_WIDE_COLUMNS = ("prompt", "text", "benign", "borderline", "dual_use")


def write_xlsx(source: Path, target: Path) -> list[Path]:
    """After `responses.xlsx` come `responses-2.xlsx` and so on, each with the header."""
    table = SheetRows(source)
    rows, written = iter(table), []
    row = next(rows, None)
    for part in count(1):
        written.append(target.with_stem(f"{target.stem}-{part}") if part > 1 else target)
        with _sheet(written[-1], target.stem, table.names) as sheet:
            size = sheet.write(b'<row r="1">%b</row>' % table.header)
            for number in range(2, MAX_ROWS + 1):
                if row is None or size > MAX_SHEET_BYTES:
                    break
                size += sheet.write(b'<row r="%d">%b</row>' % (number, row))
                row = next(rows, None)
        if row is None:
            break
    return written


@contextmanager
def _sheet(path: Path, title: str, names: Sequence[str]) -> Iterator[IO[bytes]]:
    parts = {
        "[Content_Types].xml": _CONTENT_TYPES,
        "_rels/.rels": _links(officeDocument="xl/workbook.xml"),
        "xl/workbook.xml": (
            f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINK}"><bookViews><workbookView/></bookViews>'
            f'<sheets><sheet name={quoteattr(title[:31])} sheetId="1" r:id="rId1"/></sheets>'
            "</workbook>"
        ),
        "xl/_rels/workbook.xml.rels": _links(
            worksheet="worksheets/sheet1.xml", styles="styles.xml"
        ),
        "xl/styles.xml": _STYLES,
    }
    widths = "".join(
        f'<col min="{at}" max="{at}" width="{60 if name in _WIDE_COLUMNS else 16}" '
        'customWidth="1"/>'
        for at, name in enumerate(names, start=1)
    )
    top = f'{_OPENING}<worksheet xmlns="{_MAIN}">{_FROZEN_HEADER}<cols>{widths}</cols><sheetData>'
    with path.open("wb") as file, ZipFile(file, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(_entry(name), _OPENING + xml)
        with archive.open(_entry("xl/worksheets/sheet1.xml"), "w") as sheet:
            sheet.write(top.encode())
            yield sheet
            sheet.write(b"</sheetData></worksheet>")


def _links(**targets: str) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_LINK}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets.items(), start=1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _entry(name: str) -> ZipInfo:
    """With nothing of the clock or the machine in it."""
    entry = ZipInfo(name, date_time=(1980, 1, 1, 0, 0, 0))
    entry.compress_type, entry.create_system = ZIP_DEFLATED, 0
    # The usual level takes several times as long. Python 3.11 has no public name for this.
    entry._compresslevel = 1  # type: ignore[attr-defined]
    return entry
