"""Standing orders: what `auto` and `plan` have stored, and how that is played when its turn comes."""

from collections.abc import Sequence
from functools import lru_cache
from typing import assert_never

from livingforest_engine.components import WINNING_SCORE
from livingforest_engine.orders.grammar import game_order
from livingforest_engine.orders.kinds import Ahead, Dismiss, Draw, DrawOrder, GameOrder, Plan, Stop
from livingforest_engine.orders.reader import Reader
from livingforest_engine.orders.statements import statements
from livingforest_engine.rules.refusals import IllegalMove
from livingforest_engine.rules.state import State


@lru_cache(maxsize=1024)
def stored(text: str) -> tuple[GameOrder, ...]:
    """Standing orders are kept in their English spelling."""
    return tuple(game_order(Reader(statement)) for statement in statements(text))


def stored_draws(text: str) -> tuple[DrawOrder, ...]:
    return tuple(order for order in stored(text) if isinstance(order, DrawOrder))


def stored_plan(text: str) -> Plan:
    """An action plan is kept with its `ahead`, which is played or dropped with it."""
    actions, ahead, draws = text.partition("; ahead")
    return Plan(stored(actions), Ahead(stored_draws(draws)) if ahead else None)


def usual_draws(auto: Sequence[DrawOrder], *, has_cards: bool) -> Sequence[DrawOrder]:
    """What a bare `ahead` does."""
    if not auto:
        return [Draw(risk=0)]
    return resumed(auto) if has_cards else auto


def resumed(orders: Sequence[DrawOrder]) -> list[DrawOrder]:
    """What is left of standing orders once the line has cards."""
    return [order for order in orders if _is_repeated(order)]


def _is_repeated(order: DrawOrder) -> bool:
    match order:
        case Draw():
            return order.most is None
        case Stop():
            return True
        case Dismiss():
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
