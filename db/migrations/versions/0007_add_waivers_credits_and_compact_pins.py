"""Add waivers, credits and compact pins"""

import zlib

import numpy as np
import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "waivers",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("rule", sa.Text(), nullable=True),
        sa.Column("value", sa.Text(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("withdrawn", sa.Boolean(), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name=op.f("fk_waivers_person_id")),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name=op.f("fk_waivers_project_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_waivers")),
    )
    op.create_index(op.f("ix_waivers_project_id"), "waivers", ["project_id"])
    op.create_table(
        "credits",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=True),
        sa.Column("rater_id", sa.Integer(), nullable=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name=op.f("fk_credits_person_id")),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name=op.f("fk_credits_project_id")
        ),
        sa.ForeignKeyConstraint(["rater_id"], ["raters.id"], name=op.f("fk_credits_rater_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_credits")),
    )
    op.create_index(op.f("ix_credits_project_id"), "credits", ["project_id"])
    op.create_table(
        "pins",
        sa.Column("release_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("ids", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["release_id"], ["releases.id"], name=op.f("fk_pins_release_id")),
        sa.PrimaryKeyConstraint("release_id", "kind", name=op.f("pk_pins")),
    )
    op.create_table(
        "released_files",
        sa.Column("release_id", sa.Integer(), nullable=False),
        sa.Column("path", sa.String(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["release_id"], ["releases.id"], name=op.f("fk_released_files_release_id")
        ),
        sa.PrimaryKeyConstraint("release_id", "path", name=op.f("pk_released_files")),
    )
    op.create_table(
        "shipments",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("destination", sa.String(32), nullable=False),
        sa.Column("release_id", sa.Integer(), nullable=True),
        sa.Column("batch_id", sa.Integer(), nullable=True),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("details", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["batch_id"], ["batches.id"], name=op.f("fk_shipments_batch_id")),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name=op.f("fk_shipments_person_id")),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name=op.f("fk_shipments_project_id")
        ),
        sa.ForeignKeyConstraint(
            ["release_id"], ["releases.id"], name=op.f("fk_shipments_release_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_shipments")),
    )
    op.create_index(op.f("ix_shipments_project_id"), "shipments", ["project_id"])
    op.create_table(
        "provenance",
        sa.Column("item_id", sa.Integer(), nullable=False),
        sa.Column("author", sa.Text(), nullable=True),
        sa.Column("set", sa.Text(), nullable=True),
        sa.Column("seed_id", sa.Text(), nullable=True),
        sa.Column("seed_revision", sa.Integer(), nullable=True),
        sa.Column("strategy", sa.Text(), nullable=True),
        sa.Column("generator", sa.Text(), nullable=True),
        sa.Column("template_version", sa.Integer(), nullable=True),
        sa.Column("family", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name=op.f("fk_provenance_item_id")),
        sa.PrimaryKeyConstraint("item_id", name=op.f("pk_provenance")),
    )
    op.add_column(
        "released_revisions", sa.Column("about", sa.JSON(none_as_null=True), nullable=True)
    )
    for name in ("names", "choice", "cleared_with"):
        op.add_column("releases", sa.Column(name, sa.JSON(none_as_null=True), nullable=True))
    op.create_table(
        "withheld_texts",
        sa.Column("response_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["response_id"], ["responses.id"], name=op.f("fk_withheld_texts_response_id")
        ),
        sa.PrimaryKeyConstraint("response_id", name=op.f("pk_withheld_texts")),
    )
    _move_pins()
    _describe_items()
    _freeze_names()
    op.drop_table("released_responses")
    op.drop_table("released_labels")


