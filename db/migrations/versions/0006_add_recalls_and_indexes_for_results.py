"""Add recalls and indexes for results"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "recalls",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("item_id", sa.Integer(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name=op.f("fk_recalls_item_id")),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name=op.f("fk_recalls_person_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_recalls")),
    )
    op.create_index(op.f("ix_recalls_item_id"), "recalls", ["item_id"])
    op.create_index(
        "ix_responses_outcomes", "responses", ["project_id", "outcome", "correct", "cell_id", "id"]
    )
    without_text = sa.text("text = ''")
    op.create_index(
        "ix_responses_without_text",
        "responses",
        ["project_id", "id"],
        sqlite_where=without_text,
        postgresql_where=without_text,
    )
    standing = sa.text("NOT superseded")
    op.create_index(
        "ix_labels_said",
        "labels",
        ["rater_id", "rubric_id", "value", "reason_code", "response_id"],
        sqlite_where=standing,
        postgresql_where=standing,
    )
