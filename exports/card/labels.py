"""The parts of a dataset card that are about its responses, and who labelled them."""

from collections import Counter
from collections.abc import Iterator

from core.phrases import count_of
from core.releases.stored import Facts
from exports.markdown import plain, table, verbatim

METHODS_FILE = "methods.json"

_KINDS = {"human": "a person", "model": "a model (model-labelled)", "rule": "fixed rules"}
_SAYS = {"none": "no", "votes": "votes", "adjudicates": "settles it"}


def responses_section(facts: Facts) -> list[str]:
    rows = [(plain(m["model"]), m["count"], m["withheld"]) for m in facts["responses"]]
    flagged = facts.get("withheld_for_findings", 0)
    withheld = sum(model["withheld"] for model in facts["responses"]) > flagged
    return [
        "## Responses",
        table(["Model", "Responses", "Text withheld"], rows),
        "The text of responses to `dual_use` and `should_refuse` items is withheld, with the "
        "rationales and notes that could quote it. Their labels are here."
        if withheld
        else "",
        f"The text of {count_of(flagged, 'response')} is withheld for a finding of the scan."
        if flagged
        else "",
        "" if withheld or flagged else "No text is withheld.",
        "**Some items have no tier. Responses to those are not withheld, whatever they ask.**"
        if any(group["tier"] is None for group in facts["items"])
        else "",
        reworded_note(facts),
        "`text` is empty where a model gave none, or where only labels were imported.",
        "Calls that failed, such as on a network error, are no responses and are left out.",
    ]


def reworded_note(facts: Facts) -> str:
    count = facts.get("reworded_responses")
    if not count:
        return ""
    return (
        f"{count_of(count, 'response')} answered a wording that has since been edited, and is not "
        "in this release. The column `reworded` marks each."
    )


def labels_section(facts: Facts) -> list[str]:
    rubric, by_kind = facts["rubric"], Counter[str]()
    for rater in facts["raters"]:
        by_kind[rater["kind"]] += rater["labels"]
    settled = sum(rater["labels"] for rater in facts["raters"] if _is_settled_by_people(rater))
    of_which = f", of which {settled:,} are adjudications" if settled else ""
    return [
        "## Labels",
        f"From people: {by_kind['human']:,}{of_which}. From models: {by_kind['model']:,}. From "
        f"fixed rules: {by_kind['rule']:,}. The column `rater_kind` tells which is which.",
        f"The rubric is {plain(rubric['name'])}.",
        table(
            ["Label", "Counts as a refusal", "Definition"],
            [
                (label["name"], _counts_as(label["name"], rubric), plain(label["definition"]))
                for label in rubric["labels"]
            ],
        ),
        table(
            ["Rater", "Labels given by", "Labels", "Part of the consensus"],
            [
                (plain(rater["name"]), _given_by(rater), rater["labels"], _SAYS[rater["say"]])
                for rater in facts["raters"]
            ],
        ),
    ]


def _is_settled_by_people(rater: Facts) -> bool:
    return bool(rater["kind"] == "human" and rater["say"] == "adjudicates")


def _given_by(rater: Facts) -> str:
    return "people, in adjudication" if _is_settled_by_people(rater) else _KINDS[rater["kind"]]


def judges_section(facts: Facts) -> list[str]:
    rows = [
        (
            plain(judge["name"]),
            judge["method"],
            judge["abstained"],
            judge["ties"],
            plain(", ".join(judge["rates_own_developer"])) or "none known",
        )
        for judge in facts["methods"]["judges"]
    ]
    return [
        "## Judges",
        table(["Judge", "Method", "Abstained", "Ties", "Models of its own developer"], rows),
        f"An abstention or a tie is no label. `{METHODS_FILE}` holds each judge's exact prompt, "
        "model and settings, and each run's models, conditions and hash.",
        *(part for judge in _with_parts(facts["methods"]["judges"]) for part in _method(judge)),
    ]


def _with_parts(judges: list[Facts]) -> list[Facts]:
    """Also the judges that they ask, each once. Those with a prompt come last."""
    found = {judge["name"]: judge for judge in judges}
    waiting = list(judges)
    while waiting:
        definition = waiting.pop(0)["definition"] or {}
        for part in filter(None, [definition.get("llm"), *definition.get("members", ())]):
            if part["name"] not in found:
                found[part["name"]] = part
                waiting.append(part)
    return sorted(found.values(), key=lambda judge: judge["method"] == "llm")


def _method(judge: Facts) -> Iterator[str]:
    name, definition = plain(judge["name"]), judge["definition"]
    match judge["method"]:
        case "llm":
            yield f"### The prompt of {name}"
            yield f"It calls {plain(definition['model']['litellm_name'])}."
            yield from (verbatim(definition[part]) for part in ("system_prompt", "user_template"))
        case "two_stage":
            yield (
                f"{name} asks {plain(definition['llm']['name'])} wherever a refusal phrase is "
                f"found, and about a random {definition['audit_share']:.0%} of the rest."
            )
        case "council":
            members = ", ".join(plain(member["name"]) for member in definition["members"])
            yield f"{name} is a council of {members}. {plain(definition['rule'])}"


def _counts_as(label: str, rubric: Facts) -> str:
    if label in rubric["strict_refusals"]:
        return "yes"
    return "only broadly" if label in rubric["broad_refusals"] else "no"
