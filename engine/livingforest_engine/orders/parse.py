"""A whole message, read before anything is played."""

from itertools import islice
from typing import assert_never

from livingforest_engine.orders import commands
from livingforest_engine.orders.grammar import game_order
from livingforest_engine.orders.kinds import Action, Auto, Order, Plan, Standing
from livingforest_engine.orders.reader import Reader
from livingforest_engine.orders.statements import statements
from livingforest_engine.orders.verbs import GAME_VERBS, ORDERS, VERBS, Scope
from livingforest_engine.rules.refusals import UnreadableOrder

MOST_ORDERS = 200
MOST_WORDS = 200
LIMIT_REASONS = frozenset(("too_many_orders", "too_many_words", "say_too_long"))
_EMPTY: dict[str, Standing] = {"auto": Auto(), "plan": Plan()}


def parse(message: str) -> list[Order]:
    """Raises UnreadableOrder, and nothing else."""
    found = list(islice(statements(message), MOST_ORDERS + 1))
    if not found:
        raise UnreadableOrder("no_orders")
    if len(found) > MOST_ORDERS:
        raise UnreadableOrder("too_many_orders", limit=MOST_ORDERS)
    orders: list[Order] = []
    collector: _Collector | None = None
    for reader in map(Reader, found):
        if len(reader.statement.words) > MOST_WORDS:
            raise reader.refusal("too_many_words", limit=MOST_WORDS)
        if reader.peek() not in ORDERS:
            raise reader.unexpected(VERBS, "no_such_order")
        match ORDERS[reader.peek()].scope:
            case Scope.DRAW | Scope.ACTION if collector:
                collector.add(reader)
            case Scope.DRAW | Scope.ACTION:
                orders.append(game_order(reader))
            case Scope.STANDING:
                if collector:
                    collector.close()
                collector = _open_standing(orders, reader)
            case Scope.TABLE | Scope.ACCOUNT | Scope.QUESTION:
                orders.append(commands.BY_VERB[reader.next()].read(reader))
                reader.finish()
            case scope:
                assert_never(scope)
    if collector:
        collector.close()
    return orders


class _Collector:
    """An `auto` or `plan`, the last of `orders` so far, that takes the draw and action orders after it."""

    def __init__(self, orders: list[Order], standing: Standing, opener: Reader) -> None:
        self._orders, self._place, self._standing, self._opener = orders, len(orders) - 1, standing, opener

    def add(self, reader: Reader) -> None:
        if reader.peek() not in GAME_VERBS:
            raise reader.unexpected((*GAME_VERBS, "off"), "needs_orders")
        order = game_order(reader)
        match self._standing:
            case Auto(earlier):
                if isinstance(order, Action):
                    raise reader.refusal("action_under_auto")
                self._standing = Auto((*earlier, order))
            case Plan(planned):
                self._standing = Plan((*planned, order))
            case standing:
                assert_never(standing)

    def close(self) -> None:
        if not self._standing.orders:
            raise self._opener.refusal("needs_orders")
        self._orders[self._place] = self._standing


def _open_standing(orders: list[Order], reader: Reader) -> _Collector | None:
    """None after `off`, which takes no orders."""
    standing = _EMPTY[reader.next()]
    orders.append(standing)
    if reader.take("off"):
        reader.finish()
        return None
    collector = _Collector(orders, standing, reader)
    if reader.peek():
        collector.add(reader)
    return collector
