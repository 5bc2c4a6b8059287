"""The responses on which a council had no majority. People settle them."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import except_
from sqlmodel import col, func, select

from db.enums import JudgmentStatus, Say
from db.tables import STANDING, Judgment, Label, Rater


def ties_of(council_ids: Collection[int]) -> Any:
    return select(Judgment.response_id).where(
        col(Judgment.rater_id).in_(council_ids), Judgment.status == JudgmentStatus.TIE
    )


def unsettled_ties(council_ids: Collection[int], raters: Collection[Rater]) -> Any:
    """Until two people agree, or one adjudicates."""

    def labelled(say: Say) -> Any:
        ids = [rater.id for rater in raters if rater.say is say]
        return select(Label.response_id).where(col(Label.rater_id).in_(ids), STANDING)

    agreed = labelled(Say.VOTES).group_by(Label.response_id, Label.value).having(func.count() > 1)
    return except_(ties_of(council_ids), agreed, labelled(Say.ADJUDICATES))
