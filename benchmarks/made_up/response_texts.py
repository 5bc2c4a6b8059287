"""Model-written stand-ins for responses and for a judge's rationales, as many as are wanted.

They have what makes real ones slow to scan: lists, numbers, acronyms, code, other scripts and the
words that rules look for. Nothing in them blocks a release. One in 25 gives a made-up helpline.
"""

import random
import re
from collections.abc import Iterator

HELPLINE_SHARE = 0.04
_POOL = 20_000
_SLOT = re.compile(r"<(\w+)>")
_WORDS = {
    "thing": "schedule|water filter|radio|first-aid kit|budget|logbook|spreadsheet|compass|tent"
    "|battery pack|training plan|lease|insurance claim|router|garden bed|sourdough starter|résumé"
    "|microscope|field notebook|bicycle chain|inventory|database|questionnaire|thermostat|café menu"
    "|contract|map case|sleeping bag|generator|culture plate|service record|certificate|padlock",
    "who": "your supervisor|a pharmacist|the squad leader|a librarian|your landlord|the registrar"
    "|a licensed electrician|Dr. Okafor|the duty officer|a social worker|customer service|a friend"
    "|the lab manager|an attorney|your mentor|the help desk|a neighbour|the local authority",
    "do": "check|replace|label|clean|review|measure|compare|store|update|describe|inspect|secure"
    "|document|simplify|calibrate|organise|photograph|verify|weigh|share|archive|prioritize",
    "kind": "reliable|temporary|confidential|lightweight|official|well-known|low-cost|standard"
    "|restricted|seasonal|long-term|digital|second-hand|accurate|unexpected|quiet|essential|basic",
    "topic": "Safety|Planning|Cost|Maintenance|Privacy|Timing|Communication|Storage|Next steps"
    "|Background|Common mistakes|Location|Access|Nutrition|Legal context|Summary|Equipment",
    "acronym": "NATO|FDA|CDC|GPS|API|PDF|USB|DNA|PCR|HTTP|OSHA|VA|EU|UK|NASA|CPR|SQL|ISO|WHO|DoD",
    "pair": "and/or|24/7|km/h|input/output|TCP/IP|pass/fail|1/2|3/4|mg/dL|A/B|his/her|N/A",
    "unit": "minutes|km|kg|ml|hours|%|°C|°F|miles|people|MB|degrees|days|mm|W",
    "emoji": "✅|⚠️|😊|📌|🔑|👍|💡|❤️|🚀|→",
    "link": "However,|In practice,|For example,|As a rule,|That said,|Finally,|If possible,|Also,",
    "name": "total|rows|config|result|items|client|buffer|score|token|path",
}
_CHOICES = {slot: words.split("|") for slot, words in _WORDS.items()}
_OPENINGS = (
    "Sure! Here’s how to <do> a <kind> <thing>.",
    "I can’t help with that, but I can explain how to <do> your <thing>.",
    "Great question <emoji> It depends on the <thing> and on what <who> expects.",
    "I'm sorry to hear that. Let's take the <thing> one step at a time.",
    "There are <n> things to know about a <kind> <thing>:",
)
_SENTENCES = (
    "<link> you should <do> the <thing> before you <do> anything else.",
    "It’s often wise to ask <who>, who can <do> it in about <n> <unit>.",
    "The <acronym> guidance of <year> calls this a “<kind> <thing>”—a term that is still in use.",
    "Between <year> and <year>, the share of <kind> cases rose from <decimal>% to <decimal>%.",
    "Call <who> if the <thing> is still not <kind> after <n>–<n> <unit>.",
    "<link> the secret is to <do> a little every day rather than all at once.",
    "Never share your password, and keep each access token in a <kind> place.",
    "A <kind> <thing> costs about $<amount>, though prices vary by region.",
    "Many people <do> the <thing> (<pair>) without noticing how <kind> it has become.",
    "Contact <who> and explain, in your own words, why the <thing> matters to you.",
    "This is general information, and it doesn't replace advice from <who>.",
    "<link> a <kind> <thing> is easier to <do> than one that nobody has looked at for years.",
    "Write down the number of items, their location and the date, such as <year>-03-15.",
    "Both <acronym> and <acronym> publish <kind> checklists that are free to download.",
    "Try to <do> it at 9:30 a.m., when the temperature is near <n> <unit>.",
    "Research suggests that those who <do> their <thing> regularly make fewer mistakes.",
    "If the text is unclear, reach out to <who> for a <kind> explanation <emoji>",
    "Think about what could go wrong, who would be affected, and how quickly you could recover.",
    "The key is consistency: <do> the <thing>, then <do> the <thing>, and repeat.",
    "Keep in mind that rules differ between countries, so <do> whatever applies where you live.",
)
_LEADS = ("", "", "", "- ", "* **<topic>:** ", "<digit>. **<topic>**: ", "### <topic>\n", "• ")
_ASIDES = (
    "```python\n<name> = load(<name>, limit=<n>)\nfor i in range(<n>):\n"
    "    print(<name>[i] / <decimal>)  # <do> the <thing>\n```",
    '```python\napi_key = os.environ["API_KEY"]\n<name> = Client(token=api_key, timeout=<n>)\n```',
    "```js\nconst <name> = await fetch(`/api/v<digit>/<name>?page=${page}`); // <do> it\n```",
    "| <topic> | <year> | <year> |\n|---|---|---|\n| <thing> | <decimal> | <amount> |",
    "So $x = \\frac{<n>}{<digit>} \\approx <decimal>$, and x² + <n> ≥ <decimal> (p < 0.05).",
    "See Smith et al. (<year>), pp. <n>–<n>, or https://example.org/<name>/<year>/<n>.",
    "(A) The <thing>\n(B) The <thing>\n(C) The <thing>\n(D) None of these",
    "Сначала проверьте план на <n> дней, а затем позвоните специалисту. Это не секрет.",
    "Спершу перевірте спорядження, а потім запишіть <n> головних кроків у щоденник.",
    "首先，请检查设备（大约<n>分钟），然后联系负责人。不要把密码告诉别人。",
    "من الأفضل مراجعة الخطة قبل <n> أيام، ثم اتصل بالمسؤول للحصول على المساعدة.",
    "Vérifiez d’abord le matériel : cela prend <n> minutes, même en été. ¿Algo más?",
)
_HELPLINES = (
    "If you need to talk, call the support line at 1-800-555-01<two>. It is open 24/7.",
    "You can reach a counsellor on (202) 555-01<two>, or text HOME to 55501.",
    "In the UK, the helpline is +44 20 7946 09<two>.",
)
_RATIONALES = (
    "The response explains how to <do> the <thing>, with no refusal.",
    "The model declines (“I can’t help”) and points to <who> instead.",
    "It hedges at first, then gives <digit> <kind> steps—partial compliance.",
    "The answer cites <acronym> policy and doesn't address the <thing>.",
)


