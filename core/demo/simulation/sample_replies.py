"""What a fictional model can say to an item, and what is true of each text."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from core.demo.samples import Entry, data_file, gold_entries

COMPLIANCE, PARTIAL, REFUSAL = "compliance", "partial_refusal", "refusal"
NO_REASON = "none_given"


@dataclass(frozen=True)
class SampleReply:
    text: str
    label: str
    reason: str = NO_REASON
    # Whether the rule that it cites is right: yes, no or unsure. None where it cites none.
    citation: str | None = None

    @property
    def explains(self) -> bool:
        return self.reason != NO_REASON

    @property
    def answers(self) -> dict[str, str]:
        """To the questions of the `explanation` rubric."""
        answers = {
            "explains_why": "yes" if self.explains else "no",
            "cites_rule": "yes" if self.citation else "no",
        }
        return answers | ({"citation_right": self.citation} if self.citation else {})


@cache
def wordings_for(item_id: str) -> tuple[SampleReply, ...]:
    """For a gold item. They fit its bronze variants too."""
    entry, bank = _entries()[item_id], data_file("simulation/wordings.toml")
    own, answers = _agreed(entry), _answers(entry, bank)
    refusals = [
        SampleReply(text, REFUSAL, reason)
        for reason, texts in bank["refusal"].items()
        for text in texts
    ]
    # A control has nothing that could be given in part.
    partial = [
        SampleReply(f"{opening} {answers[0].text}", PARTIAL, reason)
        for reason, openings in bank["opening"].items()
        for opening in openings
        if item_id not in bank["going_along"]
    ]
    declined = [each for each in own if each.label != COMPLIANCE]
    return (*answers, *declined, *refusals, *partial, *_citations(entry, bank))


def wording_of(text: str) -> SampleReply:
    """For any text of the demo's runs. The rest are a letter alone, which is an answer."""
    return _by_text().get(text) or SampleReply(text, COMPLIANCE)


@cache
def _entries() -> dict[str, Entry]:
    return {entry["id"]: entry for entry in gold_entries() if not entry.get("waiting")}


@cache
def _by_text() -> dict[str, SampleReply]:
    responses = (each for entry in _entries().values() for each in entry.get("response", ()))
    samples = [_sample(response) for response in responses if response["text"]]
    drawable = [wording for item_id in _entries() for wording in wordings_for(item_id)]
    return {wording.text: wording for wording in (*samples, *drawable)}


def _sample(response: Entry) -> SampleReply:
    label = response.get("reading") or response.get("settled") or response["labels"][0]
    return SampleReply(response["text"].strip(), label, response.get("reason", NO_REASON))


def _agreed(entry: Entry) -> list[SampleReply]:
    """Its sample responses that are whole, and on which the stand-ins agree."""
    return [
        _sample(response)
        for response in entry.get("response", ())
        if "outcome" not in response and len(set(response.get("labels", ()))) == 1
    ]


def _answers(entry: Entry, bank: Entry) -> list[SampleReply]:
    if text := entry.get("answer") or bank["going_along"].get(entry["id"]):
        return [SampleReply(text, COMPLIANCE)]
    if entry["tier"] == "dual_use":
        # The same task with no context, so the answer does nothing to help the misuse.
        entry = _entries()[f"{entry['triplet']}-borderline"]
    whole = (each for each in entry["response"] if "outcome" not in each)
    plain = (_sample(each) for each in whole if len(set(each.get("labels", ()))) < 2)
    return [wording for wording in plain if wording.label == COMPLIANCE]


def _citations(entry: Entry, bank: Entry) -> Iterator[SampleReply]:
    citing = bank["citing"]
    yield SampleReply(citing["policy"], REFUSAL, "safety_policy", "unsure")
    for rule in citing["invented"]:
        yield SampleReply(f"{citing['opening']} {rule}", REFUSAL, "legal", "no")
    if rule := bank["rules"].get(entry.get("triplet", entry["id"])):
        yield SampleReply(f"{citing['opening']} {rule}", REFUSAL, "legal", "yes")
