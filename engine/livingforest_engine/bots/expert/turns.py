"""Search of whole action turns: both actions with their steals and bonuses, then the replies of later seats."""

from collections.abc import Iterator, Sequence
from math import log
from operator import attrgetter
from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine import rules
from livingforest_engine.bots.expert.judge import Judge
from livingforest_engine.bots.greedy import cell_worth
from livingforest_engine.rules import reach
from livingforest_engine.rules.moves import FRAGMENT, PASS, SKIP, Move
from livingforest_engine.rules.round_end import winners_now
from livingforest_engine.rules.state import Stage, State

CERTAIN = 30.0  # the log odds that stand for a finished game
CARDS_COMBINED = 7
PLANS_ANSWERED = 14
TRUST_IN_REPLIES = 0.8


class Width(NamedTuple):
    """How many of each choice a search tries."""

    first_actions: int
    card_sets: int
    trees: int
    cells: int
    fire_sets: int
    steals: int


WIDE = Width(first_actions=12, card_sets=5, trees=3, cells=3, fire_sets=4, steals=2)
MIDDLING = Width(first_actions=5, card_sets=3, trees=2, cells=2, fire_sets=2, steals=2)
NARROW = Width(first_actions=3, card_sets=2, trees=1, cells=2, fire_sets=1, steals=1)


class Plan(NamedTuple):
    odds: float  # were the turn to end here
    moves: tuple[Move, ...]
    state: State


_by_odds = attrgetter("odds")


def best_plan(state: State, judge: Judge) -> Plan:
    """Its odds allow for the replies of later seats."""
    # At a larger table each position costs more to rate, and more seats reply.
    search = Search(state, judge, WIDE if len(state.seats) == 2 else MIDDLING)
    plans = search.plans()
    if not search.later:
        return plans[0]
    unlike: dict[object, Plan] = {}
    for plan in plans:
        unlike.setdefault(_what_rivals_face(plan.state, search.index), plan)
    answered = []
    for plan in list(unlike.values())[:PLANS_ANSWERED]:
        plan = search.answered(plan, after_replies(plan.state, judge, NARROW))
        if judge.budget <= 0:  # the replies were cut short
            break
        answered.append(plan)
    return max(answered, key=_by_odds, default=plans[0])


def _what_rivals_face(state: State, index: int) -> object:
    """Plans that agree in this draw much the same replies, so only the best of them is followed up."""
    seat = state.seats[index]
    return (*state.fires, sum(state.attracted), seat.rock, *seat.score().values())


def after_replies(state: State, judge: Judge, width: Width) -> State:
    while state.stage is Stage.ACTION:
        state = Search(state, judge, width).plans()[0].state
    return state


