"""Steps gathered into orders: `auto`, `plan` and `ahead` take the draw and action orders after them."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from livingforest_engine.orders.kinds import Action, Ahead, Auto, DrawOrder, GameOrder, Order, Plan, Standing, spell
from livingforest_engine.orders.statements import Statement
from livingforest_engine.orders.steps import Opening, Step
from livingforest_engine.rules.refusals import UnreadableOrder


def collected(steps: Iterable[tuple[Statement, Step]]) -> list[Order]:
    """Each step comes with the statement to quote if it is refused."""
    orders: list[Order] = []
    collector: _Collector | None = None
    for statement, step in steps:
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
    return orders


def spelling_of(steps: Sequence[Step]) -> str:
    """As a message to offer, or nothing if they make none."""
    try:
        return spell(collected((Statement("", [], []), step) for step in steps))
    except UnreadableOrder:
        return ""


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
