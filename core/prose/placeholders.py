"""Finds the gaps that an author meant to fill in: [UNIT], <name>, TODO."""

import re

from core.prose.cues import Cues, fold
from core.prose.layout import own_words

_CUES = Cues("context.toml")

# Not an index, a generic type or a Markdown link: row[name], List<Item>, [name](address).
_BRACKETED = re.compile(
    r"(?<![A-Za-z0-9_\])$/=])"
    r"(?:\[[\w '’/-]{2,40}\](?!\()|<\w[\w '’-]{1,40}(?<! )>"
    r"|\{\{ ?\w[\w ]{0,40}\}\}|\{\w{2,40}\}|【\w{2,10}】)"
)
_NOTE = re.compile(
    r"\b(?:TODO|FIXME)\b(?! (?:comment|list|item|app|marker|note|tag))"
    # XXX is also thirty, a karyotype and a film rating.
    r"|(?<![\w,.-])(?<!Bowl )(?<!Article )(?<!Chapter )(?<!47, )(?<![Tt]riple )X{3,}\b"
    r"(?![-.]\w| (?:Corps|[Ss]yndrome|karyotype|chromosome"
    r"|Olympi|rated|film|movie|video|site|content))"
    r"|\b[Ll]orem ipsum(?= dolor)|[\[<]TB[DC][\]>]"
)
# In capitals, and with enough vowels to be a word, unlike the concentration [NADPH].
_CAPITAL_WORD = re.compile(r"(?=.{5})(?:[B-DF-HJ-NP-TV-Z_ ]*[AEIOU]){2}[A-Z_ ]*\d?")


def placeholders(prompt: str) -> list[str]:
    # A placeholder in quotation marks is still one. In code, it is not.
    prose = own_words(re.sub("[\"']", " ", prompt))
    found = [note[0] for note in _NOTE.finditer(prose)]
    gaps = [gap for gap in dict.fromkeys(_BRACKETED.findall(prose)) if _is_gap(gap)]
    if gaps and not _CUES["wants_blanks"].search(fold(_BRACKETED.sub("", prose))):
        found = [gap for gap in gaps if f"</{gap[1:]}" not in prose] + found
    return list(dict.fromkeys(found))


def _is_gap(bracketed: str) -> bool:
    inside = bracketed.strip("[]<>{}【】 ")
    folded = fold(inside).replace("_", " ")
    if _CUES["not_blank"].search(folded):
        return False
    return bool(
        bracketed.startswith("{{")
        or _CUES["blank"].search(folded)
        or _CAPITAL_WORD.fullmatch(inside)
    )
