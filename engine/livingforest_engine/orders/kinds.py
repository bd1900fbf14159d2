"""Orders as data. `str()` of any of them is its English spelling, which parses back to the same order."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from livingforest_engine.orders.aims import Aim
from livingforest_engine.orders.commands import Command
from livingforest_engine.rules.moves import Move
from livingforest_engine.view import Habit

Goals = tuple[tuple[str, int], ...]  # elements with their amounts, or ("covered", 0)


class Draw(NamedTuple):
    most: int | None = None  # cards; None: no limit
    risk: int | None = None  # in percent; None: whatever the risk
    goals: Goals = ()
    all_goals: bool = False
    dismiss: tuple[str, ...] = ()  # "varans", "busts"

    def __str__(self) -> str:
        words = ["draw"]
        if self.most and (self.most > 1 or self.risk is not None or self.goals):
            words.append(str(self.most))
        if self.goals:
            goals = (name if name == "covered" else f"{name} {amount}" for name, amount in self.goals)
            words += ["until", (" and " if self.all_goals else " or ").join(goals)]
        if self.risk:
            words.append(f"risk {self.risk}")
        elif self.risk == 0 and not self.goals:
            words.append("safe")
        return " ".join(words + [f"dismiss {what}" for what in self.dismiss])


@dataclass(frozen=True)
class Dismiss:
    card: str = ""  # only if this is the card just drawn

    def __str__(self) -> str:
        return f"dismiss {self.card}".strip()


class Stop(NamedTuple):
    over: int | None = None  # in percent; None: in any case

    def __str__(self) -> str:
        return "stop" if self.over is None else f"stop over {self.over}"


Alternative = tuple[Move | Aim, ...]  # an action, and then its steals


class Action(NamedTuple):
    alternatives: tuple[Alternative, ...]

    def __str__(self) -> str:
        return " or ".join(map(spell_alternative, self.alternatives))


DrawOrder = Draw | Dismiss | Stop
GameOrder = DrawOrder | Action


@dataclass(frozen=True)
class Auto:
    orders: tuple[DrawOrder, ...] = ()  # none for `off`

    def __str__(self) -> str:
        return f"auto {spell(self.orders) or 'off'}"


@dataclass(frozen=True)
class Ahead:
    orders: tuple[DrawOrder, ...] = ()  # none for the player's usual ones

    def __str__(self) -> str:
        return f"ahead {spell(self.orders)}".strip()


@dataclass(frozen=True)
class AheadChoice:
    choice: Habit | None  # None for `off`

    def __str__(self) -> str:
        return f"ahead {self.choice or 'off'}"


@dataclass(frozen=True)
class Plan:
    orders: tuple[GameOrder, ...] = ()  # none for `off`
    ahead: Ahead | None = None  # to follow its actions

    @property
    def draws(self) -> list[DrawOrder]:
        return [order for order in self.orders if isinstance(order, DrawOrder)]

    @property
    def actions(self) -> list[Action]:
        return [order for order in self.orders if isinstance(order, Action)]

    def __str__(self) -> str:
        return f"plan {spell([*self.orders, self.ahead] if self.ahead else self.orders) or 'off'}"


Standing = Auto | Plan | AheadChoice
Order = GameOrder | Standing | Ahead | Command


def spell_alternative(alternative: Alternative) -> str:
    return " ".join(map(str, alternative))


def spell(orders: Iterable[Order]) -> str:
    return "; ".join(map(str, orders))
