"""What was read from a dataset in Argilla, before any of it is stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum


class Status(StrEnum):
    SUBMITTED = "submitted"
    DRAFT = "draft"
    DISCARDED = "discarded"


@dataclass(frozen=True)
class Answer:
    # The record's id, which is a response's public id unless someone else added the record.
    response: str
    user_id: str
    status: Status
    # By question.
    values: Mapping[str, object]
    # The record has a suggestion now, whoever put it there.
    suggested: bool = False


@dataclass(frozen=True)
class Fetched:
    shipment_id: int
    answers: Sequence[Answer]
    # By id, as far as the key may see them.
    usernames: Mapping[str, str]
