"""Whole action turns for a mail or a page to offer. Each is played out on a copy of the position, so it is legal."""

from collections.abc import Iterator
from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine.orders.aims import AttractFrom, MoveTo, StealAny
from livingforest_engine.orders.run import Run
from livingforest_engine.orders.standing import stored
from livingforest_engine.rules import actions, next_round, reach
from livingforest_engine.rules.state import State
from livingforest_engine.view import View, own_seat
from livingforest_engine.viewing import state_seen

MOST_OFFERED = 3
MOST_SUBSTITUTES = 2  # cards that a plan names in case its first choices have gone


class Turn(NamedTuple):
    orders: tuple[str, ...]  # in English
    after: State


def whole_turns(view: View) -> list[Turn]:
    """Different ways to finish the viewer's action turn, the most gainful first. Out of turn, as if it began now."""
    return _whole_turns(state_seen(view), own_seat(view))


def _whole_turns(state: State, seat: int) -> list[Turn]:
    if seat not in state.waiting_for:
        actions.begin_turn(state, seat)
    if seat not in state.waiting_for:
        return []
    turns = [_finished(turn, seat) for turn in _next_steps(Turn((), state), seat)]
    by_verbs: dict[frozenset[str], Turn] = {}
    for turn in sorted(turns, key=lambda turn: -_worth(turn, seat)):
        by_verbs.setdefault(frozenset(order.split()[0] for order in turn.orders), turn)
    return list(by_verbs.values())[:MOST_OFFERED]


def plans_in_time(view: View) -> list[str]:
    """Orders that store a plan, for a viewer who has none and whose action turn is still to come in this round."""
    if view["phase"] != "action" or view["you"]["plan"]["action"]:
        return []
    state, seat = state_seen(view), own_seat(view)
    acts_later = next_round.acts_before(state, state.turn.seat, seat)
    return ["plan " + _as_plan(turn, state, seat) for turn in _whole_turns(state, seat)] if acts_later else []


def _as_plan(turn: Turn, state: State, seat: int) -> str:
    """Others act first, and may take what the turn names or stand in its way."""
    run, orders = Run(state, seat), []
    for order in turn.orders:
        orders.append(_by_its_aim(order, run.state))
        run.play(stored(order)[0])
    first, *rest = orders
    return "; ".join([first if "fragment" in orders else f"{first} or fragment", *rest])


def _by_its_aim(order: str, state: State) -> str:
    """The same moves if nothing changes."""
    verb, *words = order.split()
    if verb == "attract":
        others = [name for name in reach.dearest_cards_within(state) if name not in words]
        return str(AttractFrom((*words, *others[:MOST_SUBSTITUTES])))
    if verb != "move":
        return order
    steps = int(words[0])
    rock = reach.journey(state, steps).rock
    goals = [MoveTo(goal) for goal in (box.ROCK_BONUSES[rock], rock)]
    going = next((goal for goal in goals if goal.move_in(state).args == (steps,)), f"move {steps}")
    return f"{going} {StealAny(_best_kinds(state))}"


def _finished(turn: Turn, seat: int) -> Turn:
    while seat in turn.after.waiting_for:
        turn = max(_next_steps(turn, seat), key=lambda longer: _worth(longer, seat))
    return turn


def _next_steps(turn: Turn, seat: int) -> Iterator[Turn]:
    for order in list(_candidates(turn.after)) or ["pass"]:
        run = Run(turn.after, seat)  # an action leaves the given position as it was
        run.play(stored(order)[0])
        yield Turn((*turn.orders, order), run.state)


def _candidates(state: State) -> Iterator[str]:
    if state.turn.steals:
        yield from (f"steal {kind}" for kind in reach.stealable(state))
    for verb in reach.open_actions(state):
        if not reach.has_use(state, verb):
            continue
        if verb == "move":
            yield from (_journey(state, steps) for steps in range(1, reach.budget(state, verb) + 1))
        elif verb == "attract":
            yield str(AttractFrom(tuple(reach.dearest_cards_within(state))).move_in(state))
        elif verb == "plant":
            yield _planting(state)
        else:
            yield "extinguish max" if verb == "extinguish" else verb


def _journey(state: State, steps: int) -> str:
    held = [seat.tiles.copy() for seat in state.seats]
    order = f"move {steps}"
    for victim in reach.journey(state, steps).victims:
        kind = next(kind for kind in _best_kinds(state) if held[victim][kind])
        held[victim][kind] -= 1
        order += f" steal {kind}"
    return order


def _best_kinds(state: State) -> tuple[str, ...]:
    """Steals go to the mover's best score."""
    score = state.seats[state.turn.seat].score()
    return tuple(sorted(score, key=lambda kind: -score[kind]))


def _planting(state: State) -> str:
    """The dearest new tree, on a corner or else where it does most to fill a row or column."""
    seat = state.seats[state.turn.seat]
    tree = max(reach.trees_within(state), key=lambda name: (name not in seat.forest.values(), box.TREES[name].cost))

    def gaps(cell: str) -> int:
        lines = [line.cells.difference(seat.forest) for line in box.FOREST_LINES if cell in line.cells]
        return min(map(len, lines), default=0)

    return f"plant {tree} {min(reach.free_cells(seat), key=gaps)}"


def _worth(turn: Turn, index: int) -> float:
    """A rough measure, to put sensible examples first."""
    seat = turn.after.seats[index]
    scores = seat.score().values()
    wins = max(scores) >= box.WINNING_SCORE
    engine = sum(box.CARDS[name].cost for name in seat.deck) + sum(box.TREES[t].cost for t in seat.forest.values())
    return 100 * wins + max(scores) + sum(scores) + engine / 4 + seat.fragments / 2
