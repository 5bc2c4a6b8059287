"""What calamine leaves out of an XLSX sheet: errors, formulas with no result, and zero padding.

Also measures the sheet first. Calamine sets aside memory for its whole rectangle, and copies a
shared text into every cell that uses it, so a small file could end the process.
"""

import re
from collections.abc import Callable
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element, fromstring
from xml.parsers.expat import ParserCreate

from core.errors import InvalidInput
from core.phrases import excerpt
from core.readers import limits
from core.readers.zips import pieces, zipfile

WORKBOOK_PART = "xl/workbook.xml"
_STRINGS_PART = "xl/sharedstrings.xml"
_LONGEST_REFERENCE = 20
_LONGEST_PADDING = 255  # Of any number format in Excel.

Shown = dict[tuple[int, int], str]


class Xlsx:
    def __init__(self, name: str, archive: zipfile.ZipFile) -> None:
        self._name, self._archive = name, archive
        # Calamine finds a part in any case, and with either slash.
        self._parts: dict[str, list[zipfile.ZipInfo]] = {}
        for part in archive.infolist():
            self._parts.setdefault(_plain(part.filename), []).append(part)
        self._sheets = self._settings(WORKBOOK_PART).findall("{*}sheets/{*}sheet")
        self._cells = self._characters = 0
        self._scanned: set[str] = set()
        self._lengths: list[int] = []
        self._paddings: dict[str, int] = {}
        self._sheet_parts: dict[str, str] = {}
        # By sheet, those cells as the person sees them, by row and column from 0.
        self.shown: dict[str, Shown] = {}

    def titles(self) -> dict[str, bool]:
        """Each with whether it is visible."""
        return {e.get("name", ""): e.get("state", "visible") == "visible" for e in self._sheets}

    def measure_shared_parts(self) -> None:
        """Calamine loads these as it opens the file."""
        self._lengths, self._paddings = self._shared_lengths(), self._padded_styles()
        self._sheet_parts = self._parts_of_sheets()

    def scan(self, title: str) -> None:
        part = self._sheet_parts[title]
        if part in self._scanned:
            raise ValueError("two sheets have one part")
        self._scanned.add(part)
        sheet = _Sheet(self._name, title, self._paddings, self._lengths)
        self._parse(part, sheet.start, sheet.text, sheet.end)
        self._cells += sheet.height * sheet.width
        self._characters += sheet.characters
        limits.check_cells(self._name, self._cells)
        limits.check_unpacked_size(self._name, self._characters)
        self.shown[title] = sheet.shown

    def _shared_lengths(self) -> list[int]:
        lengths: list[int] = []

        def start(tag: str, attributes: dict[str, str]) -> None:
            if tag.endswith("si"):
                lengths.append(0)
            elif tag.endswith("sst"):  # Calamine makes room for as many as this claims.
                claimed = attributes.get("uniqueCount", "")
                limits.check_cells(self._name, int(claimed) if claimed.isdecimal() else 0)

        def text(piece: str) -> None:
            if lengths:
                lengths[-1] += len(piece)
                if lengths[-1] > limits.MAX_CELL_CHARACTERS:
                    raise limits.cell_too_long(self._name)

        if _STRINGS_PART in self._parts:
            self._parse(_STRINGS_PART, start, text)
        return lengths

    def _padded_styles(self) -> dict[str, int]:
        """The number of digits, for each style whose number format is like 000."""
        if "xl/styles.xml" not in self._parts:
            return {}
        styles = self._settings("xl/styles.xml")
        digits = {
            each.get("numFmtId"): len(code)
            for each in styles.iterfind("{*}numFmts/{*}numFmt")
            if re.fullmatch(f"0{{2,{_LONGEST_PADDING}}}", code := each.get("formatCode", ""))
        }
        return {
            str(index): digits[style.get("numFmtId")]
            for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
            if style.get("numFmtId") in digits
        }

    def _parts_of_sheets(self) -> dict[str, str]:
        links = self._settings("xl/_rels/workbook.xml.rels")
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        return {
            each.get("name", ""): _plain(str(PurePosixPath("/xl", targets.get(link_id, ""))))
            for each in self._sheets
            for key, link_id in each.items()
            if key.endswith("}id")
        }

    def _settings(self, part: str) -> Element:
        [entry] = self._parts[part]
        if entry.file_size > limits.MAX_SETTINGS_BYTES:
            raise InvalidInput(
                f"{self._name} has more than {limits.megabytes(limits.MAX_SETTINGS_BYTES)} of "
                "styles or names. Save the table as CSV."
            )
        content = b"".join(pieces(self._archive, entry))
        if b"<!DOCTYPE" in content:
            _refuse_entities()
        return fromstring(content)

    def _parse(
        self,
        part: str,
        start: Callable[[str, dict[str, str]], None],
        text: Callable[[str], None],
        end: Callable[[str], None] | None = None,
    ) -> None:
        """Builds no tree, so a part of any size takes no memory."""
        parser = ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = _refuse_entities
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler = text
        [entry], fed = self._parts[part], 0
        for piece in pieces(self._archive, entry):
            parser.Parse(piece)
            fed += len(piece)
            if fed - parser.CurrentByteIndex > 2 * limits.MB:  # It is read again for each piece.
                raise ValueError("a tag never ends")
        parser.Parse(b"", True)


