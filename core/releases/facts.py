"""What a release's card states. It is stored, so that later work cannot change the card."""

from collections import Counter
from dataclasses import asdict

import pandas as pd
from sqlmodel import Session

from core.projects import ProjectView
from core.releases.agreement_facts import agreement_facts
from core.releases.batch_facts import batch_facts
from core.releases.choice import CARD_TEXTS, NO_LICENCE, ReleaseChoice
from core.releases.contents import HELD_OUT, OPEN, Contents, among
from core.releases.credit import is_pseudonym
from core.releases.item_configs import Row, set_configs
from core.releases.method_facts import method_facts
from core.releases.review_facts import review_facts
from core.releases.rows import PinnedRows
from core.releases.selection import ReleaseSelection
from core.releases.set_facts import set_facts
from core.releases.stored import Facts, ReleaseView
from core.taxonomy.categories import standing_categories
from db.enums import Pinned, RaterKind


def project_facts(db: Session, project: ProjectView, choice: ReleaseChoice) -> Facts:
    return {
        "project": project.name,
        "simulated": project.simulated,
        "includes_sensitive": choice.include_sensitive,
        "includes_notes": choice.include_notes,
        "licence": choice.licence or NO_LICENCE,
        "authors": choice.authors or (),
        **{name: getattr(choice, name) or "" for name in CARD_TEXTS},
        "rubric": asdict(project.rubric),
        "guidelines": project.guidelines,
        "tier_meanings": {tier.value: text for tier, text in project.tier_meanings.items()},
        "taxonomy": [
            {"path": each.path, "description": each.description, "target": each.target}
            for each in standing_categories(db, project.id)
        ],
    }


def item_facts(
    db: Session, project: ProjectView, rows: PinnedRows, earlier: list[ReleaseView]
) -> Facts:
    groups = Counter((row["grade"], row["origin"], row["tier"]) for row in rows.items)
    categories = Counter(row["category"] for row in rows.items if row["category"])
    return {
        "review": review_facts(db, project),
        "items": [
            {"grade": grade, "origin": origin, "tier": tier, "count": count}
            for (grade, origin, tier), count in sorted(groups.items(), key=str)
        ],
        "without_prompt": sum(not row["prompt"] for row in rows.items),
        "categories": sorted(categories.items()),
        "set_configs": set_configs(rows.items),
        **set_facts(db, project.id, rows.items, earlier),
    }


def response_facts(
    db: Session,
    project_id: int,
    selection: ReleaseSelection,
    contents: Contents,
    draws: pd.DataFrame,
) -> Facts:
    responses, names = selection.responses, contents.names
    withheld = among(responses["id"].to_numpy(), contents.pins[Pinned.WITHHELD])
    by_model = responses.assign(withheld=withheld).groupby("model")["withheld"].agg(["size", "sum"])
    counts = selection.labels["rater"].value_counts().to_dict()
    return {
        "responses": [
            {"model": model, "count": count, "withheld": kept_back}
            for model, count, kept_back in sorted(
                (names["models"][id_], *counted) for id_, *counted in by_model.itertuples()
            )
        ],
        "reworded_responses": len(contents.pins[Pinned.REWORDED]),
        "raters": [
            {"name": names["raters"][rater.id], "kind": rater.kind, "say": rater.say}
            | {"labels": counts[rater.id]}
            for rater in selection.raters
        ],
        "methods": method_facts(db, project_id, selection, names),
        "batches": batch_facts(db, project_id, draws),
        "agreement": agreement_facts(db, project_id, selection, names["raters"]),
    }


def credited(items: list[Row], selection: ReleaseSelection, names: dict[int, str]) -> list[str]:
    people = (r for r in selection.raters if r.person_id or r.kind is RaterKind.HUMAN)
    named = {*(row["author"] for row in items if row["author"]), *(names[r.id] for r in people)}
    return sorted(name for name in named if not is_pseudonym(name))


def row_counts(
    rows: PinnedRows, selection: ReleaseSelection, contents: Contents, draws: pd.DataFrame
) -> dict[str, dict[str, int]]:
    """By config and split. One with no rows is left out, since `datasets` could not open it."""
    responses = selection.responses
    held_items = [item.item_id for item in contents.items if item.about["split"] == HELD_OUT]
    held = responses["id"][responses["item"].isin(held_items)].to_numpy()
    sides = {
        **{name: [row["split"] == HELD_OUT for row in own] for name, own in rows.of_items.items()},
        "responses": among(responses["id"].to_numpy(), held).tolist(),
        "labels": among(selection.labels["response"].to_numpy(), held).tolist(),
        "draws": among(draws["response"].to_numpy(), held).tolist(),
    }
    return {
        config: {
            split: count
            for split, count in ((OPEN, is_held.count(False)), (HELD_OUT, is_held.count(True)))
            if count
        }
        for config, is_held in sides.items()
        if is_held
    }
