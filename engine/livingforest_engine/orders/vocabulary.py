"""The words of the order language. Orders are read in both languages at once, and held in English."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from livingforest_engine import components as box
from livingforest_engine.orders.verbs import ORDERS, VERBS


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in text.split())


_VERBS = {verb: ORDERS[verb].spanish for verb in VERBS}
_OPENING_VERBS = {verb: entry.spanish for verb, entry in ORDERS.items() if entry.openings}
_KEYWORDS = _pairs("""
    safe=seguro risk=riesgo until=hasta covered=cubierto over=sobre max=máximo or=o and=y varans=varanos
    busts=solitarios off=no at=en turn=turno reveal=revelar confirm=confirmar autopilot=piloto
    sun=sol water=agua sprout=brote wind=viento flower=flor tree=árbol fire=fuego
""")
_ANIMALS = _pairs("""
    baboon=babuino bear=oso bee=abeja beetle=escarabajo boar=jabalí fawn=cervatillo fox=zorro goldfish=carpa
    hare=liebre hummingbird=colibrí lynx=lince owl=lechuza tanuki=tanuki weasel=comadreja spider=araña beaver=castor
    hippopotamus=hipopótamo hornedowl=búho meerkat=suricata raven=cuervo caterpillar=oruga coati=coatí
    flamingo=flamenco hedgehog=erizo horse=caballo raccoon=mapache axolotl=ajolote cockatoo=cacatúa toucan=tucán
    bat=murciélago butterfly=mariposa chimpanzee=chimpancé lemur=lémur ram=carnero squirrel=ardilla tortoise=tortuga
    wolf=lobo bull=toro cobra=cobra rooster=gallo crane=grulla eagle=águila frog=rana rhinoceros=rinoceronte
    salamander=salamandra woodpecker=carpintero marmot=marmota badger=tejón goat=cabra koala=koala
    platypus=ornitorrinco leopard=leopardo loris=loris crocodile=cocodrilo dolphin=delfín gorilla=gorila
    panther=pantera bison=bisonte chameleon=camaleón cricket=grillo panda=panda dog=perro elephant=elefante
    tapir=tapir stag=ciervo varan=varano
""")
_TREES = {name: "doble" if name == box.TWICE else _KEYWORDS[name[:-1]] + name[-1] for name in box.TREES}

# These are order words only straight after their verb. Anywhere else they are too common to tell anything.
PARTICLES = {"to": "a", "any": "cualquiera", "from": "de entre", "always": "siempre", "never": "nunca"}
PARTICLES_AFTER = {"move": ("to",), "steal": ("any",), "attract": ("from",), "ahead": ("always", "never")}

# The same, after a verb of the club.
CLUB_WORDS = _pairs("""
    join=aceptar decline=rechazar leave=abandonar start=empezar cancel=cancelar new=nueva scripts=programas on=sí off=no
""")

SPANISH = _VERBS | _KEYWORDS | _ANIMALS | _TREES
LANGUAGE_NAMES = _pairs("en=en english=en ingles=en es=es spanish=es espanol=es castellano=es")
TIME_UNITS = _pairs("""
    s=s m=m h=h hour=h hours=h hora=h horas=h d=d day=d days=d dia=d dias=d w=w week=w weeks=w semana=w semanas=w
""")

_UNSEEN_CATEGORIES = ("Mn", "Cf")  # accents, and marks of no width
_LONGEST_LIGATURE = 4  # letters; one that stands for a whole phrase would multiply a text's length


def fold(text: str) -> str:
    """Text without its case, accents, invisible marks or fancy spaces."""
    return (text if text.isascii() else "".join(map(_bare, text))).lower()


@lru_cache(maxsize=4096)
def _bare(character: str) -> str:
    """One at a time, since `normalize` sorts a run of accents in quadratic time."""
    parts = unicodedata.normalize("NFKD", character)
    bare = "".join(part for part in parts if unicodedata.category(part) not in _UNSEEN_CATEGORIES)
    return bare if len(bare) <= _LONGEST_LIGATURE else character


# Each folded word of either language, and the English word that it stands for.
MEANINGS = {fold(spanish): english for english, spanish in SPANISH.items()} | {
    word: word for word in (*SPANISH, *box.CELLS)
}


# With the particles and the verbs that only open a statement, for a word that is known to be part of an order.
SPANISH_IN_PLACE = SPANISH | PARTICLES | _OPENING_VERBS
MEANINGS_IN_PLACE = (
    MEANINGS
    | {spanish: english for english, spanish in PARTICLES.items()}
    | {fold(spanish).split()[0]: verb for verb, spanish in _OPENING_VERBS.items()}
)


def spellings_of(*meanings: str) -> list[str]:
    """Folded, in both languages."""
    return [spelling for spelling, meaning in MEANINGS.items() if meaning in meanings]


def one_slip_from(typed: str, words: Iterable[str]) -> str | None:
    """The first word that a folded one is with a letter added, dropped, changed or swapped."""
    return next((word for word in words if min(len(typed), len(word)) > 3 and _is_one_slip(typed, word)), None)


def _is_one_slip(typed: str, word: str) -> bool:
    if abs(len(typed) - len(word)) > 1:
        return False
    while typed and typed[0] == word[:1]:
        typed, word = typed[1:], word[1:]
    return typed[1:] in (word, word[1:]) or typed == word[1:] or typed == word[1::-1] + word[2:]


def near_misses(typed: str, wanted: "tuple[str, ...] | list[str]") -> list[str]:
    """Which of the wanted English words a folded word may have been meant as, spelt in the language nearest to it."""
    from difflib import get_close_matches  # only mistakes pay for this import

    spellings = {fold(SPANISH.get(word, word)): SPANISH.get(word, word) for word in wanted} | {w: w for w in wanted}
    begun = [spelling for spelling in spellings if len(typed) > 2 and spelling.startswith(typed)]
    found = begun or get_close_matches(typed[:30], spellings, n=1, cutoff=0.72)
    return list({MEANINGS[spelling]: spellings[spelling] for spelling in found}.values())
