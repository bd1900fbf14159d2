"""Cards, trees, elements, moves and figures in words."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, tzinfo

from livingforest_engine import components as box
from livingforest_engine.language import N_, _, current_language, ngettext
from livingforest_engine.orders.openings import phrased_in
from livingforest_engine.orders.verbatim import words_in
from livingforest_engine.orders.verbs import ORDERS, VERBS
from livingforest_engine.orders.vocabulary import CLUB_WORDS, SPANISH_IN_PLACE

# Controls, line breaks, lone surrogates and the marks that reorder text.
_UNSAFE_CATEGORIES = frozenset(("Cc", "Cs", "Zl", "Zp"))
_BIDI_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def plain(text: str) -> str:
    """Someone's own text on one line, with nothing that a terminal or a header would act on."""
    if text.isprintable():
        return text
    return "".join(" " if unicodedata.category(c) in _UNSAFE_CATEGORIES or c in _BIDI_CONTROLS else c for c in text)


def word(name: str) -> str:
    """A word of the order language: a verb, card, tree, element or tile kind."""
    return SPANISH_IN_PLACE.get(name, name) if current_language() == "es" else name


def order(text: object) -> str:
    """A move or an order, given in English, as this player would type it."""
    return "; ".join(_one_order(" ".join(part.split())) for part in str(text).split(";"))


def _one_order(text: str) -> str:
    if not (phrased := phrased_in(text)):
        # Anywhere but at the start, a verb such as `cards` is an ordinary word.
        return " ".join(each if each in ORDERS and each not in VERBS else word(each) for each in text.split())
    if phrased.language == "es" or current_language() != "es":
        return text
    # The rest is the player's own, even a name such as "wolf".
    rest = text.partition(phrased.opening)[2].strip()
    if phrased.verb in ("quiet", "title") and rest == "off":
        rest = word(rest)
    elif phrased.verb in ("ratings", "script", "season"):
        first, space, more = rest.partition(" ")
        rest = CLUB_WORDS.get(first, first) + space + more
    elif phrased.verb == "replace":
        rest = " ".join("por" if each == "with" else each for each in words_in(rest))
    return f"{word(phrased.verb)} {rest}".strip()


