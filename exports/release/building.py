"""Writing the files of a release. The same release always gives the same bytes."""

import io
import shutil
import zipfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from core.accounts.actor import Actor
from core.errors import DemurError, InvalidInput
from core.phrases import excerpt
from core.releases.kept_files import kept_files
from core.releases.making import clear_release
from core.releases.rows import released_rows
from core.releases.stored import ReleaseView
from core.staging import staging_in
from core.workspace import Workspace
from exports.card.card import render_card
from exports.card.labels import METHODS_FILE
from exports.inspect_task.files import sample_files, task_files
from exports.release.formats import FORMATS, write_formats
from exports.release.manifest import MANIFEST, json_file, write_manifest
from exports.release.parquet import ParquetFiles, in_every_row
from exports.release.schemas import data_path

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
    workspace: Workspace,
    actor: Actor,
    release: ReleaseView,
    folder: Path,
    formats: Sequence[str],
    done: Collection[str] = (),
) -> list[str]:
    """Once the scan lets it out. Gives the names of the files, sorted.

    The folder is empty, but for the files of the configs that are `done`.
    """
    formats, facts = checked_formats(formats), release.facts
    clear_release(workspace, actor, release)
    data = [data_path(config, split) for config, own in facts["rows"].items() for split in own]
    with released_rows(workspace, actor, release) as rows, ParquetFiles(folder) as parquet:
        for config in facts["rows"]:
            if config in done:
                continue
            for chunk in rows.chunks(config):
                parquet.add(config, chunk, facts)
        items = [row | in_every_row(facts) for row in rows.items]
    small = {
        **kept_files(workspace, actor, release, partial(_worded_today, release)),
        **(sample_files(items) if facts["scorer"] else {}),
        FACTS_FILE: json_file({"version": release.version} | facts),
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


def _worded_today(release: ReleaseView) -> dict[str, bytes]:
    task = task_files(release.version, release.facts) if release.facts["scorer"] else {}
    return {CARD: render_card(release.version, release.facts).encode(), **task}


def card_of(workspace: Workspace, actor: Actor, release: ReleaseView) -> str:
    return kept_files(workspace, actor, release, partial(_worded_today, release))[CARD].decode()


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
