"""What a seat can pick just now, and what a draft would change."""

from dataclasses import dataclass
from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine.rules import reach
from livingforest_engine.suggestions import plans_in_time
from livingforest_engine.text import ahead, names
from livingforest_engine.text.options import options, options_with_draw_safe
from livingforest_engine.text.table import players_of
from livingforest_engine.text.why_not import closed_moves
from livingforest_engine.view import View, has_begun, line_ahead, own_seat, why_you_left
from livingforest_engine.viewing import as_if_drawing, state_seen
from livingforest_service.web.translation import _

DRAW_PLACES = ("draw", "draw safe", "dismiss", "stop")


class Button(NamedTuple):
    """One that is closed keeps its place, so that no other comes under a finger, and says why it is closed."""

    orders: str
    label: str
    detail: str
    is_open: bool = True


class Draws(NamedTuple):
    view: View  # with the line that is being drawn as the viewer's own
    is_ahead: bool
    buttons: list[Button]  # one for each of DRAW_PLACES, or none if the line is closed
    others: list[Button]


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
    """Of an action turn."""

    actions: dict[str, Button]  # all five
    ending: Button  # of the bonus, or else of the turn
    steals: list[Button]  # one for each kind of tile, while a steal is owed
    budgets: dict[str, int]
    cards: list[str]
    fires: list[int]  # the most that can be put out
    trees: list[str]
    cells: list[str]
    strides: list[Stride]


def draws(view: View) -> Draws | None:
    """For the line of this round, or for one drawn ahead, whose buttons stand where they will once its round opens."""
    line = line_ahead(view)
    if view["phase"] == "draw" and view["your_turn"]:
        drawing, prefix, offered = view, "", options_with_draw_safe(view)
    elif ((offered := ahead.choices(view)) or line) and not why_you_left(view):
        drawing, prefix = as_if_drawing(view, line) if line else view, "ahead "
    else:
        return None
    open_now = {each.name: Button(each.name, each.order, each.detail) for each in offered}
    why = dict.fromkeys(DRAW_PLACES, _("draw a card first"))
    if line or not prefix:
        paused = _("not until the round opens") if line and line["paused"] else None
        why = {"draw": paused or "", "draw safe": paused or _("the next card has a risk")} | closed_moves(drawing)
        why["draw safe"] = why["draw"] or why["draw safe"]
    buttons = [
        open_now.pop(prefix + move, Button(prefix + move, names.order(move), why.get(move, ""), is_open=False))
        for move in (DRAW_PLACES if offered else ())
    ]
    return Draws(drawing, bool(prefix), buttons, list(open_now.values()))


def offer(view: View) -> Offer | None:
    if not (view["your_turn"] and view["action"]):
        return None
    state, worded, closed = state_seen(view), {each.name: each for each in options(view)}, closed_moves(view)
    budgets = {verb: reach.budget(state, verb) for verb in reach.ELEMENT_OF}
    details = {verb: names.amounts({box.ELEMENTS[at]: budgets[verb]}) for verb, at in reach.ELEMENT_OF.items()}
    for verb, extra in state.turn.bonus.items():
        if extra:
            details[verb] = f"{names.amounts({box.ELEMENTS[reach.ELEMENT_OF[verb]]: budgets[verb] - extra})} + {extra}"
    details["fragment"] = _("take one")
    ending = Button("pass", names.word("pass"), _("end your turn"))
    return Offer(
        {
            verb: Button(verb, names.word(verb), closed.get(verb, text), verb not in closed)
            for verb, text in details.items()
        },
        Button("skip", names.word("skip"), _("decline the bonus")) if state.turn.bonus else ending,
        _steals(view, state.turn.steals[0]) if state.turn.steals else [],
        budgets,
        reach.dearest_cards_within(state),
        list(reach.most_fires(state)),
        reach.trees_within(state),
        reach.free_cells(state.seats[state.turn.seat]),
        [
            Stride(steps, reach.journey(state, steps).rock, worded[f"move {steps}"].detail)
            for steps in range(1, budgets["move"] + 1)
            if f"move {steps}" in worded
        ],
    )


def _steals(view: View, victim: int) -> list[Button]:
    own, theirs = view["seats"][own_seat(view)], view["seats"][victim]

    def button(kind: str) -> Button:
        order, yours, others = f"steal {kind}", own["score"][kind], theirs["score"][kind]
        if not theirs["tiles"][kind]:
            return Button(order, names.order(order), _("they have no such tile"), is_open=False)
        scores = _("you {yours}, they {theirs}", yours=f"{yours}→{yours + 1}", theirs=f"{others}→{others - 1}")
        return Button(order, names.order(order), scores)

    return list(map(button, box.TILE_KINDS))


def plans(view: View) -> list[str]:
    return plans_in_time(view) if has_begun(view) and not why_you_left(view) else []


def changes(before: View, after: View) -> list[Change]:
    """To the viewer's scores, rock, Fragments and totals, and to the scores of those whom they rob."""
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
        *(
            Change(kind, f"{names.plain(name)}: {names.word(kind)}", was["score"][kind], now["score"][kind])
            for name, was, now in zip(players_of(before), before["seats"], after["seats"], strict=True)
            for kind in box.TILE_KINDS
            if was is not old
        ),
    ]
    return [change for change in every if change.before != change.after]
