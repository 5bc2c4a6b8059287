"""Scanning every text that a release holds."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from core.releases.contents import Contents, Ids, among
from core.releases.rows import Chunk, PinnedRows
from core.screening.report import Effect, ScanReport, TextPlace
from core.screening.screen import Screener
from db.enums import Pinned, RaterKind

# Demur's own words, and what is read where it first stands. Any other column is read.
_READ_ELSEWHERE = {
    *("split", "grade", "tier", "outcome", "rater_kind", "response_id"),
    *("item_id", "family", "strata", "model", "run", "condition", "rater"),
    *("label", "answers"),
}
_BY_MODELS = {"text", "model_version", "stop_reason", "letter"}
_HUMAN = RaterKind.HUMAN.value


def scan_rows(
    screen: Screener, rows: PinnedRows, contents: Contents, *, withholding: bool
) -> Iterator[tuple[str, Chunk]]:
    """Gives each chunk of the two long configs once it is read, so that it need be fetched once.

    With `withholding`, the pins are changed to keep back the texts that would block.
    """
    for chunk in rows.chunks("items"):
        _read_columns(screen, chunk, "item", chunk["id"])
    screen.read_data({kind: list(of.values()) for kind, of in contents.names.items()}, "names")

    pins, flagged = contents.pins, np.empty(0, np.int64)
    for chunk in rows.chunks("responses"):
        _read_columns(screen, chunk, "response", chunk["response_id"], but={"text"})
        place_of = _places("response", chunk["response_id"], "text")
        found = screen.read(chunk["text"], place_of, model_output=True, withholding=withholding)
        if withholding and found:
            flagged = np.append(flagged, _ids(chunk, "_id", found))
            pins[Pinned.WITHHELD] = np.union1d(pins[Pinned.WITHHELD], flagged)
            chunk = rows.without_withheld("responses", chunk)
        yield "responses", chunk

    for chunk in rows.chunks("labels"):
        _read_columns(screen, chunk, "label on", chunk["response_id"], but={"rationale", "note"})
        may_quote = among(np.array(chunk["_response"]), flagged).tolist()
        rationales, notes = (
            _read_remarks(screen, chunk, column, may_quote, withholding=withholding)
            for column in ("rationale", "note")
        )
        if withholding and (rationales or notes):
            # A note from an imported release is stored with its label's rationale.
            labels = _ids(chunk, "_id", rationales + [at for at in notes if not chunk["_note"][at]])
            pins[Pinned.WITHHELD_RATIONALES] = np.union1d(pins[Pinned.WITHHELD_RATIONALES], labels)
            pins[Pinned.NOTES] = np.setdiff1d(pins[Pinned.NOTES], _ids(chunk, "_note", notes))
            chunk = rows.without_withheld("labels", chunk)
        yield "labels", chunk


def _ids(chunk: Chunk, column: str, positions: list[int]) -> Ids:
    return np.array([chunk[column][at] for at in positions], np.int64)


def can_be_withheld(report: ScanReport) -> bool:
    places = (place for each in report.having(Effect.BLOCKS) for place in each.places)
    return any(place.kind in ("response", "label on") for place in places)


def scan_facts(screen: Screener, facts: dict[str, Any]) -> None:
    screen.read_data(facts | {"canary": None}, "card")


def _read_remarks(
    screen: Screener, chunk: Chunk, column: str, may_quote: list[bool], *, withholding: bool
) -> list[int]:
    """Gives the positions of those that block, or that could quote a text which does."""
    blocked = [at for at, quotes in enumerate(may_quote) if quotes]
    for by_people in (False, True):
        texts = [
            text if not quotes and by_people == (column == "note" or kind == _HUMAN) else None
            for text, quotes, kind in zip(
                chunk[column], may_quote, chunk["rater_kind"], strict=True
            )
        ]
        place_of = _places("label on", chunk["response_id"], column)
        blocked += screen.read(texts, place_of, model_output=not by_people, withholding=withholding)
    return blocked


def _read_columns(
    screen: Screener, chunk: Chunk, kind: str, ids: Sequence[str], but: set[str] | None = None
) -> None:
    for column, values in chunk.items():
        if column.startswith("_") or column in _READ_ELSEWHERE or column in (but or ()):
            continue
        match next((value for value in values if value is not None), None):
            case str() if column == "reason_code":
                # An import keeps any code, with its words joined.
                texts: Sequence[str | None] = [code and code.replace("_", " ") for code in values]
            case str():
                texts = values
            case tuple():
                texts = ["\n".join(lines) for lines in values]
            case _:
                continue
        screen.read(texts, _places(kind, ids, column), model_output=column in _BY_MODELS)


def _places(kind: str, ids: Sequence[str], column: str) -> Callable[[int], TextPlace]:
    return lambda at: TextPlace(kind, ids[at], column)
