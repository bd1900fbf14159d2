"""Reading a game's events: the moves among them, and the order in which a seat learns of them."""

from collections.abc import Iterable, Sequence

from livingforest_engine.events import Event
from livingforest_engine.rules.moves import DRAW_VERBS, Move
from livingforest_engine.view import View, your_seat

# What other seats learn only at the reveal. That a seat has `finished` is public at once.
SEALED_TYPES = frozenset(("shuffled", "drew", "dismissed", "stopped"))

ROUNDS_OF_NEWS = 3

_BARE_MOVES = {
    "drew": "draw",
    "dismissed": "dismiss",
    "stopped": "stop",
    "took_fragment": "fragment",
    "skipped": "skip",
    "passed": "pass",
}


def move_of(event: Event) -> Move | None:
    """The move that this event records. Each move has exactly one such event."""
    match event["type"]:
        case "attracted":
            return Move("attract", tuple(event["cards"]))
        case "extinguished":
            return Move("extinguish", tuple(event["fires"]))
        case "planted":
            return Move("plant", (event["tree"], event["cell"]))
        case "moved":
            return Move("move", (event["steps"],))
        case "stole":
            return Move("steal", (event["kind"],))
        case other:
            return Move(_BARE_MOVES[other]) if other in _BARE_MOVES else None


def seen_by(seat: int | None, events: Iterable[Event]) -> list[Event]:
    """The events of a sealed game in the order in which a seat (None: an onlooker) learns of them.

    The result only ever grows at its end, so places in it can serve as event numbers.
    """
    seen: list[Event] = []
    sealed: list[Event] = []
    for event in events:
        if event["type"] == "revealed":
            seen += sealed
            sealed = []
        (sealed if event["type"] in SEALED_TYPES and event["seat"] != seat else seen).append(event)
    return seen


def since_last_move(events: Sequence[Event], view: View, *, with_own_turn: bool = False) -> list[Event]:
    """All since the viewer last moved, so also what their standing orders or a bot did for them.

    Draws that ended in a bust are news to their player too.
    """
    seat, last = your_seat(view), view["you"].get("last_moved")
    own = [
        place
        for place, event in enumerate(events)
        if last and event["round"] == last["round"] and event["seat"] == seat and not event.get("by_bot")
        if _phase_of(event) == last["phase"]
    ]
    if not own:
        return list(events)
    is_news = with_own_turn or any(events[place].get("bust") for place in own)
    return list(events[own[0] if is_news else own[-1] + 1 :])


def latest_news(events: Sequence[Event], view: View, *, with_own_turn: bool = False) -> list[Event]:
    """For a screen, which has the history at hand. Someone who plays by standing orders may not have moved for long."""
    rounds = 1 if view["phase"] == "over" else ROUNDS_OF_NEWS
    first = max(view["round"] - rounds + 1, 1) if view["round"] else 0
    return [event for event in since_last_move(events, view, with_own_turn=with_own_turn) if event["round"] >= first]


def _phase_of(event: Event) -> str | None:
    if move := move_of(event):
        return "draw" if move.verb in DRAW_VERBS else "action"
    return "action" if event["type"] == "gained_fragments" else None
