"""A seat's standing between two action turns, as the numbers that the network reads.

The weights are fitted to these numbers in this order: after any change, run benchmarks/bots_tuning.py.
"""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from operator import add

from livingforest_engine import components as box
from livingforest_engine.bots.expert import outlook
from livingforest_engine.rules.round_end import is_exposed, new_fires
from livingforest_engine.rules.state import Seat, State

GOAL = box.WINNING_SCORE
_TREE_COSTS = sorted((tree.cost, name) for name, tree in box.TREES.items())
_OUT_OF_REACH = 14
_TURN_TAKEN = (0,) * 23


def features(state: State, index: int, to_act: Sequence[int]) -> tuple[float, ...]:
    """`to_act` are the seats that have yet to act this round, in order. No rival's Help Line is read."""
    seat, players = state.seats[index], len(state.seats)
    forest = outlook.forest(tuple(seat.forest.items()))
    road = outlook.road(tuple([other.rock for other in state.seats]), index)
    attack = min(len(state.fires), state.varans) if is_exposed(seat.elements[box.WATER], state.fires) else 0
    unknown = len(seat.deck) - seat.known
    used = (*seat.discard, *seat.line, *[box.VARAN] * (0 if index in to_act else attack))
    cards = outlook.cards(tuple(seat.deck[unknown:]), tuple(seat.deck[:unknown]), used, seat.fragments)
    usual, coming = list(map(add, cards.usual, forest.elements)), list(map(add, cards.coming, forest.elements))
    _, water, sprout, wind, flowers = coming

    tiles = seat.tiles
    score = tree, fire, flower = (
        len(forest.kinds) + 1 + tiles["tree"],
        seat.extinguished + tiles["fire"],
        seat.elements[box.FLOWER] + tiles["flower"],
    )
    qualifies = max(score) >= GOAL
    new_trees = [cost for cost, name in _TREE_COSTS if name not in forest.kinds and state.trees[name]]
    new_trees += [_OUT_OF_REACH] * GOAL
    fires = sorted(state.fires + new_fires(state.fires, state.attracted))
    fires_in_reach = sum([_likely(water - cost) for cost in accumulate(fires)])
    place = (index - state.first - 1) % players
    to_rob, loot = _next_victim(state, road)
    robbing = _likely(wind - to_rob)
    rivals = [other for other in state.seats if other is not seat]
    turn: tuple[float, ...] = _TURN_TAKEN
    if index in to_act:
        turn = _turn_ahead(state, seat, to_act.index(index), score, road, new_trees, attack)

    return (
        # The race
        tree, fire, _near(tree), _near(fire), _near(flowers + tiles["flower"]),
        _near(usual[box.FLOWER] + tiles["flower"]), tree >= GOAL, fire >= GOAL, flower >= GOAL, qualifies,
        qualifies * (sum(score) - 2 * GOAL), max(score) > GOAL, tiles["tree"], tiles["fire"], tiles["flower"],
        # The cards
        *usual, *coming, cards.share, cards.varans, cards.gregarious, len(seat.deck) + len(used),
        min(seat.fragments, 8), min(seat.fragments, 2), min(seat.fragments, cards.varans),
        # The forest
        *forest.elements, *forest.shape, box.TWICE in forest.kinds, new_trees[0], _likely(sprout - new_trees[0]),
        _likely(sprout - new_trees[1]), _likely(sprout - box.TREES[box.TWICE].cost),
        _likely(usual[box.SPROUT] + 1 - new_trees[max(GOAL - 1 - tree, 0)]),
        # The Circle
        to_rob, robbing, robbing * loot[0], robbing * loot[1], robbing * loot[2], road.jumps[-1][0] + players,
        _likely(wind - road.to_plant), _likely(wind - road.to_extinguish), _likely(wind - road.to_attract),
        # Next round's Fires
        len(fires), sum(fires), fires_in_reach, fires_in_reach * (place == 0), _near(fire + fires_in_reach),
        _likely(water - sum(fires)), place, place == 0,
        # The table
        min(state.round, 14), players == 3, players == 4, state.rules.third_solitary_stays, len(to_act),
        _near(max([len(outlook.forest(tuple(r.forest.items())).kinds) + 1 + r.tiles["tree"] for r in rivals])),
        _near(max([rival.extinguished + rival.tiles["fire"] for rival in rivals])),
        *turn,
    )  # fmt: skip


def _turn_ahead(
    state: State,
    seat: Seat,
    wait: int,
    score: tuple[int, int, int],
    road: outlook.Road,
    new_trees: list[int],
    attack: int,
) -> tuple[float, ...]:
    """What the seat's Help Line lets it do in this round, roughly, were the table to stay as it is."""
    sun, water, sprout, wind, _ = seat.elements
    both = seat.solitary < box.SOLITARY_LIMIT
    twice = both and box.TWICE in seat.forest.values()
    costs = list(accumulate(state.fires))
    fires, trees = bisect(costs, water), bisect(new_trees, min(sprout, _OUT_OF_REACH - 1))
    walk_to_plant, walk_to_fires = trees > 0 and wind >= road.to_plant, fires > 0 and wind >= road.to_extinguish
    more_fires = min(bisect(costs, 2 * water), 2 * fires) - fires if twice or (both and walk_to_fires) else 0
    victims = [state.seats[victim].tiles for steps, victim in road.jumps if steps <= wind]
    tree_loot, fire_loot, flower_loot = (sum([held[kind] > 0 for held in victims]) for kind in box.TILE_KINDS)
    plantings = min(trees, 1 + (twice or (both and walk_to_plant)))
    tree = score[0] + (plantings + tree_loot if both else max(plantings, tree_loot + walk_to_plant))
    fire = score[1] + (fires + more_fires + fire_loot if both else max(fires, fire_loot + fires * walk_to_fires))
    flower = score[2] + flower_loot + (sprout >= box.TREES["flower1"].cost) + (sprout >= box.TREES["flower2"].cost)
    wins = max(tree, fire, flower) >= GOAL
    return (
        1, both, wait, max(sun, 0), max(sun, 0) * both, max(sprout, 0), max(wind, 0), attack, attack * (not fires),
        fires, fires * (wait == 0), more_fires, trees > 0, plantings, walk_to_plant,
        sum([any(held.values()) for held in victims]), _near(tree), _near(fire), _near(flower), wins,
        wins * (sum(score) - 2 * GOAL), fire >= GOAL and wait > 0, both * (fires > 0) + both * (trees > 0),
    )  # fmt: skip


def _next_victim(state: State, road: outlook.Road) -> tuple[int, list[bool]]:
    """The steps to the nearest theft, and which kinds of tile it offers."""
    for steps, victim in road.jumps:
        tiles = state.seats[victim].tiles
        if any(tiles.values()):
            return steps, [tiles[kind] > 0 for kind in box.TILE_KINDS]
    return box.ROCKS, [False] * len(box.TILE_KINDS)


def _near(score: float) -> float:
    """1 at the winning score, and less by a constant factor for each point short of it."""
    return 0.72 ** (GOAL - score) if score < GOAL else 1


def _likely(margin: float) -> float:
    """A rough chance that an element reaches a cost, when it is expected to pass it by this margin."""
    return 0 if margin < -3 else 1 if margin > 2 else (margin + 3) / 5
