"""Which of people's labels count toward the number that a batch wants."""

from sqlmodel import col, or_, select

from db.tables import Label, Rater

# Those given at the desk or in Argilla, where Demur knows what the person was shown.
# A file's column fills no place.
FILLS_A_PLACE = or_(
    col(Label.blind).is_not(None),
    select(Rater.id).where(Rater.id == Label.rater_id, col(Rater.person_id).is_not(None)).exists(),
)
