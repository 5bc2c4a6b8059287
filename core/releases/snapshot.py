"""All of a release, taken at one moment and scanned, before any of it is stored."""

import json
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
from sqlmodel import Session, select

from core.projects import ProjectView
from core.releases.batch_facts import released_draws
from core.releases.changes import changes_in
from core.releases.choice import ReleaseChoice
from core.releases.contents import HELD_OUT, Contents, PinnedItem, pinned_items
from core.releases.credit import Contributor, contributors_of, public_rater_names
from core.releases.facts import credited, item_facts, project_facts, response_facts, row_counts
from core.releases.item_pins import accepted_items, hold_out
from core.releases.rows import Chunk, PinnedRows
from core.releases.scanning import scan_facts, scan_rows
from core.releases.scorer import scorer_facts
from core.releases.selection import ReleaseSelection, pins_of, select_rows
from core.releases.stored import Facts, ReleaseView
from core.screening.report import Effect, ScanReport
from core.screening.screen import Screener
from core.screening.waivers import standing_waiver_ids
from db.enums import Pinned
from db.queries import prefer_indexes
from db.tables import Batch, Condition, Model, Run

# Is shown the responses and labels as they are scanned, with the facts that are known by then.
Onlooker = Callable[[str, Chunk, Facts], None]


@dataclass(frozen=True)
class Snapshot:
    choice: ReleaseChoice
    contents: Contents
    facts: dict[str, Any]
    scan: ScanReport
    waiver_ids: list[int]


def take_snapshot(
    db: Session,
    project: ProjectView,
    choice: ReleaseChoice,
    earlier: list[ReleaseView],
    onlooker: Onlooker | None = None,
) -> Snapshot:
    """`earlier` has the newest release first."""
    prefer_indexes(db)
    choice = choice.following(earlier[0].choice) if earlier else choice
    contributors = contributors_of(db, project.id)
    items = accepted_items(db, project.id, contributors)
    held_out = _split(db, items, choice.held_out, earlier) if choice.held_out else None
    selection = select_rows(db, project, choice)
    judges = [rater.name for rater in selection.raters if rater.method]
    sensitive = choice.include_sensitive
    scorer = scorer_facts(db, project, choice.judge or None, judges, includes_sensitive=sensitive)
    pins = pins_of(db, project.id, selection, choice)
    draws = released_draws(db, project.id, pins[Pinned.RESPONSES])
    contents = Contents(items, pins, _names(db, project.id, selection, draws, contributors))

    screen, rows = Screener(db, project.id), PinnedRows(db, contents, include_sensitive=sensitive)
    withheld_by_tier = len(pins[Pinned.WITHHELD])
    facts = project_facts(db, project, choice) | {"canary": _canary(earlier)}
    for config, chunk in scan_rows(screen, rows, contents, withholding=choice.withhold_flagged):
        if onlooker:
            onlooker(config, chunk, facts)
    facts |= {
        "rows": row_counts(rows, selection, contents, draws),
        "held_out": held_out,
        "changes": changes_in(db, project, earlier).as_facts(),
        "credited": credited(rows.items, selection, contents.names["raters"]),
        **item_facts(db, project, rows, earlier),
        **response_facts(db, project.id, selection, contents, draws),
        "withheld_for_findings": len(pins[Pinned.WITHHELD]) - withheld_by_tier,
        # With no prompt there is nothing for a task to ask.
        "scorer": scorer if any(row["prompt"] for row in rows.items) else None,
    }
    scan_facts(screen, facts)
    scan = screen.report()
    facts["scan"] = {"waived": scan.counts[Effect.WAIVED], "warned": scan.counts[Effect.WARNS]}
    # As it will be read back, so that the first build is like every other.
    facts = json.loads(json.dumps(facts))
    return Snapshot(choice, contents, facts, scan, standing_waiver_ids(db, project.id))


def _canary(earlier: list[ReleaseView]) -> str:
    """One for all versions, so that a single search finds any of them."""
    known = (release.facts["canary"] for release in reversed(earlier))
    return next(filter(None, known), f"demur-canary:{uuid.uuid4()}")


def _split(
    db: Session, items: list[PinnedItem], share: float, earlier: list[ReleaseView]
) -> dict[str, Any]:
    was_open: set[int] = set()
    sides: dict[int, bool] = {}
    last_split = next((each for each in earlier if each.facts["held_out"]), None)
    for release in earlier:
        own = {i.item_id: i.about["split"] == HELD_OUT for i in pinned_items(db, release.id)}
        was_open |= {id_ for id_, is_held in own.items() if not is_held}
        if release is last_split:
            sides = own
    keep_sides = last_split is not None and last_split.facts["held_out"]["share"] == share
    hold_out(db, items, share, dict.fromkeys(was_open, False) | sides, keep_sides=keep_sides)
    held = [item for item in items if item.about["split"] == HELD_OUT]
    return {
        "share": share,
        "items": len(held),
        "families": len({item.about["family"] for item in held}),
        "open_before": sum(item.item_id in was_open for item in held),
    }


def _names(
    db: Session,
    project_id: int,
    selection: ReleaseSelection,
    draws: pd.DataFrame,
    contributors: list[Contributor],
) -> dict[str, dict[int, str]]:
    def of(table: Any, used: "pd.Series[int]") -> dict[int, str]:
        own = select(table.id, table.name).where(table.project_id == project_id)
        known = dict(db.exec(own).all())
        return {id_: known[id_] for id_ in sorted(used.unique().tolist())}

    responses = selection.responses
    return {
        "models": of(Model, responses["model"]),
        "runs": of(Run, responses["run"]),
        "conditions": of(Condition, responses["condition"]),
        "batches": of(Batch, draws["batch"]),
        "raters": public_rater_names(selection.raters, contributors),
    }
