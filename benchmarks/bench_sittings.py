"""How often a game must call someone to the table, with and without `ahead`. docs/performance.md has the method."""

import sys
from collections import Counter
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from math import sqrt
from random import Random
from statistics import mean, stdev
from types import SimpleNamespace
from unittest.mock import patch

from livingforest_engine import Move, rules
from livingforest_engine.bots import BOTS
from livingforest_engine.rules.moves import DRAW
from livingforest_engine.view import View, is_offered_ahead, own_seat
from livingforest_engine.viewing import as_if_drawing, state_seen
from livingforest_service import tokens
from tests.service.world import Player, World
from tests.support.mailbox import Mailbox
from tests.support.redis_server import RedisServer

TARGETS = {2: 1.3, 4: 4.7}  # the most sittings a round, by the number of players
GAMES = {2: 120, 4: 24}
SHARE_WITHOUT_AHEAD = 0.15  # those games vary less, and no target hangs on them
FIRST_COUNTED_ROUND = 2  # nobody can draw the first line ahead


@dataclass
class Tally:
    """Of one game, from the first counted round."""

    rounds: int
    sittings: Counter[str]  # by what the person was called for
    lines_ahead: int
    lines_paused: int


class Person:
    """Decides every move as `expert` would, and sends each as an order of its own."""

    def __init__(self, player: Player, rng: Random, *, draws_ahead: bool) -> None:
        self.player, self.rng, self.draws_ahead = player, rng, draws_ahead
        self.paused_by_round: dict[int, bool] = {}  # for each line begun ahead

    def why_called(self, view: View) -> str:
        if view["phase"] == "action":
            return "to act"
        return "for a paused line" if self.paused_by_round.get(view["round"]) else "to draw"

    def sit(self, view: View) -> None:
        """Until the game needs somebody else, and there is nothing left to draw ahead."""
        while True:
            if view["phase"] == "resolving":
                self.player.world.work("resolve")
                view = self.player.view()
            elif view["your_turn"]:
                move = BOTS["expert"](view, list(map(Move.parse, self.player.moves())), self.rng)
                view = self.player.play(str(move))["view"]
            elif self.draws_ahead and (next_move := self._move_ahead(view)):
                view = self._draw_ahead(view, next_move)
            else:
                return

    def _move_ahead(self, view: View) -> Move | None:
        """At a pause, the best case is that no Varans come. Whoever would not draw even then need not wait."""
        if not is_offered_ahead(view):
            return None
        if (line := view["you"]["ahead"]) is None:
            return DRAW  # the only way to begin a line
        drawing = as_if_drawing(view, line)
        move = BOTS["expert"](drawing, rules.legal_moves(state_seen(drawing), own_seat(view)), self.rng)
        return None if line["paused"] and move == DRAW else move

    def _draw_ahead(self, view: View, move: Move) -> View:
        line = view["you"]["ahead"]
        answer = self.player.play(f"ahead {move}")
        after = answer["view"]["you"]["ahead"]
        assert after not in (None, line), f"`ahead {move}` was on offer and did nothing: {answer['notes']}"
        self.paused_by_round[after["round"]] = after["paused"]
        return answer["view"]


def play(seed: int, *, players: int, draws_ahead: bool) -> Tally:
    deal = Random(f"deal {players} {seed}")
    secrets = SimpleNamespace(choice=deal.choice, token_hex=lambda size: deal.randbytes(size).hex())
    with RedisServer() as redis, patch.object(tokens, "secrets", secrets):
        # Its clock stands still and its `notify` queue is never worked, so nobody times out and no mail is sent.
        world = World(redis.url, Mailbox())
        people = [
            Person(player, Random(f"choices {seed} {player.name}"), draws_ahead=draws_ahead)
            for player in world.table(*(f"player{number}" for number in range(players)))
        ]
        return _call_until_over(people, Random(f"calls {seed}"))


def _call_until_over(people: list[Person], rng: Random) -> Tally:
    sittings: Counter[str] = Counter()
    while (table := people[0].player.view())["phase"] != "over":
        person = people[rng.choice(table["waiting_for"])]
        view = person.player.view()
        if view["round"] >= FIRST_COUNTED_ROUND:
            sittings[person.why_called(view)] += 1
        person.sit(view)
    last = table["round"]
    pauses = [paused for person in people for number, paused in person.paused_by_round.items() if number <= last]
    return Tally(last - FIRST_COUNTED_ROUND + 1, sittings, len(pauses), sum(pauses))


def a_round(games: list[Tally]) -> float:
    return sum(game.sittings.total() for game in games) / sum(game.rounds for game in games)


def describe(games: list[Tally]) -> str:
    rate, rounds = a_round(games), [game.rounds for game in games]
    # Of a ratio of sums, by games: the rounds of one game are not independent.
    error = stdev(game.sittings.total() - rate * game.rounds for game in games) / sqrt(len(games)) / mean(rounds)
    each = [a_round([game]) for game in games]
    reasons = sum((game.sittings for game in games), Counter[str]())
    return (
        f"{rate:.2f} sittings a round (standard error {error:.2f}; {min(each):.2f} to {max(each):.2f} in"
        f" {len(games)} games of {sum(rounds)} rounds in all): "
        + ", ".join(f"{count / sum(rounds):.2f} {why}" for why, count in reasons.most_common())
    )


def measure(pool: Executor, players: int, count: int) -> bool:
    few = max(2, round(count * SHARE_WITHOUT_AHEAD))
    playing = [
        pool.map(partial(play, players=players, draws_ahead=draws_ahead), range(games))
        for draws_ahead, games in ((True, count), (False, few))
    ]
    ahead, plain = map(list, playing)
    lines, paused = sum(game.lines_ahead for game in ahead), sum(game.lines_paused for game in ahead)
    is_met = a_round(ahead) <= TARGETS[players]
    verdict = f"Target {TARGETS[players]}: {'met' if is_met else 'MISSED'}"
    print(
        f"{players} players with `ahead`: {describe(ahead)}. {verdict}",
        f"  {paused} of the {lines} lines begun ahead were left paused ({paused / lines:.0%}).",
        f"  Without `ahead`: {describe(plain)}.",
        sep="\n",
        flush=True,
    )
    return is_met


def main() -> int:
    with ProcessPoolExecutor() as pool:
        met = [measure(pool, players, count) for players, count in GAMES.items()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
