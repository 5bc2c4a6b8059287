"""Where a model is, and what one call to it left behind."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, Self

from db.enums import Outcome

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Endpoint:
    litellm_name: str
    api_base: str | None = None
    key_variable: str | None = None  # None means the provider's usual variable
    parameters: Mapping[str, Any] = field(default_factory=dict)
    # The base URL and the key variable came from a command, so any key may go there.
    set_by_operator: bool = False

    @property
    def leads_url(self) -> str | None:
        """The base URL, if it is a lead's choice."""
        return None if self.set_by_operator else self.api_base or None


@dataclass(frozen=True)
class Question:
    user: str
    system: str | None = None
    tools: tuple[dict[str, Any], ...] = ()  # in OpenAI's function format
    logprobs: bool = False  # asked for where the model can give them
    schema: dict[str, Any] | None = None  # a JSON schema for the answer; likewise
    embed: tuple[str, ...] = ()  # texts to turn into vectors, in place of all the above

    @classmethod
    def to_embed(cls, texts: Iterable[str]) -> Self:
        if not (embed := tuple(texts)):
            raise ValueError("There must be at least one text to embed.")
        return cls("", embed=embed)


@dataclass(frozen=True)
class Evidence:
    """Both databases can store every field but `vectors` as it is."""

    outcome: Outcome
    text: str  # the answer only
    reasoning: str | None
    stop_reason: str | None  # the provider's own word
    request: dict[str, Any]  # the body sent, or else what litellm was asked for; never headers
    raw: str | None  # the reply body as it came, for errors too
    http_status: int | None
    error: str | None  # for `failed`: the cause and what to do, on one line
    fatal: bool  # every call would fail in the same way; with `retry`, if it still does at the end
    model_version: str | None
    input_tokens: int | None
    output_tokens: int | None
    started_at: datetime
    seconds: float
    retry: bool = False  # another try could help
    rate_limited: bool = False
    retry_after: float | None = None  # the seconds that the provider asked for
    tool_calls: list[dict[str, str]] = field(default_factory=list)  # name, arguments; never run
    first_token: list[dict[str, Any]] | None = None  # token, logprob; the likeliest first
    # One row of unit length for each text of `Question.embed`, in order.
    vectors: "NDArray[np.float32] | None" = field(default=None, compare=False, repr=False)