class _Sheet:
    """Follows a sheet's tags as they come."""

    def __init__(self, name: str, title: str, paddings: dict[str, int], lengths: list[int]) -> None:
        self._name, self._title, self._paddings, self._lengths = name, title, paddings, lengths
        self.shown: Shown = {}
        self.height = self.width = self.characters = 0
        self._row = self._column = self._length = self._depth = 0
        self._cell: dict[str, str] | None = None
        # The cell's texts, by the tag that holds them. One that is only formatted has none.
        self._texts: dict[str, str] = {}
        self._tag = ""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._tag = tag = tag.rpartition(":")[2]
        self._depth += 1
        if self._depth > limits.MAX_NESTING:
            raise ValueError("tags are nested too deeply")
        if self._cell is not None:
            self._texts[tag] = ""
        elif tag == "c":
            self._cell, self._texts, self._length = attributes, {}, 0
            self._column += 1
            if reference := attributes.get("r"):
                self._row, self._column = _position(reference)
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0

    def text(self, piece: str) -> None:
        if self._cell is not None and self._tag:
            self._length += len(piece)
            if self._length > limits.MAX_CELL_CHARACTERS:
                raise limits.cell_too_long(f"{self._name}, row {self._row}")
            if self._tag in ("v", "f"):
                self._texts[self._tag] += piece

    def end(self, tag: str) -> None:
        self._tag = ""
        self._depth -= 1
        if self._cell is not None and (tag == "c" or tag.endswith(":c")):
            cell, self._cell = self._cell, None
            if self._texts:
                self._add(cell)

    def _add(self, cell: dict[str, str]) -> None:
        if self._row < 1 or self._column < 1:
            raise ValueError("a cell is outside the sheet")
        if self._row > self.height or self._column > self.width:
            self.height, self.width = max(self.height, self._row), max(self.width, self._column)
            reach = f"row {self.height:,} and column {self.width:,}"
            place = f"{self._name}, whose sheet {excerpt(self._title)} reaches {reach},"
            limits.check_shape(place, self.height, self.width)
        kind, value = cell.get("t", "n"), self._texts.get("v", "")
        self.characters += self._length
        if kind == "s" and self._lengths:
            # Calamine takes an index that it cannot read for 0.
            self.characters += self._lengths[int(value) if value.isdecimal() else 0]
        elif text := self._shown_text(kind, value, cell.get("s", "0")):
            self.shown[self._row - 1, self._column - 1] = text

    def _shown_text(self, kind: str, value: str, style: str) -> str | None:
        if kind == "e":
            return value
        if kind == "n" and not value:
            # Libraries store any text that starts with = as a formula, and never calculate it.
            formula = self._texts.get("f")
            return formula and f"={formula}"
        if kind == "n" and (digits := self._paddings.get(style)):
            return str(int(float(value))).zfill(digits) if float(value).is_integer() else None
        return None


def _position(reference: str) -> tuple[int, int]:
    if len(reference) > _LONGEST_REFERENCE:
        raise ValueError("no cell is called that")
    letters = reference.rstrip("0123456789")
    column = 0
    for letter in letters.upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(reference[len(letters) :]), column


def _plain(part: str) -> str:
    return part.replace("\\", "/").lstrip("/").lower()


def _refuse_entities(*_: object) -> None:
    raise ValueError("no spreadsheet defines entities, which can expand without end")
