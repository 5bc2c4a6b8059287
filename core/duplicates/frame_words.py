"""Words that ask, join or are polite, and say little of what a question is about.

A measure for one pair cannot learn which words are common, so they are listed. In other languages
every word counts in full. Negations are left out, as they change the question.
"""

from db.text import searchable

_ENGLISH = """
a an the this that these those some any i im me my we us our you your he his she her it its they
them their one someone am is are was were be been do does did have has had can could may might must
shall should will would what whats which who when where why how and or but if so as than then there
about at by for from in into of on to with after before between during while
best good right correct proper main most way ways steps difference need want like know go
hello hi hey please kindly thanks thank sorry excuse bother quick question wondering wonder just
appreciate grateful mind ask help tell explain describe give understand
"""

_UKRAINIAN = """
я мені мене ми нам ти ви вас вам він вона вони це цей ця ці мій моя свій є бути був чи би б же
що як який яка яке які яким чином хто коли де чому навіщо скільки і й та а або але якщо щоб
в у на з із зі до для про від за по при під час після між
можна можу можете могли треба потрібно слід варто хочу хотів хотіла знати найкраще найкращий
правильно основні спосіб таке різниця привіт вітаю добрий доброго день дня будь ласка дякую
вибачте перепрошую питання запитання скажіть підкажіть розкажіть поясніть пояснити опишіть
допоможіть допомогти скажи підкажи розкажи поясни
"""

_ARABIC = """
أنا نحن أنت هو هي هم هذا هذه ذلك تلك الذي التي لي لك ما ماذا من متى أين لماذا كيف كيفية كم هل أي
و أو ثم لكن إذا لو أن إن في على إلى عن مع عند بعد قبل بين أثناء كان يكون يتم
يمكن يمكنني يمكنك يجب ينبغي أستطيع أريد أود أعرف معرفة أفضل طريقة الطريقة خطوات الفرق
مرحبا أهلا السلام عليكم فضلك سمحت رجاء أرجو شكرا عفوا لدي سؤال
أخبرني تخبرني اشرح تشرح ساعدني مساعدتي
"""

_CHINESE = """
我 我们 你 您 的 了 吗 呢 是 在 和 与 或 有 要 该 时 一个 一下 一些 这个 如果 关于
如何 怎么 怎样 怎么样 怎么办 什么 为什么 哪些 哪里 多少 是否 能否 能不能 可以 应该 应当 需要 才能
最好 最佳 正确 主要 方法 办法 步骤 区别 之间 想 知道 你好 您好 请 请问 请教 麻烦 谢谢 不好意思 打扰
问题 告诉 解释 介绍 说明 帮我 帮忙
"""

SPACED = searchable(_ENGLISH + _UKRAINIAN + _ARABIC).split()
UNSPACED = _CHINESE.split()
