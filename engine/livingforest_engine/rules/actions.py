"""The second phase of a round: actions, in turn. Each action checks everything before it changes anything."""

from collections.abc import Callable
from functools import lru_cache, partial

from livingforest_engine import components as box
from livingforest_engine.rules import reach
from livingforest_engine.rules.moves import FRAGMENT, PASS, SKIP, Move
from livingforest_engine.rules.refusals import IllegalMove
from livingforest_engine.rules.state import ActionTurn, Seat, Stage, State

# A turn lists dozens of moves, and finding one that was made before is quicker than making it again.
_PLANTINGS = {tree: {cell: Move("plant", (tree, cell)) for cell in box.CELLS} for tree in box.TREES}
_attracting, _extinguishing, _moving = (
    lru_cache(maxsize=4096)(partial(Move, verb)) for verb in ("attract", "extinguish", "move")
)
# Most lines are too poor for most actions, which this finds out without a look at the table.
_CHEAPEST = {
    "attract": min(box.CARDS[name].cost for pile in box.PILES for name in pile),
    "extinguish": min(box.FIRE_BY_PILE),
    "plant": min(tree.cost for tree in box.TREES.values()),
    "move": 1,
}


def begin_turn(state: State, index: int) -> None:
    state.stage = Stage.ACTION
    state.turn = ActionTurn(index, 1 if state.seats[index].solitary >= box.SOLITARY_LIMIT else 2)
    _settle(state)


def legal_moves(state: State) -> list[Move]:
    if state.turn.steals:
        return [Move("steal", (kind,)) for kind in reach.stealable(state)]
    moves = []
    for verb in reach.open_actions(state):
        moves += _uses(state, verb)
    if state.turn.bonus:
        moves.append(SKIP)
    moves.append(PASS)
    return moves


def play(state: State, move: Move) -> None:
    turn = state.turn
    if turn.steals and move.verb != "steal":
        raise IllegalMove("steal_owed", seat=turn.steals[0], kinds=reach.stealable(state))
    if move.verb in reach.REGULAR_ACTIONS and move.verb not in reach.open_actions(state):
        raise IllegalMove("bonus_first", verbs=list(turn.bonus)) if turn.bonus else IllegalMove("same_action")
    _PLAYS[move.verb](state, state.seats[turn.seat], move)
    _settle(state)


def _uses(state: State, verb: str) -> list[Move]:
    if verb == "fragment":
        return [FRAGMENT] if state.fragments else []
    budget = reach.budget(state, verb)
    if budget < _CHEAPEST[verb]:
        return []
    if verb == "attract":
        return list(map(_attracting, reach.card_sets(state)))
    if verb == "extinguish":
        return list(map(_extinguishing, reach.fire_sets(state)))
    if verb == "move":
        return [_moving((steps,)) for steps in range(1, budget + 1)]
    trees, cells = reach.trees_within(state), reach.free_cells(state.seats[state.turn.seat])
    return [_PLANTINGS[tree][cell] for tree in trees for cell in cells]


def _fragment(state: State, seat: Seat, move: Move) -> None:
    if not state.fragments:
        raise IllegalMove("no_fragments_left")
    _spend(state, move)
    state.fragments -= 1
    seat.fragments += 1
    state.log({"type": "took_fragment", "round": state.round, "seat": state.turn.seat})


def _attract(state: State, seat: Seat, move: Move) -> None:
    on_offer = {name: pile for pile, row in enumerate(state.reserve) for name in row}
    for name in move.args:
        if name not in on_offer:
            raise IllegalMove("not_in_reserve", card=name, within=reach.cards_within(state))
        if move.args.count(name) > 1:
            raise IllegalMove("card_twice", card=name)
    cost, sun = sum(box.CARDS[name].cost for name in move.args), reach.budget(state, "attract")
    if cost > sun:
        raise IllegalMove("too_little_sun", cost=cost, have=sun, within=reach.cards_within(state))
    _spend(state, move)
    for name in move.args:
        state.reserve[on_offer[name]].remove(name)
        state.attracted[on_offer[name]] += 1
    seat.deck += move.args
    seat.known += len(move.args)
    state.log({"type": "attracted", "round": state.round, "seat": state.turn.seat, "cards": list(move.args)})


def _extinguish(state: State, seat: Seat, move: Move) -> None:
    if any(move.args.count(value) > state.fires.count(value) for value in set(move.args)):
        raise IllegalMove("no_such_fires", fires=state.fires[:])
    cost, water = sum(move.args), reach.budget(state, "extinguish")
    if cost > water:
        raise IllegalMove("too_little_water", cost=cost, have=water, most=list(reach.most_fires(state)))
    _spend(state, move)
    for value in move.args:
        state.fires.remove(value)
    seat.extinguished += len(move.args)
    state.log({"type": "extinguished", "round": state.round, "seat": state.turn.seat, "fires": list(move.args)})


