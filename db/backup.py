"""The copy that is kept before a migration: the whole database, as one SQLite file."""

from pathlib import Path

from sqlalchemy import Engine

from db.copying.files import flush
from db.copying.snapshot import take_snapshot
from db.engine import for_reading


def back_up(engine: Engine, target: Path) -> None:
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # One name will do, since migrations take turns. So the next clears what a kill left.
    partial = target.with_name("format.partial")
    partial.unlink(missing_ok=True)
    try:
        partial.touch(mode=0o600)
        with for_reading(engine).connect() as source:
            take_snapshot(source, partial)
        flush(partial)
        partial.replace(target)
        flush(target.parent)
    finally:
        partial.unlink(missing_ok=True)