def _move_pins() -> None:
    responses = "SELECT response_id FROM released_responses WHERE release_id = :id"
    labels = "SELECT label_id FROM released_labels WHERE release_id = :id"
    queries = {
        "responses": responses,
        "withheld": f"{responses} AND withheld",
        "reworded": f"{responses} AND reworded",
        "labels": labels,
        # These releases were made without any rationale.
        "withheld_rationales": labels,
    }
    db = op.get_bind()
    pins = sa.table("pins", sa.column("release_id"), sa.column("kind"), sa.column("ids"))
    for release_id in db.scalars(sa.text("SELECT id FROM releases")).all():
        for kind, query in queries.items():
            ids = np.sort(np.fromiter(db.scalars(sa.text(query), {"id": release_id}), "<i8"))
            packed = zlib.compress(np.diff(ids, prepend=0).astype("<i8").tobytes())
            db.execute(sa.insert(pins).values(release_id=release_id, kind=kind, ids=packed))


_ABOUT = """
SELECT released.release_id, released.revision_id, items.public_id AS id, items.grade,
    triplets.public_id AS triplet, items.origin, item_sets.name AS "set",
    seed.public_id AS seed_id, varied.number AS seed_revision, briefs.strategy,
    models.name AS generator, prompt_templates.version AS template_version
FROM released_revisions AS released
JOIN revisions ON revisions.id = released.revision_id
JOIN items ON items.id = revisions.item_id
LEFT JOIN triplets ON triplets.id = items.triplet_id
LEFT JOIN lineage ON lineage.item_id = items.id
LEFT JOIN promotions ON promotions.id = lineage.promotion_id
LEFT JOIN item_sets ON item_sets.id = promotions.set_id
LEFT JOIN revisions AS varied ON varied.id = lineage.seed_revision_id
LEFT JOIN items AS seed ON seed.id = varied.item_id
LEFT JOIN candidates ON candidates.id = lineage.candidate_id
LEFT JOIN briefs ON briefs.id = candidates.brief_id
LEFT JOIN models ON models.id = briefs.model_id
LEFT JOIN prompt_templates ON prompt_templates.id = briefs.template_id
"""


def _describe_items() -> None:
    db = op.get_bind()
    keys = [sa.column(name, sa.Integer) for name in ("release_id", "revision_id")]
    released = sa.table("released_revisions", *keys, sa.column("about", sa.JSON))
    for row in db.execute(sa.text(_ABOUT)).mappings().all():
        about = dict(row) | {"author": None, "family": None, "split": "train"}
        own = [key == about.pop(key.name) for key in keys]
        db.execute(sa.update(released).where(*own).values(about=about))


def _freeze_names() -> None:
    db = op.get_bind()
    stored = (sa.column(name, sa.JSON) for name in ("facts", "names", "choice"))
    releases = sa.table("releases", sa.column("id"), sa.column("project_id"), *stored)
    for id_, project_id, facts, *_ in db.execute(sa.select(releases)).all():
        names = {}
        for table in ("models", "runs", "conditions", "batches"):
            own = sa.text(f"SELECT id, name FROM {table} WHERE project_id = :id")
            names[table] = {str(key): name for key, name in db.execute(own, {"id": project_id})}
        names["raters"] = {str(rater.pop("id")): rater["name"] for rater in facts["raters"]}
        drawn = {str(batch.pop("id")): batch for batch in facts.get("batches", ())}
        names["batches"] = {key: names["batches"][key] for key in drawn}
        rows = {
            "items": sum(group["count"] for group in facts["items"]),
            "responses": sum(model["count"] for model in facts["responses"]),
            "labels": sum(rater["labels"] for rater in facts["raters"]),
            "draws": sum(batch["draws"] for batch in drawn.values()),
        }
        facts["rows"] = {config: {"train": count} for config, count in rows.items() if count}
        facts |= dict.fromkeys(["canary", "scorer", "held_out"]) | {"licence": "unknown"}
        facts["includes_notes"] = False
        choice = {"include_sensitive": facts["includes_sensitive"]}
        frozen = sa.update(releases).where(releases.c.id == id_)
        db.execute(frozen.values(facts=facts, names=names, choice=choice))
