"""Writing a release to a folder or a zip file. The folder appears whole or not at all."""

import filecmp
import io
import json
import secrets
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.accounts.actor import Actor
from core.errors import DemurError, InvalidInput
from core.releases.rows import released_rows
from core.releases.snapshot import ReleaseView, list_releases, make_release
from core.workspace import Workspace
from exports.card import METHODS_FILE, config_counts, config_path, render_card
from exports.parquet import schema_of, write_parquet


def release_to_folder(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    version: str,
    out: Path,
    *,
    include_sensitive: bool = False,
) -> tuple[ReleaseView, list[str]]:
    """Makes the version if it is new, and gives it with the names of its files."""
    out = out.expanduser().resolve()
    in_use = InvalidInput(f"{out} holds something else. Pass --out with a new or empty folder.")
    with _staging_beside(out) as staging:
        occupied = out.exists() and (not out.is_dir() or any(out.iterdir()))
        made = {release.version for release in list_releases(workspace, actor, project_id)}
        # Checked first, so that a slip in the path does not use the version up.
        if occupied and version not in made:
            raise in_use
        release = make_release(
            workspace, actor, project_id, version, include_sensitive=include_sensitive
        )
        files = _write_files(workspace, actor, release, staging)
        if occupied and filecmp.cmpfiles(staging, out, files, shallow=False)[0] != files:
            raise in_use
        if not out.exists():
            staging.rename(out)
        elif not occupied:
            # The folder may be a mount or the shell's own, so it stays. The card goes in last.
            for name in ("data", *(name for name in reversed(files) if "/" not in name)):
                shutil.move(staging / name, out / name)
        return release, files


def release_as_zip(workspace: Workspace, actor: Actor, release: ReleaseView) -> bytes:
    packed = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(packed, "w") as archive:
        for name in _write_files(workspace, actor, release, Path(folder)):
            archive.write(Path(folder) / name, name)
    return packed.getvalue()


@contextmanager
def _staging_beside(out: Path) -> Iterator[Path]:
    staging = (out if out.is_dir() else out.parent) / f".demur-partial-{secrets.token_hex(4)}"
    try:
        staging.parent.mkdir(parents=True, exist_ok=True)
        yield staging
    except OSError as error:
        raise DemurError(
            f"Cannot write to {out}: {error.strerror or error}. "
            "Pass --out with a folder that you can write to and that has room."
        ) from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _write_files(
    workspace: Workspace, actor: Actor, release: ReleaseView, folder: Path
) -> list[str]:
    (folder / "data").mkdir(parents=True)
    configs = config_counts(release.facts)
    for config in configs:
        rows = released_rows(workspace, actor, release, config)
        write_parquet(folder / config_path(config), schema_of(config, release.facts), rows)
    (folder / "README.md").write_bytes(render_card(release).encode())
    files = ["README.md", *map(config_path, configs)]
    # Without responses there is no method to state.
    if "responses" in configs and "methods" in release.facts:
        methods = json.dumps(release.facts["methods"], indent=2)
        (folder / METHODS_FILE).write_bytes(f"{methods}\n".encode())
        files.append(METHODS_FILE)
    return files