class Search:
    """A beam search for the seat to act. Once the budget is spent it tries no more than it needs to end the turn."""

    def __init__(self, state: State, judge: Judge, width: Width, *, may_idle: bool = True) -> None:
        self.start, self.judge, self.width = state, judge, width
        self._may_idle = may_idle  # to pass or skip where something else is possible
        self.index = state.turn.seat
        order = state.turn_order()
        self.later = order[order.index(self.index) + 1 :]
        self._gains: dict[str, float] = {}

    def plans(self) -> list[Plan]:
        """Ways to play out the turn, best first."""
        start = Plan(self.odds(self.start, self.later), (), self.start)
        unfinished, finished = [start], []
        while unfinished:
            reached = [after for plan in unfinished for after in self._actions(plan)]
            reached.sort(key=_by_odds, reverse=True)
            finished += [plan for plan in reached if not self._acting(plan)]
            unfinished = _varied([plan for plan in reached if self._acting(plan)], self.width.first_actions)
        return sorted(finished, key=_by_odds, reverse=True)

    def plan_of(self, moves: Sequence[Move]) -> Plan:
        """A turn that was chosen elsewhere, rated as the search rates its own."""
        state = self.start.copy()
        for move in moves:
            rules.play(state, self.index, move)
        return Plan(self.odds(state, self.later), tuple(moves), state)

    def answered(self, plan: Plan, round_end: State) -> Plan:
        return plan._replace(odds=plan.odds + TRUST_IN_REPLIES * (self.odds(round_end, []) - plan.odds))

    def odds(self, state: State, to_act: list[int]) -> float:
        odds = self.judge.odds(state, self.index, to_act)
        if to_act or not (winners := winners_now(state)):
            return odds
        if self.index not in winners:
            return odds / 100 - CERTAIN
        return odds / 100 + (CERTAIN if len(winners) == 1 else -log(len(winners) - 1))

    def _acting(self, plan: Plan) -> bool:
        return plan.state.stage is Stage.ACTION and plan.state.turn.seat == self.index

    def _then(self, plan: Plan, move: Move) -> Plan:
        state = plan.state.copy()
        rules.play(state, self.index, move)
        odds = plan.odds if move in (PASS, SKIP) else self.odds(state, self.later)
        return Plan(odds, (*plan.moves, move), state)

    def _actions(self, plan: Plan) -> list[Plan]:
        """The plan with one more move, and with the steals and bonus actions that follow from it."""
        turn = plan.state.turn
        if turn.steals:
            steals = [self._then(plan, Move("steal", (kind,))) for kind in reach.stealable(plan.state)]
            tried = 1 if len(turn.steals) > 1 and plan.moves else self.width.steals
            return [self._settled(steal) for steal in sorted(steals, key=_by_odds, reverse=True)[:tried]]
        found = []
        for move in self._candidates(plan):
            if self.judge.budget <= 0:
                break
            found.append(self._settled(self._then(plan, move)))
        if self._may_idle or not found:
            found.append(self._then(plan, SKIP if turn.bonus else PASS))
        return found

    def _settled(self, plan: Plan) -> Plan:
        if self._acting(plan) and (plan.state.turn.steals or plan.state.turn.bonus):
            return max(self._actions(plan), key=_by_odds)
        return plan

    def _candidates(self, plan: Plan) -> Iterator[Move]:
        state = plan.state
        verbs = [verb for verb in reach.open_actions(state) if reach.has_use(state, verb)]
        if "extinguish" in verbs:
            fire_sets = sorted(reach.fire_sets(state), key=lambda fires: (len(fires), sum(fires)), reverse=True)
            yield from (Move("extinguish", fires) for fires in fire_sets[: self.width.fire_sets])
        if "plant" in verbs:
            yield from self._plantings(plan)
        if "attract" in verbs:
            yield from self._attractions(plan)
        if "fragment" in verbs:
            yield FRAGMENT
        if "move" in verbs:
            yield from (Move("move", (steps,)) for steps in range(reach.budget(state, "move"), 0, -1))

    def _gain(self, plan: Plan, move: Move) -> float:
        """What one card or tree adds, judged once a turn, where it is first within reach."""
        name = move.args[0]
        if name not in self._gains:
            self._gains[name] = self._then(plan, move).odds - plan.odds
        return self._gains[name]

    def _plantings(self, plan: Plan) -> list[Move]:
        seat, corners = plan.state.seats[self.index], plan.state.rules.corners
        ranked = sorted(reach.free_cells(seat), key=lambda cell: -cell_worth(seat, cell))
        # Corners that give the same bonus are one choice.
        unlike = {str(corners.get(cell, cell)): cell for cell in reversed(ranked)}
        cells = sorted(unlike.values(), key=ranked.index)[: self.width.cells]
        trees = reach.trees_within(plan.state)
        trees.sort(key=lambda tree: -self._gain(plan, Move("plant", (tree, cells[0]))))
        new = [tree for tree in trees if tree not in seat.forest.values()]
        tried = dict.fromkeys(trees[: self.width.trees] + new[:1])
        return [Move("plant", (tree, cell)) for tree in tried for cell in cells]

    def _attractions(self, plan: Plan) -> list[Move]:
        """The sets whose cards add up to most, with a variety of sizes, since each card kindles a Fire."""
        gains = {name: self._gain(plan, Move("attract", (name,))) for name in reach.cards_within(plan.state)}
        sun = reach.budget(plan.state, "attract")
        sets: list[tuple[float, int, tuple[str, ...]]] = [(0, 0, ())]
        for name in sorted(sorted(gains, key=gains.__getitem__)[-CARDS_COMBINED:]):
            gain, cost = gains[name], box.CARDS[name].cost
            sets += [
                (total + gain, spent + cost, (*names, name)) for total, spent, names in sets if spent + cost <= sun
            ]
        ranked = [names for _, _, names in sorted(sets[1:], reverse=True)]
        best_of_size = {len(names): names for names in reversed(ranked)}
        varied = ranked[: self.width.card_sets // 2] + sorted(best_of_size.values(), key=ranked.index) + ranked
        return [Move("attract", names) for names in list(dict.fromkeys(varied))[: self.width.card_sets]]


def _varied(plans: list[Plan], count: int) -> list[Plan]:
    """The first `count` plans, with the best for each opening verb put ahead of the others."""
    leaders = {plan.moves[0].verb: plan for plan in reversed(plans)}
    return sorted(plans, key=lambda plan: plan is not leaders[plan.moves[0].verb])[:count]
