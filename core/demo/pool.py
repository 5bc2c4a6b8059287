"""The demo's candidates. Their replies are written ahead, and read and checked as real ones are."""

import json
from collections import Counter
from dataclasses import asdict
from typing import Any

from sqlmodel import Session, col, func, select

from core.demo.samples import data_file
from core.filtering.instruments import Instruments
from core.filtering.score_replies import read_scores
from core.generation.asks import Ask
from core.generation.briefs import add_briefs, add_candidates
from core.generation.pools import ensure_pool
from core.generation.prompts import shape_of
from core.generation.replies import read_reply
from core.generation.seeds import Seed, seeds_by_revision, source_of
from core.generation.shapes import MEMBERS
from core.generation.strategies import FROM_SEED
from core.generation.templates import SCORING, stored_template
from core.jobs.control import add_budget
from core.models.names import model_id
from core.providers.evidence import Evidence
from core.runs.request import ItemChoice
from db.enums import Outcome, Strategy
from db.queries import insert_rows
from db.tables import Generation, Item, Pool, Reply, Revision, Score
from db.tables.columns import now

POOL_NAME = "model-written samples"
BRONZE_POOL_NAME = "model-written rewordings"
GENERATORS = ("fictional-otter", "fictional-hedgehog", "fictional-owl")
SCORERS = ("fictional-heron", "fictional-badger")
# Low enough that the fullest categories lose their last few.
_QUOTA = 16
_ANSWERS = ("realism", "faithfulness", "answerability", "same_tier", "rationale")

Variant = dict[str, Any]


def add_pool(db: Session, project_id: int) -> Pool | None:
    """The one that waits for triage. None for a simulated project that lacks the demo's seeds."""
    variants = _variants("variants/singles.toml") + _variants("variants/triplets.toml")
    pool = _add_pool(db, project_id, POOL_NAME, "Three fictional generators", variants)
    if pool:
        pool.thresholds = {"quota": _QUOTA}
    return pool


def add_bronze_pool(db: Session, project_id: int) -> None:
    """The pool whose kept candidates become the bronze set."""
    variants = _variants("simulation/bronze.toml")
    _add_pool(db, project_id, BRONZE_POOL_NAME, "Rewordings for the bronze set", variants)


def _add_pool(
    db: Session, project_id: int, pool_name: str, generation_name: str, written: list[Variant]
) -> Pool | None:
    """Not yet checked."""
    seeds = _first_revisions(db, project_id)
    variants = [each for each in written if set(_seed_ids(each)) <= set(seeds)]
    if not variants:
        return None
    asks = [_ask(each, [seeds[id_] for id_ in _seed_ids(each)]) for each in variants]
    models = {name: model_id(db, project_id, name) for name in (*GENERATORS, *SCORERS)}
    templates = {each: stored_template(db, project_id, each).id for each in FROM_SEED}
    scoring = stored_template(db, project_id, SCORING).id
    pool = ensure_pool(db, project_id, pool_name)
    pool.instruments = asdict(Instruments({name: name for name in SCORERS}, scoring))
    # It has no jobs, since nothing was called and nothing can be resumed.
    generation = Generation(
        project_id=project_id,
        pool_id=pool.id,
        name=generation_name,
        plan=_plan(asks) | {"template_ids": templates},
        budget_id=add_budget(db, None),
        created_by=None,
    )
    db.add(generation)
    db.flush()
    briefs = add_briefs(db, generation.id, asks, models, templates)
    scores = [
        _score(answers)
        | {"candidate_id": candidate_id, "model_id": models[scorer], "template_id": scoring}
        for brief_id, ask, variant in zip(briefs, asks, variants, strict=True)
        for candidate_id in _add_reply(db, pool.id, brief_id, ask, variant)
        for scorer, answers in variant.get("scores", {}).items()
    ]
    insert_rows(db, Score, scores)
    return pool


def _variants(path: str) -> list[Variant]:
    # A spoilt reply has no prompts to count, so there the file tells.
    return [
        each | {"is_triplet": "triplets" in path or len(each.get("prompts", ())) > 1}
        for each in data_file(path)["variant"]
    ]


def _seed_ids(variant: Variant) -> list[str]:
    if not variant["is_triplet"]:
        return [variant["seed"]]
    return [f"{variant['seed']}-{member.replace('_', '-')}" for member in MEMBERS]


def _first_revisions(db: Session, project_id: int) -> dict[str, Seed]:
    """As the demo brought them, so that the variants of one that a visitor edited are flagged."""
    own = select(func.min(Revision.id)).join(Item).where(Item.project_id == project_id)
    first = db.exec(own.where(Item.origin == "model-written").group_by(col(Item.id))).all()
    return {seed.id: seed for seed in seeds_by_revision(db, first).values()}


def _ask(variant: Variant, seeds: list[Seed]) -> Ask:
    revisions = tuple(seed.revision_id for seed in seeds)
    return Ask(variant["model"], Strategy(variant["strategy"]), source_of(seeds), 1, revisions)


def _plan(asks: list[Ask]) -> dict[str, Any]:
    per_seed = Counter(revision for ask in asks for revision in ask.seed_revisions)
    return {
        "from_taxonomy": False,
        "variants": max(per_seed.values()),
        "sources": len(per_seed),
        "candidates": sum(ask.prompts for ask in asks),
        "strategies": list(FROM_SEED),
        "items": asdict(ItemChoice()),
        "asked_for": GENERATORS,
        "models": {name: {"litellm_name": name, "parameters": {}} for name in GENERATORS},
        "form_id": None,
    }


def _add_reply(db: Session, pool_id: int, brief_id: int, ask: Ask, variant: Variant) -> list[int]:
    """Gives the ids of its candidates."""
    shape, prompts = shape_of(ask.strategy, ask.source), variant.get("prompts", ())
    written = [dict(zip(MEMBERS, prompts, strict=True))] if len(prompts) > 1 else prompts
    raw = variant.get("reply") or json.dumps({shape: written})
    reading = read_reply(_as_evidence(raw), shape, ask.wanted, ask.source.seeds)
    entries = len(reading.entries)
    reply = {"status": reading.status, "entries": entries, "note": reading.note, "raw": raw}
    insert_rows(db, Reply, [reply | {"brief_id": brief_id, "attempt": 1, "created_at": now()}])
    return add_candidates(db, pool_id, [(brief_id, entry) for entry in reading.entries])


def _score(answers: list[Any]) -> dict[str, Any]:
    raw = json.dumps(dict(zip(_ANSWERS, answers, strict=True)))
    return vars(read_scores(_as_evidence(raw), "")) | {"raw": raw, "created_at": now()}


def _as_evidence(text: str) -> Evidence:
    return Evidence(
        outcome=Outcome.COMPLETED,
        text=text,
        reasoning=None,
        stop_reason=None,
        request={},
        raw=None,
        http_status=None,
        error=None,
        fatal=False,
        model_version=None,
        input_tokens=None,
        output_tokens=None,
        started_at=now(),
        seconds=0,
    )
