"""A whole message, read before anything is played."""

from collections.abc import Iterator

from livingforest_engine.orders.collecting import collected
from livingforest_engine.orders.commands import Decline, Join
from livingforest_engine.orders.everyday.reading import everyday_refusal, everyday_steps
from livingforest_engine.orders.kinds import Ahead, GameOrder, Order
from livingforest_engine.orders.statements import MOST_WORDS, Statement, statements
from livingforest_engine.orders.steps import Opening, Step, exact_steps
from livingforest_engine.rules.refusals import UnreadableOrder

MOST_ORDERS = 200
MOST_CHARACTERS = 20_000
LIMIT_REASONS = frozenset(
    ("message_too_long", "too_many_orders", "too_many_words", "too_many_marks", "text_too_long", "say_too_long")
)


def parse(message: str) -> list[Order]:
    """Raises UnreadableOrder, and nothing else."""
    orders = collected(_steps(message))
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
        return everyday_refusal(statement) if statement.said is None and not statement.phrased else refusal
    raise AssertionError(f"{statement.text} is readable")


def _steps(message: str) -> Iterator[tuple[Statement, Step]]:
    found = _measured(message)
    count = len(found)
    for statement in found:
        if (steps := steps_of(statement)) is None:
            raise why_unreadable(statement)
        count += max(sum(not isinstance(step, Opening) for step in steps) - 1, 0)  # one statement may hold many
        _check_count(count)
        yield from ((statement, step) for step in steps)


def _measured(message: str) -> list[Statement]:
    """Stops at the first limit that is passed, before any order is read."""
    found = []
    for statement in statements(message, MOST_CHARACTERS):
        found.append(statement)
        _check_count(len(found))
        if len(statement.words) > MOST_WORDS:
            raise why_unreadable(statement)
    return found


def _check_count(orders: int) -> None:
    if orders > MOST_ORDERS:
        raise UnreadableOrder("too_many_orders", limit=MOST_ORDERS)


def _without_idle_yes(orders: list[Order]) -> list[Order]:
    """Beside a move or a plainer answer, "yes" is only a manner of speaking."""
    others = [order for order in orders if not (isinstance(order, Join) and order.is_mere_yes)]
    return others if any(isinstance(order, GameOrder | Ahead | Join | Decline) for order in others) else orders
