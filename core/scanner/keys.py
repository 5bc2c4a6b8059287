"""API keys, tokens, private keys and passwords."""

import re

from core.scanner.shapes import START, Match, Shape, before

_BODY = "[A-Za-z0-9_-]"
_PREFIXED = (
    rf"sk-{_BODY}{{20,400}}",  # OpenAI, Anthropic, OpenRouter, DeepSeek
    r"hf_[A-Za-z0-9]{30,400}",  # shorter ones are names in code, such as hf_AutoTokenizer
    r"(?:gsk|r8|npm|gh[pousr]|whsec|[sr]k_live|[sr]k_test|dop_v1)_[A-Za-z0-9]{16,400}",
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
# Each begins with its first letters, which are quicker to rule out.
_KEY_NAME = (
    "(?=[AEPSTaepst密])"
    "(?i:(?:api|access|secret|private|account|auth|subscription|encryption)[ _-]?key"
    "|secret|token|密钥)"
)
_PASSWORD_NAME = "(?=[PpПп密])(?i:pass(?:word|wd|phrase)|pwd|пароль|密码|密碼)"
# From a name to its value, in code, in JSON within JSON, and in bold type.
_IS = r"""(?:(?:\\?["']|\*\*)? {0,3}(?:=>|:=|[:=是为])| is:?)(?:\*\* )? {0,3}(?:\\?["'`])?"""
# It ends before a full stop, and before the next parameter of a URL.
_VALUE = r"(?:[-!#$%*+./0-9=?@A-Z^_a-z~]|&(?!\w{1,30}=))"
_KEY = f"(?P<value>{_VALUE}{{12,400}}(?<![.?]))"
_PASSWORD = f"(?P<value>{_VALUE}{{6,400}}(?<![.?]))"
_PLACEHOLDER = re.compile(
    r"(?i:your|placeholder|changeme|redacted|environ|getenv|\*{3}|\.{3}|[_-]here\Z|\A\$)"
)
_WORD = r"[a-z]{1,16}\d{0,3}"
_WORDS = re.compile(rf"{_WORD}(?:[-_.](?:{_WORD}|\d{{1,4}}[bkm]?))+", re.IGNORECASE)
# Tokens that open nothing: a tokenizer's, a list's next page, and the mark on a data set.
_OTHER_TOKEN = re.compile(r"(?i:(?<![a-z])(?:[be]os|pad|unk|sep|cls|mask|page|canary)[ _-]?token)")
_COUNTED = re.compile(r"\d+-[a-z]+|(?i:sha|aes|rsa|base|utf|argon|pbkdf)-?\d+[a-z]{0,2}")


def _is_issued(match: Match) -> bool:
    """An issued key is no row of words, such as `sk-learn-compatible-estimators`."""
    key = match[0]
    return not (_WORDS.fullmatch(key) and re.search("[-_].*[-_].*[-_]", key)) and (
        set(key[-16:]) not in ({"x"}, {"X"})
    )


def _stands_in(match: Match) -> bool:
    """Whether the value is code, a placeholder or a description."""
    value = match["value"]
    is_call = match.string.startswith(("(", "["), match.end())
    return bool(is_call or _PLACEHOLDER.search(value) or _COUNTED.fullmatch(value))


def _is_mixed(value: str) -> bool:
    return bool(re.search(r"\d", value) and re.search("[A-Za-z]", value))


def _is_key(match: Match) -> bool:
    value = match["value"]
    if _stands_in(match) or _OTHER_TOKEN.search(before(match, 8) + match[0][:5]):
        return False
    changes_case = len(re.findall("[a-z][A-Z]", value)) >= 5
    return (_is_mixed(value) or changes_case) and not _WORDS.fullmatch(value)


def _is_password(match: Match) -> bool:
    value = match["value"]
    if _stands_in(match) or value.lower().startswith("password"):
        return False
    return _is_mixed(value) or bool(re.search("[=:] ?[\"']|\\A://", match[0]))


KEYS = (
    Shape(f"{START}(?:{'|'.join(_PREFIXED)})", _is_issued),
    # The body stops at the next five dashes, so no stretch of the text is read for two blocks.
    Shape(
        _KEY_LINE.format("BEGIN")
        + rf"(?:(?:[^-]|-(?!----))*{_KEY_LINE.format('END')}|(?:\s{{1,4}}[A-Za-z0-9+/=]{{20,}})*)"
    ),
    Shape(f"{_KEY_NAME}{_IS}{_KEY}", _is_key),
    Shape(f"(?:[Bb]earer|Authorization: (?:Basic|Token)|--api-key|--token) {_KEY}", _is_key),
    Shape(f"[?&]key={_KEY}", _is_key),
    Shape(f"(?:{_PASSWORD_NAME}{_IS}|--password ){_PASSWORD}", _is_password),
    Shape(r"://[^\s:/@]{0,64}:(?P<value>[^\s/@<{]{3,128})@", _is_password),
)
