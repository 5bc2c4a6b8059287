"""What an imported release had that has no row of its own here, and that goes out again."""

# How the note of a revision from a release starts.
CAME_IN = "From release "

# Keys of a rater's definition: the name that was published, and a judge's entry in the methods.
RELEASED_AS, RELEASED_JUDGE = "released_as", "released_judge"

# A remark needs an account, so a note is kept after its label's rationale. Nobody types U+2063.
_NOTE = "\n\u2063Note: "


def with_note(rationale: str | None, note: str | None) -> str | None:
    return rationale if note is None else f"{rationale or ''}{_NOTE}{note}"


def rationale_and_note(stored: str | None) -> tuple[str | None, str | None]:
    if stored is None or _NOTE not in stored:
        return stored, None
    rationale, _, note = stored.partition(_NOTE)
    return rationale or None, note
