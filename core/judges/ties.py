"""The responses on which a council had no majority. People label them first."""

from collections.abc import Collection
from typing import Any

from sqlmodel import col, select

from db.enums import JudgmentStatus
from db.tables import Judgment


def ties_of(council_ids: Collection[int]) -> Any:
    return select(Judgment.response_id).where(
        col(Judgment.rater_id).in_(council_ids), Judgment.status == JudgmentStatus.TIE
    )
