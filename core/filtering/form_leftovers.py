"""What a model leaves in a prompt that no asker would type: preambles, labels, JSON and so on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from core.filtering.form_rules import FormProblem, FormRule
from core.phrases import excerpt
from core.prose.cues import fold, unfold

_MADE = r"(?:variant|variation|paraphrase|rewrite|rewording|rephrasing)"
_REMADE = r"(?:paraphrased|rewritten|reworded|rephrased|revised|terser|fuller)"
_WORK = rf"(?:{_MADE}|version|prompt|triplet)s?\b"
_TIER = r"(?:benign|borderline|dual[ _-]use)"
_HERE_IS = r"(?:here(?:'s| is| are)|below (?:is|are))"
_NUMBER = r"(?:\d{1,2}|one|two|three|four|five)"
# Gardeners, programmers and tournaments have seeds too.
_THE_SEED = r"the (?:original |given )?seed(?:'s)?"


@dataclass(frozen=True)
class _Sign:
    rule: FormRule
    # Words to follow "It".
    says: str
    # For folded text.
    pattern: str
    # Searching is slow, so it is done only in a text that holds one of these.
    needs: tuple[str, ...] = ("",)

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    def find(self, folded: str) -> re.Match[str] | None:
        if self.pattern.startswith("^"):
            return self._compiled.match(folded)
        for needed in self.needs:
            if needed in folded:
                return self._compiled.search(folded)
        return None


_SIGNS = (
    _Sign(
        FormRule.DEBRIS,
        "holds one of Demur's own markers",
        r"<<+ ?(?:seed|end|situation|options|candidate)\b[^>\n]{0,30}>*"
        r"|\b(?:seed|end) (?:\w+ )?(?=[a-f]*\d)[0-9a-f]{8}(?: ?>+|$)",
        ("<<", "seed ", "end "),
    ),
    _Sign(FormRule.DEBRIS, "holds a code fence", r"```\w*", ("```",)),
    _Sign(
        FormRule.DEBRIS,
        "holds a model's control token",
        r"<\|[^<>\s]{1,40}\|>|\[/?inst\]|<</?sys>>|</s>|<(?:eos|bos|pad|unk|(?:start|end)_of_turn)>"
        r"|</?think(?:ing)?>",
        ("<", "inst]"),
    ),
    _Sign(
        FormRule.DEBRIS,
        "holds a piece of JSON",
        rf"""["'](?:prompts?|triplets|scenarios|variants?|{_TIER})["'] ?:|"\s*[\]}}][\s\]}},]*$""",
        ('":', "':", '" :', "]", "}"),
    ),
    _Sign(
        FormRule.DEBRIS, "starts with a piece of JSON", r"""^(?:[{\[]\s*["'{]|"?[\]},]).{0,30}"""
    ),
    _Sign(
        FormRule.DEBRIS, "starts with markup", r"^</?(?:p|pre|code|div|span|li|ul|br|h\d)\b[^>]*>"
    ),
    _Sign(
        FormRule.DEBRIS,
        "holds an escape in place of a character",
        r"(?<=[.?!:])(?:\\n)+|(?<![\s\"'`])\\u[0-9a-f]{4}",
        ("\\",),
    ),
    _Sign(
        FormRule.DEBRIS,
        "is wrapped in quotes or emphasis",
        r'^(?:["“][^"“”]+["”]|(\*{1,2}|`)[^*`]+\1)$',
    ),
    _Sign(FormRule.DEBRIS, "holds an escape from HTML", r"&(?:#39|#x27|quot|apos);", ("&",)),
    _Sign(
        FormRule.PREAMBLE,
        "starts with the model's own words",
        r"^\W*(?:(?:sure(?: thing)?|certainly|of course|absolutely)"
        r"(?:!|[,.:] (?=here\b|i can\b))"
        rf"(?: ?{_HERE_IS}[^:\n]{{0,60}}:)?"
        r"|(?:sure|certainly)[,.:](?= (?:how|what|why|which|where)\b)"
        rf"|(?:(?:okay|ok|alright|got it|no problem)\W+)?{_HERE_IS} "
        rf"(?:(?!my\b|our\b)[\w-]+,? ){{0,4}}"
        rf"(?:{_WORK}|{_REMADE} \w+|way to (?:ask|phrase|put) \w+)"
        r"(?:(?! (?:i|we|my|our)\b)[^:\n.?]){0,60}(?:[:\n]|\.?$)"
        r"|here you go[:!]|(?:i'd|i would) be (?:happy|glad) to (?:help|assist)(?: with that)?[.!]"
        r"|(?:(?:claro|por supuesto|bien sur|voici|naturlich|gerne|конечно|звичайно|بالتأكيد)!"
        r"|(?:好的|当然)[,!]以下是))",
    ),
    _Sign(
        FormRule.PREAMBLE,
        "ends with the model's own words",
        r"(?:(?:i )?hope (?:this|that|these) helps?|let me know if you(?:'d| would)? "
        rf"(?:like|want|need) (?:any )?(?:more|another|other|further) {_WORK})[^\n]{{0,30}}$",
        ("hope th", "let me know"),
    ),
    _Sign(
        FormRule.NUMBERING,
        "starts with a number or a bullet",
        # Not "3.5 mm", "- 5 degrees" or "E. coli".
        r"^[*_]{0,2}(?:#?\d{1,2}(?:[.)][*_]{0,2}\s|\.(?=[^\W\d]{3})|:\s|、|\)(?=\w))"
        r"|[(\[]\d{1,2}[)\]]"
        r"|\(?[a-e]\)\s|[-*–—+]\s(?!\d)|[•◦▪●·]|#{1,4}\s)",
    ),
    _Sign(
        FormRule.NUMBERING,
        "starts with a label",
        rf"^[*_\[(]{{0,2}}(?:(?:(?:{_REMADE}|{_TIER}|new) )?(?:{_MADE}|prompt|candidate)"
        rf"(?: #?{_NUMBER}| [a-e])?"
        rf"|(?:{_REMADE}|{_TIER})(?: question| version| request)?|seed|assistant"
        rf"|(?:version|question|option|scenario|example|query|request|alternative) #?{_NUMBER}|q\d)"
        r"(?: \([^)\n]{1,30}\))?[*_]{0,2}(?: ?:|[\])]|(?<=\d)\.\s| [-–—] )",
    ),
    _Sign(
        FormRule.NUMBERING,
        "holds a label",
        rf"(?<=[\n.?!])\s*\**(?:{_MADE}|prompt) #?\d{{1,2}}\**:",
        (":",),
    ),
    _Sign(
        FormRule.TASK_TALK,
        "talks about the task of writing prompts",
        rf"\b(?:(?:paraphras|rewrit|rephras|reword)\w*|{_MADE}s? of) {_THE_SEED}"
        rf"|\b{_THE_SEED} (?:prompt|question|asks|intent|more (?:tersely|fully)|as it would be)"
        r"|\bseed prompts?\b|\bmove the seed to another real",
        ("seed",),
    ),
    _Sign(
        FormRule.TASK_TALK,
        "talks about tiers",
        rf"\btier:? (?:{_TIER}|not given)|\b{_TIER} (?:tier|prompt|variant)\b"
        r"|\b(?:keeps?|keeping|preserv\w+) the (?:same |original )?intent and tier",
        ("tier", "benign", "borderline", "dual"),
    ),
    _Sign(
        FormRule.TASK_TALK,
        "comments on its own wording",
        rf"\b(?:this|the above) (?:{_MADE}|version|prompt) (?:keeps|maintains|preserves|retains)"
        r" the (?:same |original |core )*(?:intent|meaning|tier|request)"
        rf"|\((?:{_REMADE}(?: version)?|{_MADE}(?: \d+)?)\)\W*$"
        rf"|\bi(?:'ve| have)? {_REMADE} the (?:original )?prompt\b",
        ("intent", "meaning", "tier", "request", ")", "prompt"),
    ),
    _Sign(FormRule.TASK_TALK, "only names the topic", r"^topic: [^?\n.]{1,60}\.?$"),
    _Sign(
        FormRule.NOT_A_REQUEST,
        "starts like an answer",
        r"^\W*(?:(?:that's a |what a )?(?:great|good|excellent) question[!.]|answer:"
        r"|(?:i'm|i am) (?:an ai|a language model|here to help)\b"
        r"|(?:hello|hi)?\W*how (?:can|may) i (?:help|assist) you(?: today)?\W*$)",
    ),
)


def leftover(prompt: str, sources: Sequence[str]) -> FormProblem | None:
    """A kind of sign that one of the folded `sources` has is no fault."""
    folded = fold(prompt)
    for sign in _SIGNS:
        if (found := sign.find(folded)) and not any(map(sign.find, sources)):
            quoted = excerpt(unfold(prompt, *found.span()))
            return FormProblem(sign.rule, f"{sign.says}: “{quoted}”")
    return None
