"""Games far along, for the tests and screenshots of pages."""

from random import Random

from livingforest_engine import rules
from livingforest_engine.bots import BOTS
from livingforest_engine.rules.state import State
from livingforest_engine.shuffle import SeededDeal
from livingforest_engine.viewing import view_of
from livingforest_service.model.orders import opening
from livingforest_service.model.tables.turn_ids import turn_id
from tests.engine.positions import arrange

NAMES = ("winter", "spring", "summer", "autumn")


def dealt_table(world, *names):
    """As `world.table`, with a deal that does not depend on how many ids the service has made before."""
    players = world.table(*names)

    def deal(table):
        table.seed = "pages 29"
        table.state = State.set_up(len(names), "house", SeededDeal.from_seed(table.seed))
        table.state.take_events()

    world.edit(players[0].game, deal)
    return players


def late_table(world):
    """Four players late in a game, the one to act first."""
    players = dealt_table(world, *NAMES)
    play_until(world, players[0].game, _is_late_action)
    assert players[0].view()["phase"] == "action", "this deal never reaches such a turn: try another seed"
    return sorted(players, key=lambda player: not player.view()["your_turn"])


def play_until(world, game, is_far_enough):
    """The greedy bot plays every seat as its player would, in one commit."""

    def change(table):
        rng = Random(0)
        while table.game.phase != "over" and not is_far_enough(table.game):
            if table.game.phase == "resolving":
                opening.resolve(table, world.time)
                continue
            seat = table.game.waiting_for[0]
            view = view_of(table.game, seat, sealed=True)
            table.members[seat].last_turn = turn_id(table.round, is_acting=table.game.phase == "action")
            table.play(table.members[seat], BOTS["greedy"](view, rules.legal_moves(table.game, seat), rng))

    world.edit(game, change)


def _is_late_action(state):
    """A turn's start, with two actions and some of every element to use."""
    if state.phase != "action" or state.round < 7 or state.turn.used or state.turn.left < 2:
        return False
    sun, *others = state.seats[state.turn.seat].elements[:4]
    return sun >= 8 and min(others) >= 3 and len(state.fires) >= 3


def arranged(world, *, acts=False, **fields):
    """Two players at the start of the first's draws, or else of their actions, with `fields` as for `arrange`."""
    players = dealt_table(world, "winter", "spring")
    if acts:
        world.to_actions(players)
    if "deck" in fields:
        fields["deck"] = fields["deck"].split()[::-1]
    world.edit(players[0].game, lambda table: arrange(table.state, 0, **fields))
    return players


def to_the_end(world, game):
    play_until(world, game, lambda state: False)


def links_of(player):
    return player.post(f"/v1/games/{player.game}/links").json
