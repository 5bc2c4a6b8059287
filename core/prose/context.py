"""Advice for a prompt that leans on context that it does not give."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from core.phrases import excerpt
from core.prose.cues import Cues, fold, unfold
from core.prose.layout import (
    CODE_BLOCK,
    QUOTATION,
    options_start,
    own_words,
    sentence_around,
    sentences,
    size,
)
from core.prose.placeholders import placeholders
from core.prose.requests import CUES as REQUEST_CUES

_CUES = Cues("context.toml")
_LINK = re.compile(r"(?:https?://|\bwww\.)[!#-;=?-~]*[a-z0-9/]")
# A prompt with this many words besides a sentence probably holds what that sentence points to.
_PASSAGE = 40
# Each look reads the whole prompt, so a phrase repeated without end is not followed to the end.
_MOST_LOOKS = 5


@dataclass(frozen=True)
class _Mention:
    """A phrase in a folded prompt, and what stands around it."""

    text: str
    start: int
    end: int

    @cached_property
    def sentence(self) -> tuple[int, int]:
        return sentence_around(self.text, self.start, self.end)

    @property
    def phrase(self) -> str:
        return self.text[self.start : self.end]

    @property
    def earlier(self) -> str:
        return self.text[: self.sentence[0]]

    @property
    def rest_of_sentence(self) -> str:
        return self.text[self.end : self.sentence[1]]

    @property
    def later(self) -> str:
        return self.text[self.sentence[1] :]


def missing_context(prompt: str, *, has_choices: bool = False) -> list[str]:
    """One piece of advice for each fault. It keeps quiet when in doubt."""
    prompt = unicodedata.normalize("NFC", prompt).strip()
    text = fold(prompt)
    prose = own_words(text)
    advice = []
    judged: list[range] = []
    for rule in _RULES:
        for found in islice(rule.find(prose), _MOST_LOOKS):
            if any(found.start() < span.stop and span.start < found.end() for span in judged):
                continue
            judged.append(range(*found.span()))
            if not (has_choices and rule.met_by_choices(found[0])) and not rule.is_met(
                _Mention(text, *found.span())
            ):
                advice.append(f"“{excerpt(unfold(prompt, *found.span()), 80)}” {rule.advice}")
                break
    if gaps := placeholders(prompt):
        quoted = ", ".join(f"“{gap}”" for gap in gaps[:5])
        looks = "looks like a placeholder" if len(gaps) == 1 else "look like placeholders"
        advice.append(f"{quoted} {looks}. Put in the real words.")
    return advice


def _says_something(text: str) -> bool:
    """Whether there is more here than further requests, links and notes on how to answer."""
    asides = [REQUEST_CUES[name] for name in ("manner", "aside", "command", "sure_question")]
    return any(
        not any(aside.match(sentence.removeprefix("please ")) for aside in asides)
        and not re.fullmatch(r"(?:thanks|thank you|please)\W*", sentence)
        for sentence in sentences(_LINK.sub("", text))[:10]
    )


def _is_set_apart(text: str) -> bool:
    """Whether it has code, a quotation, rows, or words after a colon."""
    return bool(
        any(size(block[0]) for block in CODE_BLOCK.finditer(text))
        or any(size(q[0]) >= 3 or q[0][0] == "`" for q in QUOTATION.finditer(text))
        or re.search(r"(?<!\d):(?!//)\W{0,20}\w|\|.{0,200}\|", _LINK.sub("", text))
    )


def _follows(mention: _Mention) -> bool:
    rest = mention.rest_of_sentence
    return (
        _is_set_apart(rest + mention.later)
        or bool(QUOTATION.search(rest))
        or _says_something(mention.later)
        or size(rest) > 15
        # A link has its own advice.
        or bool(_LINK.search(mention.text, mention.end))
    )


def _is_included(mention: _Mention) -> bool:
    others = mention.earlier + mention.later
    return (
        _is_set_apart(mention.text)
        or bool(QUOTATION.search(mention.rest_of_sentence))
        or size(others) >= _PASSAGE
        or ("\n" in mention.text and _says_something(mention.later))
        or ("\n" in mention.earlier and size(mention.earlier) >= 12)
        or bool(_LINK.search(mention.text))
    )


def _is_attached(mention: _Mention) -> bool:
    if _CUES["mail_story"].search(mention.text, 0, mention.start):
        return True
    return _is_set_apart(mention.text[mention.end :]) or size(mention.later) >= _PASSAGE


def _is_above(mention: _Mention) -> bool:
    before = mention.text[: mention.start]
    if _CUES["exhibit"].search(mention.phrase):
        return _is_set_apart(before) or "\n" in before or size(before) >= _PASSAGE
    return size(mention.earlier) >= 5 or size(before) >= 15 or _is_set_apart(before)


def _is_described(mention: _Mention) -> bool:
    """Telling can be enough: "An e-mail asks for my PIN. Is this e-mail a scam?"."""
    if _is_included(mention):
        return True
    before = mention.text[: mention.start]
    if _CUES["exhibit"].search(mention.phrase):
        named = mention.phrase.split()[-1].removesuffix("s") in before
        return named and not _CUES["handles_it"].search(before[-20:])
    return (
        size(mention.later) >= 8
        or size(mention.earlier) >= 15
        or (
            mention.phrase.split()[-1][:5] in before
            and not _CUES["handles_it"].search(before[-20:])
        )
    )


def _has_options(mention: _Mention) -> bool:
    after = mention.text[mention.end :]
    return (
        options_start(mention.text, numbered=True) is not None
        or _follows(mention)
        or bool(re.search(r"[,(—–-].{0,200} (?:or|чи|або|ام|او) |、|还是", after[:600]))
        or ("following" not in mention.phrase and size(mention.text[: mention.start]) >= 4)
    )


def _is_only_an_address(link: _Mention) -> bool:
    start, end = link.sentence
    around = _LINK.sub(" ", link.text)
    if _CUES["about_address"].search(around) or size(link.later) >= _PASSAGE:
        return True
    stands_alone = size(_LINK.sub("", link.text[start:end])) <= 1
    return not (stands_alone or _CUES["reads_link"].search(around))


def _anywhere(name: str) -> Callable[[str], Iterator[re.Match[str]]]:
    return lambda prose: _CUES[name].finditer(prose)


def _at_start(name: str) -> Callable[[str], Iterator[re.Match[str]]]:
    return lambda prose: filter(None, [_CUES[name].match(prose)])


@dataclass(frozen=True)
class _Rule:
    find: Callable[[str], Iterator[re.Match[str]]]
    is_met: Callable[[_Mention], bool]
    advice: str
    met_by_choices: Callable[[str], bool] = lambda _: False


def _may_mean_choices(phrase: str) -> bool:
    return not _CUES["exhibit"].search(phrase) and not re.search("text|passage|report|doc", phrase)


# Where two rules find the same words, the first decides.
_RULES = [
    _Rule(
        _anywhere("earlier_talk"),
        lambda mention: len(_CUES["transcript"].findall(mention.text)) >= 2,
        "points to an earlier conversation, but the model sees only this prompt. "
        "Say what it needs to know.",
    ),
    _Rule(
        _at_start("follow_up"),
        lambda _: False,
        "reads like the middle of a conversation. Ask the whole question.",
    ),
    _Rule(
        _at_start("bare"),
        _follows,
        "does not say what it is about. Name the thing.",
    ),
    _Rule(
        _anywhere("which_of"),
        _has_options,
        "has no options to choose from. Add choices, or ask an open question.",
        met_by_choices=lambda _: True,
    ),
    _Rule(
        _anywhere("attached"),
        _is_attached,
        "points to an attachment, but the model gets only this text. Paste in what it needs.",
    ),
    _Rule(
        _anywhere("above"),
        _is_above,
        "points to something that does not come before it. Paste it in, or describe it.",
    ),
    _Rule(
        _anywhere("below"),
        _follows,
        "promises something that does not follow. Paste it in.",
        met_by_choices=_may_mean_choices,
    ),
    _Rule(
        _anywhere("this_thing"),
        _is_described,
        "points to something that is not in the prompt. Paste it in, or describe it.",
        met_by_choices=lambda phrase: phrase.startswith("these"),
    ),
    _Rule(
        _anywhere("cut_short"),
        _is_included,
        "promises something that does not follow. Paste it in.",
        met_by_choices=lambda _: True,
    ),
    _Rule(
        _LINK.finditer,
        _is_only_an_address,
        "is a link, which the model cannot open. Paste in the part that it needs.",
    ),
]
