"""One statement, read in the exact words of the order language."""

from typing import NamedTuple, assert_never, get_args

from livingforest_engine.orders import commands
from livingforest_engine.orders.grammar import game_order
from livingforest_engine.orders.kinds import Ahead, AheadChoice, Auto, Order, Plan, Standing
from livingforest_engine.orders.reader import Reader
from livingforest_engine.orders.statements import Statement
from livingforest_engine.orders.verbs import GAME_VERBS, ORDERS, VERBS, Scope
from livingforest_engine.view import Habit

_OFF: dict[str, Standing] = {"auto": Auto(), "plan": Plan(), "ahead": AheadChoice(None)}
_EMPTY: dict[str, Auto | Plan | Ahead] = {"auto": Auto(), "plan": Plan(), "ahead": Ahead()}


class Opening(NamedTuple):
    """An `auto`, `plan` or `ahead` that takes the draw and action orders after it."""

    standing: Auto | Plan | Ahead

    def __str__(self) -> str:
        return str(self.standing).removesuffix(" off")


Step = Order | Opening


def exact_steps(statement: Statement) -> list[Step]:
    reader = Reader(statement)
    if statement.phrased:
        if len(statement.phrased.text) > (longest := ORDERS[statement.phrased.verb].longest_text):
            raise statement.refusal("text_too_long", limit=longest)
        return [commands.BY_VERB[statement.phrased.verb].read(reader)]
    if reader.peek() not in VERBS:
        raise reader.unexpected(VERBS, "no_such_order")
    match ORDERS[reader.peek()].scope:
        case Scope.DRAW | Scope.ACTION:
            return [game_order(reader)]
        case Scope.STANDING:
            return _standing(reader)
        case Scope.TABLE | Scope.ACCOUNT | Scope.QUESTION | Scope.NEW | Scope.CLUB:
            command = commands.BY_VERB[reader.next()].read(reader)
            reader.finish()
            return [command]
        case scope:
            assert_never(scope)


def _standing(reader: Reader) -> list[Step]:
    verb = reader.next()
    if setting := _setting(reader, verb):
        reader.finish()
        return [setting]
    if not reader.peek():
        return [Opening(_EMPTY[verb])]
    if reader.peek() not in GAME_VERBS:
        raise reader.unexpected((*GAME_VERBS, "off"), "needs_draws" if verb == "ahead" else "needs_orders")
    return [Opening(_EMPTY[verb]), game_order(reader)]


def _setting(reader: Reader, verb: str) -> Standing | None:
    if reader.take("off"):
        return _OFF[verb]
    habits = get_args(Habit) if verb == "ahead" else ()
    return next((AheadChoice(habit) for habit in habits if reader.take_particle(habit)), None)
