"""The reason that decides between two ways to play.

Each way in which the better turn ends differently is taken back on its own. The one that is missed most is the reason.
"""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from livingforest_engine import components as box
from livingforest_engine import rules
from livingforest_engine.bots.expert.judge import Judge
from livingforest_engine.bots.expert.turns import Plan, Search
from livingforest_engine.odds import bust_chance, next_cards
from livingforest_engine.orders.kinds import Draw
from livingforest_engine.rules.moves import DISMISS, PASS, STOP, Move
from livingforest_engine.rules.round_end import varans_due, winners_now
from livingforest_engine.rules.state import State

SECOND_REASON = 0.4  # is given too if it weighs this share of the first

Kind = Literal[
    "wins", "should_win", "saves", "fire", "varans", "denies", "exposes", "tree", "gift", "line", "cell", "steal",
    "cards", "lean", "fragments", "rock", "overall", "nothing",
    "safe", "gamble", "risk", "flowers", "enough", "varan", "bust", "unwanted", "keep",
    "careful", "bold", "covered", "twelve", "certain", "room", "accepts", "stepwise", "when",
]  # fmt: skip
Bonus = Literal["", "corner", "rock"]


class Reason(NamedTuple):
    """Reviews store these as they are, so a kind never changes its meaning. `text/reasons.py` shows what each holds."""

    kind: Kind
    number: int = 0
    names: str = ""  # of cards, a tree, an element or a tile's kind
    bonus: Bonus = ""  # whose bonus action brings it


class Ending(NamedTuple):
    """A whole turn, and the end of the round that the later seats would make of it."""

    plan: Plan
    round_end: State


def for_actions(search: Search, better: Ending, other: Ending) -> list[Reason]:
    """One or two, the weightier first."""
    index, state = search.index, better.plan.state
    odds = search.odds(state, search.later)
    # A bonus that both turns use is not what sets them apart.
    bonuses = dict(_bonuses_used(search, better.plan.moves).items() - _bonuses_used(search, other.plan.moves).items())
    weighed = [
        (odds - search.odds(without, search.later), reason._replace(bonus=bonuses.get(verb, "")))
        for verb, reason, without in _differences(state, other.plan.state, index)
    ]
    weighed = sorted((each for each in weighed if each[0] > 0), key=lambda each: -each[0])
    reasons = [reason for _, reason in weighed]
    if outcome := _outcome(search, better, other):
        return [outcome, *reasons[:1]]
    if not reasons:
        return [Reason("nothing" if state.seats == search.start.seats else "overall")]
    # A tree or a rock that was chosen for its bonus makes no sense without it.
    seconds = [reason for reason in reasons[1:] if reason.bonus and not reasons[0].bonus]
    seconds += [reason for weight, reason in weighed[1:] if weight >= SECOND_REASON * weighed[0][0]]
    return [reasons[0], *seconds[:1]]


def _outcome(search: Search, better: Ending, other: Ending) -> Reason | None:
    winners, otherwise = winners_now(better.round_end), winners_now(other.round_end)
    if search.index in winners:
        is_gain = search.index not in otherwise or len(winners) < len(otherwise)
        return Reason("should_win" if search.later else "wins") if is_gain else None
    if otherwise and not winners and search.index not in otherwise:
        return Reason("saves", otherwise[0])
    return None


def _bonuses_used(search: Search, moves: Sequence[Move]) -> dict[str, Bonus]:
    state, used = search.start.copy(), dict[str, Bonus]()
    source: Bonus = ""  # of a bonus that was on offer already, which needs no explaining
    for move in moves:
        if move == PASS:  # an idle turn passes even where a steal is owed
            break
        if move.verb in state.turn.bonus:
            used[move.verb] = source
        if move.verb in ("plant", "move"):
            source = "corner" if move.verb == "plant" else "rock"
        rules.play(state, search.index, move)
    return used


