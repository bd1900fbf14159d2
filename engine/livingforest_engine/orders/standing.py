"""Standing orders: what `auto` and `plan` have stored, and how that is played when its turn comes."""

from collections.abc import Sequence
from functools import lru_cache
from typing import assert_never

from livingforest_engine.components import WINNING_SCORE
from livingforest_engine.orders.grammar import game_order
from livingforest_engine.orders.kinds import Action, Dismiss, Draw, GameOrder, Stop
from livingforest_engine.orders.reader import Reader
from livingforest_engine.orders.statements import statements
from livingforest_engine.rules.refusals import IllegalMove
from livingforest_engine.rules.state import State


@lru_cache(maxsize=1024)
def stored(text: str) -> tuple[GameOrder, ...]:
    """Standing orders are kept in their English spelling."""
    return tuple(game_order(Reader(statement)) for statement in statements(text))


def resumed(orders: Sequence[GameOrder]) -> list[GameOrder]:
    """What is left of `auto` once the line has cards."""
    return [order for order in orders if _is_repeated(order)]


def _is_repeated(order: GameOrder) -> bool:
    match order:
        case Draw():
            return order.most is None
        case Stop():
            return True
        case Dismiss() | Action():
            return False
        case _:
            assert_never(order)


def never_stops(orders: Sequence[GameOrder]) -> bool:
    return any(isinstance(order, Draw) for order in orders) and not any(isinstance(order, Stop) for order in orders)


def check_plan_is_safe(state: State, seat: int) -> None:
    """An action plan was made without knowing that the game would end this round, so the player is asked."""
    for index, other in enumerate(state.seats):
        if index != seat and max(other.score().values()) >= WINNING_SCORE:
            raise IllegalMove("opponent_at_twelve", seat=index)
