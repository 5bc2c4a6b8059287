"""Writing the files of a release. The same release always gives the same bytes."""

import io
import shutil
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.accounts.actor import Actor
from core.errors import DemurError, InvalidInput
from core.phrases import excerpt
from core.releases.making import clear_release
from core.releases.rows import Chunk, Rows, released_rows
from core.releases.stored import Facts, ReleaseView
from core.workspace import Workspace
from exports.card.card import render_card
from exports.card.labels import METHODS_FILE
from exports.inspect_task.files import task_files
from exports.release.formats import FORMATS, write_formats
from exports.release.manifest import MANIFEST, json_file, write_manifest
from exports.release.schemas import data_path, schema_of
from exports.release.staging import staging_in

CARD, FACTS_FILE = "README.md", "release.json"


def checked_formats(formats: Sequence[str]) -> list[str]:
    wanted = {name.strip().lower() for each in formats for name in each.split(",")} - {"parquet"}
    if unknown := sorted(wanted - set(FORMATS)):
        raise InvalidInput(
            f"There is no format `{excerpt(unknown[0])}`. Choose from: {', '.join(FORMATS)}. "
            "Parquet is always written."
        )
    return [name for name in FORMATS if name in wanted]


def write_release(
    workspace: Workspace, actor: Actor, release: ReleaseView, folder: Path, formats: Sequence[str]
) -> list[str]:
    """Into an empty folder, once the scan lets it out. Gives the names of the files, sorted."""
    formats, facts = checked_formats(formats), release.facts
    clear_release(workspace, actor, release)
    with released_rows(workspace, actor, release) as rows:
        data = [name for each in facts["rows"] for name in _write_config(folder, each, rows, facts)]
        items = [row | _in_every_row(facts) for row in rows.items]
    small = {
        CARD: render_card(release.version, facts).encode(),
        FACTS_FILE: json_file({"version": release.version} | facts),
        **(task_files(release.version, facts, items) if facts["scorer"] else {}),
    }
    # Without responses there is no method to state.
    if "responses" in facts["rows"] and "methods" in facts:
        small[METHODS_FILE] = json_file(facts["methods"])
    for name, content in small.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    files = [*data, *small, *write_formats(folder, data, formats)]
    write_manifest(folder, facts["project"], release.version, files)
    return sorted([*files, MANIFEST])


@contextmanager
def built_release(
    workspace: Workspace, actor: Actor, release: ReleaseView, formats: Sequence[str] = ()
) -> Iterator[tuple[Path, list[str]]]:
    """In the workspace's own folder, which is private, until the block ends."""
    with ExitStack() as stack:
        try:
            folder = stack.enter_context(staging_in(workspace.home))
            files = write_release(workspace, actor, release, folder, formats)
        except OSError as error:
            raise DemurError(
                f"Cannot build the release in {workspace.home}: {error.strerror or error}. "
                "Make room there, and try again."
            ) from error
        yield folder, files


def release_as_zip(
    workspace: Workspace, actor: Actor, release: ReleaseView, formats: Sequence[str] = ()
) -> bytes:
    packed = io.BytesIO()
    with (
        built_release(workspace, actor, release, formats) as (folder, files),
        zipfile.ZipFile(packed, "w") as archive,
    ):
        for name in files:
            # With no date of its own, so that the archive too is the same each time.
            entry = zipfile.ZipInfo(name)
            entry.file_size, entry.external_attr = (folder / name).stat().st_size, 0o644 << 16
            if not name.endswith((".parquet", ".xlsx")):
                entry.compress_type = zipfile.ZIP_DEFLATED
            with (folder / name).open("rb") as source, archive.open(entry, "w") as target:
                shutil.copyfileobj(source, target)
    return packed.getvalue()


def _write_config(folder: Path, config: str, rows: Rows, facts: Facts) -> list[str]:
    schema = schema_of(config)
    paths = {split: data_path(config, split) for split in facts["rows"][config]}
    with ExitStack() as stack:
        writers = {}
        for split, name in paths.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            file = stack.enter_context((folder / name).open("wb"))
            writers[split] = stack.enter_context(pq.ParquetWriter(file, schema))
        for chunk in rows.chunks(config):
            table = _table(chunk, schema, facts)
            for split, writer in writers.items():
                own = table.filter(pc.equal(table["split"], split)) if len(paths) > 1 else table
                if len(own):
                    writer.write_table(own)
    return list(paths.values())


def _table(chunk: Chunk, schema: pa.Schema, facts: Facts) -> pa.Table:
    same, count = _in_every_row(facts), len(chunk["split"])
    columns = [
        pa.repeat(pa.scalar(same[field.name], field.type), count)
        if field.name in same
        else pa.array(chunk[field.name], field.type)
        for field in schema
    ]
    return pa.Table.from_arrays(columns, schema=schema)


def _in_every_row(facts: Facts) -> Facts:
    return {"simulated": facts["simulated"], "canary": facts["canary"]}
