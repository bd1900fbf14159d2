"""From a position to what one viewer may see of it, and back."""

from typing import cast

from livingforest_engine import components as box
from livingforest_engine.odds import bust_chance
from livingforest_engine.rules import draw
from livingforest_engine.rules.next_round import Foresight
from livingforest_engine.rules.round_end import new_fires
from livingforest_engine.rules.state import ActionTurn, Seat, Stage, State, forest_elements
from livingforest_engine.shuffle import SeededDeal
from livingforest_engine.view import (
    AheadView,
    DealtSeat,
    DealtView,
    DealtYou,
    SeatView,
    Unknown,
    View,
    You,
    own_seat,
    your_seat,
)


def view_of(state: State, viewer: int | None = None, *, sealed: bool = False) -> View:
    """The view of a seat, with `you`, or of an onlooker.

    If `sealed`, then until the reveal the supply and all other seats appear as the round began.
    """
    seats: list[Seat] = state.seats
    fragments, varans = state.fragments, state.varans
    hidden = sealed and state.opening is not None
    if sealed and state.opening:
        fragments, varans, before = state.opening
        seats = [seat if index == viewer else _undrawn(seat, *before[index]) for index, seat in enumerate(seats)]
    turn = state.turn
    dealt: DealtView = {
        "round": state.round,
        "phase": state.phase,
        "first": state.first,
        "waiting_for": state.waiting_for,
        "winners": state.winners[:],
        "rules": state.rules.name,
        "sealed": hidden,
        "fires": state.fires[:],
        "reserve": [row[:] for row in state.reserve],
        "piles": [len(pile) for pile in state.piles],
        "attracted": state.attracted[:],
        "supply": {"fragments": fragments, "varans": varans, "trees": state.trees.copy()},
        "seats": cast("list[SeatView]", [_seat_view(seat) for seat in seats]),
        "action": {"left": turn.left, "used": sorted(turn.used), "bonus": turn.bonus.copy(), "steals": turn.steals[:]}
        if state.stage is Stage.ACTION
        else None,
    }
    view = cast(View, dealt)
    if viewer is not None:
        view["you"] = cast(You, _own_view(state, viewer))
    return view


def state_seen(view: View) -> State:
    """A position that agrees with a view, for asking the rules about it. Cards that the view hides are left out."""
    waiting = view["waiting_for"]
    seats = [
        _seat_seen(seen, closed=view["phase"] != "draw" or index not in waiting)
        for index, seen in enumerate(view["seats"])
    ]
    if (index := your_seat(view)) is not None:
        you, own = view["you"], seats[index]
        own.deck = you["deck"][:]
        for name in reversed(you["top"]):
            own.deck.remove(name)
            own.deck.append(name)
        own.known = len(you["top"])
        own.just_drew = you["can_dismiss"]
    supply, action = view["supply"], view["action"]
    reserve = [row[:] for row in view["reserve"]]
    state = State(
        box.RULE_SETS[view["rules"]],
        SeededDeal(""),
        seats,
        [[], [], []],
        reserve,
        dict(supply["trees"]),
        view["fires"][:],
    )
    state.fragments, state.varans, state.attracted = supply["fragments"], supply["varans"], view["attracted"][:]
    state.round, state.first, state.winners = view["round"], view["first"] or 0, view["winners"][:]
    state.stage = Stage.ROUND_END if view["phase"] == "resolving" else Stage(view["phase"])
    if action:
        state.turn = ActionTurn(waiting[0], action["left"], action["used"], action["bonus"], action["steals"]).copy()
    return state


def view_ahead(
    foresight: Foresight, viewer: int, moves: list[str], waiting: str | None, waits_for: Unknown | None
) -> AheadView:
    """`foresight` is after the moves. The orders `waiting` for the round, if any, wait for something unknown."""
    state = foresight.state
    seat, own, is_closed = _seat_view(state.seats[viewer]), _own_view(state, viewer), state.seats[viewer].closed
    is_paused = not is_closed and (waiting is not None or not foresight.knows_next_cards(viewer))
    return {
        "round": state.round,
        "line": seat["line"],
        "elements": seat["elements"],
        "solitary": seat["solitary"],
        "odds": None if is_paused else own["odds"],
        "moves": moves[:],
        "closed": is_closed,
        "paused": is_paused,
        "paused_for": (waits_for or "varans") if is_paused else None,
        "waiting": waiting,
        "deck": own["deck"],
        "top": own["top"],
        "discard": seat["discard"],
        "fragments": seat["fragments"],
        "can_dismiss": own["can_dismiss"],
    }


def as_if_drawing(view: View, ahead: AheadView) -> View:
    """The view with the line ahead in place of the viewer's own, to be shown as any line is while it is drawn.

    Its Fires are those of the next round as things stand, and the odds of a paused line leave out any Varans to come.
    """
    index, seats, you = own_seat(view), view["seats"][:], view["you"].copy()
    seat = seats[index] = seats[index].copy()
    seat["line"], seat["elements"], seat["solitary"] = ahead["line"], ahead["elements"], ahead["solitary"]
    seat["deck"], seat["discard"], seat["fragments"] = len(ahead["deck"]), ahead["discard"], ahead["fragments"]
    you["deck"], you["top"], you["can_dismiss"] = ahead["deck"], ahead["top"], ahead["can_dismiss"]
    drawing = view.copy()
    drawing["round"], drawing["phase"], drawing["action"] = ahead["round"], "draw", None
    drawing["waiting_for"] = [] if ahead["closed"] else [index]
    drawing["seats"], drawing["you"] = seats, you
    drawing["fires"] = sorted(view["fires"] + new_fires(view["fires"], view["attracted"]))
    drawing["attracted"] = [0, 0, 0]
    you["odds"] = ahead["odds"] or {"bust": float(bust_chance(state_seen(drawing).seats[index]))}
    return drawing


def _undrawn(seat: Seat, deck_size: int, discard: list[str], fragments: int) -> Seat:
    return Seat(
        seat.rock, [""] * deck_size, discard, [], seat.forest, seat.tiles, fragments, seat.extinguished,
        elements=forest_elements(seat.forest) if seat.line else seat.elements,
    )  # fmt: skip


def _seat_view(seat: Seat) -> DealtSeat:
    sun, water, sprout, wind, flower = seat.elements
    return {
        "line": seat.line[:],
        "deck": len(seat.deck),
        "discard": sorted(seat.discard),
        "solitary": seat.solitary,
        "elements": {"sun": sun, "water": water, "sprout": sprout, "wind": wind, "flower": flower},
        "fragments": seat.fragments,
        "rock": seat.rock,
        "forest": seat.forest.copy(),
        "tiles": seat.tiles.copy(),
        "score": seat.score(),
    }


def _own_view(state: State, viewer: int) -> DealtYou:
    seat = state.seats[viewer]
    return {
        "seat": viewer,
        "deck": sorted(seat.deck),
        "top": seat.deck[::-1][: seat.known],
        "odds": {"bust": float(bust_chance(seat))},
        "can_dismiss": not draw.why_no_dismissal(state, seat),
    }


def _seat_seen(seen: SeatView, *, closed: bool) -> Seat:
    tiles = {kind: seen["tiles"][kind] for kind in box.TILE_KINDS}
    seat = Seat(seen["rock"], [], seen["discard"][:], seen["line"][:], dict(seen["forest"]), tiles, seen["fragments"])
    seat.extinguished = seen["score"]["fire"] - tiles["fire"]
    seat.closed = closed
    seat.recount()
    return seat