def listing(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def words(names: Iterable[str]) -> str:
    return listing(map(word, names))


def together(items: Sequence[str]) -> str:
    return _("{first} and {last}", first=listing(items[:-1]), last=items[-1]) if len(items) > 1 else listing(items)


def either(items: Sequence[str]) -> str:
    return _("{first} or {last}", first=listing(items[:-1]), last=items[-1]) if len(items) > 1 else listing(items)


def player(players: Sequence[str], seat: int) -> str:
    return plain(players[seat]) if seat < len(players) else _("seat {seat}", seat=seat)


def member(name: str, is_script: bool | None) -> str:
    return f"{plain(name)} ({_('script')})" if is_script else plain(name)


def amounts(totals: Mapping[str, int]) -> str:
    """Elements, tiles or scores, as in "sun 2, water 0"."""
    return listing(f"{word(name)} {amount}" for name, amount in totals.items())


def gives(elements: Sequence[int]) -> str:
    return amounts({name: amount for name, amount in zip(box.ELEMENTS, elements, strict=True) if amount})


def symbol(name: str) -> str:
    """The card's solitary or gregarious symbol, or nothing."""
    return {1: _("solitary"), -1: _("gregarious"), 0: ""}[box.CARDS[name].solitary]


def marked(name: str) -> str:
    """A card with ! if it is solitary and + if it is gregarious."""
    return word(name) + {1: "!", -1: "+", 0: ""}[box.CARDS[name].solitary]


def cards(names: Iterable[str]) -> str:
    return listing(map(marked, names))


def counted(names: Iterable[str]) -> str:
    """A pile of marked cards, with copies counted."""
    pile = sorted(map(marked, names))
    return listing(card if pile.count(card) == 1 else f"{card} x{pile.count(card)}" for card in dict.fromkeys(pile))


def card_effect(name: str) -> str:
    return listing(filter(None, (gives(box.CARDS[name].elements), symbol(name))))


def tree_effect(name: str) -> str:
    return _("the same action twice") if name == box.TWICE else gives(box.TREES[name].elements)


def priced(names: Iterable[str]) -> str:
    """Cards or trees with their costs, cheapest first."""
    costs = sorted(((box.CARDS.get(name) or box.TREES[name]).cost, word(name)) for name in names)
    return listing(f"{name} ({cost})" for cost, name in costs)


def by_cost(cards: Iterable[str]) -> list[str]:
    return sorted(cards, key=lambda name: (box.CARDS[name].cost, word(name)))


def fragments(count: int) -> str:
    return ngettext("{n} Fragment", "{n} Fragments", count)


def varans(count: int) -> str:
    return ngettext("{n} Varan", "{n} Varans", count)


def rock_bonus(rock: int) -> str:
    bonus = box.ROCK_BONUSES[rock]
    return fragments(1) if bonus == "fragment" else word(bonus)


def bonus_actions(bonus: Mapping[str, int]) -> str:
    return either([f"{word(verb)} +{extra}" if extra else word(verb) for verb, extra in bonus.items()])


def corner_bonus(corner: box.Corner) -> str:
    parts = (fragments(corner.fragments) if corner.fragments else "", bonus_actions(corner.bonus))
    return together([part for part in parts if part])


def forest_line(line: box.ForestLine) -> str:
    """What a full row or column gives."""
    gift = f"{word(box.ELEMENTS[line.element])} +{line.amount}"
    if line.name in box.ROWS:
        return _("row {name}: {gift}", name=line.name, gift=gift)
    return _("column {name}: {gift}", name=line.name, gift=gift)


def percent(chance: float) -> str:
    """Only a certainty reads 0% or 100%."""
    rounded = round(chance * 100)
    return f"{min(max(rounded, 1), 99) if 0 < chance < 1 else rounded}%"


def moment(rfc3339: str, zone: tzinfo | None = UTC) -> str:
    """One of the service's times on a zone's clocks, or with None on this machine's."""
    return f"{datetime.fromisoformat(rfc3339).astimezone(zone):%Y-%m-%d %H:%M %Z}"


def day(rfc3339: str, zone: tzinfo | None = UTC) -> str:
    return moment(rfc3339, zone).split()[0]


def fires(values: Sequence[int]) -> str:
    """How many, and their sizes, since either alone reads as the other."""
    return ngettext("{n} Fire ({sizes})", "{n} Fires ({sizes})", len(values), sizes="+".join(map(str, values)))


def scores(by_kind: Mapping[str, int]) -> str:
    """High ones, which need no singular."""
    worded = {"tree": N_("{n} trees"), "fire": N_("{n} Fires"), "flower": N_("{n} flowers")}
    return together([_(worded[kind], n=score) for kind, score in by_kind.items()])


def span(seconds: float) -> str:
    """Rounded down, so that nobody counts on time that they lack."""
    days, hours, minutes = int(seconds // 86400), int(seconds // 3600), int(seconds // 60)
    if days:
        rest = [span(hours % 24 * 3600)] if hours % 24 else []
        return together([ngettext("{n} day", "{n} days", days), *rest])
    if hours > 1 or seconds == 3600:
        return ngettext("{n} hour", "{n} hours", hours)
    if minutes:
        return ngettext("{n} minute", "{n} minutes", minutes)
    return ngettext("{n} second", "{n} seconds", int(seconds))


def time_left(rfc3339: str, now: float) -> str:
    seconds = datetime.fromisoformat(rfc3339).timestamp() - now
    if seconds < 60:
        return _("under a minute left") if seconds > 0 else _("no time left")
    return _("{span} left", span=span(seconds))


def play_by(rfc3339: str, zone: tzinfo | None, now: float) -> str:
    return _("Play by {moment} ({left}).", moment=moment(rfc3339, zone), left=time_left(rfc3339, now))
