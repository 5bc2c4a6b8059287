"""Files that hold, or would unpack to, far more than their size suggests."""

import json
import struct
import zlib
from io import BytesIO

import pyarrow as pa
import pyarrow.parquet as pq

from core.readers.zips import zipfile
from tests.support.inspect_logs import header

MB = 1_000_000
SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def zipped(parts, compression=zipfile.ZIP_DEFLATED, level=None):
    """A part is a text, or an iterable of texts."""
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", compression, compresslevel=level) as archive:
        for path, content in parts.items():
            with archive.open(path, "w") as part:
                for piece in [content] if isinstance(content, str | bytes) else content:
                    part.write(piece.encode() if isinstance(piece, str) else piece)
    return packed.getvalue()


def understated(data, path, start):
    """The zip, with the size and checksum that its part would have if `start` were all of it."""
    data, claimed = bytearray(data), start.encode()
    local = zipfile.ZipFile(BytesIO(data)).getinfo(path).header_offset
    listed = data.rindex(b"PK\x01\x02", 0, data.rindex(path.encode()))
    for at in (local + 14, listed + 16):
        struct.pack_into("<I", data, at, zlib.crc32(claimed))
        struct.pack_into("<I", data, at + 8, len(claimed))
    return bytes(data)


def text_cell(reference, text):
    return f'<c r="{reference}" t="inlineStr"><is><t>{text}</t></is></c>'


def sheet_xml(*rows, after=""):
    top = f"<row>{text_cell('A1', 'prompt')}</row><row>{text_cell('A2', 'Tea?')}</row>"
    return f"<worksheet><sheetData>{top}{''.join(rows)}</sheetData>{after}</worksheet>"


def xlsx_parts(sheet, strings="<sst/>", styles="<styleSheet/>"):
    def link(kind, target):
        one = f'<Relationship Id="r1" Type="{_LINKS}/{kind}" Target="{target}"/>'
        return f"<Relationships>{one}</Relationships>"

    return {
        "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": (
            f'<workbook xmlns:r="{_LINKS}"><sheets><sheet name="Items" sheetId="1" r:id="r1"/>'
            "</sheets></workbook>"
        ),
        "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
        "xl/styles.xml": styles,
        STRINGS: strings,
        SHEET: sheet,
    }


def xlsx(*parts, **named):
    return zipped(xlsx_parts(*parts, **named))


def ods(rows):
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="Items">{rows}</table:table>',
        }
    )


def ods_row(text, rows=1, columns=1):
    return (
        f'<table:table-row table:number-rows-repeated="{rows}">'
        f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type="string">'
        f"<text:p>{text}</text:p></table:table-cell></table:table-row>"
    )


def parquet(column, **options):
    sink = BytesIO()
    table = pa.table({"prompt": column})
    pq.write_table(table, sink, compression="zstd", store_schema=False, **options)
    return sink.getvalue()


def repeated(text, times):
    return pa.DictionaryArray.from_arrays(pa.repeat(pa.scalar(0, pa.int32()), times), [text])


def log(samples):
    parts = {f"samples/{n}_epoch_1.json": each for n, each in enumerate(samples)}
    return zipped({"header.json": json.dumps(header())} | parts, zipfile.ZIP_ZSTANDARD)


def spaces(megabytes):
    return [b" " * MB] * megabytes


def nested(depth):
    return "[" * depth + "]" * depth


def shared_text_in_every_row():
    strings = f"<sst><si><t>{'a' * MB}</t></si></sst>"
    return xlsx(sheet_xml('<row><c t="s"><v>0</v></c></row>' * 3_000), strings)


def text_merged_down_a_column():
    rows = f"<row>{text_cell('A3', 'a' * MB)}</row><row>{text_cell('B5000', 'b')}</row>"
    return xlsx(sheet_xml(rows, after='<mergeCells><mergeCell ref="A3:A5000"/></mergeCells>'))


def sheet_larger_than_stated(megabytes):
    whole = sheet_xml()
    return understated(xlsx([whole, *spaces(megabytes)]), SHEET, whole)


def entities():
    defined = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    row = f"<row>{text_cell('A3', '&e9;')}</row>"
    return xlsx(f'<!DOCTYPE worksheet [<!ENTITY e0 "ha">{defined}]>{sheet_xml(row)}')


# Tables that are quick to make, each with what its refusal says.
SMALL_TABLES = {
    "far corner.xlsx": (
        lambda: xlsx(sheet_xml(f"<row>{text_cell('XFD1048576', 'x')}</row>")),
        "reaches row 1,048,576 and column 16,384, has more than 1,000 columns",
    ),
    "far cell outside any row.xlsx": (
        lambda: xlsx(sheet_xml(text_cell("ALL1048576", "x"))),
        "more than 50,000,000 cells",
    ),
    "shared text in every row.xlsx": (shared_text_in_every_row, "unpacks to more than 2,000 MB"),
    "long shared text.xlsx": (
        lambda: xlsx(sheet_xml(), f"<sst><si><t>{'a' * 2 * MB}</t></si></sst>"),
        "more than 1,000,000 characters",
    ),
    "claims many shared texts.xlsx": (
        lambda: xlsx(sheet_xml(), f'<sst uniqueCount="{10**13}"></sst>'),
        "more than 50,000,000 cells",
    ),
    "merged text.xlsx": (text_merged_down_a_column, "unpacks to more than 2,000 MB"),
    "understated.xlsx": (lambda: sheet_larger_than_stated(3), "is damaged"),
    "entities.xlsx": (entities, "is damaged"),
    "endless tag.xlsx": (lambda: xlsx([sheet_xml()[:22], "<row ", *spaces(4)]), "is damaged"),
    "repeated spaces.ods": (
        lambda: ods(ods_row(f'{"a" * MB}<text:s text:c="9"/>', columns=16_000)),
        "unpacks to far more",
    ),
    "repeated text.parquet": (
        lambda: parquet(repeated("a" * MB, 100_000)),
        "unpacks to more than 2,000 MB",
    ),
    "repeated text in one list.parquet": (
        lambda: parquet(pa.ListArray.from_arrays([0, 100_000], repeated("a" * MB, 100_000))),
        "unpacks to more than 2,000 MB",
    ),
    "open quote.csv": (lambda: b'id,prompt\n1,"' + b"a\n" * MB, "more than 1,000,000 characters"),
    "deep cell.jsonl": (lambda: f'{{"a": 1}}\n{{"a": {nested(101)}}}'.encode(), "line 2|row 2"),
    "deep line.jsonl": (lambda: f'{{"a": 1}}\n{nested(100_000)}'.encode(), "more than 100 deep"),
    "long number.json": (lambda: b'[{"a": ' + b"9" * MB + b"}]", "number too long"),
    "many rows.json": (lambda: b'{"rows": [' + b"{}," * 2_000_001 + b"{}]}", "2,000,000 rows"),
}
