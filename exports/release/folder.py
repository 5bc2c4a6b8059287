"""Writing a release to a folder, which appears whole or not at all."""

import filecmp
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from core.accounts.actor import Actor
from core.errors import DemurError, InvalidInput
from core.releases.choice import ReleaseChoice
from core.releases.making import AS_BEFORE, make_release
from core.releases.shipments import record_folder
from core.releases.stored import ReleaseView, list_releases
from core.staging import staging_in
from core.workspace import Workspace
from exports.release.building import CARD, checked_formats, write_release
from exports.release.manifest import MANIFEST, files_in
from exports.release.parquet import ParquetFiles


def release_to_folder(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    version: str,
    out: Path,
    choice: ReleaseChoice = AS_BEFORE,
    formats: Sequence[str] = (),
) -> tuple[ReleaseView, list[str]]:
    """Makes the version if it is new, and gives it with the names of its files."""
    in_use = InvalidInput(f"{out} holds something else. Pass --out with a new or empty folder.")
    try:
        out = out.expanduser().resolve()
        present = files_in(out)
        made = {release.version for release in list_releases(workspace, actor, project_id)}
        # Checked first, so that a slip in the path or a format does not use the version up.
        if out.is_file() or (present and version not in made):
            raise in_use
        formats = checked_formats(formats)
        at_once = _can_be_replaced(out)
        with staging_in(out.parent if at_once else out) as staging:
            with ParquetFiles(staging) as early:
                release = make_release(workspace, actor, project_id, version, choice, early.add)
            if not release.is_new:
                # Someone else may have made it while these rows were read.
                shutil.rmtree(staging / "data", ignore_errors=True)
            done = early.configs if release.is_new else ()
            files = write_release(workspace, actor, release, staging, formats, done)
            present = files_in(out)  # Another process may have written it meanwhile.
            alike = {name for name in files if _alike(staging / name, out / name)}
            # Only the manifest tells a build with more formats from one with fewer.
            is_there = MANIFEST in present and alike | {MANIFEST} == set(files)
            if not is_there and set(present) - alike - ({MANIFEST} if alike else set()):
                raise in_use
            record_folder(workspace, actor, release, str(out))
            if is_there:
                return release, files
            _flush(staging, files)
            if at_once:
                _put_whole(staging, out)
            else:
                _put_each(staging, out, files)
    except OSError as error:
        raise DemurError(
            f"Cannot write to {out}: {error.strerror or error}. "
            "Pass --out with a folder that you can write to and that has room."
        ) from error
    return release, files


def _can_be_replaced(out: Path) -> bool:
    """A mount, or the folder that the shell is in, has to stay."""
    if not out.exists():
        return True
    stays = any(out.iterdir()) or out.is_mount() or out == Path.cwd()
    return not stays and os.access(out.parent, os.W_OK)


def _alike(ours: Path, theirs: Path) -> bool:
    return theirs.is_file() and filecmp.cmp(ours, theirs, shallow=False)


def _flush(folder: Path, files: Sequence[str]) -> None:
    """Some disks tell that they are full only now."""
    for name in files:
        with (folder / name).open("r+b") as file:
            os.fsync(file.fileno())


def _put_whole(staging: Path, out: Path) -> None:
    try:
        if out.exists():
            staging.chmod(out.stat().st_mode)
            out.rmdir()
        staging.rename(out)
    except OSError:
        if not _alike(staging / MANIFEST, out / MANIFEST):
            raise


def _put_each(staging: Path, out: Path, files: Sequence[str]) -> None:
    """Without its card and its manifest, which go in last, nothing takes it for a release."""
    for name in sorted(files, key=lambda name: (name == MANIFEST, name == CARD)):
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / name).replace(out / name)
