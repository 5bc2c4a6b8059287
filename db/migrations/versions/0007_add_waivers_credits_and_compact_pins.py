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
    op.add_column("releases", sa.Column("names", sa.JSON(none_as_null=True), nullable=True))
    _move_pins()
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
