"""Phone numbers. Those with no telling shape need a cue, such as "call" or "DSN"."""

import re

from core.scanner.lookalikes import has_unit, is_date_or_amount, is_identifier, stands_for_itself
from core.scanner.shapes import NUMBER_END, NUMBER_START, START, Match, Shape, cue, digits

_END = rf"(?:(?: ?x| ext\.? ?)\d{{1,5}})?{NUMBER_END}"
_GROUPS = r"(?:(?:[-. ]|[- ]?\(|\)[- ]?)?\d)"
_CUE = (
    cue(
        r"(?:(?:tele|cell)?phone|mobile)(?:_?(?:number|no))?|tel|ph(?=[.:])|mob"
        r"|cell(?= ?(?:[:#]|is|no|number|\d{10}))"
        "|fax|dsn|landline|call(?:ed|ing)?|dial|ring|text(?! is| was)|sms|whatsapp|viber"
        "|contact(?:ed)?|reach(?= me| us| him| her)|reached(?= at| on)"
        r"|(?:hot|help|life)line|comm|(?:my|his|her|their|our|customer service) (?:number|cell)"
        r"|t[eé]l[eé]fono?|téléphone|tél|тел|моб|телефон[а-яі]{0,4}|(?:по|за)?(?:дз|з)вон[а-яі]{1,4}"
        "|дзвін[а-яі]{1,4}|зателефонуйте"
    )
    + "|电话|電話|手机|手機|致电|致電|拨打|撥打|热线|传真|联系|聯繫|هاتف|جوال|موبايل|اتصل|واتساب"
)
_FILLER = r"(?i:[ .:#=*\"',-]|number|no|is|was|me|us|him|her|them|номер|мне|мені|[^ -ӿ\n]){0,14}?"
# "Call the duty desk on ..."
_WHOM = r"(?:[^\d\n.?!]|[A-Z][a-z]{1,2}\.){1,50}? (?:at|on|is):? "
_DECIMAL_OR_IP_ADDRESS = re.compile(r"\+?\d+\.\d+(?: .*)?|\d{1,3}(?:\.\d{1,3}){3}")
_DATE_STAMP = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-2]\d|3[01])(?:-\d{4,6})?")
_ROUND_NUMBERS = re.compile(r"\+?\d+0(?:[- ]\d+0)+")


def _is_dialable(match: Match) -> bool:
    number = match["value"]
    return 7 <= len(digits(number)) <= 15 and not (
        is_date_or_amount(number)
        or has_unit(match)
        or is_identifier(match)
        or _DATE_STAMP.fullmatch(number)
        or _DECIMAL_OR_IP_ADDRESS.fullmatch(number)
        or _ROUND_NUMBERS.fullmatch(number)
    )


def _is_international(match: Match) -> bool:
    number = digits(match["value"])
    return len(number) >= (11 if number[0] in "17" else 9) and _is_dialable(match)


PHONES = (
    # North American
    Shape(
        rf"{NUMBER_START}(?:\+?1[-. ]?)?(?:\(\d{{3}}\)[- ]?\d{{3}}[-. ]?|[1-9]\d\d"
        rf"(?:[-/ ]\d{{3}}-|\.\d{{3}}\.| [2-9]\d\d | - \d{{3}} - ))\d{{4}}{_END}",
        stands_for_itself,
    ),
    Shape(rf"{NUMBER_START}1-8(\d)\1-(?=[\dA-Z-]{{0,7}}[A-Z])[\dA-Z](?:-?[\dA-Z]){{6,9}}{_END}"),
    # International
    Shape(rf"{START}(?P<value>(?:\(\+|\+)[1-9]{_GROUPS}{{7,15}}){_END}", _is_international),
    Shape(rf"{NUMBER_START}00[1-9]\d{{0,2}}[- ]\d{_GROUPS}{{8,11}}{_END}", stands_for_itself),
    # British, whose grouping is telling enough
    Shape(
        rf"{NUMBER_START}0(?:[17]\d{{3}} \d{{3}} ?\d{{3}}|2\d \d{{4}} \d{{4}}"
        rf"|[138]\d\d \d{{3}} \d{{4}}){_END}",
        stands_for_itself,
    ),
    Shape(
        rf"(?:{_CUE})(?:{_FILLER}\n{{0,2}}|{_WHOM})"
        rf"(?P<value>(?:\(?\+|\()?\d{_GROUPS}{{6,14}}){_END}",
        _is_dialable,
    ),
)
