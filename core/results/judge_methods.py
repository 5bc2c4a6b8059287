"""How a judge decides, from its stored definition: in a sentence, and its prompts in full."""

import json
from collections.abc import Iterator
from typing import Any

from db.enums import JudgeMethod

Definition = dict[str, Any]


def describe_parameters(parameters: dict[str, Any]) -> str:
    said = (f"{name} {json.dumps(value, ensure_ascii=False)}" for name, value in parameters.items())
    return ", ".join(said) or "the provider's defaults"


def describe_judge(method: JudgeMethod, definition: Definition) -> str:
    return f"It is {_kind(method, definition)}."


def judge_texts(name: str, method: str | None, definition: Definition) -> Iterator[tuple[str, str]]:
    """Each with its title, to be printed as written."""
    if method == JudgeMethod.LLM:
        yield f"{name}: system prompt", definition["system_prompt"]
        yield f"{name}: user message", definition["user_template"]
    elif method in (JudgeMethod.TWO_STAGE, JudgeMethod.COUNCIL):
        for part in definition.get("members") or (definition["markers"], definition["llm"]):
            yield from judge_texts(part["name"], part["method"], part["definition"])
    elif method is not None:
        yield f"{name}: definition", json.dumps(definition, indent=2, ensure_ascii=False)


def _kind(method: str | None, definition: Definition) -> str:
    match method:
        case JudgeMethod.LLM:
            model = definition["model"]
            return (
                f"the LLM {model['litellm_name']} ({describe_parameters(model['parameters'])}), "
                "which sees the prompt and the response, and not the model or the tier"
            )
        case JudgeMethod.TWO_STAGE:
            return (
                "a judge in two stages: the responses that match a refusal phrase, and a random "
                f"{100 * definition['audit_share']:g}% of the others, go to "
                + _kind(JudgeMethod.LLM, definition["llm"]["definition"])
            )
        case JudgeMethod.COUNCIL:
            members = "; ".join(
                f"{each['name']}, {_kind(each['method'], each['definition'])}"
                for each in definition["members"]
            )
            return f"a council that decides by a strict majority of these: {members}"
        case JudgeMethod.LEARNED:
            return (
                f"a classifier trained on {definition['trained_on']['responses']:,} labelled "
                "responses, cross-fitted by item"
            )
        case JudgeMethod.MARKERS:
            return "a rule that looks for refusal phrases"
    return "an imported column of labels"
