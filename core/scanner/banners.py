"""Banner markings, caveats and the notices that go with them, in Latin letters."""

import re

from core.scanner.shapes import END, START, Match, Shape, after, before, cue

_LEVEL = "(?:TOP[ _-]?SECRET|SECRET|CONFIDENTIAL|RESTRICTED|UNCLASSIFIED|UNCLAS)"
_OWNER = "(?:(?:NATO|COSMIC|UK|EU) )"
_SHORT_LEVEL = "(?:TS|CTS|NS|NC|NR|NU|CUI|SBU|[SCU])"
_COUNTRIES = "(?-i:[A-Z]{3,4}|usa)(?:(?:, ?| AND | and )(?-i:[A-Z]{3,4}|fvey|gbr|aus|nzl)){0,30}"
_CONTROL = (
    f"(?:REL(?:EASABLE)?(?: TO)? {_COUNTRIES}|NOFORN|ORCON|PROPIN|RELIDO|IMCON|FOUO|FVEY|FEDCON"
    "|NOCON|LIMDIS|NODIS|EXDIS|COMINT|CNWDI|FISA|SCI|HCS|FRD|SBU|CUI|LES|REL|SAR|SI|TK|NF|OC|RD"
    "|SP(?=-)|FOR OFFICIAL USE ONLY)(?:-[A-Z]{1,12}){0,3}"
)
_ANY_CONTROL = r"(?:[A-Z][A-Z0-9-]{0,30}|20\d{6}|[25][05]X\d)"
_MORE = f"(?:(?: ?// ?|/)(?:(?i:{_CONTROL})|{_ANY_CONTROL}){END}){{0,12}}"
_FRAME = r"[ *#=_>|/\[\]()\"'-]{0,80}+"

_CLEARANCE_AFTER = re.compile(
    r"(?i:[^.\n]{0,24}?(?:clearance|cleared|eligib|poly|billet|investigation))"
)
_CLEARANCE_BEFORE = re.compile(
    cue(
        r"clearances?[^.\n]{0,24}|cleared (?:for|to|at)|(?:holds?|held|holding|have|has|had|get"
        r"|got|getting|renew|lose|lost|need|needs|requires?|for) (?:an?|my|his|her)(?: active)?"
    )
    + r" ?\Z"
)
_PLAYFUL = re.compile(
    r" (?:(?i:santa|recipes?|sauce|ingredients?|birthday|surprise|party|family|ballots?|admirer"
    r"|garden|handshake|menu|service(?! ?m[ae]))|(?:AREA|AGENT|ACCESS|PARKING)\b)"
)
_OTHER_CUI = re.compile(r" (?i:bono|prodest)|[ :=(]{1,3}C\d{7}")
_OTHER_CUI_BEFORE = re.compile("(?i:umls|concept unique identifier|under insulation)")


def _is_not_playful(match: Match) -> bool:
    return not _PLAYFUL.match(match.string, match.end("value"))


def _is_no_clearance(match: Match) -> bool:
    """People who served speak of their clearance by the name of its level."""
    if "//" in match[0]:
        return True
    rest = after(match)
    return not (
        _CLEARANCE_AFTER.match(rest)
        or _PLAYFUL.match(rest)
        or _CLEARANCE_BEFORE.search(before(match))
    )


def _is_banner(match: Match) -> bool:
    """With one slash, short names are everyday ones too: a C/Si ratio."""
    if "//" in match[0] or match[0].upper().startswith("TS/SCI"):
        return _is_no_clearance(match)
    if "NOFORN" in match[0].upper() or "FOUO" in match[0].upper():
        return True
    return match[0].isupper() and not match[0].startswith(("S/", "C/", "U/", "N"))


def _is_controlled_information(match: Match) -> bool:
    return not (_OTHER_CUI.match(after(match)) or _OTHER_CUI_BEFORE.search(before(match)))


SLASHED_BANNERS = (
    Shape(rf"\((?:{_SHORT_LEVEL}//[A-Z][A-Z0-9 ,/-]{{1,100}}|(?i:{_SHORT_LEVEL}//{_CONTROL}))\)"),
    Shape(rf"\((?:TS|[SCU])/(?:NF|OC|REL(?:(?: TO)? {_COUNTRIES})?)\)"),
    Shape(
        f"{START}(?i:{_OWNER}?(?:{_LEVEL}|{_SHORT_LEVEL}|CONTROLLED)(?: ?// ?|/){_CONTROL})"
        f"{END}{_MORE}",
        _is_banner,
    ),
    Shape(f"{START}{_OWNER}?(?:{_LEVEL}|CUI|TS|CONTROLLED) ?// ?{_ANY_CONTROL}{END}{_MORE}"),
)


