"""Slows down whoever guesses passwords. It counts in the database, for all app processes."""

from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from math import ceil
from typing import Any

from sqlmodel import Session, col, delete, select

from core.accounts.credentials import hash_token
from core.errors import NotAllowed
from core.names import folded
from core.phrases import count_of
from core.workspace import Workspace
from db.tables import FailedSignIn
from db.tables.columns import now

WINDOW = timedelta(minutes=15)
# The tight limit is for a name at one address, so that a stranger cannot easily lock someone out.
TRIES_FOR_A_NAME_AT_AN_ADDRESS = 5
TRIES_FOR_A_NAME = 25
TRIES_AT_AN_ADDRESS = 50


def count_try(workspace: Workspace, name: str, address: str) -> None:
    """Counts as failed until `forget_tries`, so that many at once cannot get round the limit.

    A name with no account is counted too. A try that is refused here does not lengthen the wait.
    """
    with workspace.read() as db:
        refusal = _refusal(db, name, address, own=0)
    if refusal is None:
        attempt = FailedSignIn(name_hash=hash_token(folded(name)), address=address)
        with workspace.transaction() as db:
            db.exec(delete(FailedSignIn).where(col(FailedSignIn.created_at) <= now() - WINDOW))
            db.add(attempt)
        with workspace.read() as db:
            refusal = _refusal(db, name, address, own=1)
        if refusal:
            with workspace.transaction() as db:
                db.exec(delete(FailedSignIn).where(col(FailedSignIn.id) == attempt.id))
    if refusal:
        raise NotAllowed(refusal)


def forget_tries(db: Session, name: str, address: str | None = None) -> None:
    """At that address, or at all of them."""
    tries = delete(FailedSignIn).where(_for_name(name))
    db.exec(tries if address is None else tries.where(col(FailedSignIn.address) == address))


def locked_out(db: Session, names: Iterable[str]) -> set[str]:
    """Those of them that have used up their tries, at some address or at all."""
    recent = select(FailedSignIn.name_hash, FailedSignIn.address)
    tries = db.exec(recent.where(FailedSignIn.created_at > now() - WINDOW)).all()
    at_an_address, anywhere = Counter(tries), Counter(name for name, _ in tries)
    locked = {name for (name, _), n in at_an_address.items() if n >= TRIES_FOR_A_NAME_AT_AN_ADDRESS}
    locked |= {name for name, n in anywhere.items() if n >= TRIES_FOR_A_NAME}
    return {name for name in names if hash_token(folded(name)) in locked}


def _for_name(name: str) -> Any:
    return col(FailedSignIn.name_hash) == hash_token(folded(name))


def _refusal(db: Session, name: str, address: str, *, own: int) -> str | None:
    """`own` is how many of the stored tries are this one."""
    at_address = col(FailedSignIn.address) == address
    limits = (
        (_for_name(name) & at_address, TRIES_FOR_A_NAME_AT_AN_ADDRESS),
        (_for_name(name), TRIES_FOR_A_NAME),
        (at_address, TRIES_AT_AN_ADDRESS),
    )
    moment = now()
    recent = select(FailedSignIn.created_at).where(FailedSignIn.created_at > moment - WINDOW)
    recent = recent.order_by(col(FailedSignIn.created_at).desc())
    blocking = (db.exec(recent.where(same).offset(most + own - 1)).first() for same, most in limits)
    if (latest := max(filter(None, blocking), default=None)) is None:
        return None
    minutes = ceil((latest + WINDOW - moment) / timedelta(minutes=1))
    return (
        f"There have been too many wrong passwords. Try again in {count_of(minutes, 'minute')}, "
        "or ask a lead for a link to choose a new one."
    )
