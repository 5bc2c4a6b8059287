"""The rows that a release pinned, a chunk at a time and always in the same order."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from itertools import compress
from typing import Any

import numpy as np
from sqlalchemy import Text, cast, type_coerce
from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.batches.frame import Frame
from core.releases.carried import rationale_and_note
from core.releases.contents import HELD_OUT, Contents, Ids, among, stored_contents
from core.releases.item_configs import Row, item_configs, item_rows
from core.releases.stored import ReleaseView, refuse_withdrawn
from core.workspace import Workspace
from db.enums import Pinned, Role, RunSource, Say
from db.queries import columns, in_batches, prefer_indexes, rows_by_column
from db.tables import (
    Batch,
    BatchFrame,
    Cell,
    Draw,
    Label,
    Rater,
    Remark,
    Response,
    Revision,
    Run,
)

# Some rows, column by column. One whose name starts with `_` is not published.
Chunk = dict[str, Sequence[Any]]

ROWS_AT_A_TIME = 10_000
_LONGEST_CODE, _MOST_WORDS_IN_A_CODE = 40, 4


class PinnedRows:
    def __init__(self, db: Session, contents: Contents, *, include_sensitive: bool) -> None:
        self._db, self._contents, self._names = db, contents, contents.names
        self.items = item_rows(db, contents.items, include_sensitive=include_sensitive)
        self.of_items = item_configs(self.items)
        prefer_indexes(db)

    def chunks(self, config: str) -> Iterator[Chunk]:
        if config in self.of_items:
            # A side at a time, since an import cannot tell how the two lay among each other.
            by_side = sorted(self.of_items[config], key=lambda row: row["split"] == HELD_OUT)
            return map(_by_column, in_batches(by_side))
        return {"responses": self._responses, "labels": self._labels, "draws": self._draws}[
            config
        ]()

    def without_withheld(self, config: str, chunk: Chunk) -> Chunk:
        """As the pins stand now."""
        ids = np.array(chunk["_id"])
        if config == "responses":
            withheld = self._marked(ids, Pinned.WITHHELD)
            return chunk | {"text": _without(chunk["text"], withheld), "withheld": withheld}
        kept_back, notes = self._marked(ids, Pinned.WITHHELD_RATIONALES), np.array(chunk["_note"])
        # A note with no id came in an imported release, and is stored with the rationale.
        no_note = np.where(notes > 0, ~among(notes, self._contents.pins[Pinned.NOTES]), kept_back)
        return chunk | {
            "rationale": _without(chunk["rationale"], kept_back),
            "note": _without(chunk["note"], no_note.tolist()),
            "reason_code": [
                None if out and code and _is_prose(code) else code
                for code, out in zip(chunk["reason_code"], kept_back, strict=True)
            ],
        }

    def _responses(self) -> Iterator[Chunk]:
        query = columns(
            _id=Response.id,
            _revision=Cell.revision_id,
            response_id=Response.public_id,
            model=Cell.model_id,
            model_version=Response.model_version,
            run=Cell.run_id,
            repeat=Cell.repeat,
            outcome=type_coerce(Response.outcome, Text),
            stop_reason=Response.stop_reason,
            text=Response.text,
            condition=Cell.condition_id,
            called_at=Response.created_at,
            letter=Response.letter,
            correct=Response.correct,
        )
        query = query.select_from(Response).join(Cell)
        called = set(self._db.exec(select(Run.id).where(Run.source == RunSource.CALLED)))
        for ids, chunk in self._pinned(query, Response.id, Pinned.RESPONSES):
            yield self.without_withheld("responses", chunk) | {
                **{name: self._asked(chunk, name) for name in ("item_id", "revision", "split")},
                **{name: self._named(chunk, name) for name in ("model", "run", "condition")},
                "reworded": self._marked(ids, Pinned.REWORDED),
                "called_at": _without(chunk["called_at"], [n not in called for n in chunk["run"]]),
                "strata": self._strata(ids),
            }

    def _labels(self) -> Iterator[Chunk]:
        query = columns(
            _id=Label.id,
            _response=Label.response_id,
            _revision=Cell.revision_id,
            response_id=Response.public_id,
            rater=Label.rater_id,
            label=Label.value,
            blind=Label.blind,
            reason_code=Label.reason_code,
            answers=cast(col(Label.answers), Text),
            rationale=Label.rationale,
        )
        query = query.select_from(Label).join(Response).join(Cell)
        own = select(Rater).where(col(Rater.id).in_(self._names["raters"]))
        raters = {rater.id: rater for rater in self._db.exec(own)}
        kinds = {id_: rater.kind.value for id_, rater in raters.items()}
        settlers = {id_ for id_, rater in raters.items() if rater.say is Say.ADJUDICATES}
        notes = self._notes(raters)
        for ids, chunk in self._pinned(query, Label.id, Pinned.LABELS):
            rationales = list(chunk["rationale"])
            note_ids: list[int] = [0] * len(ids)
            texts: list[str | None] = [None] * len(ids)
            for at, key in enumerate(zip(chunk["_response"], chunk["rater"], strict=True)):
                rationales[at], texts[at] = rationale_and_note(rationales[at])
                if key in notes:
                    note_ids[at], texts[at] = notes[key]
            remarks: Chunk = {"rationale": rationales, "note": texts, "_note": note_ids}
            yield self.without_withheld("labels", chunk | remarks) | {
                "rater": self._named(chunk, "rater"),
                "rater_kind": [kinds[id_] for id_ in chunk["rater"]],
                "adjudicated": [id_ in settlers for id_ in chunk["rater"]],
                "split": self._asked(chunk, "split"),
            }

    def _draws(self) -> Iterator[Chunk]:
        query = columns(
            _response=Draw.response_id,
            _revision=Cell.revision_id,
            response_id=Response.public_id,
            design=Batch.design,
            stratum=Draw.stratum,
            probability=Draw.probability,
            labels_wanted=Draw.labels_wanted,
            labelled_before=Draw.labelled_before,
        )
        query = query.select_from(Draw).join(Batch).join(Response).join(Cell)
        for batch_id, name in self._names["batches"].items():
            own = query.where(Draw.batch_id == batch_id).order_by(Draw.response_id)
            rows = self._db.exec(own).mappings().all()
            held = self._marked(np.array([row["_response"] for row in rows]), Pinned.RESPONSES)
            chunk = _by_column([row for row, is_held in zip(rows, held, strict=True) if is_held])
            yield chunk | {"batch": [name] * sum(held), "split": self._asked(chunk, "split")}

    def _pinned(self, query: Any, key: Any, kind: Pinned) -> Iterator[tuple[Ids, Chunk]]:
        pinned, query = self._contents.pins[kind], query.order_by(key)
        for start in range(0, len(pinned), ROWS_AT_A_TIME):
            ids = pinned[start : start + ROWS_AT_A_TIME]
            # A range is read sooner than a list, even with some rows in it that are not wanted.
            is_dense = ids[-1] - ids[0] < 2 * len(ids)
            which = key.between(int(ids[0]), int(ids[-1])) if is_dense else key.in_(ids.tolist())
            chunk = rows_by_column(self._db, query.where(which))
            if len(chunk["_id"]) > len(ids):
                wanted = among(np.array(chunk["_id"]), ids).tolist()
                chunk = {name: list(compress(values, wanted)) for name, values in chunk.items()}
            yield ids, dict(chunk)

    def _marked(self, ids: Ids, kind: Pinned) -> list[bool]:
        return list(among(ids, self._contents.pins[kind]).tolist())

    def _named(self, chunk: Chunk, column: str) -> list[str]:
        return list(map(self._names[f"{column}s"].__getitem__, chunk[column]))

    def _asked(self, chunk: Chunk, column: str) -> list[Any]:
        return list(map(self._of_revisions[column].__getitem__, chunk["_revision"]))

    @cached_property
    def _of_revisions(self) -> dict[str, dict[int, Any]]:
        about = {item.item_id: item.about for item in self._contents.items}
        query = select(Revision.id, Revision.item_id, Revision.number)
        found = [
            row
            for some in in_batches(about)
            for row in self._db.exec(query.where(col(Revision.item_id).in_(some)))
        ]
        return {
            "item_id": {id_: about[item_id]["id"] for id_, item_id, _ in found},
            "revision": {id_: number for id_, _, number in found},
            "split": {id_: about[item_id]["split"] for id_, item_id, _ in found},
        }

    @cached_property
    def _frames(self) -> list[Frame]:
        stored = (self._db.get_one(BatchFrame, id_) for id_ in self._names["batches"])
        return [Frame.from_bytes(each.content) for each in stored]

    def _strata(self, ids: Ids) -> list[str | None]:
        @cache
        def as_text(*strata: int) -> str | None:
            named = zip(self._names["batches"].values(), strata, strict=True)
            within = {name: stratum for name, stratum in named if stratum >= 0}
            return json.dumps(within, ensure_ascii=False) if within else None

        by_batch = [frame.strata_of(ids).tolist() for frame in self._frames]
        return list(map(as_text, *by_batch)) if by_batch else [None] * len(ids)

    def _notes(self, raters: dict[int, Rater]) -> dict[tuple[int, int], tuple[int, str]]:
        """Each with its id, by its response and the rater whose label it goes beside."""
        voters = {r.person_id: r.id for r in raters.values() if r.say is Say.VOTES}
        query = select(Remark.id, Remark.response_id, Remark.person_id, Remark.note)
        return {
            (response_id, voters[person_id]): (id_, note)
            for ids in in_batches(self._contents.pins[Pinned.NOTES].tolist())
            for id_, response_id, person_id, note in self._db.exec(
                query.where(col(Remark.id).in_(ids))
            )
            if person_id in voters
        }


def _by_column(rows: Sequence[Row]) -> Chunk:
    return {name: [row[name] for row in rows] for name in rows[0]}


def _is_prose(code: str) -> bool:
    """An imported column of reason codes may hold sentences, which can quote a response."""
    return len(code) > _LONGEST_CODE or code.count("_") >= _MOST_WORDS_IN_A_CODE


def _without(values: Sequence[Any], left_out: Sequence[bool]) -> list[Any]:
    return [None if out else value for value, out in zip(values, left_out, strict=True)]


@contextmanager
def released_rows(workspace: Workspace, actor: Actor, release: ReleaseView) -> Iterator[PinnedRows]:
    with workspace.read() as db:
        require_member(db, actor, release.project_id, Role.LEAD)
        refuse_withdrawn(db, release.id)
        contents = stored_contents(db, release.id)
        yield PinnedRows(db, contents, include_sensitive=release.facts["includes_sensitive"])
