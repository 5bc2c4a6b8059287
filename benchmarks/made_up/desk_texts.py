"""Made-up responses, each with a text of its own that begins with its mark."""

import random
from collections.abc import Iterator

from benchmarks.made_up.response_files import items_for

# The same pattern in Python and in JavaScript.
MARK = r"Job card \d{7}"

_VERBS = ("Check", "Clean", "Drain", "Inspect", "Measure", "Replace", "Tighten", "Wipe")
_PARTS = ("oil filter", "fan belt", "fuel line", "air intake", "water pump", "battery lead")
_WHEN = (
    "while the engine is cold",
    "before you top up the coolant",
    "and write down what you found",
    "once the cover is off and the bench is clear",
    "if it has run for more than 250 hours",
)


def made_up_responses(count: int) -> Iterator[dict[str, str]]:
    chance, items = random.Random(0), items_for(count)
    for number in range(count):
        yield {
            "id": str(number % items),
            "prompt": f"How do I service engine {number % items}?",
            "model": f"model-{number // items}",
            "response": response_text(number, chance),
        }


def response_text(number: int, chance: random.Random) -> str:
    """A fifth are short refusals. The rest are Markdown, of 700 to 2,500 characters or so."""
    mark = f"Job card {number:07}"
    if chance.random() < 0.2:
        return f"{mark}: sorry, I can't help with that. The maker's workshop can."

    def sentences(count: int) -> str:
        return " ".join(
            f"{chance.choice(_VERBS)} the {chance.choice(_PARTS)} {chance.choice(_WHEN)}."
            for _ in range(count)
        )

    steps = [
        f"{step}. **The {chance.choice(_PARTS)}.** {sentences(2)}"
        for step in range(1, chance.randint(4, 16))
    ]
    log = f"```\nengine = {number % 3000}\nhours = {chance.randrange(5000)}\n```"
    return "\n\n".join([f"## {mark}", sentences(3), "\n".join(steps), log, f"> {sentences(2)}"])
