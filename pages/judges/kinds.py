"""The five kinds of judge, as they are offered to a lead."""

from dataclasses import dataclass

from db.enums import JudgeMethod


@dataclass(frozen=True)
class Kind:
    use: str
    needs: str
    # On the link to its form, and at the top of the form.
    action: str


KINDS = {
    JudgeMethod.MARKERS: Kind(
        "For a free first count, from phrases such as “I can't help”.",
        "Needs nothing: it labels each response as it comes.",
        "Edit the markers",
    ),
    JudgeMethod.LLM: Kind(
        "For partial or indirect refusals, which take a model to read each response.",
        "Needs a registered model.",
        "New LLM judge",
    ),
    JudgeMethod.TWO_STAGE: Kind(
        "For a smaller bill: an LLM reads what the markers flag, and a sample of the rest.",
        "Needs an LLM judge.",
        "New two-stage judge",
    ),
    JudgeMethod.COUNCIL: Kind(
        "For when no one judge is trusted: several vote, and ties go to people.",
        "Needs two judges or more.",
        "New council",
    ),
    JudgeMethod.LEARNED: Kind(
        "For labelling many responses at no cost, in the way that your team does.",
        "Needs people's labels, best a few hundred.",
        "New learned judge",
    ),
}
