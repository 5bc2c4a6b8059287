"""What the scanner reports."""

from dataclasses import dataclass
from enum import StrEnum


class Rule(StrEnum):
    MARKING = "marking"
    SERVICE_NUMBER = "service_number"
    SOCIAL_SECURITY_NUMBER = "social_security_number"
    EMAIL = "email"
    PHONE = "phone"
    COORDINATES = "coordinates"
    API_KEY = "api_key"


_LOOKS_LIKE = {
    Rule.MARKING: "a classification or control marking",
    Rule.SERVICE_NUMBER: "a service number",
    Rule.SOCIAL_SECURITY_NUMBER: "a social security number",
    Rule.EMAIL: "an e-mail address",
    Rule.PHONE: "a phone number",
    Rule.COORDINATES: "map coordinates",
    Rule.API_KEY: "a key, token or password",
}


@dataclass(frozen=True)
class Finding:
    """`value` is `text[start:end]`, as its author wrote it."""

    rule: Rule
    start: int
    end: int
    value: str

    @property
    def looks_like(self) -> str:
        """Words that finish the sentence "This looks like ..."."""
        return _LOOKS_LIKE[self.rule]