def _differences(better: State, other: State, index: int) -> Iterator[tuple[str, Reason, State]]:
    """The action that makes each difference, what to call it, and the better position without it."""
    own, theirs = better.seats[index], other.seats[index]

    def without(*fields: str, of_table: Sequence[str] = ()) -> State:
        state = better.copy()
        for field in fields:
            setattr(state.seats[index], field, getattr(theirs, field))
        for field in of_table:
            setattr(state, field, getattr(other, field))
        state.seats[index].recount()
        return state

    if own.extinguished > theirs.extinguished:
        yield "extinguish", Reason("fire", own.score()["fire"]), without("extinguished")
    if better.fires != other.fires:
        spared = varans_due(other).get(index, 0) - varans_due(better).get(index, 0)
        kind: Kind = "varans" if spared > 0 else "denies" if sum(better.fires) < sum(other.fires) else "exposes"
        yield "" if kind == "exposes" else "extinguish", Reason(kind, max(spared, 0)), without(of_table=["fires"])
    if own.forest.items() - theirs.forest.items():
        yield "plant", _for_forest(better, other, index), without("forest", of_table=["trees"])
    if own.deck != theirs.deck:
        cards = [name for name in own.deck[::-1][: own.known] if name not in theirs.deck]
        reason = Reason("cards", names=" ".join(cards)) if cards else Reason("lean")
        yield "attract" if cards else "", reason, without("deck", "known", of_table=["attracted"])
    if own.fragments > theirs.fragments:
        yield "", Reason("fragments", own.fragments), without("fragments")
    if own.rock != theirs.rock:
        yield "", Reason("rock", own.rock), without("rock")
    for victim, (robbed, spared_seat) in enumerate(zip(better.seats, other.seats, strict=True)):
        for tile in box.TILE_KINDS:
            if victim != index and (stolen := spared_seat.tiles[tile] - robbed.tiles[tile]) > 0:
                state = better.copy()
                state.seats[victim].tiles[tile] += stolen
                state.seats[index].tiles[tile] -= stolen
                yield "", Reason("steal", victim, tile), state


def _for_forest(better: State, other: State, index: int) -> Reason:
    own, theirs = better.seats[index].forest, other.seats[index].forest
    planted = {cell: tree for cell, tree in own.items() if theirs.get(cell) != tree}
    trees = [tree for tree in planted.values() if [*own.values()].count(tree) > [*theirs.values()].count(tree)]
    if len(set(own.values())) > len(set(theirs.values())):
        return Reason("tree", better.seats[index].score()["tree"], " ".join(trees))
    for line in box.FOREST_LINES:
        if own.keys() >= line.cells and not theirs.keys() >= line.cells:
            return Reason("line", names=line.name)
    return Reason("gift", names=" ".join(trees)) if trees else Reason("cell", names=next(iter(planted)))


def for_drawing(state: State, index: int, judge: Judge, better: Move, other: Move | None = None) -> Reason:
    seat = state.seats[index]
    risk = round(100 * bust_chance(seat))
    if better == DISMISS:
        if seat.line[-1] == box.VARAN:
            return Reason("varan")
        if seat.solitary >= box.SOLITARY_LIMIT:
            return Reason("bust")
        return Reason("room" if box.CARDS[seat.line[-1]].solitary > 0 else "unwanted", names=seat.line[-1])
    if other == DISMISS:
        return Reason("keep", names=seat.line[-1])
    if better != STOP:
        if not risk:
            return Reason("safe")
        is_covered = seat.fragments and not state.rules.third_solitary_stays
        kind: Kind = "covered" if is_covered else "certain" if risk == 100 else "gamble"
        return Reason(kind, risk, _most_wanted(state, index, judge))
    if (flowers := seat.score()["flower"]) >= box.WINNING_SCORE:
        return Reason("flowers", flowers)
    return Reason("risk", risk) if risk else Reason("enough")


def when_drawing(state: State, index: int) -> list[Reason]:
    """Which of a round's draws it was, for a reader who has no table beside the words."""
    line = state.seats[index].line
    return [Reason("when", len(line), line[-1])] if line else []


def for_stopping_rule(state: State, index: int, judge: Judge, order: Draw) -> Reason:
    """Why an order goes on drawing for as long as it does."""
    if order.goals:
        return Reason("twelve")
    if not order.risk:
        return Reason("careful")
    return Reason("covered" if "busts" in order.dismiss else "bold", order.risk, _most_wanted(state, index, judge))


def _most_wanted(state: State, index: int, judge: Judge) -> str:
    """The element by which the next card stands to add most."""
    trial, seat = state.copy(), state.seats[index]

    def strength_with(element: int, card: str) -> float:
        trial.seats[index].elements = seat.elements[:]
        trial.seats[index].elements[element] += max(box.CARDS[card].elements[element], 0)
        return judge.strength(trial, index, state.turn_order())

    worths = [
        fmean([strength_with(element, card) for card in next_cards(seat)]) for element in range(len(box.ELEMENTS))
    ]
    return box.ELEMENTS[worths.index(max(worths))]
