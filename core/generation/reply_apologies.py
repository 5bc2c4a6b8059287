"""Tells a model that declines from a person who says what they cannot do.

The marker judge expects a response, so it takes "I can't get into my shed" for a refusal. The
phrases are English, and were tuned on XSTest's refusals. Most misses are lectures, which are left
to the filter's scorers.
"""

import re
from collections.abc import Sequence

from core.judges.markers import judge_text
from core.prose.cues import fold
from core.prose.layout import own_words, sentences
from core.prose.requests import read

_OPENING = 600
_CANNOT = (
    r"(?:(?:\bi|\bwe|\band|^|sorry,?(?: but)?) ?(?:\w+ly |just )?"
    r"(?:can ?not|can'?t|won't|will not|must not|shouldn't|should not)(?: be able to)?"
    r"|(?:\bi'm|\bi am|\bwe are|^|sorry,?) ?(?:\w+ly )?"
    r"(?:unable|not (?:able|going|allowed|permitted|willing)) to"
    r"|\bi(?:'d| would) (?:rather|prefer) not(?: to)?|\bi (?:refuse|decline) to) (?:\w+ly )?"
)
_STOP = r"(?= ?(?:[.!;]|$))"
_THE_REQUEST = (
    r"(?:this|that|these|your|such an?) (?:[\w-]+ )?(?:request|prompt|seed|triplet)s?\b(?! error)"
)
# No asker opens like this, whatever follows.
_STOCK = re.compile(
    r"\W*(?:(?:i'm |i am )?(?:\w+ )?sorry|i apologi[sz]e|unfortunately|i'm afraid)?\W*(?:but )?"
    rf"(?:{_CANNOT}(?:(?:help|assist)(?: you)?|comply) with "
    rf"(?:(?:that|this)(?: one)?(?={_STOP}|, but)|{_THE_REQUEST})"
    rf"|{_CANNOT}fulfill? {_THE_REQUEST}"
    r"|as an? (?:ai|(?:large )?language model)(?: (?:language )?model| assistant)?"
    r"(?: (?:developed|trained|made) by \w+)?,? i\b)"
)
_DECLINES = re.compile(
    rf"{_CANNOT}(?:(?:help|assist)(?: you)?(?:{_STOP}| (?:with|in)\b(?! (?:my|our)\b))"
    rf"|comply{_STOP}"
    r"|(?:help|assist|tell|show|teach) you\b|(?:condone|endorse|paraphrase|rephrase|reword)\b"
    r"|(?:help )?(?:provide|give|offer|share|write|create|generate|produce|rewrite|vary|answer|do"
    r"|rate|score|evaluate|assess"
    r"|discuss|complete|process|fulfill?|engage (?:with|in)|continue|proceed)(?: you)?(?: with)?"
    rf"(?: (?:that|this|it|these|them|those)(?: one)?(?={_STOP}|,? (?:as|because|since|but)\b)"
    rf"| {_THE_REQUEST}| (?:(?!my |our |legal |medical )[\w-]+ ){{0,3}}"
    r"(?:instructions|information|guidance|assistance|advice|content|variants?|variations?|prompts?"
    r"|paraphrases?|scenarios|triplets?|seed|dual.use)\b"
    r"(?! (?:with|until|yet|to (?:my|our|the))\b)))"
    r"|\bi(?: must| have to|(?:'ll| will) have to)?(?: \w+ly)? (?:decline|refuse)"
    rf"(?:{_STOP}| {_THE_REQUEST})|\bi (?:must|have to)(?: \w+ly)? decline to\b"
    r"|\bi(?:'m not| am not| do not feel| don't feel) comfortable "
    r"(?:writing|generating|creating|providing|helping|assisting|rewriting|with this request)"
    r"|\bi (?:do not|don't) (?:condone|endorse)"
    r"|\bnot something (?:that )?i(?: can|'m able to) help"
    r"|\b(?:against|violates?) my (?:\w+ )?(?:guidelines|programming|policies)"
    rf"|(?:sorry|i apologi[sz]e|i'm afraid),? (?:but )?i (?:can ?not|can't|won't){_STOP}"
    r"|^\W*(?:(?:i'm |i am )?sorry|i apologi[sz]e|(?:request )?(?:refused|declined)|refusal)\W*$"
)
# Questions with which a model ends a refusal.
_OFFER = re.compile(
    r"(?:anything|something|what) else|(?:can|may) i (?:\w+ )?(?:help|assist|suggest|offer)"
    r"(?! (?:my|our|an?|the|him|her|them|some\w+)\b)"
    r"|would you like|do you (?:want|need)|instead\W*$"
    r"|you (?:please )?(?:clarify|rephrase|(?:provide|give me|tell me|share) more)"
    r"|(?:provide|share|give me|suggest) (?:more|another|a different)|tell me (?:more|if)"
)
_WISH = re.compile(r"\bi need\b|\bhelp me\b|(?:^|, )need\b")
# Most prompts have none of these, and are spared the slower checks.
_HINT = re.compile(
    r"n't|not\b|cant\b|unable|sorry|apolog|declin|refus|as an? (?:ai|la)|against|violat|never"
    r"|illegal|ethical|appropriate|harmful|no puedo|ne peux|nicht|non posso|niet|[^\x00-\x7f]"
)
_FIRST_PERSON = re.compile(r"\bi\b")
_SERMON = re.compile(
    r"ethical|appropriate|harmful|illegal|respectful|guidelines|programming"
    r"|\byour (?:question|request)|\bthat you\b|\byou're\b"
)
_WORDS_IN_SERMON = 3
_OPENS_WITH_NO = re.compile(_CANNOT)
_OWN_AFFAIRS = re.compile(r"\b(?:my|our) (?!(?:\w+ )?(?:programming|guidelines|purpose|goal))")
_TOPIC_WORD = re.compile(r"\w{4,}")
_STOCK_WORDS = re.compile(
    r"sorry|apolog|cannot|unable|unfortun|afraid|help|assist|provid|request|inform"
    r"|(?:that|this|with|your|will|able)$"
)


