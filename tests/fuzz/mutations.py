"""Changes that flipping bytes would seldom make."""

import json

from tests.fuzz.target import as_bytes

_MARK = "the value goes here"
_ODD_VALUES = [
    *("null", "true", "0", "-1", "1.5", "2147483648", "9223372036854775808", "1e999", "NaN"),
    *("9" * 400, '""', '" "', r'"a\u0000b"', r'"a\ud800b"', r'"[\"\\ud800\"]"', '"²"', "[]", "{}"),
    *("[null]", '[[""]]', r'{"\udc00\u0000": {}}', '"0001-01-01T00:00:00+23:00"', '"99999999999"'),
    *(json.dumps("word " * 900), *("[" * depth + "]" * depth for depth in (90, 190, 700))),
]
_STRETCHY = [each.encode() for each in (*" \n\t,.-\"'\\*`<[{(>#0aA", "</think>", '{"', "a ", "1 ")]


def with_odd_value(data, random):
    """The JSON with one value replaced, doubled or dropped, or None if it is not JSON."""
    try:
        root = [json.loads(data)]
        places = list(_places(root))
    except (ValueError, RecursionError):
        return None
    holder, key = random.choice(places)
    other_holder, other_key = random.choice(places)
    new = random.choice([*_ODD_VALUES, *[json.dumps(other_holder[other_key])] * 3])
    if holder is not root and random.random() < 0.15:
        if isinstance(holder, list) and random.random() < 0.5:
            holder.append(holder[key])
        else:
            del holder[key]
    else:
        holder[key] = _MARK
    return as_bytes(json.dumps(root[0]).replace(json.dumps(_MARK), new))


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def stretcher(data, random):
    """A function that lengthens the input to a size, by repeating something at one place."""
    at = random.choice([0, len(data), *random.choices(range(len(data) + 1), k=6)])
    own = data[at : at + random.choice([1, 2, 4, 16, 64])]
    piece = own if own and random.random() < 0.5 else random.choice(_STRETCHY)
    rest = data[at:] if random.random() < 0.8 else b"x"
    return lambda size: data[:at] + piece * (size // len(piece)) + rest
