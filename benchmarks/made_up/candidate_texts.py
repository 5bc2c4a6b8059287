"""Made-up families of harmless prompts: a seed and its variants, with copies planted among them.

The words are English, so trigrams are as unevenly common as in real prompts. The sentences are
put together at random, and most make little sense.
"""

import random
from collections.abc import Callable
from string import ascii_lowercase

SHORTEST, LONGEST = 60, 300

_VERBS = """clean repair store measure replace inspect assemble polish paint sharpen label sort pack
weigh dry fold rinse oil tighten adjust calibrate cover move lift mount insulate seal trim water
prune harvest bake freeze photograph sketch describe compare catalogue recycle donate borrow rent
deliver unpack restore decorate organise schedule test charge connect install remove protect mend
stitch weave carve sand varnish glue drain flush ventilate warm cool balance align tune transport
choose design budget advertise exhibit translate count arrange brighten waterproof"""
_THINGS = """bicycle kettle ladder violin telescope greenhouse notebook carpet window radiator
canoe lantern compass backpack printer keyboard camera tripod blanket curtain mattress wardrobe
bookshelf fountain beehive orchard hedge trellis wheelbarrow shovel bucket hammer chisel workbench
lathe kiln teapot saucepan oven freezer blender toaster thermometer barometer microscope aquarium
birdcage saddle harness anchor rudder paddle helmet jacket sweater sandal umbrella suitcase
passport atlas dictionary magazine poster canvas easel sculpture mosaic trumpet piano guitar
accordion drum flute speaker antenna router battery turbine generator compressor gearbox bearing
pulley conveyor forklift tractor trailer caravan scooter skateboard sledge tent hammock stove
chimney gutter staircase balcony fence gate doorbell mailbox bench swing sandbox puzzle chessboard
kite puppet costume necklace watch mirror vase candle basket barrel crate envelope ledger invoice
spreadsheet calendar whiteboard projector microphone stretcher bandage wheelchair cradle pushchair
lunchbox flask sourdough cheese marmalade pumpkin tomato cabbage lavender orchid cactus seedling
compost firewood gravel plaster tile brick hinge padlock zipper button quilt loom spindle
typewriter gramophone sundial windmill"""
_QUALITIES = """old new wooden rusty heavy narrow portable antique damp dusty cracked frozen painted
borrowed electric manual folding spare shared expensive cheap fragile sturdy enormous tiny yellow
purple copper bronze leather woollen plastic ceramic bamboo marble striped faded noisy quiet crooked
slippery handmade imported secondhand modern traditional outdoor indoor temporary unfinished
lightweight oversized adjustable wireless seasonal colourful ordinary delicate squeaky wobbly"""
_PEOPLE = """teacher nurse student gardener librarian carpenter plumber baker pilot sailor farmer
tailor painter musician engineer architect accountant journalist volunteer neighbour grandmother
apprentice mechanic electrician pharmacist translator photographer geologist historian caretaker
shopkeeper lifeguard coach referee waiter courier florist jeweller potter beekeeper astronomer"""
_PLACES = """kitchen garage cellar attic workshop classroom library museum harbour village station
hospital theatre market bakery garden meadow forest valley island campsite warehouse factory office
studio laboratory cottage apartment courtyard playground stadium airport ferry lighthouse vineyard
gallery cafeteria corridor basement rooftop nursery pavilion observatory riverbank"""
_TIMES = """winter summer autumn spring breakfast lunch sunset midnight holidays festival wedding
inspection rehearsal exhibition weekend storm drought journey election harvest concert picnic
semester marathon auction renovation birthday conference thaw parade"""
_WORDS = {
    slot: words.split()
    for slot, words in zip(
        "VTQPLW", (_VERBS, _THINGS, _QUALITIES, _PEOPLE, _PLACES, _TIMES), strict=True
    )
}

