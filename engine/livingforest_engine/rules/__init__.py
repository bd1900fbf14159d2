"""The rules as functions on a State. Resolving the reveal and the end of a round is an explicit step."""

from livingforest_engine.events import Event
from livingforest_engine.rules import actions, draw, round_end
from livingforest_engine.rules.moves import DRAW_VERBS, Move
from livingforest_engine.rules.refusals import GameOver, IllegalMove, NotYourTurn
from livingforest_engine.rules.state import Stage, State


def legal_moves(state: State, seat: int) -> list[Move]:
    """Every legal move of a seat, each set of cards or Fires once. Empty out of turn."""
    if state.stage is Stage.DRAW:
        return draw.legal_moves(state, state.seats[seat])
    if state.stage is Stage.ACTION and state.turn.seat == seat:
        return actions.legal_moves(state)
    return []


def check_turn(state: State, seat: int, *, drawing: bool) -> None:
    """Refuse unless the seat may now make a draw move (or, if not `drawing`, an action)."""
    stage = state.stage
    if stage is Stage.DRAW:
        if not drawing:
            raise NotYourTurn("actions_later")
        if state.seats[seat].closed:
            raise NotYourTurn("line_closed")
    elif stage is Stage.ACTION:
        if state.turn.seat != seat:
            raise NotYourTurn("line_closed" if drawing else "other_acts", seat=state.turn.seat)
        if drawing:
            raise IllegalMove("drawing_is_over")
    elif stage is Stage.OVER:
        raise GameOver("game_over")
    else:
        raise NotYourTurn("resolving")


def play(state: State, seat: int, move: Move) -> list[Event]:
    """Play one move and return what happened. A refused move changes nothing."""
    drawing = move.verb in DRAW_VERBS
    try:
        check_turn(state, seat, drawing=drawing)
        if drawing:
            draw.play(state, seat, move)
        else:
            actions.play(state, move)
    except IllegalMove as refusal:
        refusal.order = str(move)
        raise
    return state.take_events()


def reveal(state: State) -> None:
    draw.reveal(state)
    actions.begin_turn(state, state.first)


def resolve(state: State) -> list[Event]:
    """Do all that follows by itself, until a player must decide or the game is over."""
    while state.resolving:
        if state.stage is Stage.REVEAL:
            reveal(state)
        else:
            round_end.close_round(state)
    return state.take_events()
