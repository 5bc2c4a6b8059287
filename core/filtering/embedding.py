"""Duplicates by meaning: embedding what has no vector yet, and comparing the vectors."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import insert
from sqlmodel import Session, col, select

from core.duplicates.index import Match
from core.duplicates.meaning import nearest_in_meaning
from core.errors import DemurError
from core.filtering.checking import checks_in, pool_turn, store_comparisons
from core.filtering.comparands import project_prompts, project_stamp
from core.filtering.neighbours import ComparedCandidate, compare
from core.jobs.calls import Call, make_calls
from core.jobs.shift import Shift
from core.models.route import Route
from core.projects import get_project
from core.providers.evidence import Question
from core.providers.local_embedding import LocalEmbedder
from db.queries import in_batches
from db.tables import Check, Embedding, Pool

TEXTS_PER_CALL = 64
# One text that is too long for the model would fail the others of its call.
_LONGEST_TEXT = 4000
# What the scanner found is sent nowhere, and what has the wrong form is not worth paying for.
_EMBEDDED = (col(Check.form_rule).is_(None), col(Check.finding).is_(None))


def texts_to_embed(db: Session, pool: Pool, embeds_as: str) -> list[str]:
    candidates = db.exec(checks_in(pool.id, Check.id).where(*_EMBEDDED))
    texts = [text for _, text in project_prompts(db, pool)]
    texts += [text for _, prompts, _ in candidates for text in prompts]
    have = set(db.exec(select(Embedding.digest).where(*_stored(pool, embeds_as))))
    return list(
        {d: text[:_LONGEST_TEXT] for text in texts if (d := digest_of(text)) not in have}.values()
    )


def embed_locally(shift: Shift, pool: Pool, embeds_as: str) -> None:
    if texts := shift.read(lambda db: texts_to_embed(db, pool, embeds_as)):
        embedder = LocalEmbedder(embeds_as)
        for some in _in_calls(texts, 8 * TEXTS_PER_CALL):
            shift.job()
            vectors = embedder.embed(some)
            shift.write(partial(_store, pool, embeds_as, some, vectors))


def embed_by_calls(shift: Shift, pool: Pool, model_id: int, route: Route) -> None:
    texts = shift.read(lambda db: texts_to_embed(db, pool, route.litellm_name))
    errors = []

    def store(db: Session, calls: Sequence[Call[Sequence[str]]]) -> None:
        for call in calls:
            if call.evidence.vectors is None:
                errors.append(call.evidence.error)
            else:
                _store(pool, route.litellm_name, call.subject, call.evidence.vectors, db)

    calls = (Call(some, Question.to_embed(some)) for some in _in_calls(texts, TEXTS_PER_CALL))
    make_calls(shift, model_id, route, calls, store)
    if errors:
        raise DemurError(f"Some texts could not be embedded. {errors[-1]}")


def compare_meanings(shift: Shift, pool_id: int, embeds_as: str) -> None:
    with pool_turn(shift.workspace, pool_id):
        with shift.workspace.read() as db:
            pool = db.get_one(Pool, pool_id)
            stamp, items = project_stamp(db, pool), project_prompts(db, pool)
            rows = db.exec(checks_in(pool_id, Check.meaning).where(*_EMBEDDED)).all()
            texts = [*(text for _, text in items), *(text for row in rows for text in row[1])]
            vectors = _vectors(db, pool, embeds_as, texts)
        # What came while the others were being embedded waits for the next time.
        embedded = [each for each in items if each[1] in vectors]
        compared = [
            ComparedCandidate(
                id_, prompts, found if found and found["model"] == embeds_as else None
            )
            for id_, prompts, found in takewhile(lambda row: vectors.keys() >= set(row[1]), rows)
        ]
        found = compare(partial(_search, vectors), compared, embedded, new_items=True)
        named = {id_: each | {"model": embeds_as} for id_, each in found.items()}
        stamp = f"{stamp if len(embedded) == len(items) else 'part'} {embeds_as}"
        store_comparisons(shift.workspace, pool_id, "meaning", named, stamp)


def _search(
    vectors: dict[str, bytes], queries: Sequence[str], among: Sequence[str], **options: Any
) -> list[list[Match]]:
    if not (queries and among):
        return [[] for _ in queries]
    tables = (
        np.frombuffer(b"".join(vectors[text] for text in texts), "<f2").reshape(len(texts), -1)
        for texts in (queries, among)
    )
    return nearest_in_meaning(*tables, **options)


def _vectors(db: Session, pool: Pool, embeds_as: str, texts: Iterable[str]) -> dict[str, bytes]:
    digests = {text: digest_of(text) for text in texts}
    stored = select(Embedding.digest, Embedding.vector).where(*_stored(pool, embeds_as))
    found: dict[str, bytes] = {}
    for some in in_batches(set(digests.values())):
        found.update(db.exec(stored.where(col(Embedding.digest).in_(some))).all())
    if len(set(map(len, found.values()))) > 1:
        raise DemurError(
            f"{embeds_as} has given vectors of different lengths, so it is not always the same "
            "model. Serve each model under a name of its own."
        )
    return {text: found[digest] for text, digest in digests.items() if digest in found}


def _store(
    pool: Pool, embeds_as: str, texts: Sequence[str], vectors: NDArray[np.float32], db: Session
) -> None:
    # Another pool's job may have embedded the same items meanwhile.
    get_project(db, pool.project_id, lock=True)
    new = dict(zip(map(digest_of, texts), vectors.astype("<f2"), strict=True))
    these = select(Embedding.digest).where(
        *_stored(pool, embeds_as), col(Embedding.digest).in_(new)
    )
    key = {"project_id": pool.project_id, "model": embeds_as}
    if missing := set(new) - set(db.exec(these)):
        rows = [key | {"digest": digest, "vector": new[digest].tobytes()} for digest in missing]
        db.connection().execute(insert(Embedding), rows)


def _stored(pool: Pool, embeds_as: str) -> tuple[bool, bool]:
    return Embedding.project_id == pool.project_id, Embedding.model == embeds_as


def digest_of(text: str) -> str:
    return hashlib.sha256(text[:_LONGEST_TEXT].encode()).hexdigest()[:32]


def _in_calls(texts: Sequence[str], size: int) -> list[Sequence[str]]:
    return [texts[start : start + size] for start in range(0, len(texts), size)]
