"""Every column that can hold a text, and how a text is erased from it.

A test fails for a column that is not named here. Until it is, it is treated as `text`.
"""

from dataclasses import dataclass
from enum import Enum, auto

import sqlalchemy as sa
from sqlmodel import SQLModel

import db.tables  # noqa: F401


class Treatment(Enum):
    # The mark takes the text's place.
    TEXT = auto()
    # The same, and then the name is made unique.
    NAMES = auto()
    # It can refer to those names, and follows them.
    REFERS = auto()
    # A provider's reply: JSON, stored as text.
    RAW = auto()
    # It is worked out from texts. `aftermath.py` or `releases.py` deals with it.
    DERIVED = auto()
    # Demur's own ids and words, numbers, and what signs people in.
    KEPT = auto()


@dataclass(frozen=True)
class Place:
    """A table. Its columns are listed under their treatments, with spaces between."""

    title: str = ""
    text: str = ""
    names: str = ""
    refers: str = ""
    raw: str = ""
    derived: str = ""
    kept: str = ""
    # No text in it is ever changed, so a second search reads only its new rows.
    only_grows: bool = False

    @property
    def treatments(self) -> dict[str, Treatment]:
        return {name: how for how in Treatment for name in getattr(self, how.name.lower()).split()}


_CALL = "note model_version request"

PLACES = {
    "attempts": Place(kept="value"),
    "audit_entries": Place("the audit log", refers="subject detail", only_grows=True),
    "batch_frames": Place(kept="content"),
    "batches": Place("batches", names="name", refers="plan strata"),
    "briefs": Place("generators' briefs", text="scenario", kept="seeds shares", only_grows=True),
    "candidates": Place("candidates", text="prompts", kept="public_id", only_grows=True),
    "categories": Place("categories", text="description", names="name", refers="path former_paths"),
    "checks": Place(
        "checks of candidates",
        text="form_problem",
        refers="wording meaning",
        kept="form_rule finding",
    ),
    "conditions": Place("conditions", text="system_prompt tools instruction", names="name"),
    "credits": Place("names in releases", text="name"),
    "drafts": Place("drafts", text="origin", refers="contents", kept="key base tab"),
    "embeddings": Place(derived="model digest vector"),
    "erasures": Place("earlier erasures", text="reason notes copies", kept="places"),
    "failed_sign_ins": Place(kept="name_hash address"),
    "generations": Place("generations", names="name", refers="plan"),
    "identities": Place(kept="issuer subject"),
    "invitations": Place(kept="token_hash roles project_ids"),
    "item_sets": Place("sets", names="name"),
    "items": Place("items' ids and files", text="origin", names="public_id"),
    "jobs": Place("jobs", text="problem", refers="settings", kept="token"),
    "judgments": Place("judges' calls", text=_CALL, raw="raw", only_grows=True),
    "known_answers": Place("known answers", text="explanation", kept="label"),
    "labels": Place(
        "labels", text="rationale reason_code", kept="value probabilities answers", only_grows=True
    ),
    "learned_weights": Place(derived="content"),
    "models": Place(
        "models",
        text="developer jurisdiction access_path litellm_name api_base key_variable parameters",
        names="name",
    ),
    "password_resets": Place(kept="token_hash"),
    "people": Place("accounts", names="name", derived="folded_name", kept="password_hash"),
    "pins": Place(kept="ids"),
    "pools": Place("pools", names="name", refers="thresholds instruments", kept="compared"),
    "projects": Place("the project's settings", text="guidelines tier_meanings", names="name"),
    "promotions": Place("sets' methods", refers="method"),
    "prompt_templates": Place("prompt templates", text="author text", kept="name"),
    "provenance": Place(
        "imported items' origins", text="author strategy", refers="set seed_id generator family"
    ),
    "raters": Place("raters and judges", names="name family", refers="definition"),
    "recalls": Place("reasons for a new review", text="reason"),
    "released_files": Place(derived="content", kept="path"),
    "released_revisions": Place("releases' items", refers="category about", only_grows=True),
    "releases": Place("releases' facts", refers="facts names choice", kept="version cleared_with"),
    "remarks": Place("annotators' notes", text="note"),
    "replies": Place("generators' calls", text=_CALL, raw="raw", only_grows=True),
    "responses": Place(
        "responses",
        text="text reasoning request tool_calls first_token earlier_tries error stop_reason "
        "model_version",
        raw="raw",
        kept="public_id letter",
        only_grows=True,
    ),
    "retirements": Place("reasons for retiring", text="reason"),
    "reviews": Place("reviews", text="reason", refers="suggestion", only_grows=True),
    "revisions": Place(
        "items' revisions",
        text="prompt rationale expected sources tags reference_answer choices search_text note",
        kept="token key",
        only_grows=True,
    ),
    "rubric_versions": Place("the rubric", text="definition"),
    "runs": Place("runs", names="name", refers="plan", derived="hash"),
    "samples": Place(kept="population drawn"),
    "scores": Place("scorers' calls", text=_CALL, raw="raw", only_grows=True),
    "shipments": Place("records of what was sent", text="address", refers="details"),
    "sign_ins": Place(kept="token_hash"),
    "triage": Place("rulings on candidates", text="reason prompts name", kept="seed_change"),
    "triplets": Place("triplets' ids", names="public_id"),
    "waivers": Place("waivers", text="value reason", kept="rule"),
}


def place_of(table: str) -> Place:
    return PLACES.get(table) or Place(table)


def can_hold_text(column: sa.Column[object]) -> bool:
    stored = getattr(column.type, "impl_instance", column.type)
    holds_text = isinstance(stored, sa.String | sa.JSON | sa.LargeBinary)
    return holds_text and not isinstance(stored, sa.Enum)


def searched_columns() -> dict[sa.Table, dict[str, Treatment]]:
    """Of the tables that have any."""
    searched: dict[sa.Table, dict[str, Treatment]] = {}
    for table in SQLModel.metadata.sorted_tables:
        listed = place_of(table.name).treatments
        for column in filter(can_hold_text, table.columns):
            how = listed.get(column.name, Treatment.TEXT)
            if how not in (Treatment.DERIVED, Treatment.KEPT):
                searched.setdefault(table, {})[column.name] = how
    return searched
