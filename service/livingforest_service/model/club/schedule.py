"""Who meets whom in a season: each plays as many games, and all pairs meet as evenly as a search can make them."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import lru_cache
from itertools import combinations, permutations
from math import gcd
from random import Random

from livingforest_engine.components import PLAYER_COUNTS

MOST_PLAYERS, MOST_GAMES_EACH = 40, 60
MOST_SPREAD = 2  # between any two pairs' meetings
_TRIES_A_STRETCH, _USUAL_STRETCHES, _MOST_STRETCHES = 200, 100, 1000

Game = list[int]


def games_that_fit(players: int, table_size: int) -> range:
    """The numbers of games each that fill every table."""
    step = table_size // gcd(players, table_size)
    return range(step, MOST_GAMES_EACH + 1, step)


def nearest_shape(players: int, table_size: int, games_each: int) -> tuple[int, int]:
    """The table size and the games each that work for so many players. Of two as near, the fewer games."""
    table_size = max(min(table_size, players, max(PLAYER_COUNTS)), min(PLAYER_COUNTS))
    return table_size, min(games_that_fit(players, table_size), key=lambda fit: abs(fit - games_each))


@lru_cache(maxsize=8)  # the largest take a second, and a transaction may be tried again
def schedule(players: int, table_size: int, games_each: int) -> Sequence[Sequence[int]]:
    """In an order in which all get their games at about the same pace. It depends on these numbers alone."""
    if table_size == 2:
        return _pairings(players, games_each)
    rng, met = Random(0), _Meetings(players)
    return _even_out(met, _dealt_round(met, table_size, games_each, rng), rng)


def _pairings(players: int, games_each: int) -> list[Game]:
    """Round a circle, everyone plays those at a distance of 1, then of 2, and so on."""
    whole, rest = divmod(games_each, players - 1)
    games = []
    for count in [players - 1] * whole + [rest]:
        for distance in range(1, count // 2 + 1):
            games += [[first, (first + distance) % players] for first in range(players)]
        if count % 2:
            games += [[first, first + players // 2] for first in range(players // 2)]
    return games


class _Meetings:
    def __init__(self, players: int) -> None:
        self.players = range(players)
        self.of = [[0] * players for _player in self.players]

    def add(self, game: Game, count: int) -> None:
        for one, other in permutations(game, 2):
            self.of[one][other] += count

    def between(self, player: int, others: Iterable[int]) -> int:
        row = self.of[player]
        return sum(row[other] for other in others)

    def unevenness(self) -> tuple[int, int]:
        """How far two pairs' meetings differ at most, and then their sum of squares."""
        counts = self._counts()
        return max(counts) - min(counts), sum(count * count for count in counts)

    def most_frequent(self, games: list[Game]) -> list[Game]:
        most = max(self._counts())
        return [game for game in games if any(self.of[one][other] == most for one, other in combinations(game, 2))]

    def _counts(self) -> list[int]:
        return [self.of[one][other] for one, other in combinations(self.players, 2)]


def _dealt_round(met: _Meetings, table_size: int, games_each: int, rng: Random) -> list[Game]:
    """Each seat goes to whoever has played least, and of those has met that table least."""
    played, games = [0 for _player in met.players], []
    for _game in range(len(played) * games_each // table_size):
        game: Game = []
        for _seat in range(table_size):
            free = (
                (played[each], met.between(each, game), rng.random(), each) for each in met.players if each not in game
            )
            game.append(min(free)[-1])
            played[game[-1]] += 1
        met.add(game, 1)
        games.append(game)
    return games


def _even_out(met: _Meetings, games: list[Game], rng: Random) -> list[Game]:
    """Swap players between games, by the sum of the squared meetings. Gives the most even games that it came upon."""
    best, least = deepcopy(games), met.unevenness()
    for stretch in range(_MOST_STRETCHES):
        if least[0] <= 1 or (least[0] <= MOST_SPREAD and stretch >= _USUAL_STRETCHES):
            break
        # A swap between two other games gains nothing, so one of the two has a pair that meets too often.
        crowded = met.most_frequent(games)
        for _try in range(_TRIES_A_STRETCH):
            _swap(met, rng.choice(crowded), rng.choice(games), rng)
        if (now := met.unevenness()) < least:
            best, least = deepcopy(games), now
    return best


def _swap(met: _Meetings, first: Game, second: Game, rng: Random) -> None:
    """If the meetings are then no less even."""
    own, others = [each for each in first if each not in second], [each for each in second if each not in first]
    if not own:
        return
    one, other = own.pop(rng.randrange(len(own))), others.pop(rng.randrange(len(others)))
    joined = met.between(one, others) + met.between(other, own)
    parted = met.between(one, own) + met.between(other, others)
    if joined - parted + 2 * len(own) <= 0:
        for game, leaving, coming in ((first, one, other), (second, other, one)):
            met.add(game, -1)
            game[game.index(leaving)] = coming
            met.add(game, 1)
