"""A message's orders, sorted by when each takes effect."""

from collections.abc import Sequence
from functools import lru_cache
from typing import assert_never

from livingforest_engine.orders.commands import (
    AccountOrder,
    Back,
    Cancel,
    ClubOrder,
    Command,
    Decline,
    Hint,
    Join,
    New,
    Question,
    Ratings,
    Rematch,
    Resign,
    Say,
    Season,
    Sit,
    Start,
    Status,
    TableOrder,
)
from livingforest_engine.orders.kinds import Ahead, Auto, DrawOrder, GameOrder, Order, Plan, Standing, spell
from livingforest_engine.orders.parse import LIMIT_REASONS, parse
from livingforest_engine.rules.refusals import GameOver, NotYourTurn, Refusal, UnreadableOrder
from livingforest_engine.text.refusals import explain
from livingforest_service.errors import Problem
from livingforest_service.translation import _

MOST_KEPT_CHARACTERS = 4000  # of one message, in the English in which they are stored

_CODES = {UnreadableOrder: "unreadable", NotYourTurn: "not_your_turn", GameOver: "game_over"}
# Most messages are one of a few short ones, such as "draw".
_LONGEST_SHORT = 40
_parse_short = lru_cache(maxsize=1024)(parse)


class SortedOrders:
    def __init__(self, orders: Sequence[Order]) -> None:
        self.all = list(orders)
        self.moves: list[GameOrder] = []
        self.commands: list[Command] = []
        # First, in the order written. Moves that follow each other are one step.
        self.steps: list[list[GameOrder] | TableOrder | Back] = []
        # Then, if no step was refused.
        self.standing: list[Standing] = []
        self.chat: list[Say] = []
        self.ahead: Ahead | None = None
        # Last, after the table's commit.
        self.settings: list[AccountOrder] = []
        self.new_games: list[New] = []
        self.in_club: list[ClubOrder] = []
        self.questions: list[Question] = []
        for order in orders:
            if isinstance(order, GameOrder):
                self._add_move(order)
            elif isinstance(order, Standing):
                self._add_standing(order)
            elif isinstance(order, Ahead):
                self.ahead = Ahead(self.ahead.orders + order.orders) if self.ahead else order
            else:
                self._add_command(order)
        if self.standing or self.ahead:
            _check_can_be_kept([*self.standing, self.ahead] if self.ahead else self.standing)

    def with_draws_ahead(self) -> "SortedOrders":
        return SortedOrders([Ahead((order,)) if isinstance(order, DrawOrder) else order for order in self.all])

    def for_season(self, season: str | None) -> "SortedOrders":
        """As meant in reply to that season's mail."""
        if not season:
            return self
        # Its standings too, since Spanish has one word for those and the ratings.
        standings = [Season("show", season)] if Ratings() in self.questions else []
        return SortedOrders([*standings, *(_for_season(order, season) for order in self.all)])

    @property
    def only_draws_ahead(self) -> bool:
        """Of moves, that is."""
        return self.ahead is not None and not self.moves

    @property
    def needing_a_game(self) -> list[Order]:
        return [
            order
            for order in self.all
            if isinstance(order, Hint) or not isinstance(order, AccountOrder | New | ClubOrder | Question)
        ]

    @property
    def need_a_name(self) -> bool:
        return self.join_play or any(isinstance(order, Season) and order.step == "new" for order in self.in_club)

    @property
    def join_play(self) -> bool:
        return any(
            order.step == "join" if isinstance(order, Season) else isinstance(order, Join | Rematch | New | Sit)
            for order in self.commands
        )

    @property
    def are_all_moves(self) -> bool:
        return all(isinstance(order, GameOrder | Ahead) for order in self.all)

    def _add_move(self, order: GameOrder) -> None:
        self.moves.append(order)
        if self.steps and isinstance(self.steps[-1], list):
            self.steps[-1].append(order)
        else:
            self.steps.append([order])

    def _add_standing(self, order: Standing) -> None:
        """An earlier one that this replaces is neither stored nor echoed."""
        effect = _effect_of(order)
        self.standing = [*(earlier for earlier in self.standing if _effect_of(earlier) != effect), order]

    def _add_command(self, order: Command) -> None:
        self.commands.append(order)
        if isinstance(order, Say):
            self.chat.append(order)
        elif isinstance(order, Back):  # it takes this seat back at once, and ends an absence afterwards
            self.steps.append(order)
            self.settings.append(order)
        elif isinstance(order, TableOrder):
            self.steps.append(order)
        elif isinstance(order, AccountOrder):
            self.settings.append(order)
        elif isinstance(order, New):
            self.new_games.append(order)
        elif isinstance(order, ClubOrder):
            self.in_club.append(order)
        elif isinstance(order, Question):
            self.questions.append(order)
        else:
            assert_never(order)


def _for_season(order: Order, season: str) -> Order:
    """No single word leaves a season that has begun: `season decline` refuses to."""
    meanings: dict[Order, Order] = {
        Join(): Season("join", season),
        Decline(): Season("decline", season),
        Resign(season): Season("decline", season),
        Status(): Season("show", season),
        Start(season): Season("start", season),
        Cancel(season): Season("cancel", season),
    }
    return meanings.get(order, order) if isinstance(order, Command) else order


def _effect_of(order: Standing) -> tuple[object, ...]:
    """The same for two orders that set, or clear, the same things."""
    if isinstance(order, Plan):
        return Plan, bool(order.draws), bool(order.actions)
    return type(order), isinstance(order, Auto) and bool(order.orders)


def _check_can_be_kept(orders: Sequence[Order]) -> None:
    """They are stored with the table, which each request reads, and echoed in a receipt."""
    if len(spell(orders)) > MOST_KEPT_CHARACTERS:
        detail = _(
            "`auto`, `plan` and `ahead` keep at most {most} characters of orders from one message, so nothing was "
            "played or stored. Send fewer orders or alternatives.",
            most=MOST_KEPT_CHARACTERS,
        )
        raise Problem("too_large", detail, played=[])


def read_orders(text: str) -> SortedOrders:
    try:
        return SortedOrders(_parse_short(text) if len(text) <= _LONGEST_SHORT else parse(text))
    except UnreadableOrder as refusal:
        raise as_problem(refusal) from None


def as_problem(refusal: Refusal, players: Sequence[str] = ()) -> Problem:
    code = "too_large" if refusal.reason in LIMIT_REASONS else _CODES.get(type(refusal), "illegal")
    return Problem(code, explain(refusal, players), played=[])
