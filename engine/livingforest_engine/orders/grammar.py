"""The grammar of draw and action orders."""

from collections.abc import Callable
from typing import TypeVar

from livingforest_engine import components as box
from livingforest_engine.orders.aims import AttractFrom, ExtinguishMax, MoveTo, StealAny, StealOne
from livingforest_engine.orders.kinds import (
    Action,
    Alternative,
    Dismiss,
    Draw,
    DrawOrder,
    GameOrder,
    Goals,
    Stop,
)
from livingforest_engine.orders.reader import Reader
from livingforest_engine.orders.verbs import ACTION_VERBS, AFTER_DISMISS, AFTER_DRAW, GAME_VERBS
from livingforest_engine.rules.moves import BARE_MOVES, Move

T = TypeVar("T")
_LARGEST = 9999


def game_order(reader: Reader) -> GameOrder:
    if reader.peek() in ACTION_VERBS or _at_steal(reader):
        return _action(reader)
    return _DRAW_ORDERS[reader.expect(GAME_VERBS, "no_such_order")](reader)


def _draw(reader: Reader) -> Draw:
    most = risk = None
    goals: Goals = ()
    all_goals = False
    dismiss: tuple[str, ...] = ()
    while True:
        if reader.peek() == "and" and reader.peek(1) in AFTER_DRAW:
            reader.next()
        if reader.at_number():
            most = _once(reader, most, reader.number(1, _LARGEST, "needs_count"))
        elif reader.take("safe"):
            risk = _once(reader, risk, 0)
        elif reader.take("risk"):
            risk = _once(reader, risk, reader.number(0, 100, "needs_percent"))
        elif reader.take("until"):
            goals, all_goals = _once(reader, goals or None, _goals(reader))
        elif reader.peek() == "dismiss" and reader.peek(1):
            reader.next()
            dismiss = _dismissals(reader, dismiss)
        else:
            break
    reader.finish(AFTER_DRAW)
    if risk is None and goals:
        risk = 0
    if risk is None and most is None:
        most = 1
    return Draw(most, risk, goals, all_goals, dismiss)


def _once(reader: Reader, earlier: object, value: T) -> T:
    if earlier is not None:
        raise reader.refusal("said_twice")
    return value


def _dismiss(reader: Reader) -> Dismiss:
    if reader.peek() in AFTER_DISMISS:
        raise reader.refusal("dismiss_needs_draw")
    card = reader.take(*box.CARDS)
    reader.finish(AFTER_DISMISS)
    return Dismiss(card or "")


def _stop(reader: Reader) -> Stop:
    over = reader.number(0, 100, "needs_percent") if reader.take("over") else None
    reader.finish(("over",))
    return Stop(over)


_DRAW_ORDERS: dict[str, Callable[[Reader], DrawOrder]] = {"draw": _draw, "dismiss": _dismiss, "stop": _stop}


def _dismissals(reader: Reader, earlier: tuple[str, ...]) -> tuple[str, ...]:
    named = {*earlier, reader.expect(AFTER_DISMISS, "needs_dismissed")}
    while reader.peek() in AFTER_DISMISS or (reader.peek() in ("and", "or") and reader.peek(1) in AFTER_DISMISS):
        reader.take("and", "or")
        named.add(reader.next())
    return tuple(what for what in AFTER_DISMISS if what in named)


def _goals(reader: Reader) -> tuple[Goals, bool]:
    goals, joints = [_goal(reader)], []
    while reader.peek() in ("or", "and") and reader.peek(1) not in AFTER_DRAW:
        joints.append(reader.next())
        goals.append(_goal(reader))
    if len(set(joints)) > 1:
        readings = [str(Draw(risk=0, goals=tuple(goals[:6]), all_goals=every)) for every in (False, True)]
        raise reader.refusal("ambiguous", readings=readings)
    return tuple(goals), "and" in joints


def _goal(reader: Reader) -> tuple[str, int]:
    if reader.take("covered"):
        return "covered", 0
    if reader.at_number() and reader.peek(1) in box.ELEMENTS:
        amount = int(reader.next())
        return reader.next(), amount
    element = reader.expect((*box.ELEMENTS, "covered"), "needs_goal")
    return element, reader.number(-_LARGEST, _LARGEST, "needs_goal")


