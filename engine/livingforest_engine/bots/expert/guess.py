"""A whole position from a view: the rivals' decks are filled with cards that they could hold."""

from collections import Counter
from random import Random

from livingforest_engine import components as box
from livingforest_engine.rules.state import State
from livingforest_engine.view import View, own_seat
from livingforest_engine.viewing import state_seen


def guessed_state(view: View, rng: Random) -> State:
    """Starting cards never leave their owner, so only the other cards of a deck are sampled."""
    state = state_seen(view)
    unplaced = _unplaced(view, state, rng)
    for index, seat in enumerate(state.seats):
        if index != own_seat(view):
            seat.deck = [name for name in box.STARTING_DECK if name not in seat.line and name not in seat.discard]
            missing = max(view["seats"][index]["deck"] - len(seat.deck), 0)
            seat.deck += unplaced[:missing]
            del unplaced[:missing]
    return state


def _unplaced(view: View, state: State, rng: Random) -> list[str]:
    """As many Varans, and unseen cards of each pile, as must be in the rivals' decks, shuffled."""
    seen = Counter(name for seat in state.seats for name in seat.deck + seat.discard + seat.line)
    cards = [box.VARAN] * (box.VARANS - state.varans - seen[box.VARAN])
    for pile, row, face_down in zip(box.PILES, state.reserve, view["piles"], strict=True):
        unseen = [name for name in pile if name not in seen and name not in row]
        cards += rng.sample(unseen, max(len(unseen) - face_down, 0))
    rng.shuffle(cards)
    return cards
