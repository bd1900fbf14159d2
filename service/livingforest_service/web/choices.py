"""What a seat can pick just now, and what a draft would change."""

from dataclasses import dataclass, field
from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine.rules import reach
from livingforest_engine.suggestions import plans_in_time
from livingforest_engine.text import names
from livingforest_engine.text.options import Option, options
from livingforest_engine.view import View, has_begun, own_seat, why_you_left
from livingforest_engine.viewing import state_seen
from livingforest_service.web.translation import _


class Stride(NamedTuple):
    steps: int
    rock: int
    detail: str


class Change(NamedTuple):
    icon: str
    label: str
    before: int
    after: int


@dataclass(slots=True)
class Offer:
    single: dict[str, Option]  # the moves that need no picking, by their English spelling
    budgets: dict[str, int] = field(default_factory=dict)  # the actions to pick for
    cards: list[str] = field(default_factory=list)
    fires: list[int] = field(default_factory=list)  # the most that can be put out
    trees: list[str] = field(default_factory=list)
    cells: list[str] = field(default_factory=list)
    strides: list[Stride] = field(default_factory=list)


_SINGLE = ("draw", "dismiss", "stop", "fragment", "skip", "pass", *(f"steal {kind}" for kind in box.TILE_KINDS))


def offer(view: View) -> Offer | None:
    if not view["your_turn"]:
        return None
    worded = {option.name: option for option in options(view)}
    result = Offer({move: worded[move] for move in _SINGLE if move in worded})
    if view["phase"] != "action":
        return result
    state = state_seen(view)
    usable = [verb for verb in reach.open_actions(state) if verb in reach.ELEMENT_OF and reach.has_use(state, verb)]
    result.budgets = {verb: reach.budget(state, verb) for verb in usable}
    result.cards = reach.dearest_cards_within(state)
    result.fires = list(reach.most_fires(state))
    result.trees = reach.trees_within(state)
    result.cells = reach.free_cells(state.seats[state.turn.seat])
    result.strides = [
        Stride(steps, reach.journey(state, steps).rock, worded[f"move {steps}"].detail)
        for steps in range(1, result.budgets.get("move", 0) + 1)
    ]
    return result


def plans(view: View) -> list[str]:
    return plans_in_time(view) if has_begun(view) and not why_you_left(view) else []


def changes(before: View, after: View) -> list[Change]:
    """To the viewer's scores, rock, Fragments and totals."""
    seat = own_seat(before)
    old, new = before["seats"][seat], after["seats"][seat]
    every = [
        *(Change(kind, names.word(kind), old["score"][kind], new["score"][kind]) for kind in box.TILE_KINDS),
        Change(f"spirit{seat}", _("rock"), old["rock"], new["rock"]),
        Change("fragment", names.word("fragment"), old["fragments"], new["fragments"]),
        *(
            Change(name, names.word(name), old["elements"][name], new["elements"][name])
            for name in box.ELEMENTS
            if name not in box.TILE_KINDS
        ),
    ]
    return [change for change in every if change.before != change.after]
