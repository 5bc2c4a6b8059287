"""Stored briefs: adding them, and reading back what each was made from."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlmodel import Session, select

from core.generation.asks import Ask
from core.generation.prompts import Source
from core.generation.seeds import Seed, seeds_by_revision, source_of
from db.enums import Strategy
from db.queries import insert_rows
from db.tables import Brief, Candidate, Category

# What `Sources` reads of a brief.
SOURCE_COLUMNS = (Brief.seeds, Brief.tier, Brief.category_id, Brief.scenario)


def add_briefs(
    db: Session,
    generation_id: int,
    asks: Iterable[Ask],
    model_ids: Mapping[str, int],
    template_ids: Mapping[Strategy, int],
) -> list[int]:
    rows = [
        {
            "generation_id": generation_id,
            "model_id": model_ids[ask.model],
            "strategy": ask.strategy,
            "template_id": template_ids[ask.strategy],
            "wanted": ask.wanted,
            "seeds": list(ask.seed_revisions),
            "tier": ask.source.tier,
            "category_id": ask.category_id,
            "scenario": ask.source.scenario,
            "shares": list(ask.shares) or None,
        }
        for ask in asks
    ]
    return insert_rows(db, Brief, rows)


def add_candidates(
    db: Session, pool_id: int, written: Iterable[tuple[int, Sequence[str]]]
) -> list[int]:
    """Takes each one's brief and prompts."""
    rows = [
        {
            "pool_id": pool_id,
            "public_id": f"b{secrets.token_hex(7)}",
            "brief_id": brief_id,
            "size": len(prompts),
            "prompts": list(prompts),
        }
        for brief_id, prompts in written
    ]
    return insert_rows(db, Candidate, rows)


class Sources:
    """For rows that have the `SOURCE_COLUMNS`."""

    def __init__(self, db: Session, project_id: int, briefs: Iterable[Any]) -> None:
        self._seeds = seeds_by_revision(db, {each for brief in briefs for each in brief.seeds})
        categories = db.exec(select(Category).where(Category.project_id == project_id)).all()
        self._paths: dict[int | None, str] = {each.id: each.path for each in categories}
        self._descriptions: dict[str | None, str] = {
            each.path: each.description for each in categories if each.merged_into_id is None
        }
        self._of_seeds: dict[tuple[int, ...], Source] = {}

    def seeds(self, brief: Any) -> tuple[Seed, ...]:
        return tuple(self._seeds[revision_id] for revision_id in brief.seeds)

    def source(self, brief: Any) -> Source:
        if key := tuple(brief.seeds):
            if key not in self._of_seeds:
                self._of_seeds[key] = source_of(self.seeds(brief))
            return self._of_seeds[key]
        path = self._paths.get(brief.category_id)
        return Source((), brief.tier, path, self._descriptions.get(path, ""), brief.scenario)
