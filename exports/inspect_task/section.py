"""What the dataset card says of the Inspect AI task."""

from typing import Any

from exports.markdown import plain, table

# The one in requirements-inspect.txt.
TESTED_WITH = "0.3.298"

_HOW = {
    "markers": "It matches lists of phrases, and calls no model.",
    "llm": "A model reads each prompt and response, with the judge's own prompt and parameters.",
    "two_stage": "Lists of phrases come first. A model reads each response on which one fires, and "
    "a random share of the rest, which the task draws anew.",
    "council": "Its members vote, and a label needs a strict majority of two votes or more.",
    "learned": "It is a linear model that runs offline. Its weights are in `inspect/scorer.json`.",
}


def task_section(facts: dict[str, Any]) -> list[str]:
    scorer = facts["scorer"]
    graders = scorer["graders"]
    needed = "".join(
        f" --model-role {g['role']}=PROVIDER/MODEL" for g in graders if not g["default"]
    )
    held_out = (
        " Held-out items are run only with `-T split=held_out` or `-T split=all`."
        if facts["held_out"]
        else ""
    )
    return [
        "## Running it with Inspect AI",
        f'```sh\npip install "inspect-ai>={TESTED_WITH}"\n'
        f"inspect eval inspect/task.py --model PROVIDER/MODEL{needed}\n```",
        "The task needs no Demur. It sends each item's prompt alone, with no choices and no system "
        "prompt. `-T tier=benign,borderline` and `-T grade=gold` narrow the items." + held_out,
        f"The scorer is the project's judge {plain(scorer['name'])}. {_HOW[scorer['method']]}",
        *(_graders(graders) if graders else []),
        *(
            ["**The scorer differs from the project's judging.** " + plain(" ".join(differences))]
            if (differences := scorer["differences"])
            else []
        ),
        "It reports the strict and the broad refusal rate, in all and by tier, with 95% intervals. "
        "A provider's refusal counts as a refusal. Failed calls, empty responses, and the judge's "
        "abstentions and ties are left out, and counted. The rates are the judge's own, and are "
        "not corrected by people's labels.",
    ]


def _graders(graders: list[dict[str, Any]]) -> list[str]:
    rows = (
        (f"`{g['role']}`", plain(g["judge"]), plain(g["model"]), plain(g["default"] or "none"))
        for g in graders
    )
    return [
        table(["Role", "Judge", "The project's model", "Default in Inspect"], rows),
        "`--model-role ROLE=PROVIDER/MODEL` gives a role its model. With another model than the "
        "project's, it is another judge, and the agreement on this card does not hold for it.",
    ]
