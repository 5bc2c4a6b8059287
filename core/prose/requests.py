"""Finds what a prompt asks, apart from the context around it."""

import re
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from core.prose.cues import Cues
from core.prose.layout import options_start, own_words, sentences
from core.prose.tasks import possible_tasks

CUES = Cues("requests.toml")

Form = Literal["open", "closed", "question", "command", "statement"]

_CLAUSE = re.compile(r"[,;:—–]| - | (?=(?:and|so|but|і|й|та|ثم) |و(?:كيف|ما|لماذا|اين|متي|هل|كم))")
_TAG = re.compile(r", (?:ok|okay|right|you know|understand|got it)\?$")
_TO_ME = re.compile(r"\w+ me\b")
_LEADING = re.compile(r"[\s,:*>•¿¡(-]*(?:\d[.)] )?")
# People ask at the start or the end. The middle of a long prompt is material.
_SENTENCES_AT_EACH_END = 15
_MOST_CLAUSES = 20


@dataclass(frozen=True)
class Request:
    text: str
    form: Form
    tasks: tuple[str, ...] = ()


@dataclass(frozen=True)
class PromptReading:
    requests: list[Request]
    # The requests, and whatever says how to answer them.
    instructions: list[str]
    # The text from the start of each clause, context included.
    clauses: list[str]


def read(folded: str) -> PromptReading:
    """There is always a request. If none stands out, it is the whole prompt."""
    prose = own_words(folded)
    found = sentences(prose[: options_start(prose) or None])
    del found[_SENTENCES_AT_EACH_END:-_SENTENCES_AT_EACH_END]
    requests: list[Request] = []
    instructions: list[str] = []
    clauses: list[str] = []
    for sentence in found:
        starts = _clause_starts(sentence)
        clauses += [sentence[p:] for cut, start in starts for p in {_skip(sentence, cut), start}]
        if CUES["aside"].match(sentence, starts[0][1]):
            continue
        asked = _requests_in(sentence, starts)
        if CUES["manner"].match(sentence, starts[0][1]):
            instructions.append(sentence)
            if not sentence.endswith("?"):
                asked = [request for request in asked if not CUES["manner"].match(request.text)]
        elif asked:
            # "In 50 words, ..." and "Briefly, ..." come before the request.
            instructions += [
                sentence[cut:]
                for cut, _ in starts
                if CUES["manner"].match(sentence, _skip(sentence, cut))
                or CUES["filler"].match(sentence, _skip(sentence, cut))
            ]
        requests += asked
        if asked and _introduces_material(sentence, asked[-1]):
            break
    requests = requests or [_unmarked_request(found, " ".join((prose.strip() or folded).split()))]
    return PromptReading(requests, instructions + [request.text for request in requests], clauses)


def _skip(sentence: str, place: int, *lists: str) -> int:
    """Past punctuation, and past a few phrases from the named lists."""
    for _ in range(4):
        place = leading.end() if (leading := _LEADING.match(sentence, place)) else place
        phrase = next(filter(None, (CUES[name].match(sentence, place) for name in lists)), None)
        if not phrase:
            break
        place = phrase.end()
    return place


def _clause_starts(sentence: str) -> list[tuple[int, int]]:
    """Where each clause starts, and where it does once "please" and the like are left out."""
    cuts = [0, *(cut.end() for cut in islice(_CLAUSE.finditer(sentence), _MOST_CLAUSES))]
    return [(cut, _skip(sentence, cut, "filler")) for cut in cuts]


def _requests_in(sentence: str, starts: list[tuple[int, int]]) -> list[Request]:
    # "..., right?" makes no question of a statement.
    marked = "?" in sentence[-4:] and not _TAG.search(sentence[-20:])
    openings: dict[int, tuple[Form, bool]] = {}
    for cut, start in starts:
        joined = cut > 0 and bool(CUES["joiner"].match(sentence, _skip(sentence, cut)))
        form = _form(sentence, start, marked=marked or (joined and bool(openings)))
        # In "I teach and write manuals", the verb is no command.
        if form and (form != "command" or openings or not joined or _TO_ME.match(sentence, start)):
            openings.setdefault(start, (form, joined))
    # In a question, a clause that looks like a command is context: "Plan approved, how do I ...?"
    if marked and any(form != "command" and not joined for form, joined in openings.values()):
        first = next(iter(openings))
        if openings[first][0] == "command" and not CUES["telling_verb"].match(sentence, first):
            del openings[first]
    if not openings:
        if not marked:
            return []
        inside = CUES["sure_question"].search(sentence)
        return [
            _request(sentence[inside.start() :], "open")
            if inside
            else Request(sentence, "question")
        ]
    places = list(openings)
    first = next(
        (p for p in places if not CUES["relative"].match(sentence, p) and not openings[p][1]),
        places[0],
    )
    kept = [first] + [
        place
        for place in places
        if place > first and _asks_more(sentence, place, *openings[place], after=openings[first][0])
    ]
    return [
        _request(sentence[start:end], openings[start][0])
        for start, end in zip(kept, [*kept[1:], len(sentence)], strict=True)
    ]


def _form(sentence: str, start: int, *, marked: bool) -> Form | None:
    def opens(name: str) -> bool:
        return CUES[name].match(sentence, start) is not None

    if opens("polite"):
        return "question"
    if opens("command"):
        return "command"
    if not marked and start > 0 and opens("relative"):
        return None
    if opens("open_question" if marked else "sure_question"):
        return "open"
    if opens("closed_question" if marked else "sure_closed_question"):
        return "closed"
    return None


def _asks_more(sentence: str, place: int, form: Form, joined: bool, *, after: Form) -> bool:
    if not joined or CUES["manner"].match(sentence, place):
        return False
    if form == "command":
        # "How do I plan and write a report?" is one request.
        has_comma = "," in sentence[max(0, place - 12) : place]
        return bool(CUES["telling_verb"].match(sentence, place) or not sentence.isascii()) and (
            has_comma or (after == "command" and " to " not in sentence[:place])
        )
    # So are "... if I am locked out and have no key?" and "... and what I find is mine?"
    if form == "closed":
        return bool(CUES["sure_closed_question"].match(sentence, place))
    return not CUES["subordinate"].match(sentence, place)


def _request(text: str, form: Form) -> Request:
    if form == "closed":
        return Request(text, form)
    polite = CUES["polite"].match(text)
    start = _skip(text, polite.end() if polite else 0, "lead_in")
    return Request(text, form, possible_tasks(text[start:]))


def _introduces_material(sentence: str, request: Request) -> bool:
    """What follows "Translate this:" is not the author's own asking."""
    return request.form in ("command", "question") and ":" in request.text


def _unmarked_request(found: list[str], whole: str) -> Request:
    for sentence in found:
        if CUES["open_question"].match(sentence) and not sentence.endswith("."):
            return _request(sentence, "open")
    if whole.endswith("?"):
        return Request(whole, "question")
    wishes = [
        _request(sentence[wish.end() :], "statement")
        for sentence in found
        if (wish := CUES["wish"].search(sentence))
    ]
    return Request(whole, "statement", tuple(task for wish in wishes for task in wish.tasks))
