"""Twelve scripts of three strengths play a rated season by REST, and the ratings tell them apart."""

from random import Random
from statistics import mean

import pytest

from livingforest_engine import rules
from livingforest_engine.bots import BOTS
from livingforest_engine.viewing import state_seen
from tests.service.club import running, season_of

pytestmark = pytest.mark.slow

STRENGTHS = ("expert", "greedy", "random")  # the best first
TABLE_SIZE, GAMES_EACH = 2, 3  # `expert` takes a few seconds a game


class Script:
    """It knows only what the API shows its account."""

    def __init__(self, player, strength, seed):
        self.player, self.strength = player, strength
        self._random = Random(f"{seed} {player.name}")
        self._client = player.world.app.test_client()  # `Player` checks each answer's schema, which is slow
        assert player.patch(script=True).status_code == 200

    def play_its_turns(self):
        for game in self._ask("")["games"]:
            if game["your_turn"]:
                self._play_turn(f"/{game['id']}")

    def _play_turn(self, path):
        view = self._ask(path)
        while view["your_turn"]:
            moves = rules.legal_moves(state_seen(view), view["you"]["seat"])
            view = self._ask(f"{path}/orders", orders=str(BOTS[self.strength](view, moves, self._random)))["view"]

    def _ask(self, path, **body):
        method, headers = "POST" if body else "GET", {"Authorization": f"Bearer {self.player.token}"}
        answer = self._client.open(f"/v1/games{path}", method=method, headers=headers, json=body or None)
        assert answer.status_code == 200, answer.json
        return answer.json


def simulate(world, seed):
    """Gives the season once it is over, and the ratings' rows by strength."""
    organiser = world.player("organiser")
    strengths = Random(seed).sample(STRENGTHS * 4, 12)  # so that no name or place in the list tells
    scripts = [Script(world.player(f"script{n}"), strength, seed) for n, strength in enumerate(strengths)]
    players = [script.player for script in scripts]
    path = season_of(organiser, players, table_size=TABLE_SIZE, games_each=GAMES_EACH, options={"rated": True})
    for _pass in range(500):
        for script in scripts:
            script.play_its_turns()
        world.time += 60
        world.work("resolve", "bots")
        if not running(organiser, path):
            break
    rows = {row["name"]: row for row in organiser.get("/v1/ratings?scripts=true").json["players"]}
    groups = {kind: [rows[each.player.name] for each in scripts if each.strength == kind] for kind in STRENGTHS}
    return organiser.get(path).json, groups


def test_the_ratings_of_a_season_order_three_groups_of_scripts_by_their_strength(world):
    season, groups = simulate(world, seed=1)
    assert season["phase"] == "over"
    assert [game["phase"] for game in season["games"]] == ["over"] * (12 * GAMES_EACH // TABLE_SIZE)
    assert {(row["games"], row["script"]) for rows in groups.values() for row in rows} == {(GAMES_EACH, True)}
    expert, greedy, random = ([row["rating"] for row in groups[strength]] for strength in STRENGTHS)
    assert mean(expert) > mean(greedy) > mean(random)
