"""Play at the club until stopped:  python club_bot.py [SECONDS]

It marks its account as a script, so give it one of its own. It signs in as `forest` does. Every so many seconds, by
default 15, it accepts invitations to games and seasons and sits down at open tables. In between it plays.
"""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile

from livingforest_client import Client, ForestError, View

LIKING = ["steal", "extinguish", "plant", "attract", "move", "fragment", "skip", "pass"]
MOST_GAMES = 10  # With this many open, it leaves the lobby's seats to others.


def choose(view: View, moves: list[str]) -> str:
    if view["phase"] == "draw":
        return "draw until covered risk 20; draw safe; stop"
    return min(moves, key=lambda move: (LIKING.index(move.split()[0]), -len(move)))


@contextmanager
def carrying_on(pause: float) -> Iterator[None]:
    """A seat goes to someone quicker, the server restarts, a limit is reached: all that passes."""
    try:
        yield
    except ForestError as error:
        if error.code == "unauthenticated":
            raise
        if error.code != "timed_out":
            print(error.detail, file=sys.stderr, flush=True)
            time.sleep(pause)


def find_games(client: Client) -> None:
    games = list(takewhile(lambda game: game["phase"] not in ("over", "cancelled"), client.games()))
    invitations = [game["id"] for game in games if game["invited"]]
    tables = [table["id"] for table in client.lobby() if not table["joined"] and table["id"] not in invitations]
    for game in invitations + tables[: max(MOST_GAMES - len(games), 0)]:
        with carrying_on(pause=0):
            client.join(game)
            print(f"{game} joined", flush=True)
    for season in list(takewhile(lambda season: season["answer"] == "invited", client.seasons())):
        with carrying_on(pause=0):
            client.join_season(season["id"])
            print(f"season {season['id']} joined", flush=True)


def take_turn(client: Client, game: str) -> None:
    view = client.view(game)
    if moves := client.moves(game):
        outcome = client.play(game, choose(view, moves), position=view["you"]["position"])
        print(f"{game} round {view['round']}: {'; '.join(outcome['played'])}", flush=True)


def play_for(client: Client, seconds: float) -> None:
    until = time.monotonic() + seconds
    while (left := until - time.monotonic()) > 0:
        if game := client.wait_any(timeout=left):
            take_turn(client, game["id"])
        else:
            time.sleep(left)


def main(seconds: float) -> None:
    with Client.from_settings() as client:
        client.update_me(script=True)
        while True:
            with carrying_on(pause=seconds):
                find_games(client)
            with carrying_on(pause=seconds):
                play_for(client, seconds)


if __name__ == "__main__":
    # Ctrl-C ends it outright. Raised as an exception, it can be lost in a finaliser or leave a lock of requests held.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        main(float(sys.argv[1]) if sys.argv[1:] else 15)
    except ForestError as error:
        print(error.detail, file=sys.stderr)
        sys.exit(error.exit_code)
