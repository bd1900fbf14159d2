"""The first phase of a round: everyone builds a Help Line at once."""

from livingforest_engine.components import SOLITARY_LIMIT, VARAN
from livingforest_engine.events import CardEvent
from livingforest_engine.rules.moves import DISMISS, DRAW, STOP, Move
from livingforest_engine.rules.refusals import IllegalMove
from livingforest_engine.rules.state import Seat, Stage, State


def why_no_draw(seat: Seat) -> str | None:
    if seat.solitary >= SOLITARY_LIMIT:
        return "three_solitary"
    return None if seat.deck or seat.discard else "no_cards"


def why_no_dismissal(state: State, seat: Seat) -> str | None:
    if not seat.just_drew:
        return "nothing_to_dismiss"
    if not seat.fragments:
        return "no_fragment"
    if state.rules.third_solitary_stays and seat.solitary >= SOLITARY_LIMIT and seat.line[-1] != VARAN:
        return "third_solitary_stays"  # which closes the line, so a later `dismiss` is refused for that
    return None


def legal_moves(state: State, seat: Seat) -> list[Move]:
    if seat.closed:
        return []
    moves = [] if why_no_draw(seat) else [DRAW]
    if not why_no_dismissal(state, seat):
        moves.append(DISMISS)
    if seat.line:
        moves.append(STOP)
    return moves


def moves_made(state: State, index: int) -> int:
    """The seat's draws and dismissals in this round, until the reveal."""
    assert state.opening
    seat, (_deck, _discard, fragments) = state.seats[index], state.opening.seats[index]
    return len(seat.line) + 2 * (fragments - seat.fragments)


def play(state: State, index: int, move: Move) -> None:
    seat = state.seats[index]
    if move.verb == "draw":
        _draw(state, index, seat)
    elif move.verb == "dismiss":
        _dismiss(state, index, seat)
    elif seat.line:
        state.log({"type": "stopped", "round": state.round, "seat": index})
    else:
        raise IllegalMove("empty_line")
    if move.verb == "stop" or (why_no_draw(seat) and why_no_dismissal(state, seat)):
        _close_line(state, index, seat)


def reveal(state: State) -> None:
    state.opening = None
    state.log({"type": "revealed", "round": state.round, "seat": None})


def _draw(state: State, index: int, seat: Seat) -> None:
    if reason := why_no_draw(seat):
        raise IllegalMove(reason)
    if not seat.deck:
        cards = sorted(seat.discard)
        seat.deck, seat.discard = state.deal.deck(index, seat.shuffles, cards)[::-1], []
        seat.shuffles += 1
        state.log({"type": "shuffled", "round": state.round, "seat": index, "cards": cards})
    card = seat.deck.pop()
    if seat.known:
        seat.known -= 1
    seat.line.append(card)
    seat.count_card(card)
    seat.just_drew = True
    drew: CardEvent = {"type": "drew", "round": state.round, "seat": index, "card": card}
    if seat.solitary >= SOLITARY_LIMIT:
        drew["bust"] = True
    state.log(drew)


def _dismiss(state: State, index: int, seat: Seat) -> None:
    if reason := why_no_dismissal(state, seat):
        raise IllegalMove(reason)
    card = seat.line.pop()
    seat.recount()
    seat.just_drew = False
    seat.fragments -= 1
    state.fragments += 1
    if card == VARAN:
        state.varans += 1
    else:
        seat.discard.append(card)
    state.log({"type": "dismissed", "round": state.round, "seat": index, "card": card})


def _close_line(state: State, index: int, seat: Seat) -> None:
    seat.closed = True
    seat.just_drew = False
    state.log({"type": "finished", "round": state.round, "seat": index})
    if not state.waiting_for:
        state.stage = Stage.REVEAL