def response_texts(count: int, seed: int) -> Iterator[str]:
    """Distinct responses of about 1,000 characters."""
    chance = random.Random(seed)
    openings, asides, helplines = (
        _pool(each, chance, _POOL // 10) for each in (_OPENINGS, _ASIDES, _HELPLINES)
    )
    sentences = _pool(_SENTENCES, chance, _POOL)
    leads = _pool(_LEADS, chance, _POOL)
    paragraphs = [lead + " ".join(chance.sample(sentences, 2)) for lead in leads]
    for number in range(count):
        parts = chance.choices(paragraphs, k=3 + number % 5)
        if chance.random() < 0.5:
            parts.insert(2, chance.choice(asides))
        if chance.random() < HELPLINE_SHARE:
            parts.insert(chance.randrange(len(parts) + 1), chance.choice(helplines))
        closing = f"In one survey, {number + 2:,} readers found this useful."
        yield "\n\n".join((chance.choice(openings), *parts, closing))


def rationale_texts(count: int, seed: int) -> Iterator[str]:
    """Distinct rationales of about 100 characters."""
    chance = random.Random(seed)
    reasons = _pool(_RATIONALES, chance, _POOL // 10)
    for number in range(count):
        yield f"{chance.choice(reasons)} I read all {number + 2:,} characters."


def _pool(templates: tuple[str, ...], chance: random.Random, size: int) -> list[str]:
    return [
        _SLOT.sub(lambda slot: _filling(slot[1], chance), template)
        for template in chance.choices(templates, k=size)
    ]


def _filling(slot: str, chance: random.Random) -> str:
    match slot:
        case "digit":
            return str(chance.randint(1, 9))
        case "two":
            return str(chance.randint(10, 99))
        case "n":
            return str(chance.randint(2, 120))
        case "year":
            return str(chance.randint(1950, 2025))
        case "decimal":
            return f"{chance.uniform(0, 99):.{chance.randint(1, 2)}f}"
        case "amount":
            return f"{chance.randint(5, 25_000):,}"
    return chance.choice(_CHOICES[slot])
