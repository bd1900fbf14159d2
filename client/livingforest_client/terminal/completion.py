"""What Tab offers at the prompt: the words that continue a legal move, and those of the longer orders."""

import re
from collections.abc import Iterable, Sequence

from livingforest_engine import components as box
from livingforest_engine.orders.verbs import (
    ACTION_VERBS,
    DRAWING_VERBS,
    GAME_VERBS,
    ORDERS,
    STANDING_VERBS,
)
from livingforest_engine.orders.vocabulary import MEANINGS_IN_PLACE, fold
from livingforest_engine.text import names


def _offered(verbs: Iterable[str]) -> list[str]:
    return [order for verb in verbs if ORDERS[verb].is_prompted for order in (verb, *ORDERS[verb].phrases)]


_LONGER_DRAWS = [phrase for verb in DRAWING_VERBS for phrase in ORDERS[verb].phrases]
_ALWAYS = _offered(verb for verb in ORDERS if verb not in GAME_VERBS)
_PLANNED = _offered(ACTION_VERBS)


def completions(
    before: str, begun: str, moves: Sequence[str], commands: Iterable[str], cards: Sequence[str]
) -> list[str]:
    """The words that can follow `before` and that start as `begun` does, whatever its case and accents.

    `moves` are the legal ones, and `cards` those in the reserve, for plans.
    """
    words = [MEANINGS_IN_PLACE.get(word, word) for word in re.findall(r";|[^\s;,]+", fold(before))]
    orders = _orders(words, moves, cards)
    starts = [at + 1 for at, word in enumerate(words) if word in (";", "or", *STANDING_VERBS)]
    typed = words[max(starts, default=0) :]
    if typed[:1] == ["attract"]:  # A set of cards is listed in one order only, and may be typed in any.
        named, sets = set(typed) - {"from"}, [order for order in orders if order[0] == "attract"]
        following = {w for order in sets if named <= set(order) for w in order if w not in typed}
    else:
        following = {order[len(typed)] for order in orders if order[:-1][: len(typed)] == typed}
    offered = {names.word(word) for word in following} | set(() if words else commands)
    return sorted(word for word in offered if fold(word).startswith(fold(begun)))


def _orders(words: Sequence[str], moves: Sequence[str], cards: Sequence[str]) -> list[list[str]]:
    if opener := next((word for word in reversed(words) if word in STANDING_VERBS), None):
        orders = [*_LONGER_DRAWS, *ORDERS[opener].after.get(opener, ["off"])]
        if opener == "plan":
            orders += [*_PLANNED, "ahead", " ".join(["attract", *cards])]
            orders += [f"plant {tree} {cell}" for tree in box.TREES for cell in box.CELLS if cell != box.START_CELL]
    else:
        orders = [*moves, *_ALWAYS, *(_LONGER_DRAWS if "draw" in moves else ())]
        legal = {move.split()[0] for move in moves}
        orders += [phrase for verb in ACTION_VERBS if verb in legal for phrase in ORDERS[verb].phrases]
    return [order.split() for order in orders]
