"""Opening a release, from its folder or its zip, and checking all of it before any is stored."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from pydantic_core import from_json

from core.errors import InvalidInput
from core.imports.release.checked import CheckedRelease, check_release
from core.imports.release.source import FACTS_FILE, Malformed, ReleaseSource
from core.imports.release.stated import stated_in
from core.phrases import excerpt
from core.readers.limits import MAX_FACTS_BYTES, megabytes
from core.releases.stored import ReleaseView
from exports.card.card import render_card
from exports.inspect_task.files import task_files
from exports.release.manifest import MANIFEST, Verified, check_folder
from exports.release.reading_tables import check_sizes, read_parts
from exports.release.reading_zip import unpacked
from exports.release.schemas import data_path
from exports.release.summary import release_warnings


@contextmanager
def opened_release(path: Path) -> Iterator[CheckedRelease]:
    """Its rows can be read until the block ends."""
    path = path.expanduser()
    try:
        file = path.open("rb") if path.is_file() else None
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if file is None:
        yield _read(path, str(path))
        return
    with file, opened_zip(str(path), file) as release:
        yield release


@contextmanager
def opened_zip(name: str, file: IO[bytes]) -> Iterator[CheckedRelease]:
    with unpacked(name, file) as folder:
        yield _read(folder, name)


def _read(folder: Path, name: str) -> CheckedRelease:
    try:
        verified = check_folder(folder)
    except InvalidInput as error:
        raise InvalidInput(str(error).replace(str(folder), name)) from None
    verified.raise_if_faulty(name)
    facts = _facts(folder, verified)
    stated = stated_in(verified.version, facts)
    for config, splits in stated.rows.items():
        for split in splits:
            _require_listed(data_path(config, split), verified)
    check_sizes(stated)
    _check_rendering(verified.version, facts)
    source = ReleaseSource(verified.version, facts, partial(read_parts, folder, stated))
    return check_release(source, stated)


def _require_listed(name: str, verified: Verified) -> None:
    if name not in verified.files:
        raise Malformed(MANIFEST, f"It lacks {name}, so the release is not whole.")


def _facts(folder: Path, verified: Verified) -> dict[str, Any]:
    _require_listed(FACTS_FILE, verified)
    path = folder / FACTS_FILE
    if path.stat().st_size > MAX_FACTS_BYTES:
        raise Malformed(FACTS_FILE, f"It is larger than {megabytes(MAX_FACTS_BYTES)}.")
    try:
        # Unlike `json`, it refuses deep nesting and lone surrogates, which nothing could store.
        facts = from_json(path.read_bytes(), allow_inf_nan=False)
        json.dumps(facts, allow_nan=False)
    except ValueError as error:
        raise Malformed(FACTS_FILE, f"It is not JSON ({excerpt(str(error), 100)}).") from None
    named = (facts.pop("version", None), facts.get("project")) if isinstance(facts, dict) else None
    if named != (verified.version, verified.project):
        raise Malformed(FACTS_FILE, f"It does not state the project and version of {MANIFEST}.")
    return dict(facts)


def _check_rendering(version: str, facts: dict[str, Any]) -> None:
    """The Release page and `demur release` will make these from the facts."""
    try:
        render_card(version, facts)
        release_warnings(ReleaseView(0, 0, version, facts))
        if facts["scorer"]:
            task_files(version, facts)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        what = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        problem = f"No dataset card can be made from it: {excerpt(what, 120)}."
        raise Malformed(FACTS_FILE, problem) from None
