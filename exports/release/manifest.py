"""The checksums of a release's files, and checking a folder against them."""

import hashlib
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from core.errors import InvalidInput
from core.phrases import count_of, excerpt
from core.readers.limits import MAX_MANIFEST_BYTES

MANIFEST = "manifest.json"
FORMAT = 1
_FAULTS_SHOWN = 20


@dataclass(frozen=True)
class Verified:
    project: str
    version: str
    # Those that the manifest lists, which it is not among.
    files: list[str]
    # Of the manifest, so it stands for the whole release.
    sha256: str
    missing: list[str]
    changed: list[str]
    unlisted: list[str]

    @property
    def faults(self) -> list[str]:
        kinds = {"is missing": self.missing, "has changed": self.changed}
        kinds["is not in the manifest"] = self.unlisted
        return [f"{excerpt(name, 120)} {what}." for what, names in kinds.items() for name in names]

    def raise_if_faulty(self, folder: Path | str) -> None:
        if faults := self.faults:
            lines = faults[:_FAULTS_SHOWN]
            if more := len(faults) - len(lines):
                lines.append(f"... and {count_of(more, 'other')}.")
            raise InvalidInput(
                f"{folder} is not {excerpt(self.project)} {excerpt(self.version)} as released.\n"
                + "".join(f"  {line}\n" for line in lines)
                + "Get a fresh copy, or write it again with `demur release`."
            )


def write_manifest(folder: Path, project: str, version: str, files: Iterable[str]) -> None:
    listed = {
        name: {"sha256": checksum(folder / name), "bytes": (folder / name).stat().st_size}
        for name in sorted(files)
    }
    manifest = {"format": FORMAT, "project": project, "version": version, "files": listed}
    (folder / MANIFEST).write_bytes(json_file(manifest))


def json_file(data: Any) -> bytes:
    return f"{json.dumps(data, indent=2, ensure_ascii=False)}\n".encode()


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_folder(folder: Path) -> Verified:
    try:
        manifest = _read_manifest(folder)
        listed = manifest["files"]
        missing = dict.fromkeys(name for name in listed if not (folder / name).is_file())
        return Verified(
            project=manifest["project"],
            version=manifest["version"],
            files=list(listed),
            sha256=checksum(folder / MANIFEST),
            missing=list(missing),
            changed=[n for n in listed if n not in missing and _differs(folder / n, listed[n])],
            unlisted=sorted(set(files_in(folder)) - {MANIFEST, *listed}),
        )
    except OSError as error:
        raise InvalidInput(
            f"Cannot read {excerpt(str(error.filename or folder), 200)}: {error.strerror}. "
            "Check the folder's path and permissions."
        ) from error


def files_in(folder: Path) -> list[str]:
    """Without what Git, the Hub's client, Python and file managers leave beside them."""
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [n for n in folders if not n.startswith(".") and n != "__pycache__"]
        within = Path(parent).relative_to(folder)
        found += [(within / name).as_posix() for name in files if not name.startswith(".")]
    return found


def _differs(path: Path, entry: dict[str, Any]) -> bool:
    return bool(path.stat().st_size != entry["bytes"] or checksum(path) != entry["sha256"])


def _read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    if not folder.is_dir():
        raise InvalidInput(f"{folder} is no folder. Give the folder of a release, unzipped.")
    if not path.is_file():
        raise InvalidInput(
            f"{folder} has no {MANIFEST}, so it is no release, or not a whole one. "
            "Give the folder that holds the release's README.md."
        )

    def damaged(why: str) -> InvalidInput:
        return InvalidInput(f"{path} is no manifest of a release: {why}. Get a fresh copy.")

    if path.stat().st_size > MAX_MANIFEST_BYTES:
        raise damaged(f"it has more than {MAX_MANIFEST_BYTES:,} bytes")
    try:
        manifest = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise damaged(f"it is not JSON ({excerpt(str(error), 100)})") from None
    match manifest:
        case {"format": int(number)} if number > FORMAT:
            raise InvalidInput(f"{folder} was written by a newer Demur. Upgrade Demur to read it.")
        case {"format": int(), "project": str(), "version": str(), "files": dict(files)} if files:
            for name, entry in files.items():
                if not _is_entry(name, entry):
                    raise damaged(f"its entry `{excerpt(name)}` is no file of this folder")
            return dict(manifest)
    raise damaged("it lacks a valid `format`, `project`, `version` or `files`")


def _is_entry(name: str, entry: object) -> bool:
    path = PurePosixPath(name)
    stays_inside = not path.is_absolute() and ".." not in path.parts and not set("\\:") & set(name)
    match entry:
        case {"sha256": str(), "bytes": int()}:
            return stays_inside and name.isprintable()
    return False
