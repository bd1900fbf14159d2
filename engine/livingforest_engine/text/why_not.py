"""Why a move is not on offer, in a few words that fit on its button."""

from livingforest_engine import components as box
from livingforest_engine.language import _
from livingforest_engine.rules import draw, reach
from livingforest_engine.rules.state import Seat, State
from livingforest_engine.text import names
from livingforest_engine.view import View, is_your_move, own_seat
from livingforest_engine.viewing import state_seen


def closed_moves(view: View) -> dict[str, str]:
    """By verb, the reason against each move that a turn like the viewer's can have and theirs has not."""
    if not is_your_move(view) or (view["action"] and view["action"]["steals"]):
        return {}
    state = state_seen(view)
    if view["phase"] == "draw":
        return _closed_draws(state, state.seats[own_seat(view)])
    return {verb: why for verb in reach.REGULAR_ACTIONS if (why := _why_no_action(state, verb))}


def no_use(state: State, verb: str) -> str:
    """For an action of which `reach.has_use` says no."""
    if verb == "fragment":
        return _("the supply has no Fragment")
    if verb == "plant" and not reach.free_cells(state.seats[state.turn.seat]):
        return _("your forest is full")
    costs, none_left = {
        "attract": ([box.CARDS[name].cost for row in state.reserve for name in row], _("the reserve is empty")),
        "extinguish": (state.fires, _("there is no Fire")),
        "plant": ([box.TREES[name].cost for name, left in state.trees.items() if left], _("no tree is left")),
        "move": ([1], ""),
    }[verb]
    if not costs:
        return none_left
    needed = names.amounts({box.ELEMENTS[reach.ELEMENT_OF[verb]]: min(costs)})
    return _("needs {needed}, you have {have}", needed=needed, have=reach.budget(state, verb))


def _why_no_action(state: State, verb: str) -> str | None:
    if verb in reach.open_actions(state):
        return None if reach.has_use(state, verb) else no_use(state, verb)
    return _("take or skip the bonus first") if state.turn.bonus else _("already done in this turn")


def _closed_draws(state: State, seat: Seat) -> dict[str, str]:
    closed = {}
    if reason := draw.why_no_draw(seat):
        closed["draw"] = _("you have three solitaries") if reason == "three_solitary" else _("you have no card left")
    if draw.why_no_dismissal(state, seat):
        closed["dismiss"] = _("only a card just drawn") if seat.fragments else _("you have no Fragment")
    if not seat.line:
        closed["stop"] = _("draw a card first")
    return closed
