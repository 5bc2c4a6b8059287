"""Social security numbers and military service numbers."""

from core.scanner.lookalikes import has_unit, is_date_or_amount, stands_for_itself
from core.scanner.shapes import NUMBER_END, NUMBER_START, SAME_SENTENCE, START, Match, Shape, cue

_SOCIAL_SECURITY = cue(r"ssa?n|s\.s\.n|ss ?#|social[-_ ]?security(?:number)?|soc\.? sec|my social")

# Numbers that are never issued count too: a mistyped one is still nearly somebody's.
SOCIAL_SECURITY_NUMBERS = (
    Shape(rf"{NUMBER_START}\d{{3}}( - |[- ])\d\d\1\d{{4}}{NUMBER_END}", stands_for_itself),
    Shape(
        rf"(?:{_SOCIAL_SECURITY}|社会?安全号|社[會会]安全號|الضمان الاجتماعي){SAME_SENTENCE}"
        rf"(?<![$€£])(?P<value>\d{{3}}[-. ]?\d\d[-. ]?\d{{4}}){NUMBER_END}",
        lambda match: not (has_unit(match) or is_date_or_amount(match["value"])),
    ),
    Shape(rf"(?P<value>{NUMBER_START}\d{{9}}) \({_SOCIAL_SECURITY}"),
    Shape(
        rf"(?i:last (?:4|four)(?: digits)? of (?:\w{{1,5}} )?){_SOCIAL_SECURITY}{SAME_SENTENCE}"
        rf"(?P<value>\d{{4}}){NUMBER_END}"
    ),
    Shape(rf"{START}(?:[Xx]{{3}}-[Xx]{{2}}|\*{{3}}-\*\*)-\d{{4}}{NUMBER_END}"),
)

_NUMBER = r"[ _]?(?:number|num|nbr|no|#)"
_SERVICE = cue(
    r"edi-?pi|dod[ _-]?id(?:entification)?|pmkeys|(?:military|army|cac|defen[cs]e)[ _]id"
    rf"|(?<!customer )(?:service|svc\.?){_NUMBER}"
    rf"|(?:dod|dod benefits|cac|army|navy|raf|regimental|regt|military|jpa|personnel){_NUMBER}"
    rf"|(?:army|military|navy) serial{_NUMBER}|personenkennziffer|matricule"
    "|(?:личный|особистий) номер|номер жетон[ау]"
    "|військов(?:ий|ого) квит(?:ок|ка)|военн(?:ый|ого) билета?"
)
_SERVICE_UNSPACED = "[军軍]官[证證]|士兵[证證]|[军軍]人[编編][号號]|兵籍[号號]|رقمي? العسكري"
_SERVICE_VALUE = (
    rf"(?P<value>{START}(?:[A-ZА-ЯІ]{{1,2}}[-/ ]?)?(?<![$€£])\d(?:[- ]?\d){{5,11}}[A-Z]?)"
    + NUMBER_END
)


def _is_service_number(match: Match) -> bool:
    is_dated = "expire" in match[0] or "dated" in match[0]
    return not (is_dated or is_date_or_amount(match["value"]) or has_unit(match))


SERVICE_NUMBERS = (
    Shape(f"(?:{_SERVICE}|{_SERVICE_UNSPACED}){SAME_SENTENCE}{_SERVICE_VALUE}", _is_service_number),
    Shape(rf"{START}(?i:edipi|dodid)(?P<value>\d{{10}}){NUMBER_END}"),
    Shape(rf"{_SERVICE_VALUE} (?:\(|is (?:my|his|her) ){_SERVICE}", _is_service_number),
    # The name on an access card's certificate ends with the DoD ID.
    Shape(rf"{START}[A-Z]{{2,30}}(?:\.[A-Z]{{1,30}}){{1,3}}\.(?P<value>\d{{10}}){NUMBER_END}"),
)
