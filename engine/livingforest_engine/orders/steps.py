"""One statement, read in the exact words of the order language."""

from typing import NamedTuple, assert_never

from livingforest_engine.orders import commands
from livingforest_engine.orders.grammar import game_order
from livingforest_engine.orders.kinds import Auto, Order, Plan, Standing
from livingforest_engine.orders.reader import Reader
from livingforest_engine.orders.statements import Statement
from livingforest_engine.orders.verbs import GAME_VERBS, ORDERS, VERBS, Scope

_EMPTY: dict[str, Standing] = {"auto": Auto(), "plan": Plan()}


class Opening(NamedTuple):
    """An `auto` or `plan` that takes the draw and action orders after it."""

    standing: Standing

    def __str__(self) -> str:
        return str(self.standing).removesuffix(" off")


Step = Order | Opening


def exact_steps(statement: Statement) -> list[Step]:
    reader = Reader(statement)
    if reader.peek() not in ORDERS:
        raise reader.unexpected(VERBS, "no_such_order")
    match ORDERS[reader.peek()].scope:
        case Scope.DRAW | Scope.ACTION:
            return [game_order(reader)]
        case Scope.STANDING:
            return _standing(reader)
        case Scope.TABLE | Scope.ACCOUNT | Scope.QUESTION:
            command = commands.BY_VERB[reader.next()].read(reader)
            reader.finish()
            return [command]
        case scope:
            assert_never(scope)


def _standing(reader: Reader) -> list[Step]:
    standing = _EMPTY[reader.next()]
    if reader.take("off"):
        reader.finish()
        return [standing]
    if not reader.peek():
        return [Opening(standing)]
    if reader.peek() not in GAME_VERBS:
        raise reader.unexpected((*GAME_VERBS, "off"), "needs_orders")
    return [Opening(standing), game_order(reader)]