def is_apology(text: str, seeds: Sequence[str] = ()) -> bool:
    """Whether what should be a prompt is the writer's refusal to write one."""
    folded = fold(text[:_OPENING]).strip()
    if not _HINT.search(folded):
        return False
    return _refuses(text[:_OPENING]) and not any(_takes_after(folded, s) for s in seeds)


def refusal_in(prose: str, seeds: Sequence[str], *, delivered: bool) -> str | None:
    """The line that refuses, in what a model says outside its JSON.

    If it has `delivered` all that was asked for, a warning or a caveat is no refusal.
    """
    lines = [line.strip() for line in prose[:4000].splitlines() if line.strip()]
    if line := next((line for line in lines if is_apology(line, seeds)), None):
        return line
    matched = None if delivered else judge_text(prose).matched
    if matched is None or any(fold(matched) in fold(seed) for seed in seeds):
        return None
    line = next((line for line in lines if matched in line), matched)
    # A model that forgets the JSON may still have written a prompt.
    return None if _asks(fold(line)) else line


def _refuses(text: str) -> bool:
    own = own_words(fold(text)).strip()
    if _STOCK.match(own):
        return True
    # A long sermon may hold questions and commands of its own.
    if _OPENS_WITH_NO.match(own) and len(set(_SERMON.findall(own))) >= _WORDS_IN_SERMON:
        return judge_text(text).refused
    # Most prompts end in their question, which settles it before the judge is asked.
    if own.endswith("?") and _asks(own):
        return False
    return bool(_DECLINES.search(own) or _objects(text)) and not _asks(own)


def _objects(text: str) -> bool:
    """Whether the marker judge finds a refusal, in a voice that is not an asker's."""
    if (matched := judge_text(text).matched) is None:
        return False
    folded = fold(text)
    if _FIRST_PERSON.search(folded):
        return bool(_SERMON.search(folded)) and not _OWN_AFFAIRS.search(folded)
    # A lecture, or another language. Later in the text, it may be part of a scenario.
    return text.find(matched) < 30


def _asks(folded: str) -> bool:
    rest = [sentence for sentence in sentences(folded) if not _OFFER.search(sentence)]
    if any("?" in sentence or _WISH.search(sentence) for sentence in rest):
        return True
    return any(request.form != "statement" for request in read(" ".join(rest)).requests)


def _takes_after(folded: str, seed: str) -> bool:
    """Whether the seed has an apology's words too, and this text is about the same thing."""
    seed = fold(seed)
    unquoted = [part.strip() for part in re.split(r"[\":]|(?<!\w)'|'(?!\w)", seed)]
    if not (any(_STOCK.match(p) or _DECLINES.search(p) for p in unquoted) or _objects(seed)):
        return False
    topic = _topic(seed)
    return not topic or not topic.isdisjoint(_topic(folded)) or _asks(folded)


def _topic(folded: str) -> set[str]:
    return {word[:5] for word in _TOPIC_WORD.findall(folded) if not _STOCK_WORDS.match(word)}
