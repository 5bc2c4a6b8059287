"""Storing a release's responses, a part at a time."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
from sqlalchemy import Integer, bindparam, delete, insert, update
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, col, func, select

from core.imports.release.checked import CheckedRelease
from core.imports.release.destination import ReleaseClash
from core.imports.release.methods import Methods
from core.imports.release.source import Part, Row
from core.phrases import excerpt, some_of
from core.projects import ProjectView
from core.releases.contents import Ids
from db.enums import Pinned, RunSource
from db.queries import columns, in_batches, insert_rows
from db.tables import Cell, Response, Run, WithheldText
from db.tables.columns import now

_OF_A_CELL = ("run_id", "revision_id", "model_id", "condition_id", "repeat")
_COPIED = ("outcome", "stop_reason", "model_version", "letter", "correct")


@dataclass(frozen=True)
class StoredResponses:
    # By their places in the release.
    ids: Ids
    pins: dict[Pinned, Ids]
    added: int


class ResponseStore:
    def __init__(
        self,
        db: Session,
        project: ProjectView,
        release: CheckedRelease,
        methods: Methods,
        revision_ids: dict[tuple[str, int], int],
    ) -> None:
        self._db, self._project, self._release = db, project, release
        self._methods, self._revision_ids = methods, revision_ids
        self._moment = now()
        own = select(Response.id).where(Response.project_id == project.id)
        self._had_any = db.exec(own.limit(1)).first() is not None
        self._met_again: set[str] = set()
        self._added = 0

    def store(self) -> StoredResponses:
        ids = np.zeros(len(self._release.responses.places), np.int64)
        flags = {name: np.zeros(len(ids), np.bool_) for name in ("withheld", "reworded")}
        start = 0
        for part in self._release.source.parts("responses"):
            own = slice(start, start := start + len(part))
            ids[own] = self._store(part)
            for name, values in flags.items():
                values[own] = part[name]
        # Only a response that both hold shows that two runs of one name are the same.
        if others := self._methods.old_runs - self._met_again:
            raise self._clash(f"other runs there have the same names: {some_of(sorted(others))}")
        self._date_runs()
        marked = {Pinned(name): np.sort(ids[values]) for name, values in flags.items()}
        return StoredResponses(ids, {Pinned.RESPONSES: np.sort(ids)} | marked, self._added)

    def _store(self, part: Part) -> list[int]:
        held = self._held(part) if self._had_any else {}
        ids = {public_id: row.id for public_id, row in held.items()}
        rows = list(part.rows())
        self._compare(
            [(row, held[row["response_id"]]) for row in rows if row["response_id"] in held]
        )
        new = [row for row in rows if row["response_id"] not in held]
        try:
            cell_ids = insert_rows(self._db, Cell, list(map(self._cell, new)))
        except IntegrityError:
            raise self._clash("a run of the same name has other responses there") from None
        responses = [self._response(*pair) for pair in zip(new, cell_ids, strict=True)]
        new_ids = insert_rows(self._db, Response, responses)
        withheld = [{"response_id": n} for n in compress(new_ids, (r["withheld"] for r in new))]
        if withheld:
            self._db.connection().execute(insert(WithheldText), withheld)
        ids.update(zip((row["response_id"] for row in new), new_ids, strict=True))
        self._added += len(new)
        return [ids[public_id] for public_id in part["response_id"]]

    def _cell(self, row: Row) -> dict[str, int]:
        cell = {f"{column}_id": ids[row[column]] for column, ids in self._methods.ids.items()}
        revision_id = self._revision_ids[row["item_id"], row["revision"]]
        return cell | {"revision_id": revision_id, "repeat": row["repeat"]}

    def _response(self, row: Row, cell_id: int) -> dict[str, Any]:
        return {name: row[name] for name in _COPIED} | {
            "project_id": self._project.id,
            "public_id": row["response_id"],
            "cell_id": cell_id,
            "text": row["text"] or "",
            "created_at": row["called_at"] or self._moment,
        }

    def _held(self, part: Part) -> dict[str, Any]:
        query = columns(
            **{name: getattr(Response, name) for name in ("id", "public_id", "text", *_COPIED)},
            **{name: getattr(Cell, name) for name in _OF_A_CELL},
            withheld=col(WithheldText.response_id).is_not(None),
        )
        query = query.select_from(Response).join(Cell).outerjoin(WithheldText)
        query = query.where(Response.project_id == self._project.id)
        return {
            row.public_id: row
            for some in in_batches(part["response_id"])
            for row in self._db.exec(query.where(col(Response.public_id).in_(some)))
        }

    def _compare(self, pairs: list[tuple[Row, Any]]) -> None:
        """A response never changes. It only gains the text that an earlier release withheld."""
        gained = []
        for row, held in pairs:
            stated = self._cell(row) | {name: row[name] for name in _COPIED}
            if not row["withheld"] and not held.withheld:
                stated["text"] = row["text"]
            if any(getattr(held, name) != value for name, value in stated.items()):
                raise self._clash(f"another response there is {excerpt(row['response_id'])}")
            if held.withheld and not row["withheld"]:
                gained.append({"response": held.id, "text": row["text"]})
            self._met_again.add(row["run"])
        if gained:
            its_id, run = bindparam("response", type_=Integer), self._db.connection().execute
            run(update(Response).where(col(Response.id) == its_id), gained)
            run(delete(WithheldText).where(col(WithheldText.response_id) == its_id), gained)

    def _date_runs(self) -> None:
        for name, run_id in self._methods.ids["run"].items():
            run = self._db.get_one(Run, run_id)
            if run.source is RunSource.CALLED and name not in self._methods.old_runs:
                first = (
                    select(func.min(Response.created_at)).join(Cell).where(Cell.run_id == run_id)
                )
                run.created_at = self._db.exec(first).one()

    def _clash(self, why: str) -> ReleaseClash:
        return ReleaseClash(self._release, self._project.name, why)
