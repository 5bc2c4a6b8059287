"""Responses whose text an imported release withheld. They count by their labels, like any other."""

from sqlmodel import select

from db.tables import Response, WithheldText

WITHHELD = "Withheld by the release that it came in."

IS_WITHHELD = (
    select(WithheldText.response_id)
    .where(WithheldText.response_id == Response.id)
    .correlate(Response)
    .exists()
)
