"""What will follow, in words. Each forecast asks the rules, or plays them on a copy, so it cannot differ from them."""

from collections.abc import Iterable, Mapping

from livingforest_engine import components as box
from livingforest_engine import rules
from livingforest_engine.language import _
from livingforest_engine.rules import reach, round_end
from livingforest_engine.rules.moves import Move
from livingforest_engine.rules.state import State
from livingforest_engine.text import names, why_not
from livingforest_engine.text.table import players_of
from livingforest_engine.view import View, has_begun, has_ended, your_seat, yours_first
from livingforest_engine.viewing import state_seen


def at_twelve(view: View) -> list[str]:
    """A warning for each player who would end the game as things stand."""
    if not has_begun(view) or has_ended(view):
        return []
    warnings = []
    for index in yours_first(view):
        if reached := {kind: n for kind, n in view["seats"][index]["score"].items() if n >= box.WINNING_SCORE}:
            scores, player = names.scores(reached), names.player(players_of(view), index)
            warnings.append(
                _("You stand at {scores}. If that holds, this is the last round.", scores=scores)
                if index == your_seat(view)
                else _(
                    "{player} stands at {scores}. If that holds, this is the last round.", player=player, scores=scores
                )
            )
    return warnings


def varans(view: View) -> list[str]:
    """Onibi's attack if nothing changed, beginning with the viewer's share."""
    if (state := _going_on(view)) is None:
        return []
    you = your_seat(view)
    if view["sealed"]:
        return [] if you is None else _while_sealed(state, you)
    due = round_end.varans_due(state)
    if you is not None and list(due) == [you]:
        return [_you_take(due[you])]
    shares = [
        f"{_('you') if index == you else names.player(players_of(view), index)} +{due[index]}"
        for index in yours_first(view)
        if index in due
    ]
    return [_("As things stand, Onibi deals Varans: {shares}.", shares=names.listing(shares))] if due else []


def losses(view: View, scores_after: Iterable[Mapping[str, int]]) -> list[str]:
    """What the viewer's steals would leave of the others' scores."""
    return [
        _("{player} drops to {scores}.", player=names.player(players_of(view), index), scores=names.amounts(lower))
        for index, (seat, after) in enumerate(zip(view["seats"], scores_after, strict=True))
        if index != your_seat(view) and (lower := {kind: n for kind, n in after.items() if n < seat["score"][kind]})
    ]


def fires_to_come(view: View) -> list[int]:
    return round_end.new_fires(view["fires"], view["attracted"]) if _going_on(view) else []


def landing(state: State, steps: int) -> str:
    """What the seat to act gets on the rock that these steps reach."""
    rock = reach.journey(state, steps).rock
    if gift := gift_of(state, Move("move", (steps,))):
        return _("rock {rock}, bonus: {bonus}", rock=rock, bonus=gift)
    return _("rock {rock}, no bonus ({why})", rock=rock, why=why_not.no_use(state, box.ROCK_BONUSES[rock]))


def gift_of(state: State, move: Move) -> str:
    """The Fragments and the bonus action that a move or a planting really brings. Empty if it brings none."""
    trial, seat = state.copy(), state.turn.seat
    rules.play(trial, seat, move)
    while trial.turn.steals:
        rules.play(trial, seat, Move("steal", (reach.stealable(trial)[0],)))
    return names.corner_bonus(box.Corner(state.fragments - trial.fragments, trial.turn.bonus))


def corners(view: View) -> dict[str, box.Corner]:
    """With no more Fragments than the supply has."""
    printed, left = box.RULE_SETS[view["rules"]].corners, view["supply"]["fragments"]
    return {cell: corner._replace(fragments=min(corner.fragments, left)) for cell, corner in printed.items()}


def _going_on(view: View) -> State | None:
    """The position, unless the game ends with this round: no attack and no new Fire follows the last."""
    state = state_seen(view) if has_begun(view) and not has_ended(view) else None
    return None if state is None or round_end.winners_now(state) else state


def _while_sealed(state: State, you: int) -> list[str]:
    """The others' water, and the Varans that they sent back, are unknown. That matters only if the supply is short."""
    if not round_end.is_exposed(state.seats[you].elements[box.WATER], state.fires):
        return []
    if state.varans >= len(state.fires) * len(state.seats):
        return [_you_take(len(state.fires))]
    most = names.varans(len(state.fires))
    return [_("As things stand, you take up to {varans}: the supply may run out.", varans=most)]


def _you_take(count: int) -> str:
    return _("As things stand, you take {varans}.", varans=names.varans(count))
