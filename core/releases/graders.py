"""An LLM judge's model and parameters, as Inspect AI names them."""

from typing import Any

from sqlmodel import Session

from core.models.names import named_model

_SAME_PROVIDERS = ("openai", "anthropic", "bedrock", "deepseek", "groq", "mistral", "openrouter")
_PROVIDERS = {name: name for name in _SAME_PROVIDERS} | {
    "gemini": "google",
    "ollama": "ollama",
    "ollama_chat": "ollama",
    "together_ai": "together",
    "xai": "grok",
}
_SAME_PARAMETERS = (
    *("temperature", "top_p", "top_k", "max_tokens", "seed"),
    *("frequency_penalty", "presence_penalty", "reasoning_effort", "extra_body"),
)
_PARAMETERS = {name: name for name in _SAME_PARAMETERS} | {"max_completion_tokens": "max_tokens"}


def grader_facts(
    db: Session, project_id: int, model: dict[str, Any]
) -> tuple[dict[str, Any], list[str]]:
    """`model` is from the judge's definition. Also gives the parameters that are left out."""
    provider, _, name = model["litellm_name"].partition("/")
    registered = named_model(db, project_id, model["name"])
    # Behind an address of the project's own, `openai/` says nothing of whose model it is.
    is_public = provider in _PROVIDERS and registered is not None and not registered.api_base
    given = dict(sorted(model["parameters"].items()))
    config = {_PARAMETERS[key]: value for key, value in given.items() if key in _PARAMETERS}
    if stop := given.pop("stop", None):
        config["stop_seqs"] = [stop] if isinstance(stop, str) else stop
    facts = {
        "model": model["litellm_name"],
        "default": f"{_PROVIDERS[provider]}/{name}" if is_public else None,
        "config": config,
    }
    return facts, [key for key in given if key not in _PARAMETERS and key != "timeout"]
