"""What the viewer can do now, summarised: the legal moves themselves can number thousands."""

from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine.language import _, ngettext
from livingforest_engine.rules import draw, reach
from livingforest_engine.rules.state import State
from livingforest_engine.text import forecast, names
from livingforest_engine.text.table import players_of
from livingforest_engine.view import View, is_your_move, own_seat
from livingforest_engine.viewing import state_seen


class Option(NamedTuple):
    name: str  # the order in English, or where there is a choice its verb
    order: str  # what to type, with a word in capitals where there is a choice
    detail: str
    example: str  # a legal order of this kind, ready to send
    has_choice: bool = False


def options(view: View) -> list[Option]:
    if not is_your_move(view):
        return []
    state = state_seen(view)
    if view["phase"] == "draw":
        return _draw_options(state, view)
    players = players_of(view)
    if state.turn.steals:
        victim = names.player(players, state.turn.steals[0])
        return [exactly(f"steal {kind}", _("from {player}", player=victim)) for kind in reach.stealable(state)]
    offered = [
        option
        for verb in reach.open_actions(state)
        if reach.has_use(state, verb)
        for option in _action_options(state, verb, players)
    ]
    if state.turn.bonus:
        offered.append(exactly("skip", _("decline this bonus action")))
    return [*offered, exactly("pass", _("end your turn"))]


def draw_safe() -> Option:
    return exactly("draw safe", _("cards for as long as there is no risk"))


def options_with_draw_safe(view: View) -> list[Option]:
    offered = options(view)
    if offered and offered[0].name == "draw" and not view["you"]["odds"]["bust"]:
        offered.insert(1, draw_safe())
    return offered


def exactly(order: str, detail: str) -> Option:
    return Option(order, names.order(order), detail, names.order(order))


def _draw_options(state: State, view: View) -> list[Option]:
    seat = state.seats[own_seat(view)]
    risk = view["you"]["odds"]["bust"]
    details = {
        "draw": _("{risk} that it is your third solitary, which costs an action", risk=names.percent(risk))
        if risk
        else _("one more card, at no risk"),
        "dismiss": _("spend a Fragment to remove {card}", card=names.words(seat.line[-1:])),
        "stop": _("close your line, with one action")
        if seat.solitary >= box.SOLITARY_LIMIT
        else _("close your line, with two actions"),
    }
    return [exactly(move.verb, details[move.verb]) for move in draw.legal_moves(state, seat)]


def _action_options(state: State, verb: str, players: list[str]) -> list[Option]:
    if verb == "fragment":
        return [exactly(verb, _("take a Fragment, to dismiss a card later"))]
    budget = reach.budget(state, verb)
    if verb == "move":
        return [_journey_option(state, steps, players) for steps in range(1, budget + 1)]
    if verb == "extinguish":
        most = reach.most_fires(state)
        detail = ngettext(
            "{n} Fire with your {water} water", "{n} Fires with your {water} water", len(most), water=budget
        )
        return [exactly(" ".join((verb, *map(str, most))), detail)]
    if verb == "attract":
        cards = reach.cards_within(state)
        detail = _("up to {sun} sun in all: {cards}", sun=budget, cards=names.priced(cards))
        example = f"attract {max(cards, key=lambda name: box.CARDS[name].cost)}"
        return [Option(verb, _("attract CARD..."), detail, names.order(example), has_choice=True)]
    seat = state.seats[state.turn.seat]
    trees, cells = reach.trees_within(state), reach.free_cells(seat)
    detail = _("one of {trees}; at {cells}", trees=names.priced(trees), cells=names.either(cells))
    best = max(trees, key=lambda name: (name not in seat.forest.values(), box.TREES[name].cost))
    return [Option(verb, _("plant TREE CELL"), detail, names.order(f"plant {best} {cells[0]}"), has_choice=True)]


def _journey_option(state: State, steps: int, players: list[str]) -> Option:
    victims, detail = reach.journey(state, steps).victims, _("to {rock}", rock=forecast.landing(state, steps))
    order = example = f"move {steps}"
    held = {victim: [kind for kind, n in state.seats[victim].tiles.items() for _copy in range(n)] for victim in victims}
    if victims:
        robbed = [f"{names.player(players, v)} ({names.words(dict.fromkeys(held[v]))})" for v in victims]
        detail += "; " + _("steal from {victims}", victims=names.together(robbed))
        example += "".join(f" steal {held[victim].pop(0)}" for victim in victims)
    return Option(order, names.order(order), detail, names.order(example))
