"""What a lead chooses when making a release."""

from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from core.errors import InvalidInput
from core.names import clean_name
from core.phrases import excerpt
from db.text import storable

NO_LICENCE = "unknown"
# By the Hub's identifier.
LICENCES = {
    NO_LICENCE: "None chosen",
    "cc-by-4.0": "Creative Commons Attribution 4.0",
    "cc-by-sa-4.0": "Creative Commons Attribution-ShareAlike 4.0",
    "cc-by-nc-4.0": "Creative Commons Attribution-NonCommercial 4.0",
    "cc-by-nc-sa-4.0": "Creative Commons Attribution-NonCommercial-ShareAlike 4.0",
    "cc-by-nd-4.0": "Creative Commons Attribution-NoDerivatives 4.0",
    "cc-by-nc-nd-4.0": "Creative Commons Attribution-NonCommercial-NoDerivatives 4.0",
    "cc0-1.0": "Creative Commons Zero 1.0",
    "odc-by": "Open Data Commons Attribution",
    "odbl": "Open Data Commons Open Database License",
    "cdla-permissive-2.0": "Community Data License Agreement, Permissive 2.0",
    "apache-2.0": "Apache License 2.0",
    "mit": "MIT License",
    "other": "Other terms, given in the description",
}
MAX_CARD_TEXT = 10_000
MAX_AUTHORS = 200
MAX_HELD_OUT = 0.9

CARD_TEXTS = ("description", "intended_use", "limits")
# What lets more out, or narrows what goes, has to be asked for each time.
_CARRIED_OVER = ("held_out", "judge", "licence", "authors", *CARD_TEXTS)


@dataclass(frozen=True)
class ReleaseChoice:
    include_sensitive: bool = False
    # People's notes, and their reasons for a label.
    include_notes: bool = False
    # Responses, rationales and notes that would block the release go out without their text.
    withhold_flagged: bool = False
    # By name. None for all.
    runs: tuple[str, ...] | None = None
    raters: tuple[str, ...] | None = None

    # From here on, None stands for what the last release had.
    # A share of the items. 0 for no split.
    held_out: float | None = None
    # The scorer of the Inspect task. Empty, for Demur to pick.
    judge: str | None = None
    licence: str | None = None
    # For the citation.
    authors: tuple[str, ...] | None = None
    description: str | None = None
    intended_use: str | None = None
    limits: str | None = None

    @classmethod
    def parse(cls, stored: dict[str, Any] | None) -> "ReleaseChoice":
        given: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in (stored or {}).items()
        }
        return cls(**given)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def following(self, last: "ReleaseChoice") -> "ReleaseChoice":
        left_open = (name for name in _CARRIED_OVER if getattr(self, name) is None)
        return replace(self, **{name: getattr(last, name) for name in left_open})

    def unmet_by(self, made: "ReleaseChoice") -> list[str]:
        """The fields that this asks for, and that a release was made without."""
        return [
            each.name.replace("_", " ")
            for each in fields(self)
            if (asked := getattr(self, each.name)) is not each.default
            and _settled(each.name, asked) != _settled(each.name, getattr(made, each.name))
        ]


def _settled(name: str, value: Any) -> Any:
    if name in ("runs", "raters"):
        return value if value is None else set(value)
    return None if not value or (name, value) == ("licence", NO_LICENCE) else value


def checked(choice: ReleaseChoice) -> ReleaseChoice:
    if choice.held_out is not None and not 0 <= choice.held_out <= MAX_HELD_OUT:
        raise InvalidInput(
            f"The held-out share must be from 0 to {MAX_HELD_OUT}, such as 0.2 for a fifth."
        )
    licence = choice.licence and choice.licence.strip().lower()
    if licence is not None and licence not in LICENCES:
        raise InvalidInput(
            f"There is no licence `{excerpt(licence)}`. Choose one of: {', '.join(LICENCES)}."
        )
    if len(choice.authors or ()) > MAX_AUTHORS:
        raise InvalidInput(f"A citation can name up to {MAX_AUTHORS} authors. Name fewer.")
    authors = choice.authors and tuple(
        clean_name(name, "author's name") for name in choice.authors if name.strip()
    )
    texts: dict[str, Any] = {name: _card_text(name, getattr(choice, name)) for name in CARD_TEXTS}
    return replace(choice, licence=licence, authors=authors, **texts)


def _card_text(name: str, text: str | None) -> str | None:
    if text is not None and len(text) > MAX_CARD_TEXT:
        raise InvalidInput(
            f"The {name.replace('_', ' ')} has {len(text):,} characters. "
            f"Shorten it to {MAX_CARD_TEXT:,}."
        )
    return text and storable(text).replace("\r\n", "\n").strip()
