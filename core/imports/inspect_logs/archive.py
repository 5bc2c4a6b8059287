"""Opening a log of Inspect AI: a `.eval` file, which is a zip of JSON files, or a JSON log."""

import json
import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from core.errors import InvalidInput
from core.phrases import excerpt
from core.providers.loose_json import Json, dig, word
from core.readers import limits
from core.readers.json_size import check_json_size
from core.readers.zips import DAMAGE, open_zip, pieces, zipfile

_NEWEST_FORMAT = 2
# A log that was never finished has only the second.
_HEADERS = ("header.json", "_journal/start.json")
_SAMPLE = re.compile(r"samples/.*_epoch_\d+\.json", re.DOTALL)
_CHUNKED_SAMPLE = re.compile(r"samples/.*_epoch_\d+/sample\.json", re.DOTALL)
_DAMAGE = (*DAMAGE, OSError)
_FEWER = "Run the evaluation in parts, with --limit."

# Each with its place in the file, for messages.
Samples = Iterator[tuple[str, Any]]


def open_log(name: str, data: bytes) -> tuple[Json, Samples]:
    """The header, and the samples one at a time."""
    limits.check_file_size(name, len(data))
    header, samples = _open_zip(name, data) if data.startswith(b"PK") else _open_json(name, data)
    if not word(dig(header, "eval", "model")) or not word(dig(header, "eval", "task")):
        raise _no_log(name)
    version = header.get("version")
    if isinstance(version, int) and version > _NEWEST_FORMAT:
        raise InvalidInput(
            f"{name} is in version {version} of Inspect's log format, and Demur reads up to "
            f"{_NEWEST_FORMAT}. Update Demur."
        )
    return header, samples


def _open_json(name: str, data: bytes) -> tuple[Any, Samples]:
    if not data.strip():
        raise InvalidInput(f"{name} is empty. Copy the log again.")
    check_json_size(name, data)
    try:
        log = json.loads(data)
    except RecursionError:
        raise limits.nested_too_deeply(name) from None
    except ValueError as error:
        if b'"eval"' not in data[:10_000]:
            raise _no_log(name) from None
        raise InvalidInput(
            f"{name} is cut short or damaged: {excerpt(str(error), 100)}. Copy the log again."
        ) from None
    samples = log.pop("samples", None) if isinstance(log, dict) else None
    listed = enumerate(samples if isinstance(samples, list) else (), start=1)
    return log, ((f"entry {number} of `samples`", sample) for number, sample in listed)


def _open_zip(name: str, data: bytes) -> tuple[Any, Samples]:
    try:
        archive = open_zip(name, BytesIO(data), limits.MAX_ROWS, _FEWER)
    except _DAMAGE:
        raise InvalidInput(
            f"{name} is cut short or damaged. If the evaluation is still running, let it end. "
            "Then copy the log again."
        ) from None
    # A sample that was logged again is there twice, and the later one counts.
    entries = {entry.filename: entry for entry in archive.infolist()}
    header = next((entries[path] for path in _HEADERS if path in entries), None)
    if header is None:
        raise _no_log(name)
    if any(map(_CHUNKED_SAMPLE.fullmatch, entries)):
        raise InvalidInput(
            f"{name} stores its samples in chunks, which Demur does not read. "
            "Import the log that it was converted from."
        )
    samples = [entry for path, entry in entries.items() if _SAMPLE.fullmatch(path)]
    _check_sizes(name, len(data), [header, *samples])

    def read(entry: zipfile.ZipInfo) -> Any:
        try:
            content = b"".join(pieces(archive, entry))
            check_json_size(f"In {name}, `{excerpt(entry.filename)}`", content)
            return json.loads(content)
        except RecursionError:
            raise limits.nested_too_deeply(f"In {name}, `{excerpt(entry.filename)}`") from None
        except _DAMAGE:
            raise InvalidInput(
                f"In {name}, `{excerpt(entry.filename)}` is damaged. Copy the log again."
            ) from None

    return read(header), ((f"`{excerpt(entry.filename)}`", read(entry)) for entry in samples)


def _check_sizes(name: str, size: int, entries: list[zipfile.ZipInfo]) -> None:
    for entry in entries:
        if entry.file_size > limits.MAX_SAMPLE_BYTES:
            raise InvalidInput(
                f"In {name}, `{excerpt(entry.filename)}` unpacks to more than "
                f"{limits.megabytes(limits.MAX_SAMPLE_BYTES)}. "
                "Write the log again without that sample."
            )
    unpacked = sum(entry.file_size for entry in entries)
    if unpacked > limits.MAX_LOG_BYTES:
        raise InvalidInput(
            f"{name} unpacks to more than {limits.megabytes(limits.MAX_LOG_BYTES)}. {_FEWER}"
        )
    advice = "Convert it with `inspect log convert --to json`, and import that."
    limits.check_expansion(name, size, unpacked, advice)


def _no_log(name: str) -> InvalidInput:
    return InvalidInput(
        f"{name} is not a log of Inspect AI. Give a .eval or .json file that `inspect eval` wrote."
    )
