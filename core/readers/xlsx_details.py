"""What calamine leaves out of an XLSX sheet: errors, formulas with no result, and zero padding."""

import re
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from core.readers import limits

WORKBOOK_PART = "xl/workbook.xml"


def sheet_titles(archive: ZipFile) -> dict[str, bool]:
    """Each with whether it is visible."""
    limits.check_unpacked_size(WORKBOOK_PART, archive.getinfo(WORKBOOK_PART).file_size)
    sheets = fromstring(archive.read(WORKBOOK_PART)).iterfind("{*}sheets/{*}sheet")
    return {each.get("name", ""): each.get("state", "visible") == "visible" for each in sheets}


def scan_sheet(name: str, archive: ZipFile, sheet: str) -> dict[tuple[int, int], str]:
    """Those cells as the person sees them, by row and column from 0.

    Also checks the sheet's extent. Calamine sets aside memory for the whole rectangle, so one stray
    cell in a far corner would end the process.
    """
    paddings = _paddings(archive)
    shown = {}
    row_number = height = width = 0
    with archive.open(_sheet_part(archive, sheet)) as part:
        for _, row in iterparse(part):
            if row.tag.rpartition("}")[2] != "row":
                continue
            row_number, column = int(row.get("r", row_number + 1)), 0
            namespace = row.tag.removesuffix("row")
            for cell in row:
                column += 1
                if reference := cell.get("r"):
                    row_number, column = _position(reference)
                if len(cell):  # A cell that is only formatted has no children.
                    height, width = max(height, row_number), max(width, column)
                    if text := _shown_text(cell, namespace, paddings):
                        shown[row_number - 1, column - 1] = text
            limits.check_shape(name, height, width)
            row.clear()
    return shown


def _shown_text(cell: Element, namespace: str, paddings: dict[str, int]) -> str | None:
    kind, value = cell.get("t", "n"), cell.findtext(f"{namespace}v")
    if kind == "e":
        return value
    if kind == "n" and not value:
        # Libraries store any text that starts with = as a formula, and never calculate it.
        formula = cell.findtext(f"{namespace}f")
        return formula and f"={formula}"
    if kind == "n" and value and (digits := paddings.get(cell.get("s", "0"))):
        return str(int(float(value))).zfill(digits) if float(value).is_integer() else None
    return None


def _position(reference: str) -> tuple[int, int]:
    letters = reference.rstrip("0123456789")
    column = 0
    for letter in letters.upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(reference[len(letters) :]), column


def _paddings(archive: ZipFile) -> dict[str, int]:
    """The number of digits, for each style whose number format is like 000."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = fromstring(archive.read("xl/styles.xml"))
    codes = {
        each.get("numFmtId"): each.get("formatCode", "")
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    return {
        str(index): len(code)
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if re.fullmatch("00+", code := codes.get(style.get("numFmtId"), ""))
    }


def _sheet_part(archive: ZipFile, sheet: str) -> str:
    sheets = fromstring(archive.read(WORKBOOK_PART)).iterfind("{*}sheets/{*}sheet")
    link_ids = {
        each.get("name"): value
        for each in sheets
        for key, value in each.items()
        if key.endswith("}id")
    }
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    return str(PurePosixPath("/xl", targets[link_ids[sheet]])).lstrip("/")
