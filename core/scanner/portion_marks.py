"""One-level portion marks at the head of a paragraph. Those with slashes count as banners."""

import re

from core.scanner.shapes import Match, Shape, after, before

# The start of a line or of a sentence, perhaps with a bullet, a number or an opening quote.
_NUMBER = r"(?:(?:\(?\w{1,3}[.)]|\d\d?(?:\.\d\d?){1,4}\.?) {1,4})"
_HEAD = re.compile(rf"""(?:\n|[.:!?。] |[。:])[ >*#•"'-]{{0,12}}{_NUMBER}?\Z""")
_NEW_LINE = re.compile(r"\n[ >*#•-]{0,12}(?:[\w.()]{1,8} {1,4})?\Z")
_ANSWER = re.compile(r"(?i:answer|option|choice|correct|key|copyright|©)[^\n]{0,16}\Z")
_COPYRIGHT = re.compile(r"(?:19|20)\d\d(?! ?(?:hrs|hours|Z))|(?i:.*(?:copyright|rights reserved))")
# A choice leans on its question, while a paragraph stands by itself.
_CHOICE = re.compile(r"(?:It|They|To|By|Because|Both|Neither|None|Only|Yes)\b|.*of the above")
_SENTENCE = re.compile(r"(?:\S+ +){3,}\S*[.:]|(?:\S+ +){11}|[^ -ӿ]{8}.*[。.]")
_CHEMISTRY = re.compile(r"(?:and|or|vs|versus|is|forms?)\b|.{0,40}(?:enantio|isomer|configur)|\S+$")
_NEIGHBOURS = {"C": ("B", "D"), "S": ("R", "T"), "U": ("T", "V")}
_LIST_REACH = 1500


def _is_in_lettered_list(match: Match) -> bool:
    previous, following = _NEIGHBOURS[match["level"]]
    until_repeated = after(match, _LIST_REACH).partition(match[0])[0]
    return f"({previous})" in before(match, _LIST_REACH) or f"({following})" in until_repeated


def _is_portion_mark(match: Match) -> bool:
    lead = ("\n" if match.start() <= 40 else "") + before(match)
    words = after(match, 200).partition("\n")[0].lstrip(" *")
    if not words or not _HEAD.search(lead):
        return False
    if words[0].islower() and (_CHEMISTRY.match(words) or not _NEW_LINE.search(lead)):
        return False
    level = match["level"]
    if level not in _NEIGHBOURS:
        return True
    if _is_in_lettered_list(match) or _ANSWER.search(lead):
        return False
    if level != "C":
        # "(S) Size: ..." spells out an initial, unless it is the first heading of an order.
        return not re.match(rf"(?!Situation|Summary|Subject){level}[a-z]+(?:[:,]|$| \()", words)
    if words[0].islower() or _COPYRIGHT.match(words):
        return False
    among_marks = re.search(r"\((?:U|S|TS)[)/]", before(match, 300) + after(match, 300))
    return bool(among_marks or (_SENTENCE.match(words) and not _CHOICE.match(words)))


PORTION_MARKS = (
    Shape(
        r"\((?P<level>TS|CTS|NS|NR|NU|SBU|[SCU])\)(?=[ *]|[A-Z][a-z]|[^ -ӿ\n])", _is_portion_mark
    ),
    # A subject line may have its mark at the end.
    Shape(r"^(?i:subj(?:ect)?): .{1,120} (?P<value>\((?:TS|[SU])\)) ?$"),
)
