"""A whole message, read before anything is played."""

from collections.abc import Iterator
from itertools import islice
from typing import assert_never

from livingforest_engine.orders.commands import Decline, Join
from livingforest_engine.orders.everyday.reading import everyday_refusal, everyday_steps
from livingforest_engine.orders.kinds import Action, Ahead, Auto, DrawOrder, GameOrder, Order, Plan, Standing
from livingforest_engine.orders.statements import Statement, statements
from livingforest_engine.orders.steps import Opening, Step, exact_steps
from livingforest_engine.rules.refusals import UnreadableOrder

MOST_ORDERS = 200
MOST_WORDS = 200
LIMIT_REASONS = frozenset(("too_many_orders", "too_many_words", "say_too_long"))


def parse(message: str) -> list[Order]:
    """Raises UnreadableOrder, and nothing else."""
    orders: list[Order] = []
    collector: _Collector | None = None
    for statement, step in _steps(message):
        if collector and isinstance(step, GameOrder):
            collector.add(step, statement)
            continue
        if collector and step == Opening(Ahead()) and collector.goes_on_ahead():
            continue
        if collector and isinstance(step, Opening | Standing):
            collector.close()
            collector = None
        orders.append(step.standing if isinstance(step, Opening) else step)
        if isinstance(step, Opening):
            collector = _Collector(orders, step.standing, statement)
    if collector:
        collector.close()
    if not orders:
        raise UnreadableOrder("no_orders")
    return _without_idle_yes(orders)


def steps_of(statement: Statement) -> list[Step] | None:
    """None if it is not understood. What reads exactly means just that, whatever the everyday grammar might say."""
    try:
        return exact_steps(statement) if len(statement.words) <= MOST_WORDS else None
    except UnreadableOrder:
        return everyday_steps(statement) if statement.said is None else None


def why_unreadable(statement: Statement) -> UnreadableOrder:
    if len(statement.words) > MOST_WORDS:
        return statement.refusal("too_many_words", limit=MOST_WORDS)
    try:
        exact_steps(statement)
    except UnreadableOrder as refusal:
        return everyday_refusal(statement) if statement.said is None else refusal
    raise AssertionError(f"{statement.text} is readable")


def _steps(message: str) -> Iterator[tuple[Statement, Step]]:
    found = list(islice(statements(message), MOST_ORDERS + 1))
    _check_count(count := len(found))
    for statement in found:
        if (steps := steps_of(statement)) is None:
            raise why_unreadable(statement)
        count += max(sum(not isinstance(step, Opening) for step in steps) - 1, 0)  # one statement may hold many
        _check_count(count)
        yield from ((statement, step) for step in steps)


def _check_count(orders: int) -> None:
    if orders > MOST_ORDERS:
        raise UnreadableOrder("too_many_orders", limit=MOST_ORDERS)


def _without_idle_yes(orders: list[Order]) -> list[Order]:
    """Beside a move or a plainer answer, "yes" is only a manner of speaking."""
    others = [order for order in orders if not (isinstance(order, Join) and order.is_mere_yes)]
    return others if any(isinstance(order, GameOrder | Ahead | Join | Decline) for order in others) else orders


class _Collector:
    """An `auto`, `plan` or `ahead`, the last of `orders` so far, that takes the draw and action orders after it."""

    def __init__(self, orders: list[Order], standing: Auto | Plan | Ahead, opener: Statement) -> None:
        self._orders, self._place, self._standing, self._opener = orders, len(orders) - 1, standing, opener

    def goes_on_ahead(self) -> bool:
        """Whether an `ahead` joins this: after another it adds nothing, and after planned actions it waits for them."""
        if isinstance(plan := self._standing, Plan) and plan.actions:
            self._standing = Plan(plan.orders, plan.ahead or Ahead())
            return True
        return isinstance(self._standing, Ahead)

    def add(self, order: GameOrder, statement: Statement) -> None:
        match self._standing:
            case Auto(earlier):
                self._standing = Auto((*earlier, _as_draw(order, statement, "action_under_auto")))
            case Ahead(earlier):
                self._standing = Ahead((*earlier, _as_draw(order, statement, "action_under_ahead")))
            case Plan(planned, Ahead(earlier)):
                self._standing = Plan(planned, Ahead((*earlier, _as_draw(order, statement, "action_under_ahead"))))
            case Plan(planned):
                self._standing = Plan((*planned, order))
            case standing:
                assert_never(standing)

    def close(self) -> None:
        if not (self._standing.orders or isinstance(self._standing, Ahead)):
            raise self._opener.refusal("needs_orders")
        self._orders[self._place] = self._standing


def _as_draw(order: GameOrder, statement: Statement, reason: str) -> DrawOrder:
    if isinstance(order, Action):
        raise statement.refusal(reason)
    return order
