"""The orders with which `expert` would finish a turn, and its reasons."""

from collections.abc import Iterator
from random import Random
from statistics import fmean
from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine.advice import reasons
from livingforest_engine.advice.chances import UNLIMITED
from livingforest_engine.advice.judging import as_judged, best_turn
from livingforest_engine.advice.reasons import Ending, Reason
from livingforest_engine.bots import expert
from livingforest_engine.bots.expert import drawing, turns
from livingforest_engine.bots.expert.judge import Judge, fitted_network
from livingforest_engine.odds import bust_chance
from livingforest_engine.orders.kinds import Dismiss, Draw, DrawOrder, Goals, Stop, spell
from livingforest_engine.orders.run import Run
from livingforest_engine.rules.moves import DISMISS, PASS, STOP, Move
from livingforest_engine.rules.round_end import varans_due, winners_now
from livingforest_engine.rules.state import Seat, State
from livingforest_engine.shuffle import SeededDeal
from livingforest_engine.view import View, own_seat

RISKS = (0, 20, 30, 40, 50, 70)  # in percent
SHUFFLES = 32
WORTH_MORE_WORDS = 0.001  # the chance by which a bolder or longer order must beat a plainer one


class Advice(NamedTuple):
    orders: str  # in English
    reasons: list[Reason]


class _Way(NamedTuple):
    opening: list[DrawOrder]
    rest: Draw

    @property
    def orders(self) -> list[DrawOrder]:
        return [*self.opening, self.rest, Stop()]


def advise(view: View, moves: list[Move], rng: Random) -> Advice:
    (state, _), judge = as_judged(view), Judge(fitted_network(), UNLIMITED)
    if view["phase"] == "action":
        return _actions(state, judge)
    index, first = own_seat(view), expert.choose(view, moves, rng)
    why = [reasons.for_drawing(state, index, judge, first)]
    if first == STOP:
        return Advice(spell([Stop()]), why)
    way = _best_way(state, index, first, judge, rng)
    rule = reasons.for_stopping_rule(state, index, judge, way.rest)
    # Nobody needs telling why to take a card that carries no risk. What matters then is where to stop.
    why = [*why, rule] if first == DISMISS else [rule] if why[0].kind == "safe" else why
    # No order says which solitary cards to dismiss.
    return Advice(
        spell(way.orders), [*why, Reason("stepwise")] if _keeps_a_fragment(state.seats[index], first) else why
    )


def _keeps_a_fragment(seat: Seat, first: Move) -> bool:
    return seat.fragments > (first == DISMISS)


def _actions(state: State, judge: Judge) -> Advice:
    best = best_turn(state)
    search = turns.Search(state, judge, turns.NARROW)
    better, idle = (
        Ending(plan, turns.after_replies(plan.state, judge, turns.NARROW)) for plan in (best, _idle(search))
    )
    why = reasons.for_actions(search, better, idle)
    if not winners_now(better.round_end) and (varans := varans_due(better.round_end).get(search.index)):
        why.append(Reason("accepts", varans))
    return Advice("; ".join(map(str, best.moves)), why)


def _idle(search: turns.Search) -> turns.Plan:
    """What a turn is measured against: doing nothing more, without even the steals that are owed."""
    state = search.start.copy()
    state.turn.steals = []
    return turns.Search(state, search.judge, search.width).plan_of([PASS])


def _best_way(state: State, index: int, first: Move, judge: Judge, rng: Random) -> _Way:
    """Of the orders that begin with this move, those that do best over the same shuffles of the unknown cards."""
    lookahead = drawing.Lookahead(state, index, judge, rng, drawing.CAREFUL)
    deals = [_reshuffled(state, index, rng) for _ in range(SHUFFLES)]

    def chance_after(orders: list[DrawOrder], deal: State) -> float:
        run = Run(deal.copy(), index)
        for order in orders:
            run.play(order)
        return lookahead.stopping(run.state.seats[index])

    ways = list(_ways_to_draw(state, index, first))
    best, to_beat = ways[0], 0.0
    for way in ways:
        if (chance := fmean([chance_after(way.orders, deal) for deal in deals])) >= to_beat:
            best, to_beat = way, chance + WORTH_MORE_WORDS
    return best


def _reshuffled(state: State, index: int, rng: Random) -> State:
    state = state.copy()
    seat = state.seats[index]
    unknown = len(seat.deck) - seat.known
    seat.deck[:unknown] = rng.sample(seat.deck[:unknown], unknown)
    state.deal = SeededDeal(str(rng.random()))
    return state


def _ways_to_draw(state: State, index: int, first: Move) -> Iterator[_Way]:
    """The plainest first."""
    seat = state.seats[index]
    cards, risk_now = seat.deck + seat.discard, 100 * bust_chance(seat)
    has_fragments = _keeps_a_fragment(seat, first)
    varans = ("varans",) if has_fragments and box.VARAN in cards else ()
    dismissals = [varans, (*varans, "busts")] if has_fragments and not state.rules.third_solitary_stays else [varans]
    flowers, wanted = seat.elements[box.FLOWER], box.WINNING_SCORE - seat.tiles["flower"]
    to_come = sum(max(box.CARDS[name].elements[box.FLOWER], 0) for name in cards)
    aims: list[Goals] = [(), (("flower", wanted),)] if flowers < wanted <= flowers + to_come else [()]
    for goals in aims:
        for dismiss in dismissals:
            for risk in RISKS:
                opening: list[DrawOrder] = [Draw(1, dismiss=dismiss)] if risk < risk_now else []
                yield _Way([Dismiss()] if first == DISMISS else opening, Draw(risk=risk, goals=goals, dismiss=dismiss))
