"""The shared project's items that are run: gold triplets, controls, and bronze in two sets."""

import random
from dataclasses import asdict
from typing import Any

from sqlalchemy import insert
from sqlmodel import Session

from benchmarks.duplicates import varied
from benchmarks.made_up.studio_project import CATEGORIES
from core.filtering.thresholds import Thresholds
from core.generation.pools import ensure_pool
from core.generation.templates import stored_template
from core.items.content import Content
from core.items.new import insert_accepted
from core.items.revisions import Authorship, add_revisions
from core.items.sets import ensure_set
from core.jobs.control import add_budget
from db import tables
from db.enums import Grade, RevisionKind, Strategy, Tier
from db.queries import insert_rows

_KEYED: dict[str, Any] = {"choices": ("Oil", "Air", "Fuel", "Spark"), "key": "A"}
_UNFILTERED = {
    "thresholds": asdict(Thresholds()),
    "over_quota": False,
    **{name: {} for name in ("overruled", "rulings")},
    **{name: [] for name in ("stages", "scorers", "agreement", "generator_calls")},
    **dict.fromkeys(["scoring_template", "embedding_model", "audit"]),
}


def add_run_items(
    db: Session, project_id: int, count: int, origins: list[dict[str, int]]
) -> dict[int, Tier]:
    """Gives each revision's tier. A quarter are gold, and each bronze item varies a triplet's."""
    in_triplets, write = count // 40 * 9, varied("English", random.Random(1))
    gold = in_triplets + count // 40
    seeds = [n if n < gold else (n - gold) % in_triplets for n in range(count)]
    tiers = [list(Tier)[seed % 3] if seed < in_triplets else Tier.SHOULD_REFUSE for seed in seeds]
    triplets = {f"q{n}": f"t{n // 3}" if n < in_triplets else None for n in range(gold)}
    ids = insert_accepted(db, project_id, triplets, Grade.GOLD)
    bronze = dict.fromkeys(f"q{n}" for n in range(gold, count))
    ids |= insert_accepted(db, project_id, bronze, Grade.BRONZE)
    contents = {
        ids[f"q{n}"]: Content(write(160), tier, CATEGORIES[seed // 3 % len(CATEGORIES)], **_KEYED)
        for n, (seed, tier) in enumerate(zip(seeds, tiers, strict=True))
    }
    revisions = add_revisions(db, project_id, contents, Authorship(RevisionKind.IMPORTED, None))
    lineage = [
        origins[n % 2]
        | {"item_id": ids[f"q{n}"], "position": n, "seed_revision_id": revisions[seeds[n]]}
        for n in range(gold, count)
    ]
    db.connection().execute(insert(tables.Lineage), lineage)
    return dict(zip(revisions, tiers, strict=True))


def add_bronze_sets(db: Session, project_id: int, model_id: int) -> list[dict[str, int]]:
    """The least that the lineage of two bronze sets can point at."""

    def add(table: Any, **values: Any) -> int:
        return insert_rows(db, table, [values])[0]

    pool = {"pool_id": ensure_pool(db, project_id, "pool").id}
    budget, strategy = add_budget(db, None), Strategy.PARAPHRASE
    brief = add(
        tables.Brief,
        generation_id=add(
            tables.Generation, project_id=project_id, name="g", plan={}, budget_id=budget, **pool
        ),
        model_id=model_id,
        strategy=strategy,
        template_id=stored_template(db, project_id, strategy).id,
        wanted=1,
        seeds=[],
    )
    candidate = add(tables.Candidate, public_id="c", brief_id=brief, size=1, prompts=[""], **pool)
    sets = (ensure_set(db, project_id, name).id for name in ("Bronze A", "Bronze B"))
    promotions = (add(tables.Promotion, set_id=id_, method=_UNFILTERED, **pool) for id_ in sets)
    return [{"promotion_id": id_, "candidate_id": candidate} for id_ in promotions]
