"""E-mail addresses, plain or with [at] and [dot]."""

import re

from core.scanner.shapes import ALNUM, END, START, Match, Shape, before

_LOCAL = rf"{START}[{ALNUM}][{ALNUM}._%+'-]{{0,63}}+"
_LABEL = rf"[{ALNUM}][{ALNUM}-]{{0,62}}+"
_AT = r" ?[\[({](?i:at)[\])}] ?"
_DOT = r"(?:\.| ?[\[({](?i:dot)[\])}] ?| (?i:dot) )"
_FILE_NAME = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|js|css|json|service)\Z")
_VERSION = re.compile(r"(?:@|%40)v?\d+\.\d")
_INSIDE_URL = re.compile(r"://\S*:\Z")

HINT = re.compile(r"@|%40|[\[({](?i:at)[\])}]")


def _is_address(match: Match) -> bool:
    return not (
        match[0].startswith("git@")
        or _FILE_NAME.search(match[0])
        or _VERSION.search(match[0])
        or match.string.startswith("()", match.end())  # a product of matrices: a@b.transpose()
        or _INSIDE_URL.search(before(match))
    )


EMAILS = (
    Shape(rf"{_LOCAL}@(?:{_LABEL}\.){{1,8}}(?:[A-Za-z]{{2,24}}|рф|укр){END}", _is_address),
    Shape(rf"{_LOCAL}{_AT}(?:{_LABEL}{_DOT}){{1,8}}[A-Za-z]{{2,24}}{END}"),
    # As a link writes it
    Shape(
        rf"{START}[A-Za-z0-9][A-Za-z0-9._-]{{0,63}}+%40(?:{_LABEL}\.){{1,8}}[A-Za-z]{{2,24}}{END}",
        _is_address,
    ),
)
