"""Saying why a disk or a database stopped a backup or a restore."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from sqlalchemy.exc import DBAPIError

from core.errors import DemurError


def cause_of(error: BaseException) -> str:
    cause = getattr(error, "strerror", None) or getattr(error, "orig", error)
    return str(cause).strip().partition("\n")[0]


@contextmanager
def failing_as(what: str, advice: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, psycopg.Error, DBAPIError) as error:
        raise DemurError(f"{what}: {cause_of(error)}. {advice}") from error
