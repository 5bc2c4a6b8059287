"""API keys, tokens, private keys and passwords."""

import re

from core.scanner.shapes import START, Match, Shape

_BODY = "[A-Za-z0-9_-]"
_PREFIXED = (
    rf"sk-{_BODY}{{20,400}}",  # OpenAI, Anthropic, OpenRouter, DeepSeek
    r"(?:hf|gsk|r8|npm|gh[pousr]|whsec|[sr]k_live|[sr]k_test|dop_v1)_[A-Za-z0-9]{16,400}",
    r"(?:xai|pplx|csk)-[A-Za-z0-9]{24,400}",
    rf"(?:github_pat_|glpat-|nvapi-|pypi-AgE|tgp_v1_|GOCSPX-|ya29\.){_BODY}{{20,400}}",
    rf"(?:xox[abeprs]|xapp)-{_BODY}{{10,400}}",  # Slack
    r"hooks\.slack\.com/services/[A-Za-z0-9/]{20,400}",
    rf"AIza{_BODY}{{30,60}}",  # Google
    r"(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])",  # Amazon
    rf"SG\.{_BODY}{{20,30}}\.{_BODY}{{30,60}}",  # SendGrid
    rf"\d{{8,10}}:AA{_BODY}{{30,40}}",  # Telegram
    rf"eyJ{_BODY}{{8,400}}+\.eyJ{_BODY}{{4,4000}}+\.{_BODY}{{8,1000}}",  # JSON Web Token
)
_KEY_LINE = "-----{} [A-Z0-9 ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----"
_NAME = (
    "(?=[AEPSTaepstПп密])"  # the first letters, which are quicker to rule out
    r"(?i:(?:api|access|secret|private|account|auth|subscription|encryption)[ _-]?key"
    r"|secret|token|pass(?:word|wd|phrase)|pwd|пароль|密码|密碼|密钥)"
)
# It ends before a full stop, and before the next parameter of a URL.
_VALUE = r"(?P<value>(?:[-!#$%*+./0-9=?@A-Z^_a-z~]|&(?!\w{1,30}=)){6,400}(?<![.?]))"
_PLACEHOLDER = re.compile(
    r"(?i:your|placeholder|changeme|redacted|environ|getenv|\*{3}|\.{3}|[_-]here\Z|\A\$)"
)
_WORDS = re.compile(r"[a-z]{1,16}\d{0,3}(?:[-_.][a-z]{1,16}\d{0,3}|[-_.]\d{1,4})+", re.IGNORECASE)
_COUNTED = re.compile(r"\d+-[a-z]+|(?i:sha|aes|rsa|base|utf|argon|pbkdf)-?\d+[a-z]{0,2}")


def _is_issued(match: Match) -> bool:
    """An issued key is no row of words, such as `sk-learn-compatible-estimators`."""
    key = match[0]
    return not (_WORDS.fullmatch(key) and re.search("[-_].*[-_].*[-_]", key)) and (
        set(key[-16:]) not in ({"x"}, {"X"})
    )


def _is_secret(match: Match) -> bool:
    value = match["value"]
    is_call = match.string.startswith(("(", "["), match.end())
    if is_call or _PLACEHOLDER.search(value) or _COUNTED.fullmatch(value):
        return False
    mixed = re.search(r"\d", value) and re.search("[A-Za-z]", value)
    if re.match("(?i:pass|pwd)|пароль|密[码碼]|://", match[0]):
        quoted = re.search("[=:] ?[\"']", match[0]) or match[0].startswith("://")
        return bool(mixed or quoted) and not value.lower().startswith("password")
    changes_case = len(re.findall("[a-z][A-Z]", value)) >= 5
    return len(value) >= 12 and bool(mixed or changes_case) and not _WORDS.fullmatch(value)


KEYS = (
    Shape(f"{START}(?:{'|'.join(_PREFIXED)})", _is_issued),
    # The body stops at the next five dashes, so no stretch of the text is read for two blocks.
    Shape(
        _KEY_LINE.format("BEGIN")
        + rf"(?:(?:[^-]|-(?!----))*{_KEY_LINE.format('END')}|(?:\s{{1,4}}[A-Za-z0-9+/=]{{20,}})*)"
    ),
    Shape(
        rf"""{_NAME}(?:["']? {{0,3}}(?:=>|:=|[:=是为])| is:?) {{0,3}}["'`]?{_VALUE}""", _is_secret
    ),
    Shape(rf"(?:[Bb]earer|Authorization: (?:Basic|Token)) {_VALUE}", _is_secret),
    Shape(r"://[^\s:/@]{0,64}:(?P<value>[^\s/@<{]{3,128})@", _is_secret),
)
