"""Draft the next migration from `db/tables`: `python -m db.migrations.draft "What it does"`."""

import sys

from alembic import command
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine

from db.migrate import alembic_config

if __name__ == "__main__":
    config = alembic_config()
    latest = ScriptDirectory.from_config(config).get_current_head()
    with create_engine("sqlite://").begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
        command.revision(
            config, sys.argv[1], autogenerate=True, rev_id=f"{int(latest or 0) + 1:04}"
        )
