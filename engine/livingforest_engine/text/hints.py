"""A hint: the move that a bot would play, with a reason that the player can check against the table."""

from random import Random

from livingforest_engine import components as box
from livingforest_engine.bots import BOTS
from livingforest_engine.language import _, ngettext
from livingforest_engine.odds import bust_chance
from livingforest_engine.rules import reach
from livingforest_engine.rules.moves import Move
from livingforest_engine.rules.round_end import is_exposed, varans_due
from livingforest_engine.rules.state import Seat, State
from livingforest_engine.text import forecast, names
from livingforest_engine.view import View, own_seat
from livingforest_engine.viewing import state_seen

ADVISER = "expert"


def hint(view: View, moves: list[Move], rng: Random) -> str:
    """Two sentences in the current language: the order to type, and why. `moves` are the seat's legal moves."""
    if not moves:
        return _("You have no move to make just now.")
    return advice(view, BOTS[ADVISER](view, moves, rng))


def advice(view: View, move: Move) -> str:
    state = state_seen(view)
    seat = state.seats[own_seat(view)]
    return _('Try "{order}". {reason}', order=names.order(move), reason=_reason(view, state, seat, move))


def _reason(view: View, state: State, seat: Seat, move: Move) -> str:
    match move.verb:
        case "draw":
            return _why_draw(seat)
        case "stop":
            return _why_stop(seat)
        case "dismiss":
            return _why_dismiss(seat)
        case "attract":
            cards = [f"{names.word(name)} ({names.card_effect(name)})" for name in move.args]
            return _("Your next Help Line can start with {cards}.", cards=names.together(cards[::-1]))
        case "extinguish":
            return _why_extinguish(state, seat, move)
        case "plant":
            return _why_plant(state, seat, *move.args)
        case "move":
            return _why_move(view, state, *move.args)
        case "steal":
            return _why_steal(view, state, seat, *move.args)
        case "fragment":
            return _(
                "You will have {fragments}, for dismissing a Varan or another unwanted card.",
                fragments=names.fragments(seat.fragments + 1),
            )
    if state.turn.bonus:
        return _(
            "The bonus ({bonus}) looks no better than leaving the table as it is.",
            bonus=names.bonus_actions(state.turn.bonus),
        )
    return _("No action left to you looks better than leaving the table as it is.")


def _why_draw(seat: Seat) -> str:
    if chance := bust_chance(seat):
        return _(
            "The chance of a third solitary is {chance}, and a longer line looks worth that risk.",
            chance=names.percent(float(chance)),
        )
    return _("The next card cannot be your third solitary.")


def _why_stop(seat: Seat) -> str:
    if seat.score()["flower"] >= box.WINNING_SCORE:
        return _("Your flower score is already {score}.", score=seat.score()["flower"])
    if chance := bust_chance(seat):
        return _(
            "The chance of a third solitary, which costs you an action, is {chance}.",
            chance=names.percent(float(chance)),
        )
    totals = names.amounts(dict(zip(box.ELEMENTS, seat.elements, strict=True)))
    return _("You have {totals}, and going on looks no better.", totals=totals)


def _why_dismiss(seat: Seat) -> str:
    card = seat.line[-1]
    if card == box.VARAN:
        return _("One Fragment rids you of this Varan for good.")
    if seat.solitary >= box.SOLITARY_LIMIT:
        return _("One Fragment removes your third solitary and saves your second action.")
    return _(
        "One Fragment takes {card} ({effect}) out of your line.", card=names.word(card), effect=names.card_effect(card)
    )


def _why_extinguish(state: State, seat: Seat, move: Move) -> str:
    score, water = seat.score()["fire"] + len(move.args), seat.elements[box.WATER]
    left = state.fires[:]
    for fire in move.args:
        left.remove(fire)
    if state.turn.seat in varans_due(state) and not is_exposed(water, left):
        return _("It takes your fire score to {score} and keeps Onibi's Varans away from you.", score=score)
    return _("It takes your fire score to {score}.", score=score)


def _why_plant(state: State, seat: Seat, tree: str, cell: str) -> str:
    gains = [names.tree_effect(tree)]
    gains += [names.forest_line(line) for line in box.FOREST_LINES if line.cells - seat.forest.keys() == {cell}]
    if gift := forecast.gift_of(state, Move("plant", (tree, cell))):
        gains.append(_("the corner's bonus ({bonus})", bonus=gift))
    if tree in seat.forest.values():
        return _("It gives you {gains}.", gains=names.together(gains))
    return _(
        "It takes your tree score to {score} and gives you {gains}.",
        score=seat.score()["tree"] + 1,
        gains=names.together(gains),
    )


def _why_move(view: View, state: State, steps: int) -> str:
    victims, rock = reach.journey(state, steps).victims, forecast.landing(state, steps)
    if not victims:
        return _("You land on {rock}.", rock=rock)
    return ngettext(
        "You steal a Victory tile from {victims} and land on {rock}.",
        "You steal {n} Victory tiles from {victims} and land on {rock}.",
        len(victims),
        victims=names.together([_name(view, victim) for victim in dict.fromkeys(victims)]),
        rock=rock,
    )


def _why_steal(view: View, state: State, seat: Seat, kind: str) -> str:
    victim = state.turn.steals[0]
    return _(
        "Your {kind} score rises to {own}, and that of {victim} falls to {theirs}.",
        kind=names.word(kind),
        own=seat.score()[kind] + 1,
        victim=_name(view, victim),
        theirs=state.seats[victim].score()[kind] - 1,
    )


def _name(view: View, seat: int) -> str:
    return names.player([seen["name"] for seen in view["seats"] if "name" in seen], seat)
