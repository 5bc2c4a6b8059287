"""A table's rows as the XML of a sheet's cells. No cell is ever a formula."""

import re
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from core.readers.released import part_name
from exports.release.format_cells import batches, is_text, look_like_formulas, schema_in, texts

# In UTF-16 units, so an emoji counts twice.
MAX_CELL_LENGTH = 32_767

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
# XML cannot hold these, so XLSX writes them as `_x001B_`. Text of that form has its `_` escaped.
_NOT_XML = "[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\ufffe\uffff]"
_TO_ESCAPE = re.compile(rf"{_NOT_XML}|_(?=x[0-9A-Fa-f]{{1,4}}(?:_|{_NOT_XML}))")
_MAY_NEED_ESCAPES = f"{_NOT_XML}|_x[0-9A-Fa-f]"


class Style(IntEnum):
    PLAIN = 0
    TEXT = 1
    LIKE_A_FORMULA = 2
    HEADING = 3


class SheetRows:
    """A text too long for one cell goes on in the next columns, which the reader joins again."""

    def __init__(self, source: Path) -> None:
        self._source = source
        self._parts = _parts_needed(source)
        self.names = [
            part_name(name, part + 1) for name, most in self._parts.items() for part in range(most)
        ]
        headings = _inline_cells(pa.array(self.names), str(Style.HEADING))
        self.header = "".join(headings.to_pylist()).encode()

    def __iter__(self) -> Iterator[bytes]:
        for batch in batches(self._source):
            cells = [
                pc.fill_null(_cells(part), "<c/>")
                for column, most in zip(batch.columns, self._parts.values(), strict=True)
                for part in (_parted(column, most) if most > 1 else [column])
            ]
            yield from _joined(*cells).cast(pa.binary()).to_pylist()


def _parts_needed(source: Path) -> dict[str, int]:
    schema = schema_in(source)
    needed = dict.fromkeys(schema.names, 1)
    for batch in batches(source, [field.name for field in schema if is_text(field.type)]):
        for name, column in zip(batch.schema.names, map(texts, batch.columns), strict=True):
            # No text has more UTF-16 units than UTF-8 bytes.
            long = column.filter(pc.greater(pc.binary_length(column), MAX_CELL_LENGTH))
            needed[name] = max([needed[name], *(len(_pieces(text)) for text in long.to_pylist())])
    return needed


def _pieces(text: str) -> list[str]:
    pieces, start = [], 0
    while start < len(text):
        units = text[start : start + MAX_CELL_LENGTH].encode("utf-16-le")[: 2 * MAX_CELL_LENGTH]
        # Half a character at the end is left for the next piece.
        pieces.append(units.decode("utf-16-le", "ignore"))
        start += len(pieces[-1])
    return pieces


def _parted(column: pa.Array, most: int) -> list[pa.Array]:
    rows = [
        _pieces(text) if text and 2 * len(text) > MAX_CELL_LENGTH else [text]
        for text in texts(column).to_pylist()
    ]
    return [
        pa.array([row[part] if part < len(row) else None for row in rows], pa.string())
        for part in range(most)
    ]


def _cells(column: pa.Array) -> pa.Array:
    if pa.types.is_boolean(column.type):
        return pc.if_else(column, '<c t="b"><v>1</v></c>', '<c t="b"><v>0</v></c>')
    if not is_text(column.type):
        return _joined("<c><v>", texts(column), "</v></c>")
    column = texts(column)
    styles = pc.if_else(look_like_formulas(column), str(Style.LIKE_A_FORMULA), str(Style.TEXT))
    return _inline_cells(column, styles)


def _inline_cells(column: pa.Array, styles: pa.Array | str) -> pa.Array:
    opening = '" t="inlineStr"><is><t xml:space="preserve">'
    return _joined('<c s="', styles, opening, _escaped(column), "</t></is></c>")


def _escaped(column: pa.Array) -> pa.Array:
    rare = pc.fill_null(pc.match_substring_regex(column, _MAY_NEED_ESCAPES), False)
    if rare.true_count:
        escaped = [
            _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
            for text in column.filter(rare).to_pylist()
        ]
        column = pc.replace_with_mask(column, rare, pa.array(escaped, pa.string()))
    for character, entity in _ENTITIES.items():
        column = pc.replace_substring(column, character, entity)
    return column


def _joined(*parts: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")
