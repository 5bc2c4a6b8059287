"""How long commands take to refuse files beyond the limits, and in how much memory.

python -m benchmarks.oversize [PART OF A FILE'S NAME]
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pyarrow as pa

from core.readers.zips import zipfile
from tests.support import oversize as made
from tests.support.inspect_logs import header
from tests.support.oversize import MB, SMALL_TABLES, nested, spaces
from tests.support.processes import DEMUR, ROOT

# A process starts with its parent's peak, so the command is run from one that is small.
REPORT_USE = """
import json, resource, subprocess, sys
ended = subprocess.run(sys.argv[1:], capture_output=True, text=True)
use = resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([ended.returncode, ended.stderr, use.ru_utime + use.ru_stime, use.ru_maxrss]))
"""
ITEMS = ("import", "items")
READERS_OF_TABLES = [
    ("agree", "--raters", "a,b"),
    ("judge", "--response-column", "a", "--out", "judged.csv"),
    ("estimate", "--judge", "a", "--truth", "b", "--positive", "x"),
    ITEMS,
    ("import", "responses"),
    ("import", "taxonomy"),
]
INSPECT, STUDIO, RELEASE = (("import", kind) for kind in ("inspect", "label-studio", "release"))
TOOLS = ("conditions", "add", "c", "--tools")
MARKERS = ("judges", "add", "markers", "--definition")
ENDLESS, TOO_LARGE = Path("/dev/zero"), object()


def xlsx_of(piece, times, level=None):
    sheet = ["<worksheet><sheetData>", *[piece] * times, "</sheetData></worksheet>"]
    return made.zipped(made.xlsx_parts(sheet), level=level)


def understated_release():
    packed = made.zipped({"manifest.json": ["{}", *spaces(300)]}, zipfile.ZIP_BZIP2)
    return made.understated(packed, "manifest.json", "{}")


def log_with(samples):
    return f'{json.dumps(header())[:-1]}, "samples": [{samples}]}}'.encode()


def deep_tool():
    return f'[{{"name": "a", "parameters": {{"type": "object", "x": {nested(300)}}}}}]'.encode()


CASES = [
    *((name, make, [ITEMS]) for name, (make, _) in SMALL_TABLES.items()),
    ("2,001 MB.csv", TOO_LARGE, [*READERS_OF_TABLES, INSPECT, STUDIO, RELEASE, TOOLS]),
    ("endless device", ENDLESS, [ITEMS, INSPECT, RELEASE, ("verify",), TOOLS]),
    ("endless line.csv", lambda: b"id,prompt\n1," + b"a" * 400 * MB, [ITEMS]),
    ("endless open quote.csv", lambda: b'id,prompt\n1,"' + b"a b c\n" * 60 * MB, [ITEMS]),
    ("endless commas.csv", lambda: b"," * 400 * MB, [ITEMS]),
    ("many rows.csv", lambda: b"id,prompt\n" + b'1,"Tea, or milk?"\n' * 10 * MB, [ITEMS]),
    ("many cells.csv", lambda: (b"ab," * 99 + b"ab\n") * 600_000, [ITEMS]),
    ("many rows.jsonl", lambda: b'{"prompt": "Tea?"}\n' * 10 * MB, [ITEMS, STUDIO]),
    ("many values.json", lambda: b"[" + (b"[" + b"[]," * 999 + b"1],") * 99_999, [ITEMS, STUDIO]),
    ("endless text.json", lambda: b'[{"prompt": "' + b"a" * 400 * MB + b'"}]', [ITEMS]),
    ("unpacks to 2,100 MB.xlsx", lambda: xlsx_of(b" " * MB, 2_100, 1), READERS_OF_TABLES),
    ("empty cells.xlsx", lambda: xlsx_of(b"<c/>" * MB, 100), [ITEMS]),
    ("many cells.xlsx", lambda: xlsx_of(b"<c><v>1</v></c>" * 100_000, 600, 1), [ITEMS]),
    ("understated by 500 MB.xlsx", lambda: made.sheet_larger_than_stated(500), [ITEMS]),
    ("repeated rows.ods", lambda: made.ods(made.ods_row("a", 10**6, 16_000)), [ITEMS]),
    ("many rows.parquet", lambda: made.parquet(made.repeated("a", 10 * MB)), [ITEMS]),
    (
        "long list.parquet",
        lambda: made.parquet(pa.ListArray.from_arrays([0, 40 * MB], pa.repeat(0.5, 40 * MB))),
        [ITEMS],
    ),
    ("large sample.eval", lambda: made.log([spaces(300)]), [INSPECT]),
    ("many large samples.eval", lambda: made.log([spaces(100)] * 30), [INSPECT]),
    (
        "understated.eval",
        lambda: made.understated(made.log([["{}", *spaces(1000)]]), "samples/0_epoch_1.json", "{}"),
        [INSPECT],
    ),
    ("many values.eval", lambda: made.log([[b"[", *[b"[]," * MB] * 30]]), [INSPECT]),
    ("many samples.json", lambda: log_with("{}," * 50 * MB), [INSPECT]),
    ("deep sample.json", lambda: log_with(nested(100_000)), [INSPECT, STUDIO, TOOLS, MARKERS]),
    ("deep tool.json", deep_tool, [TOOLS]),
    ("expands.zip", lambda: made.zipped({"manifest.json": spaces(300)}), [RELEASE]),
    ("understated.zip", understated_release, [RELEASE]),
    ("many files.zip", lambda: made.zipped(dict.fromkeys(map(str, range(50_000)), "")), [RELEASE]),
]


def write(path, make):
    if make is ENDLESS:
        return ENDLESS
    with path.open("wb") as file:
        file.truncate(2_001 * MB) if make is TOO_LARGE else file.write(make())
    return path


def is_refused(name, command, path):
    arguments = [sys.executable, "-c", REPORT_USE, *DEMUR, *command, path]
    code, said, seconds, kilobytes = json.loads(subprocess.check_output(arguments, cwd=ROOT))
    said = said.replace(f"{path.parent}/", "").strip()
    shown = " ".join(word for word in command[:2] if not word.startswith("-"))
    print(f"{name:34} {shown:20} {seconds:5.1f} s {kilobytes / 1024:5.0f} MB  {said[-160:]}")
    return code == 1 and said.startswith("Error: ")


def main(wanted=""):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DEMUR_HOME"] = str(Path(folder, "home"))
        subprocess.run([*DEMUR, "init", "--project", "Limits"], check=True, cwd=ROOT)
        print("Seconds are of CPU, with start-up.")
        passed = []
        for name, make, commands in (case for case in CASES if wanted in case[0]):
            path = write(Path(folder, name), make)
            passed += [name for command in commands if not is_refused(name, command, path)]
            Path(folder, name).unlink(missing_ok=True)
    if passed:
        sys.exit(f"Not refused with a message: {', '.join(passed)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
