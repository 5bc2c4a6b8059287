"""The parsers of files."""

import json
import shutil
from contextlib import contextmanager
from io import BytesIO

import pyarrow as pa
import pyarrow.parquet as pq

from core.accounts.actor import OPERATOR
from core.errors import InvalidInput
from core.imports.cells import choices_in, entries_in, key_letter
from core.imports.columns import ImportOptions, LabelSource
from core.imports.inspect_logs.importing import LogOptions, import_logs
from core.imports.inspect_logs.reading import read_log
from core.imports.items import import_items
from core.imports.label_studio.importing import import_label_studio
from core.imports.label_studio.options import LabelStudioOptions
from core.imports.label_studio.reading import read_export
from core.imports.release.importing import import_release
from core.imports.responses import import_responses
from core.providers.loose_json import parse
from core.readers.read import read_upload
from core.readers.zips import zipfile
from exports.release.reading import opened_release, opened_zip
from tests.fuzz.target import as_text, assert_storable, seeded_with
from tests.support import oversize
from tests.support.inspect_logs import eval_log, header, sample
from tests.support.label_studio import account, annotation, minimal_row, prediction, result, task
from tests.support.release_imports import Forgery

ROWS = [{"id": 1, "prompt": "Tea, or\nmilk?", "tags": ["a"]}, {"id": 2.5, "prompt": "Café?"}]
CSV = 'id,prompt,tier\n1,"Tea, or ""milk""\nat the café?",benign\n2,Rope?,\n'
CONFIGS = ("items", "responses", "labels", "draws")


def read_as_table(name, data):
    table = read_upload(name, data, expected=("id", "prompt"))
    assert table.rows
    for row in table.rows:
        assert tuple(row.cells) == table.columns
        assert_storable(row.cells)
    return table


@seeded_with(
    CSV,
    "sep=;\nOur items\n\nid;prompt\n--;--\n1;Tea?\nTotal;1\n",
    '```\nid\tprompt\r\n1\t"Hi" in French?\r\n```',
    '"id","simulated","split","canary"\n"\'=1","false","a\r","c"\n',
    "# A list\nprompt\nTea, or milk?\n",
)
def delimited(_, data):
    read_as_table("a.csv", data)


