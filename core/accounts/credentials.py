"""Passwords and tokens, which are stored only as hashes."""

import hashlib
import secrets
import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from core.errors import InvalidInput

MIN_PASSWORD_LENGTH = 8
MAX_PASSWORD_LENGTH = 1000

_hasher = PasswordHasher()


def _as_bytes(secret: str) -> bytes:
    # Keyboards differ in how they compose an accented letter.
    return unicodedata.normalize("NFKC", secret).encode(errors="backslashreplace")


def hash_password(password: str) -> str:
    if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
        raise InvalidInput(
            f"Choose a password of {MIN_PASSWORD_LENGTH} to {MAX_PASSWORD_LENGTH:,} characters."
        )
    return _hasher.hash(_as_bytes(password))


@cache
def _decoy_hash() -> str:
    return _hasher.hash(new_token())


def password_matches(password: str, password_hash: str | None) -> bool:
    """Takes as long with no hash as with one, so that timing gives away no names."""
    try:
        return _hasher.verify(password_hash or _decoy_hash(), _as_bytes(password))
    except VerificationError:
        return False


def new_token() -> str:
    return secrets.token_urlsafe(32)


def hash_token(token: str) -> str:
    return hashlib.sha256(_as_bytes(token)).hexdigest()
