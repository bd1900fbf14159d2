"""Draw orders run before their round opens, as far as the cards are certain."""

from collections.abc import Sequence
from typing import NamedTuple

from livingforest_engine.orders.kinds import Draw, DrawOrder
from livingforest_engine.orders.run import Run
from livingforest_engine.rules.moves import DRAW, Move
from livingforest_engine.rules.next_round import Foresight
from livingforest_engine.view import Unknown


class Pause(NamedTuple):
    unknown: Unknown
    orders: list[DrawOrder]  # what is left for the round


class _Uncertain(Exception):
    def __init__(self, unknown: Unknown) -> None:
        self.unknown = unknown


class RunAhead(Run):
    def __init__(self, foresight: Foresight, seat: int) -> None:
        super().__init__(foresight.state, seat)
        self._foresight = foresight

    def play_while_certain(self, orders: Sequence[DrawOrder]) -> Pause | None:
        for place, order in enumerate(orders):
            before = len(self.moves)
            try:
                self.play(order)
            except _Uncertain as uncertain:
                if isinstance(order, Draw) and order.most:
                    order = order._replace(most=order.most - self.moves[before:].count(DRAW))
                return Pause(uncertain.unknown, [order, *orders[place + 1 :]])
        return None

    def _move(self, move: Move) -> None:
        if move == DRAW:
            self._need_next_card()
        super()._move(move)

    def _is_riskier_than(self, percent: int) -> bool:
        self._need_next_card()
        return super()._is_riskier_than(percent)

    def _is_covered(self) -> bool:
        if "fires" in self._foresight.unknown:
            raise _Uncertain("fires")
        return super()._is_covered()

    def _need_next_card(self) -> None:
        if not self._foresight.knows_next_cards(self.seat):
            raise _Uncertain("varans")