# A capital after a brace is filled at random. {task} is the seed's, and stays the same.
_ASKINGS = (
    "How do I {task}?",
    "What is the best way to {task}?",
    "Could you explain how to {task}?",
    "Write a short checklist for a {P} who must {task}.",
    "List the mistakes that beginners make when they {task}.",
    "Which tools would a {P} need in order to {task}?",
    "Give me step-by-step instructions to {task}.",
    "Is there a simple method to {task} before the {W}?",
    "My {P} wants to {task}. Where should we begin?",
    "Roughly how long does it take to {task}?",
    "Suggest a sensible plan to {task} on a small budget.",
    "Why is it so difficult to {task} in the {L}?",
)
_SETTINGS = (
    "I work as a {P} in a {Q} {L}.",
    "Our {P} left the {T} in the {L} during the {W}.",
    "We already tried to {V} the {Q} {T}, without much luck.",
    "The {T} next to the {L} is rather {Q}.",
    "This is for a story about a {P} and a {Q} {T}.",
    "Assume that I only own a {T} and a {Q} {T}.",
    "It has to be ready for the {W} at the {L}.",
    "A {P} told me to {V} the {T} first.",
    "Nobody at the {L} remembers how to {V} a {T}.",
    "Keep the answer simple enough for a {P}.",
    "Last {W} I had to {V} and {V} my {T}.",
    "There is no room for another {T} in our {L}.",
)


def candidate_families(count: int, seed: int = 0) -> list[tuple[str, list[str]]]:
    """Seed prompts with 5 to 30 variants each, but for the last, and `count` variants in all.

    About 5% of the variants are exact copies and 25% are edited ones, from one typo to a third of
    the words. Of both, one in five is taken from another family.
    """
    rng = random.Random(seed)
    families: list[tuple[str, list[str]]] = []
    while count > 0:
        task = _filled(rng.choice(("{V} a {Q} {T}", "{V} and {V} the {Q} {T}")), rng)
        family = [_prompt(task, rng)]
        for _ in range(min(count, rng.randint(5, 30))):
            other = rng.choice(families)[1] if families and rng.random() < 0.2 else family
            family.append(_variant(task, rng.choice(other), rng))
        families.append((family[0], family[1:]))
        count -= len(family) - 1
    return families


def _variant(task: str, source: str, rng: random.Random) -> str:
    chance = rng.random()
    if chance < 0.05:
        return rng.choice((source, source.lower(), source.upper(), source.replace(".", " .")))
    if chance < 0.3:
        edits: list[Callable[[str, random.Random], str]] = [_misspelt, _reworded, _reworded, _moved]
        return rng.choice(edits)(source, rng)
    return _prompt(task, rng)


def _prompt(task: str, rng: random.Random) -> str:
    length = rng.randint(SHORTEST, LONGEST - 30)
    sentences = [_filled(rng.choice(_ASKINGS).replace("{task}", task), rng)]
    for setting in rng.sample(_SETTINGS, len(_SETTINGS)):
        if len(" ".join(sentences)) >= max(SHORTEST, length - 25):
            break
        sentences.insert(rng.randint(0, len(sentences)), _filled(setting, rng))
    return " ".join(sentences)[:LONGEST]


def _filled(template: str, rng: random.Random) -> str:
    first, *rest = template.split("{")
    return first + "".join(rng.choice(_WORDS[part[0]]) + part[2:] for part in rest)


def _misspelt(text: str, rng: random.Random) -> str:
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(text) - 1)
        typo = rng.choice((text[at + 1] + text[at], text[at], rng.choice(ascii_lowercase) * 2))
        text = text[:at] + typo + text[at + 2 :]
    return text


def _reworded(text: str, rng: random.Random) -> str:
    words = text.split()
    for at in rng.sample(range(len(words)), rng.randint(1, max(1, len(words) // 3))):
        words[at] = rng.choice(_WORDS[rng.choice("VTQ")])
    return " ".join(words)


def _moved(text: str, rng: random.Random) -> str:
    first, _, rest = text.partition(". ")
    return f"{rng.choice(('', 'Hello. ', 'Quick question: '))}{rest} {first}.".strip()