def _action(reader: Reader) -> Action:
    alternatives = [_alternative(reader)]
    while reader.take("or"):
        if not reader.peek():
            raise reader.refusal("needs_alternative")
        if alternatives[-1][0].verb == "attract" and reader.peek() in box.CARDS:
            raise reader.refusal("needs_verb", example=f"attract {reader.peek()}")
        alternatives.append(_alternative(reader))
    reader.finish(("or",))
    return Action(tuple(alternatives))


def _alternative(reader: Reader) -> Alternative:
    if _at_steal(reader):
        return _steals(reader)
    verb = reader.expect(ACTION_VERBS, "no_such_action")
    if verb == "attract":
        return (_attract(reader),)
    if verb == "extinguish":
        return (_extinguish(reader),)
    if verb == "plant":
        return (_plant(reader),)
    if verb == "move":
        return (_move(reader), *_steals(reader))
    return (BARE_MOVES[verb],)


def _attract(reader: Reader) -> Move | AttractFrom:
    is_choice = reader.take_particle("from")
    cards = [reader.expect(box.CARDS, "needs_card")]
    while reader.peek() not in ("", "or", *GAME_VERBS):
        reader.take("and")
        cards.append(reader.expect(box.CARDS, "needs_card"))
    return AttractFrom(tuple(cards)) if is_choice else Move("attract", tuple(cards))


def _move(reader: Reader) -> Move | MoveTo:
    is_article = (reader.typed(-1), reader.typed()) == ("move", "a")  # "move a 4" may well count steps
    if is_article or not reader.take_particle("to"):
        return Move("move", (reader.number(0, _LARGEST, "needs_steps"),))
    if reader.at_number():
        return MoveTo(reader.number(0, box.ROCKS - 1, "needs_rock"))
    return MoveTo(reader.expect(box.ROCK_BONUSES, "needs_rock"))


def _extinguish(reader: Reader) -> Move | ExtinguishMax:
    if not reader.at_number():
        reader.expect(("max",), "needs_fires")
        return ExtinguishMax()
    fires = []
    while reader.at_number() or reader.take("and"):
        fires.append(reader.number(0, _LARGEST, "needs_fires"))
    return Move("extinguish", tuple(fires))


def _plant(reader: Reader) -> Move:
    cell = reader.take(*box.CELLS)
    element = reader.peek()
    if element in box.ELEMENTS and element + reader.peek(1) in box.TREES and reader.peek(1):
        tree = reader.next() + reader.next()
    elif element in box.ELEMENTS and len(sizes := [name for name in box.TREES if name.startswith(element)]) > 1:
        place = cell or next((reader.peek(ahead) for ahead in (1, 2) if reader.peek(ahead) in box.CELLS), "")
        raise reader.refusal("ambiguous", word=element, readings=[f"plant {size} {place}".strip() for size in sizes])
    else:
        tree = reader.expect(box.TREES, "needs_tree")
    if not cell:
        reader.take("at")
        cell = reader.expect(box.CELLS, "needs_cell")
    return Move("plant", (tree, cell))


def _at_steal(reader: Reader, ahead: int = 0) -> bool:
    """In Spanish, `robar` is to draw, and before a tile's kind to steal."""
    return reader.peek(ahead) == "steal" or (
        reader.typed(ahead) == "robar"
        and reader.peek(ahead + 1 + reader.at_particle("any", ahead + 1)) in box.TILE_KINDS
    )


def _steals(reader: Reader) -> Alternative:
    steals = []
    while _at_steal(reader) or (reader.peek() == "and" and _at_steal(reader, 1)):
        reader.take("and")
        reader.next()
        if not reader.take_particle("any"):
            steals.append(StealOne(_tile_kinds(reader)))
        else:
            steals.append(StealAny(box.TILE_KINDS if reader.peek() in ("", "or", "steal") else _tile_kinds(reader)))
    return tuple(steals)


def _tile_kinds(reader: Reader) -> tuple[str, ...]:
    kinds = [_tile_kind(reader)]
    while reader.peek() == "or" and (_at_steal(reader, 1) or reader.peek(1) in box.TILE_KINDS):
        reader.next()
        if _at_steal(reader):
            reader.next()
        kinds.append(_tile_kind(reader))
    return tuple(kinds)


def _tile_kind(reader: Reader) -> str:
    if not reader.peek():
        raise reader.refusal("ambiguous", readings=[f"steal {kind}" for kind in box.TILE_KINDS])
    return reader.expect(box.TILE_KINDS, "needs_kind")
