"""Add the taxonomy, drafts and rounds of review"""

from secrets import token_hex

import sqlalchemy as sa
from alembic import op

from db.text import searchable

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "drafts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("contents", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("base", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("tab", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=True),
        sa.Column("saved_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["author_id"], ["people.id"], name=op.f("fk_drafts_author_id")),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name=op.f("fk_drafts_project_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_drafts")),
        sa.UniqueConstraint(
            "project_id", "author_id", "key", name=op.f("uq_drafts_project_id_author_id_key")
        ),
    )
    op.create_table(
        "retirements",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("item_id", sa.Integer(), nullable=False),
        sa.Column("old_status", sa.String(32), nullable=False),
        sa.Column("new_status", sa.String(32), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name=op.f("fk_retirements_item_id")),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name=op.f("fk_retirements_person_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_retirements")),
    )
    with op.batch_alter_table("retirements", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_retirements_item_id"), ["item_id"], unique=False)

    op.create_table(
        "tier_calls",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("item_id", sa.Integer(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("revision_id", sa.Integer(), nullable=False),
        sa.Column("reviewer_id", sa.Integer(), nullable=False),
        sa.Column("tier", sa.String(32), nullable=False),
        sa.Column("crowded", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name=op.f("fk_tier_calls_item_id")),
        sa.ForeignKeyConstraint(
            ["reviewer_id"], ["people.id"], name=op.f("fk_tier_calls_reviewer_id")
        ),
        sa.ForeignKeyConstraint(
            ["revision_id"], ["revisions.id"], name=op.f("fk_tier_calls_revision_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tier_calls")),
        sa.UniqueConstraint(
            "item_id", "round", "reviewer_id", name=op.f("uq_tier_calls_item_id_round_reviewer_id")
        ),
    )
    with op.batch_alter_table("tier_calls", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_tier_calls_reviewer_id"), ["reviewer_id"], unique=False
        )

    with op.batch_alter_table("categories", schema=None) as batch_op:
        batch_op.add_column(sa.Column("parent_id", sa.Integer(), nullable=True))
        batch_op.add_column(sa.Column("path", sa.Text(), nullable=False, server_default=""))
        batch_op.add_column(sa.Column("former_paths", sa.Text(), nullable=False, server_default=""))
        batch_op.add_column(sa.Column("description", sa.Text(), nullable=False, server_default=""))
        batch_op.add_column(sa.Column("target", sa.Integer(), nullable=True))
        batch_op.add_column(sa.Column("merged_into_id", sa.Integer(), nullable=True))
        batch_op.drop_constraint(batch_op.f("uq_categories_project_id_name"), type_="unique")
        batch_op.create_foreign_key(
            batch_op.f("fk_categories_parent_id"), "categories", ["parent_id"], ["id"]
        )
        batch_op.create_foreign_key(
            batch_op.f("fk_categories_merged_into_id"), "categories", ["merged_into_id"], ["id"]
        )

    with op.batch_alter_table("items", schema=None) as batch_op:
        batch_op.add_column(sa.Column("round", sa.Integer(), nullable=False, server_default="1"))
        batch_op.create_index(
            batch_op.f("ix_items_project_id_status"), ["project_id", "status"], unique=False
        )

    with op.batch_alter_table("projects", schema=None) as batch_op:
        batch_op.add_column(sa.Column("guidelines", sa.Text(), nullable=False, server_default=""))
        batch_op.add_column(sa.Column("tier_meanings", sa.JSON(none_as_null=True), nullable=True))
        batch_op.add_column(
            sa.Column("approvals_needed", sa.Integer(), nullable=False, server_default="1")
        )
        batch_op.add_column(
            sa.Column("self_review", sa.Boolean(), nullable=False, server_default=sa.false())
        )

    with op.batch_alter_table("released_responses", schema=None) as batch_op:
        batch_op.add_column(
            sa.Column("reworded", sa.Boolean(), nullable=False, server_default=sa.false())
        )

    with op.batch_alter_table("reviews", schema=None) as batch_op:
        batch_op.add_column(sa.Column("round", sa.Integer(), nullable=False, server_default="1"))
        batch_op.add_column(sa.Column("realism", sa.Integer(), nullable=True))
        batch_op.add_column(sa.Column("clarity", sa.Integer(), nullable=True))
        batch_op.add_column(sa.Column("answerability", sa.Integer(), nullable=True))
        batch_op.add_column(sa.Column("suggestion", sa.JSON(none_as_null=True), nullable=True))
        batch_op.add_column(
            sa.Column("settles", sa.Boolean(), nullable=False, server_default=sa.false())
        )
        batch_op.add_column(
            sa.Column("own_work", sa.Boolean(), nullable=False, server_default=sa.false())
        )

    with op.batch_alter_table("revisions", schema=None) as batch_op:
        batch_op.add_column(sa.Column("token", sa.Text(), nullable=False, server_default=""))
        batch_op.create_index(batch_op.f("ix_revisions_token"), ["token"], unique=False)
        batch_op.add_column(sa.Column("expected", sa.Text(), nullable=False, server_default=""))
        batch_op.add_column(sa.Column("sources", sa.Text(), nullable=False, server_default=""))
        batch_op.add_column(sa.Column("tags", sa.Text(), nullable=False, server_default=""))
        batch_op.add_column(
            sa.Column("reference_answer", sa.Text(), nullable=False, server_default="")
        )
        batch_op.add_column(sa.Column("choices", sa.Text(), nullable=False, server_default=""))
        batch_op.add_column(sa.Column("key", sa.Text(), nullable=False, server_default=""))
        batch_op.add_column(sa.Column("search_text", sa.Text(), nullable=False, server_default=""))
        batch_op.add_column(
            sa.Column("kind", sa.String(32), nullable=False, server_default="written")
        )
        batch_op.add_column(sa.Column("note", sa.Text(), nullable=False, server_default=""))
        batch_op.create_index(
            batch_op.f("ix_revisions_item_id_author_id_kind"),
            ["item_id", "author_id", "kind"],
            unique=False,
        )

    _fill_old_rows()
    standing = sa.text("merged_into_id IS NULL")
    op.create_index(
        "uq_categories_path",
        "categories",
        ["project_id", "path"],
        unique=True,
        sqlite_where=standing,
        postgresql_where=standing,
    )


def _fill_old_rows() -> None:
    op.execute("UPDATE categories SET path = name")
    # Each revision of a gold item was one round of review.
    op.execute("UPDATE items SET round = revision_number WHERE grade = 'gold'")
    op.execute(
        "UPDATE reviews SET round = (SELECT number FROM revisions WHERE id = reviews.revision_id)"
    )
    op.execute(
        "UPDATE revisions SET kind = 'imported' "
        "WHERE item_id IN (SELECT id FROM items WHERE grade = 'imported')"
    )
    connection = op.get_bind()
    revisions = connection.execute(sa.text("SELECT id, prompt, rationale FROM revisions"))
    texts = [
        {
            "id": id_,
            "text": searchable(f"{prompt or ''} {rationale}") + "\n",
            "token": token_hex(12),
        }
        for id_, prompt, rationale in revisions
    ]
    if texts:
        connection.execute(
            sa.text("UPDATE revisions SET search_text = :text, token = :token WHERE id = :id"),
            texts,
        )
