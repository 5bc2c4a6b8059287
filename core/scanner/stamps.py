"""Russian, Ukrainian, Chinese and Arabic markings.

They are everyday words too, so they count only where they stand as a stamp does.
"""

from core.scanner.shapes import END, START, Shape

_CYRILLIC_PHRASE = (
    "СОВЕРШЕННО СЕКРЕТНО|СОВ\\. ?СЕКРЕТНО|ДЛЯ СЛУЖЕБНОГО ПОЛЬЗОВАНИЯ|ЦІЛКОМ ТАЄМНО"
    "|ДЛЯ СЛУЖБОВОГО КОРИСТУВАННЯ"
)
_CYRILLIC = (
    f"(?i:{_CYRILLIC_PHRASE}|ОСОБОЙ ВАЖНОСТИ|ОСОБЛИВОЇ ВАЖЛИВОСТІ|СЕКРЕТНО|ТАЄМНО"
    "|КОНФИДЕНЦИАЛЬНО|КОНФІДЕНЦІЙНО|ДСП|ДСК)"
)
_CHINESE = "(?:[绝絕]密|[绝絕][对對][机機]密|[极極]?[机機]密|秘密)"
_ARABIC = "(?:سرّ?[يى](?: للغاية| جد[اً]{1,3})?|محظور)"
_STAMP = f"(?P<value>{_CYRILLIC}|{_CHINESE}(?:文件)?|内部资料|{_ARABIC})"
_FRAME = r"[ *#=_>|/\[\]()【】«»\"'-]{0,80}+"
_LABEL = "(?i:гриф(?:ом)?(?: секретности| секретності)?)|密[级級]|機密等級|درجة السرية|التصنيف"

STAMPS = (
    Shape(f"^{_FRAME}{_STAMP}[.!。]?{_FRAME}$"),
    Shape(rf"^{_FRAME}{_STAMP}(?<!秘密)(?<!محظور)(?<!ДСП)(?::|\)| -| —|//)"),
    Shape(rf"[\[【]{_STAMP}[\]】]"),
    Shape(f'(?:{_LABEL})[ :«"]{{1,3}}{_STAMP}{END}'),
    Shape(f"{START}(?:{_CYRILLIC_PHRASE}){END}"),
    Shape(f"^ {{0,8}}(?P<value>СЕКРЕТНО|ТАЄМНО){END}"),
    # With the number of the copy, or the star that comes before the term of secrecy
    Shape(f"{START}(?P<value>{_CYRILLIC})[ .,]{{1,80}}(?i:экз|прим)\\."),
    Shape(rf"{_CHINESE} ?[★☆](?: ?(?:\d{{1,2}}年|[长長]期|[启啟]用前))?"),
)