def _plant(state: State, seat: Seat, move: Move) -> None:
    tree, cell = move.args
    cost, sprout = box.TREES[tree].cost, reach.budget(state, "plant")
    if not state.trees[tree]:
        raise IllegalMove("tree_gone", tree=tree, within=reach.trees_within(state))
    if cost > sprout:
        raise IllegalMove("too_little_sprout", cost=cost, have=sprout, within=reach.trees_within(state))
    if cell not in (free := reach.free_cells(seat)):
        taken = cell in seat.forest or cell == box.START_CELL
        raise IllegalMove("cell_taken" if taken else "cell_apart", cell=cell, free=free)
    _spend(state, move)
    state.trees[tree] -= 1
    seat.forest[cell] = tree
    seat.recount()
    state.log({"type": "planted", "round": state.round, "seat": state.turn.seat, "tree": tree, "cell": cell})
    if corner := state.rules.corners.get(cell):
        _gain_fragments(state, seat, corner.fragments)
        state.turn.bonus = dict(corner.bonus)


def _move(state: State, seat: Seat, move: Move) -> None:
    (steps,) = move.args
    wind = reach.budget(state, "move")
    if not 1 <= steps <= wind:
        raise IllegalMove("too_little_wind" if wind > 0 else "no_wind", have=wind)
    _spend(state, move)
    seat.rock, state.turn.steals = reach.journey(state, steps)
    state.log({"type": "moved", "round": state.round, "seat": state.turn.seat, "steps": steps, "rock": seat.rock})
    _land(state, seat)


def _steal(state: State, seat: Seat, move: Move) -> None:
    (kind,) = move.args
    if not state.turn.steals:
        raise IllegalMove("no_steal_owed")
    victim = state.turn.steals[0]
    if not state.seats[victim].tiles[kind]:
        raise IllegalMove("no_such_tile", seat=victim, kind=kind, kinds=reach.stealable(state))
    del state.turn.steals[0]
    state.seats[victim].tiles[kind] -= 1
    seat.tiles[kind] += 1
    state.log({"type": "stole", "round": state.round, "seat": state.turn.seat, "kind": kind, "victim": victim})
    _land(state, seat)


def _skip(state: State, seat: Seat, move: Move) -> None:
    if not state.turn.bonus:
        raise IllegalMove("no_bonus")
    state.turn.bonus = {}
    state.log({"type": "skipped", "round": state.round, "seat": state.turn.seat})


def _pass(state: State, seat: Seat, move: Move) -> None:
    state.turn.bonus = {}
    state.turn.left = 0
    state.log({"type": "passed", "round": state.round, "seat": state.turn.seat})


_PLAYS: dict[str, Callable[[State, Seat, Move], None]] = {
    "fragment": _fragment,
    "attract": _attract,
    "extinguish": _extinguish,
    "plant": _plant,
    "move": _move,
    "steal": _steal,
    "skip": _skip,
    "pass": _pass,
}


def _spend(state: State, move: Move) -> None:
    turn = state.turn
    if turn.bonus:
        turn.bonus = {}
    else:
        turn.left -= 1
        turn.used.append(move.verb)


def _land(state: State, seat: Seat) -> None:
    """The rock gives its bonus once every steal is made."""
    if state.turn.steals:
        return
    bonus = box.ROCK_BONUSES[seat.rock]
    if bonus == "fragment":
        _gain_fragments(state, seat, 1)
    else:
        state.turn.bonus = {bonus: 0}


def _gain_fragments(state: State, seat: Seat, wanted: int) -> None:
    if count := min(wanted, state.fragments):
        state.fragments -= count
        seat.fragments += count
        state.log({"type": "gained_fragments", "round": state.round, "seat": state.turn.seat, "count": count})


def _settle(state: State) -> None:
    """Let a bonus with no use lapse, and end a turn in which only `pass` is left."""
    turn = state.turn
    if turn.bonus:
        turn.bonus = {verb: extra for verb, extra in turn.bonus.items() if reach.has_use(state, verb)}
    if turn.steals:
        return
    for verb in reach.open_actions(state):
        if reach.has_use(state, verb):
            return
    following = (turn.seat + 1) % len(state.seats)
    if following == state.first:
        state.stage = Stage.ROUND_END
        state.turn = ActionTurn()
    else:
        begin_turn(state, following)