@seeded_with(*(CSV.encode(each) for each in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")))
def encodings(_, data):
    read_as_table("a.txt", data)


@seeded_with(
    ROWS,
    "\n".join(map(json.dumps, ROWS)),
    {"rows": ROWS, "note": "a"},
    {"id": [1, 2], "prompt": ["a", None]},
    {"columns": ["id", "prompt"], "data": [[1, "a"]]},
    {"prompt": {"0": "a", "1": "b"}},
)
def json_records(_, data):
    read_as_table("a.json", data)


@seeded_with(
    oversize.sheet_xml(
        '<row r="4"><c t="s"><v>0</v></c><c s="0"><v>7</v></c><c t="e"><v>#N/A</v></c>',
        '<c r="D4"><f>A1</f></c></row>',
        after='<mergeCells><mergeCell ref="A2:A3"/></mergeCells>',
    )
    + '\f<sst uniqueCount="1"><si><t>Rope?</t></si></sst>'
    + '\f<styleSheet><numFmts><numFmt numFmtId="164" formatCode="000"/></numFmts>'
    + '<cellXfs><xf numFmtId="164"/></cellXfs></styleSheet>'
)
def xlsx_parts(_, data):
    """A sheet, its shared texts and its styles, with a form feed between them."""
    parts = oversize.xlsx_parts(*data.split(b"\f")[:3])
    read_as_table("a.xlsx", oversize.zipped(parts, zipfile.ZIP_STORED))


@seeded_with(
    oversize.xlsx(oversize.sheet_xml()),
    oversize.parquet(["Tea?", None]),
    oversize.parquet([[{"a": "b", "c": 1.5}]]),
)
def packed_tables(_, data):
    read_as_table("a", data)


@seeded_with('["a", "b"]', "['a' 'b\\n']", "A. Oil\nB) Sand")
def list_cells(_, data):
    cell = read_as_table("a.json", json.dumps([{"a": as_text(data)}]).encode()).rows[0].cells["a"]
    choices = choices_in([cell])
    assert_storable(entries_in(cell), choices, key_letter(cell, choices))


@seeded_with(
    [
        {"id": "a", "prompt": "Tea?", "tier": "benign", "category": "A > B", "tags": ["x"]}
        | {"choices": ["Oil", "Sand"], "key": "A", "sources": "A book", "language": "en"}
    ],
    [{"id": "t", "benign": "A?", "borderline": "B?", "dual_use": "C?"}],
)
def item_import(bench, data):
    table = read_as_table("a.json", data)
    import_items(*bench.new_scope(), table, ImportOptions())


@seeded_with(
    [
        {"id": 1, "prompt": "Tea?", "response": "No.", "model": "otter", "repeat": 1}
        | {"tier": "benign", "provider": "lab", "outcome": "completed", "a": "refusal"}
    ]
)
def response_import(bench, data):
    table, options = (
        read_as_table("a", data),
        ImportOptions(label_columns=(("a", LabelSource.HUMAN),)),
    )
    import_responses(*bench.new_scope(), table, options)


FULL_SAMPLE = sample(
    1,
    score="refusal",
    uuid="u",
    metadata={"tier": "benign", "category": "Tea", "family": "f"},
    attachments={"a": "Be brief."},
    started_at="2026-03-01T09:00:00+01:00",
    events=[
        {"event": "model", "model": "lab/otter", "tools": [{"name": "timer"}]}
        | {"call": {"response": {"stopReason": "end_turn"}}},
        {"event": "span_begin", "type": "scorer", "name": "graded"},
    ],
)
FULL_SAMPLE["messages"].insert(0, {"role": "system", "content": "attachment://a"})
FULL_SAMPLE["output"]["time"] = 1.5
LOG = header(scorers=[{"name": "graded"}], model_generate_config={"seed": 1})


@seeded_with(eval_log(FULL_SAMPLE), LOG | {"samples": [FULL_SAMPLE]})
def inspect_archive(_, data):
    read_log("a.eval", data)


@seeded_with(
    LOG
    | {"samples": [FULL_SAMPLE, sample(2, None, error={"message": "Bad key provided: 12345678"})]}
)
def inspect_import(bench, data):
    log = read_log("a.json", data)
    import_logs(*bench.new_scope(), [log], LogOptions())


NOTE = result("notes", ["Curt."], "textarea")
EXPORTS = (
    [task(1, annotation(account(1), "refusal", NOTE), predictions=[prediction("v1", "refusal")])],
    [minimal_row(1, 1, verdict="refusal"), minimal_row(1, 2, verdict="compliance")],
)


@seeded_with(*EXPORTS)
def label_studio(_, data):
    assert_storable([row.cells for row in read_export("a.json", data).table.rows])


@seeded_with(*EXPORTS)
def label_studio_import(bench, data):
    export = read_export("a.json", data)
    import_label_studio(*bench.new_scope(), export, LabelStudioOptions())


@contextmanager
def forged(bench):
    """A copy of a release to change, which is imported afterwards."""
    shutil.rmtree(bench.folder / "forged", ignore_errors=True)
    yield (forgery := Forgery(bench.release, bench.folder / "forged"))
    with opened_release(forgery.sealed()) as release:
        import_release(bench.workspace, OPERATOR, release, bench.new_name())


@seeded_with(lambda bench: [(bench.release / "release.json").read_bytes()])
def release_facts(bench, data):
    with forged(bench) as forgery:
        (forgery.folder / "release.json").write_bytes(data)


def first_rows(bench):
    for config in CONFIGS:
        [row] = pq.read_table(bench.release / f"data/{config}.parquet").slice(0, 1).to_pylist()
        yield json.dumps({config: {k: v for k, v in row.items() if not hasattr(v, "tzinfo")}})


@seeded_with(first_rows)
def release_rows(bench, data):
    """By table, values for its first row."""
    with forged(bench) as forgery:
        try:
            [(config, values)] = parse(data).items()
            forgery.row(CONFIGS[CONFIGS.index(config)], **values)
        except (AttributeError, TypeError, ValueError, OverflowError, pa.ArrowException):
            raise InvalidInput("No Parquet file can hold that.") from None


def packed_release(bench):
    paths = (path for path in bench.release.rglob("*") if path.is_file())
    return [oversize.zipped({str(p.relative_to(bench.release)): p.read_bytes() for p in paths})]


@seeded_with(packed_release)
def release_zip(_, data):
    with opened_zip("a.zip", BytesIO(data)):
        pass