CAPITAL_BANNERS = (
    Shape(
        f"{START}(?:{_OWNER}{_LEVEL}|TOP(?: {{1,3}}|-)SECRET)"
        f"(?: (?:ATOMAL|BOHEMIA|STRAP ?\\d?|UK EYES ONLY|NOFORN))?{END}",
        _is_no_clearance,
    ),
    Shape(f"{START}CUI{END}", _is_controlled_information),
    Shape(
        f"{START}(?:{_LEVEL}[ -])?(?:NOFORN|ORCON|PROPIN|RELIDO|LIMDIS|NODIS|EXDIS|CNWDI|FEDCON"
        f"|REL(?: TO)? (?=USA|NATO|FVEY){_COUNTRIES}|(?:[A-Z]{{2,3}}[/ ]){{1,5}}EYES ONLY"
        "(?<!YOUR EYES ONLY)(?<!MY EYES ONLY)"
        "|OFFICIAL(?: ?[-:—] ?| )SENSITIVE|OFFICIAL: Sensitive|(?:FORMERLY )?RESTRICTED DATA"
        "|CONTROLLED UNCLASSIFIED INFORMATION|SENSITIVE BUT UNCLASSIFIED|LAW ENFORCEMENT SENSITIVE"
        "|LIMITED DISTRIBUTION|NOT RELEASABLE TO FOREIGN NATIONALS|PROTECTED [BC]|VS-NfD"
        "|VS-VERTRAULICH|STRENG GEHEIM|(?:SECRET|CONFIDENTIEL)[ -]D[ÉE]FENSE|DIFFUSION RESTREINTE"
        f"|(?:RESTREINT|CONFIDENTIEL|SECRET) UE){END}"
    ),
    # A bare level is an everyday word, unless it stands as a stamp does.
    Shape(
        f"^{_FRAME}(?P<value>{_LEVEL}|CLASSIFIED|FVEY|GEHEIM)"
        f"(?:[.:]?{_FRAME}$|(?::| -| ?—) ?(?=[A-Z]))"
    ),
    Shape("^(?P<value>SECRET|CONFIDENTIAL) {1,80}[A-Z][a-z]", _is_not_playful),
    Shape(rf"(?:\[|\*\*\* ?|// ?)(?P<value>{_LEVEL})(?:\]| ?\*\*\*| ?//)"),
    Shape(rf"(?:^|[.:] )\((?P<value>{_LEVEL})\)"),
    Shape(
        cue(
            "marked|stamped|classified|classed|label?led|headed|says|said"
            "|(?:this|document|report|annex|brief|briefing|information) is"
        )
        + f"(?: as| at)? [\"']?(?P<value>{_LEVEL})(?<!UNCLASSIFIED){END}",
        _is_not_playful,
    ),
)

_AGENCIES = r"(?:the )?(?:u\.? ?s\.? |dod|department of defense|government)"

NOTICES = (
    Shape(
        "^[ *#]{0,80}+(?P<value>(?i:top secret|official sensitive|sensitive but unclassified"
        r"|controlled unclassified information|confidential|secret))[ *]{0,80}\n",
    ),
    Shape(
        cue(
            "noforn|fouo|for official use only|official-sensitive|declassify on(?= ?:| \\d| 25X)"
            "|derived from: multiple sources"
            "|distribution statement [b-fx]"
            f"|distribution (?:is )?(?:authori[sz]ed|limited) to(?= {_AGENCIES})"
        )
    ),
    Shape(f"{START}(?:(?:T O P {{1,3}})?S E C R E T|C O N F I D E N T I A L){END}"),
    Shape(r"^ {0,8}(?P<value>(?:DISTRIBUTION|Distribution) [B-F])[:.] (?=Distribution|Further)"),
    # "Rocks are classified by: grain, ..." is a list.
    Shape(
        r"(?:Classified [Bb]y|CLASSIFIED BY|^classified by|Controlled [Bb]y(?=:.{0,80}\n+CUI)) ?:"
    ),
    Shape(
        cue("classification|classification level|protective marking")
        + rf"\*{{0,2}} ?[:=][ *\"]{{0,4}}(?P<value>(?i:{_OWNER}?{_LEVEL})|OFFICIAL){END}",
        lambda match: match["value"] not in {"unclassified", "Unclassified", "restricted"},
    ),
)
