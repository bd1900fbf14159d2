"""Orders in, moves out."""

from typing import assert_never

from livingforest_engine import components as box
from livingforest_engine import rules
from livingforest_engine.events import Event
from livingforest_engine.odds import bust_chance
from livingforest_engine.orders.aims import StealAny
from livingforest_engine.orders.kinds import (
    Action,
    Alternative,
    Dismiss,
    Draw,
    DrawOrder,
    GameOrder,
    Stop,
    spell_alternative,
)
from livingforest_engine.rules import draw, reach, round_end
from livingforest_engine.rules.moves import DISMISS, DRAW, DRAW_VERBS, PASS, SKIP, STOP, Move
from livingforest_engine.rules.refusals import IllegalMove, NotYourTurn
from livingforest_engine.rules.state import State


class Run:
    """One seat's orders, played in turn on a position.

    A refused order leaves `state` as the order before left it, but for the cards that it drew.
    """

    def __init__(self, state: State, seat: int) -> None:
        self.state = state
        self.seat = seat
        self.moves: list[Move] = []
        self.events: list[Event] = []
        self.actions: list[list[Move]] = []  # the action moves, grouped by the order that made them
        self.took_risk = False  # whether an order drew that could have ended in a bust
        self.skipped_bonuses: list[list[str]] = []  # the actions that each offered

    def play(self, order: GameOrder) -> None:
        try:
            self._check_turn(drawing=isinstance(order, DrawOrder))
            match order:
                case Draw():
                    self._draw(order)
                case Dismiss():
                    self._dismiss(order)
                case Stop():
                    self._stop(order)
                case Action():
                    self._act(order)
                case _:
                    assert_never(order)
        except IllegalMove as refusal:
            refusal.order = refusal.order or str(order)
            raise

    def _check_turn(self, *, drawing: bool) -> None:
        # Once this message has ended the turn, each order decides for itself whether that is an error.
        if self.moves and drawing == (self.moves[-1].verb in DRAW_VERBS):
            return
        try:
            rules.check_turn(self.state, self.seat, drawing=drawing)
        except NotYourTurn as refusal:
            refusal.facts |= {"see_plan": True, "see_ahead": drawing}
            raise

    def _move(self, move: Move) -> None:
        self.events += rules.play(self.state, self.seat, move)
        self.moves.append(move)

    def _draw(self, order: Draw) -> None:
        seat = self.state.seats[self.seat]
        self._dismiss_as_ordered(order)
        if order.risk is None and not self.moves and (reason := draw.why_no_draw(seat)):
            raise IllegalMove(reason)
        drawn = 0
        is_risky = order.risk != 0 and (order.most is None or seat.solitary + order.most >= box.SOLITARY_LIMIT)
        while not seat.closed and not draw.why_no_draw(seat) and drawn != order.most:
            # A line needs a card, even if the forest alone meets the goal.
            if order.goals and seat.line and self._has_reached(order):
                return
            if order.risk is not None and self._is_riskier_than(order.risk):
                return
            self._move(DRAW)
            drawn += 1
            self.took_risk |= is_risky
            self._dismiss_as_ordered(order)

    def _has_reached(self, order: Draw) -> bool:
        """The Fires are looked at last, and only if they decide it."""
        elements = self.state.seats[self.seat].elements
        met = (
            self._is_covered() if name == "covered" else elements[box.ELEMENTS.index(name)] >= amount
            for name, amount in sorted(order.goals, key=lambda goal: goal[0] == "covered")
        )
        return all(met) if order.all_goals else any(met)

    def _is_covered(self) -> bool:
        return not round_end.is_exposed(self.state.seats[self.seat].elements[box.WATER], self.state.fires)

    def _is_riskier_than(self, percent: int) -> bool:
        return bust_chance(self.state.seats[self.seat]) * 100 > percent

    def _dismiss(self, order: Dismiss) -> None:
        if order.card and self.state.seats[self.seat].line[-1:] != [order.card]:
            raise IllegalMove("nothing_to_dismiss")
        self._move(DISMISS)

    def _dismiss_as_ordered(self, order: Draw) -> None:
        seat = self.state.seats[self.seat]
        if not order.dismiss or draw.why_no_dismissal(self.state, seat):
            return
        is_varan, is_bust = seat.line[-1] == box.VARAN, seat.solitary >= box.SOLITARY_LIMIT
        if (is_varan and "varans" in order.dismiss) or (is_bust and "busts" in order.dismiss):
            self._move(DISMISS)

    def _stop(self, order: Stop) -> None:
        seat = self.state.seats[self.seat]
        if seat.closed:
            return
        out_of_cards = draw.why_no_draw(seat) == "no_cards"
        if order.over is None or out_of_cards or self._is_riskier_than(order.over):
            self._move(STOP)

    def _act(self, order: Action) -> None:
        refusals = []
        for alternative in order.alternatives:
            try:
                trial = self._try(alternative)
            except IllegalMove as refusal:
                refusal.order = spell_alternative(alternative)
                refusals.append(refusal)
                continue
            self.state = trial.state
            self.moves += trial.moves
            self.events += trial.events
            self.skipped_bonuses += trial.skipped_bonuses
            self.actions += [trial.moves] if trial.moves else []
            return
        if len(refusals) == 1:
            raise refusals[0]
        raise IllegalMove("no_alternative", each=[refusal.as_data() for refusal in refusals[:4]])

    def _try(self, alternative: Alternative) -> "Run":
        """The alternative played on a copy: as the bonus on offer if it can be that, else after skipping the bonus."""
        verb = alternative[0].verb
        is_acting = self.seat in self.state.waiting_for
        bonus = self.state.turn.bonus if is_acting else {}
        trial = Run(self.state.copy(), self.seat)
        if (verb == "skip" and not bonus) or (verb == "pass" and not is_acting):
            return trial
        if not is_acting and all(isinstance(step, StealAny) for step in alternative):
            return trial
        if not is_acting:
            raise IllegalMove("turn_is_over")
        if bonus and verb in reach.REGULAR_ACTIONS and verb not in bonus:
            if not self.state.turn.left:
                raise IllegalMove("bonus_first", verbs=list(bonus))
            # Judged with the turn held open, since skipping ends a turn in which nothing more is possible.
            held = Run(self.state.copy(), self.seat)
            held.state.turn.bonus = {}
            held._steps(alternative)
            trial._move(SKIP)
        trial._steps(alternative)
        if bonus and trial.moves[:1] in ([SKIP], [PASS]):
            trial.skipped_bonuses.append(list(bonus))
        return trial

    def _steps(self, alternative: Alternative) -> None:
        for step in alternative:
            if isinstance(step, StealAny):
                while self._owes_steal():
                    self._move(step.move_in(self.state))
            elif self.moves and step.verb == "steal" and not self._owes_steal():
                raise IllegalMove("no_steal_owed")
            else:
                self._move(step if isinstance(step, Move) else step.move_in(self.state))

    def _owes_steal(self) -> bool:
        return self.seat in self.state.waiting_for and bool(self.state.turn.steals)
