"""Keeps what litellm finds in the environment out of requests to a base URL that a lead typed."""

from dataclasses import dataclass, field
from typing import Any

from core.errors import NotAllowed

# These take one key in a header. Others sign in with the machine's own credentials, or put its
# settings in the address or the body, where they cannot be told from the question.
PLAIN_PROVIDERS = (
    *("openai", "anthropic", "azure", "azure_ai", "gemini", "openrouter", "litellm_proxy"),
    *("hosted_vllm", "llamafile", "lm_studio", "ollama", "ollama_chat", "openai_like"),
    *("deepseek", "groq", "mistral", "together_ai", "xai"),
)
_HARMLESS_HEADERS = frozenset(
    {"host", "content-type", "content-length", "accept", "accept-encoding", "connection"}
    | {"anthropic-version", "anthropic-beta"}
)


@dataclass(frozen=True)
class Confinement:
    base_url: str
    key: str = field(repr=False)

    def apply(self, request: Any, *, is_question: bool) -> None:
        """Leaves an httpx request no header but the key and those that any request has."""
        base = type(request.url)(self.base_url)
        # Any other request might trade the machine's identity for a token.
        if not is_question or _origin(request.url) != _origin(base):
            raise NotAllowed("Only the question may be sent, and only to the base URL.")
        for name, value in list(request.headers.items()):
            if name not in _HARMLESS_HEADERS and value not in (self.key, f"Bearer {self.key}"):
                del request.headers[name]
        request.headers["user-agent"] = "Demur"


def _origin(url: Any) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port
