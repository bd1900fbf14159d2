"""Members whose listed games and seasons are cut short, so that many games end among the faults."""

import time
from contextlib import suppress
from functools import partial
from random import Random

from redis import RedisError

from livingforest_engine.components import TILE_KINDS
from livingforest_engine.rules.state import Stage
from livingforest_service.errors import Problem
from tests.chaos.people import Abandoned, Person, Refused

MEMBERS, SCRIPTS = 5, 2  # so few that games which end together share a player
SEASON_SHAPES = ({"table_size": 2, "games_each": 4}, {"table_size": 3, "games_each": 6})  # more than begin at once
ENDINGS_A_TURN = 2
SECONDS_BETWEEN_TURNS = 1
SHARE_RATED, SHARE_RESIGNED = 0.75, 0.2


class Club:
    """It goes by what the service lists, and so can take up a store that went back or was restored."""

    def __init__(self, trial):
        self.tables = 4  # to keep open, beside the season's
        self.under_way = []
        self.last_progress = time.monotonic()
        self._listed = set()
        self._trial = trial
        self._random = Random(f"{trial.seed} club")
        self._organiser = Person(trial, "organiser")
        self._members = {name: Person(trial, name) for name in (f"member{number}" for number in range(MEMBERS))}
        self._host = self._members["member0"]

    def play(self, last_game):
        """Until that event, and then to the end of all that has begun."""
        with suppress(Abandoned):
            for number, person in enumerate([*self._members.values(), self._organiser]):
                person.ask("PATCH", "/v1/me", {"script": number < SCRIPTS, "notices": {"mail": "none"}})
            while True:
                is_closing = last_game.is_set()
                try:
                    if not self._take_turn(is_closing) and is_closing:
                        return
                except Refused as refusal:
                    self._trial.history.refusals.append(str(refusal))
                if self._trial.abandoned.wait(0.2 if is_closing else SECONDS_BETWEEN_TURNS):
                    return

    def cut_short(self, count):
        """Leave so many games with only their last round to close, which a worker then does. Gives their ids."""
        games, under_way = [], self.under_way
        with suppress(IndexError, RedisError, Problem):  # what is missed is listed again
            for _game in range(count):
                game = under_way.pop()
                self._trial.fleet.edit(game, partial(_leave_only_the_end, self._random))
                games.append(game)
        return games

    def _take_turn(self, is_closing):
        """Whether anything is still open."""
        self.cut_short(len(self.under_way) if is_closing else ENDINGS_A_TURN)
        listed = [game for game in self._host.call("")["games"] if not (game["ended_at"] or game["season"])]
        for _table in range(0 if is_closing else self.tables - len(listed)):
            listed.append(self._list_table())
        for game in listed:
            if game["phase"] == "lobby":
                self._fill(game["id"])
        season = self._season(is_closing)
        games = [game["id"] for game in listed + (season["games"] if season else []) if game["phase"] != "over"]
        if set(games) != self._listed:
            self._listed, self.last_progress = set(games), time.monotonic()
        self.under_way = self._random.sample(games, len(games))
        return bool(games or season)

    def _list_table(self):
        options = {"rated": self._random.random() < SHARE_RATED}
        return self._host.call("", {"open_seats": self._random.randint(1, 3), "listed": True, "options": options})

    def _fill(self, game):
        view = self._host.call(f"/{game}")
        others = sorted(self._members.keys() - {seat["name"] for seat in view["seats"]})
        guests = [self._members[name] for name in self._random.sample(others, view["open_seats"])]
        for guest in guests:
            guest.call(f"/{game}/join", {})
        if guests and self._random.random() < SHARE_RESIGNED:
            guests[0].call(f"/{game}/orders", {"orders": f"resign {game}"})

    def _season(self, is_closing):
        """The view of the one that is open."""
        seasons = self._organiser.ask("GET", "/v1/seasons")["seasons"]
        if seasons and seasons[0]["phase"] != "over":
            season = self._organiser.ask("GET", f"/v1/seasons/{seasons[0]['id']}")
        elif seasons and is_closing:
            return None
        else:
            plan = {"title": "League", "players": list(self._members), "options": {"rated": True}}
            season = self._organiser.ask("POST", "/v1/seasons", plan | SEASON_SHAPES[len(seasons) % len(SEASON_SHAPES)])
        for name in [player["name"] for player in season["players"] if player["answer"] == "invited"]:
            season = self._members[name].ask("POST", f"/v1/seasons/{season['id']}/join", {})
        return season


def _leave_only_the_end(random, table):
    """Victory tiles give the first seat 12, and the others may be behind it, level or ahead."""
    if table.ended is None and table.game.stage is not Stage.ROUND_END:
        for number, seat in enumerate(table.game.seats):
            seat.tiles = dict.fromkeys(TILE_KINDS, 0)
            seat.tiles[random.choice(TILE_KINDS)] = random.randint(10, 14) if number else 12
        table.game.stage = Stage.ROUND_END
