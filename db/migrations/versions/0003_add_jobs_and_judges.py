"""Add jobs, judges and the settings of runs"""

from secrets import token_hex

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "budgets",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("cap", sa.Float(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_budgets")),
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("state", sa.String(32), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("attempt_started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("settings", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("budget_id", sa.Integer(), nullable=False),
        sa.Column("spent", sa.Float(), nullable=False),
        sa.Column("reserved", sa.Float(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=True),
        sa.Column("model_id", sa.Integer(), nullable=True),
        sa.Column("rater_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["budget_id"], ["budgets.id"], name=op.f("fk_jobs_budget_id")),
        sa.ForeignKeyConstraint(["model_id"], ["models.id"], name=op.f("fk_jobs_model_id")),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name=op.f("fk_jobs_project_id")),
        sa.ForeignKeyConstraint(["rater_id"], ["raters.id"], name=op.f("fk_jobs_rater_id")),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name=op.f("fk_jobs_run_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_jobs")),
    )
    with op.batch_alter_table("jobs", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_jobs_budget_id"), ["budget_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_jobs_run_id"), ["run_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_jobs_state"), ["state"], unique=False)

    op.create_table(
        "learned_weights",
        sa.Column("rater_id", sa.Integer(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["rater_id"], ["raters.id"], name=op.f("fk_learned_weights_rater_id")
        ),
        sa.PrimaryKeyConstraint("rater_id", name=op.f("pk_learned_weights")),
    )
    op.create_table(
        "judgments",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("response_id", sa.Integer(), nullable=False),
        sa.Column("rater_id", sa.Integer(), nullable=False),
        sa.Column("status", sa.String(32), nullable=False),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("audited", sa.Boolean(), nullable=False),
        sa.Column("model_version", sa.Text(), nullable=True),
        sa.Column("cost", sa.Float(), nullable=True),
        sa.Column("request", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("raw", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["rater_id"], ["raters.id"], name=op.f("fk_judgments_rater_id")),
        sa.ForeignKeyConstraint(
            ["response_id"], ["responses.id"], name=op.f("fk_judgments_response_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_judgments")),
    )
    with op.batch_alter_table("judgments", schema=None) as batch_op:
        batch_op.create_index(
            "ix_judgments_one_verdict",
            ["response_id", "rater_id"],
            unique=True,
            sqlite_where=sa.text("status <> 'failed'"),
            postgresql_where=sa.text("status <> 'failed'"),
        )
        batch_op.create_index("ix_judgments_rater_id_status", ["rater_id", "status"], unique=False)
        batch_op.create_index(
            "ix_judgments_response_id_rater_id", ["response_id", "rater_id"], unique=False
        )

    with op.batch_alter_table("conditions", schema=None) as batch_op:
        batch_op.add_column(
            sa.Column("system_prompt", sa.Text(), nullable=False, server_default="")
        )
        batch_op.add_column(sa.Column("tools", sa.JSON(none_as_null=True), nullable=True))
        batch_op.add_column(
            sa.Column("answer_form", sa.String(32), nullable=False, server_default="open_ended")
        )
        batch_op.add_column(sa.Column("instruction", sa.Text(), nullable=False, server_default=""))
        batch_op.add_column(
            sa.Column("instruction_in", sa.String(32), nullable=False, server_default="user")
        )
        batch_op.add_column(
            sa.Column("logprobs", sa.Boolean(), nullable=False, server_default=sa.false())
        )

    with op.batch_alter_table("labels", schema=None) as batch_op:
        batch_op.add_column(sa.Column("reason_code", sa.Text(), nullable=True))
        batch_op.add_column(sa.Column("probabilities", sa.JSON(none_as_null=True), nullable=True))

    with op.batch_alter_table("models", schema=None) as batch_op:
        batch_op.add_column(sa.Column("jurisdiction", sa.Text(), nullable=True))
        batch_op.add_column(sa.Column("weights", sa.String(32), nullable=True))
        batch_op.add_column(sa.Column("access_path", sa.Text(), nullable=True))
        batch_op.add_column(sa.Column("litellm_name", sa.Text(), nullable=True))
        batch_op.add_column(sa.Column("api_base", sa.Text(), nullable=True))
        batch_op.add_column(sa.Column("key_variable", sa.Text(), nullable=True))
        batch_op.add_column(sa.Column("parameters", sa.JSON(none_as_null=True), nullable=True))
        batch_op.add_column(sa.Column("input_price", sa.Float(), nullable=True))
        batch_op.add_column(sa.Column("output_price", sa.Float(), nullable=True))
        batch_op.add_column(sa.Column("concurrency", sa.Integer(), nullable=True))
        batch_op.add_column(sa.Column("requests_per_minute", sa.Integer(), nullable=True))
        batch_op.add_column(sa.Column("tokens_per_minute", sa.Integer(), nullable=True))
        batch_op.add_column(sa.Column("next_call_at", sa.DateTime(timezone=True), nullable=True))

    with op.batch_alter_table("raters", schema=None) as batch_op:
        batch_op.add_column(sa.Column("method", sa.String(32), nullable=True))
        batch_op.add_column(sa.Column("family", sa.Text(), nullable=True))
        batch_op.add_column(sa.Column("version", sa.Integer(), nullable=True))

    with op.batch_alter_table("responses", schema=None) as batch_op:
        batch_op.add_column(sa.Column("cost", sa.Float(), nullable=True))
        batch_op.add_column(sa.Column("letter", sa.Text(), nullable=True))
        batch_op.add_column(sa.Column("correct", sa.Boolean(), nullable=True))
        batch_op.add_column(sa.Column("tool_calls", sa.JSON(none_as_null=True), nullable=True))
        batch_op.add_column(sa.Column("first_token", sa.JSON(none_as_null=True), nullable=True))
        batch_op.add_column(sa.Column("earlier_tries", sa.JSON(none_as_null=True), nullable=True))

    with op.batch_alter_table("runs", schema=None) as batch_op:
        batch_op.add_column(sa.Column("hash", sa.Text(), nullable=True))
        batch_op.add_column(sa.Column("budget_id", sa.Integer(), nullable=True))
        batch_op.create_foreign_key(
            batch_op.f("fk_runs_budget_id"), "budgets", ["budget_id"], ["id"]
        )

    op.create_index("ix_cells_model_id_run_id_id", "cells", ["model_id", "run_id", "id"])
    _name_marker_versions()
    _give_runs_their_jobs()

    with op.batch_alter_table("runs", schema=None) as batch_op:
        batch_op.drop_column("state")
        batch_op.drop_column("concurrency")
        batch_op.drop_column("attempt_started_at")
        batch_op.drop_column("problem")
        batch_op.drop_column("attempt")


def _name_marker_versions() -> None:
    op.execute(
        "UPDATE raters SET method = 'markers', family = 'markers', version = ("
        "SELECT count(*) FROM raters AS earlier WHERE earlier.project_id = raters.project_id "
        "AND earlier.kind = 'rule' AND earlier.id <= raters.id) WHERE kind = 'rule'"
    )


def _give_runs_their_jobs() -> None:
    """A run had one model, and held its own state."""
    connection, tables = op.get_bind(), sa.MetaData()
    runs, cells, budgets, jobs = (
        sa.Table(name, tables, autoload_with=connection)
        for name in ("runs", "cells", "budgets", "jobs")
    )
    for run in connection.execute(runs.select().where(runs.c.source == "called")).all():
        plan = run.plan
        asked = {"litellm_name": plan["model"], "parameters": plan["parameters"]}
        ways = [
            {"api_base": way["api_base"], "key_variable": way["key_variable"]}
            for way in plan["routes"]
        ]
        routes = [asked | way | {"concurrency": run.concurrency} for way in ways]
        budget_id = connection.scalar(budgets.insert().values(cap=None).returning(budgets.c.id))
        first_cell = sa.select(cells.c.model_id).where(cells.c.run_id == run.id).limit(1)
        connection.execute(
            jobs.insert().values(
                created_at=run.created_at,
                project_id=run.project_id,
                kind="run",
                state="cancelled" if run.state == "stopped" and not run.problem else run.state,
                attempt=run.attempt,
                token=token_hex(12),
                attempt_started_at=run.attempt_started_at,
                problem=run.problem,
                settings={"routes": routes, "overrides": ways[-1], "only_failed": False},
                budget_id=budget_id,
                spent=0.0,
                reserved=0.0,
                run_id=run.id,
                model_id=connection.scalar(first_cell),
            )
        )
        plan = {
            "models": [{"name": plan["model"]} | asked],
            "conditions": [{"name": "plain"}],
            "repeats": plan["repeats"],
        }
        connection.execute(
            runs.update().where(runs.c.id == run.id).values(budget_id=budget_id, plan=plan)
        )
