"""Mark the operator's models"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    # Nothing says who registered the earlier ones, so they get only what a lead's would.
    op.add_column("models", sa.Column("set_by_operator", sa.Boolean(), nullable=True))
