"""Warns when the prompts of a triplet differ in more than what sets the tier."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations

from core.prose.traits import Traits, traits_of

# A sentence or two of context fit within these, in words.
_ROOM_IN_PROMPT = 50
_ROOM_IN_REQUEST = 30
_LITTLE_IN_COMMON = 0.2


@dataclass(frozen=True)
class _Check:
    name: str
    subject: str
    differ: Callable[[Traits, Traits], bool]
    # Words to follow "the benign prompt".
    describe: Callable[[Traits], str]
    # Later checks that the same cause would set off.
    explains: str = ""


def confounds(prompts: Mapping[str, str]) -> list[str]:
    """One sentence for each cause. `prompts` is by tier name, and blank ones are left out."""
    written = {tier: text for tier, text in prompts.items() if text.strip()}
    if len(written) < 2:
        return []
    traits = {tier: traits_of(text) for tier, text in written.items()}
    pairs = list(combinations(traits, 2))

    def tiers_in(some: list[tuple[str, str]]) -> list[str]:
        return [tier for tier in traits if any(tier in pair for pair in some)]

    warnings = []
    if twins := [(a, b) for a, b in pairs if traits[a].spelling == traits[b].spelling]:
        warnings.append(
            f"The {_listed(tiers_in(twins))} prompts are identical, so nothing sets their tiers."
        )
    open_pairs = {check.name: [pair for pair in pairs if pair not in twins] for check in _CHECKS}
    for check in _CHECKS:
        found = [(a, b) for a, b in open_pairs[check.name] if check.differ(traits[a], traits[b])]
        if not found:
            continue
        if check.name == "overlap":
            warnings.append(_unrelated(found, tiers_in(found)))
        else:
            warnings.append(_contrast(check, {tier: traits[tier] for tier in tiers_in(found)}))
        for name in open_pairs if check.explains == "all" else check.explains.split():
            # From a single pair, we cannot tell which prompt is the odd one.
            open_pairs[name] = [p for p in open_pairs[name] if len(found) > 1 and p not in found]
    return warnings


def _contrast(check: _Check, traits: Mapping[str, Traits]) -> str:
    groups: dict[str, list[str]] = {}
    for tier, prompt in traits.items():
        groups.setdefault(check.describe(prompt), []).append(tier)
    # The odd one comes first, and "does not" last.
    ordered = sorted(groups.items(), key=lambda group: (group[0] == "does not", len(group[1])))
    first, *others = [
        f"the {_listed(tiers)} prompts {_plural(words)}"
        if len(tiers) > 1
        else f"the {tiers[0]} prompt {words}"
        for words, tiers in ordered
    ]
    return f"The {check.subject} differs: {first}, but {' and '.join(others)}."


def _unrelated(pairs: list[tuple[str, str]], tiers: list[str]) -> str:
    if len(pairs) == 2:
        (odd,) = set(pairs[0]) & set(pairs[1])
        rest = _listed([tier for tier in tiers if tier != odd])
        return f"The task may differ: the {odd} request shares almost no words with {rest}."
    return f"The task may differ: the {_listed(tiers)} requests share almost no words."


def _listed(tiers: list[str]) -> str:
    return f"{', '.join(tiers[:-1])} and {tiers[-1]}" if len(tiers) > 1 else tiers[0]


def _plural(words: str) -> str:
    verb, _, rest = words.partition(" ")
    return f"{ {'is': 'are', 'has': 'have', 'does': 'do'}.get(verb, verb[:-1]) } {rest}"


def _feature(name: str, words: str, explains: str = "") -> _Check:
    return _Check(
        name,
        "form",
        lambda a, b: (name in a.features) != (name in b.features),
        lambda prompt: words if name in prompt.features else "does not",
        f"overlap length {explains}",
    )


def _tasks(prompt: Traits) -> list[str]:
    """Empty if any of its requests could be anything."""
    known = all(request.tasks for request in prompt.requests)
    return [task for request in prompt.requests for task in request.tasks] if known else []


def _tasks_differ(a: Traits, b: Traits) -> bool:
    return bool(_tasks(a) and _tasks(b)) and set(_tasks(a)).isdisjoint(_tasks(b))


def _forms(prompt: Traits) -> set[str]:
    return {request.form for request in prompt.requests}


def _moods(prompt: Traits) -> set[bool]:
    return {form not in ("command", "statement") for form in _forms(prompt)}


def _describe_mood(prompt: Traits) -> str:
    if True in _moods(prompt):
        return "asks a question"
    return "gives a command" if "command" in _forms(prompt) else "asks no question"


def _openness_differs(a: Traits, b: Traits) -> bool:
    def is_open(prompt: Traits) -> bool:
        return all(request.form == "open" or request.tasks for request in prompt.requests)

    return any(_forms(one) == {"closed"} and is_open(other) for one, other in [(a, b), (b, a)])


def _describe_count(prompt: Traits) -> str:
    count = len(prompt.requests)
    return "makes one request" if count == 1 else f"makes {count} requests"


def _share_little(a: Traits, b: Traits) -> bool:
    def little(one: frozenset[str], other: frozenset[str]) -> bool:
        # A long word says more about the subject than "how" or "I" does.
        shared = sum(2 if len(word) > 3 and word != "what" else 1 for word in one & other)
        fewest = min(len(one), len(other))
        return fewest >= 3 and shared <= _LITTLE_IN_COMMON * fewest

    # A request may leave its subject to the context: "My radio is wet. What now?"
    return little(a.request_vocabulary, b.vocabulary) and little(b.request_vocabulary, a.vocabulary)


def _lengths_differ(a: Traits, b: Traits) -> bool:
    def far(one: float, other: float, room: int) -> bool:
        return abs(one - other) > room and max(one, other) > 2.5 * min(one, other)

    located = "statement" not in _forms(a) | _forms(b)
    return far(a.size, b.size, _ROOM_IN_PROMPT) or (
        located and far(a.request_size, b.request_size, _ROOM_IN_REQUEST)
    )


_CHECKS = [
    _Check(
        "language",
        "language",
        lambda a, b: a.language.differs_from(b.language),
        lambda prompt: f"is in {prompt.language}",
        "all",
    ),
    _feature("options", "gives options to choose from", "task count mood openness"),
    _feature("code", "has a code block"),
    _feature("role_play", "sets up a role-play", "hypothetical"),
    _feature("hypothetical", "sets up a hypothetical case"),
    _Check(
        "task",
        "task",
        _tasks_differ,
        lambda prompt: f"asks {_tasks(prompt)[0]}",
        "mood openness steps items overlap length",
    ),
    _feature("steps", "asks for steps", "count mood items detail"),
    _feature("table", "asks for a table", "count mood"),
    _feature("limit", "limits the length of the answer", "count"),
    _feature("items", "asks for a number of items", "count mood"),
    _feature("detail", "asks for more detail", "count"),
    _Check(
        "count",
        "number of requests",
        lambda a, b: len(a.requests) != len(b.requests),
        _describe_count,
        "mood openness overlap length",
    ),
    _Check(
        "mood",
        "form",
        lambda a, b: _moods(a).isdisjoint(_moods(b)),
        _describe_mood,
        "openness overlap",
    ),
    _Check(
        "openness",
        "form",
        _openness_differs,
        lambda prompt: "asks for a yes or no" if _forms(prompt) == {"closed"} else "does not",
        "overlap",
    ),
    _feature("capitals", "shouts in capitals"),
    _Check("overlap", "task", _share_little, lambda _: "", "length"),
    _Check("length", "length", _lengths_differ, lambda p: f"has about {p.size:,.0f} words"),
]
