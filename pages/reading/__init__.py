"""What the desk and the adjudication queue share: showing one response, to be labelled by key."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from core.rubrics.rubric import Rubric

READING = Path(__file__).parent


def shown_rubric(rubric: Rubric) -> dict[str, Any]:
    whole = asdict(rubric)
    return {name: whole[name] for name in ("labels", "questions", "example_prompt")}
