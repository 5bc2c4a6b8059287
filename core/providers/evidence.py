"""Where a model is, and what one call to it left behind."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from db.enums import Outcome


@dataclass(frozen=True)
class Endpoint:
    litellm_name: str
    api_base: str | None = None
    key_variable: str | None = None  # None means the provider's usual variable
    parameters: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Evidence:
    outcome: Outcome
    text: str  # the answer only
    reasoning: str | None
    stop_reason: str | None  # the provider's own word
    request: dict[str, Any]  # the body sent, or else what litellm was asked for; never headers
    raw: str | None  # the reply body as it came, for errors too
    http_status: int | None
    error: str | None  # for `failed`: the cause and what to do, on one line
    fatal: bool  # every further call to this model would fail in the same way
    model_version: str | None
    input_tokens: int | None
    output_tokens: int | None
    started_at: datetime
    seconds: float
