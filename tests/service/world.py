"""The service in this process, on real Redis, RQ and SMTP, with a clock and workers that move only when told."""

import random
from functools import cache
from types import SimpleNamespace

from marshmallow import Schema

from livingforest_service import jobs, web
from livingforest_service.api import accounts as account_routes
from livingforest_service.api import answers, create_app
from livingforest_service.api import club as club_routes
from livingforest_service.api import games as game_routes
from livingforest_service.api import links as link_routes
from livingforest_service.model.work.queues import QUEUES
from livingforest_service.settings import Settings
from livingforest_service.store.budget import Budget
from livingforest_service.store.connection import connect
from livingforest_service.usecases.accounts import add_user
from livingforest_service.usecases.service import Service

START = 1_800_000_000.0  # a Friday in January 2027, 08:00 UTC
ANSWERS = {
    route.handler.__name__: route.answer
    for route in [*account_routes.routes, *game_routes.routes, *link_routes.routes, *club_routes.routes]
}


@cache
def _made(schema):
    """Making a schema takes several times as long as the request that it checks."""
    return schema()


def seeded_secrets():
    """In place of `tokens.secrets`, it makes seeds, ids and tokens repeat from run to run, and so the games."""
    rng = random.Random(0)
    return SimpleNamespace(choice=rng.choice, token_hex=lambda size: rng.randbytes(size).hex())


class World:
    def __init__(self, redis_url, mailbox, **env):
        self.time = START
        self.mailbox = mailbox
        self.redis = connect(redis_url, budget=Budget(4, listening=1))
        self.env = {"REDIS_URL": redis_url, "FOREST_SMTP_URL": mailbox.url, "FOREST_MAIL_FROM": "forest@example.net"}
        self.configure(**{"FOREST_REVIEW_WAIT": 0, **env})

    def configure(self, **env):
        """Restart with these settings, on the same data."""
        self.env |= {name: str(value) for name, value in env.items()}
        self.service = Service(Settings.from_env(self.env), self.redis, lambda: self.time)
        self.app = create_app(self.service)
        web.mount(self.app, self.service)
        self.anyone = Player(self, None, None)

    def player(self, name):
        return Player(self, name, add_user(self.service, name, f"{name}@example.org"))

    def table(self, *names, **options):
        """A game that has begun, and its players in seat order. `bot...` names a bot."""
        people = [self.player(name) for name in names if not name.startswith("bot")]
        game = people[0].post("/v1/games", players=list(names[1:]), options=options).json["id"]
        for person in people:
            person.game = game
            assert person.post(f"/v1/games/{game}/join").status_code == 200
        return sorted(people, key=lambda person: person.view()["you"]["seat"])

    def work(self, *queues):
        """One tick of the clock, then real RQ workers until the queues are empty.

        A review takes seconds, so that lane is left alone unless it is named: `work("reviews")`.
        """
        jobs.bind(self.service, patience=None)
        self.service.store.queues.enqueue_due(self.time)
        waiting = [name for name in queues or QUEUES if self.redis.llen(f"rq:queue:{name}")]
        if waiting:
            self.service.store.queues.worker(queues or QUEUES).work(burst=True, logging_level="WARNING")
        for name in waiting:
            assert not self.redis.zcard(f"rq:failed:{name}"), "a job failed"

    def later(self, seconds):
        self.time += seconds
        self.work()

    def to_actions(self, players):
        """Everyone draws one card, and the lines are revealed."""
        for player in players:
            player.play("draw; stop")
        self.work("resolve")

    def play_out(self, players, seed=0):
        """Play random moves to the end of the game."""
        rng = random.Random(seed)
        while players[0].view()["phase"] != "over":
            for player in players:
                while moves := player.moves():
                    player.play(sensible(player, moves, rng))
            self.work()

    def edit(self, game, change):
        """Arrange a table, through the one write path."""
        from livingforest_service.store.receipts import Receipt

        self.service.store.tables.commit(game, Receipt.for_request("test", None), lambda table: change(table) and None)


def sensible(player, moves, rng):
    if "draw" in moves or "stop" in moves:
        return "draw" if "draw" in moves and player.seat()["solitary"] < 2 else "stop"
    return rng.choice([move for move in moves if move not in ("fragment", "skip", "pass")] or moves)


class Player:
    """Someone with a token. Every answer that they get is held to the API's schemas."""

    def __init__(self, world, name, token):
        self.world, self.name, self.token = world, name, token
        self.email = f"{name}@example.org"
        self.game = None

    def request(self, method, path, headers=None, **details):
        headers = ({"Authorization": f"Bearer {self.token}"} if self.token else {}) | (headers or {})
        response = self.world.app.test_client().open(path, method=method, headers=headers, **details)
        schema: type[Schema] | None = answers.ProblemSchema
        if response.status_code < 400:
            endpoint, _ = self.world.app.url_map.bind("").match(path.partition("?")[0], method)
            schema = ANSWERS.get(endpoint) if response.data else None
            if response.status_code == 202 and schema is answers.ReviewSchema:
                schema = answers.ProgressSchema
        else:
            assert response.content_type == "application/problem+json"
        assert schema is None or _made(schema).validate(response.json) == {}
        return response

    def get(self, path, **headers):
        return self.request("GET", path, {name.replace("_", "-"): value for name, value in headers.items()})

    def post(self, path, key=None, **body):
        return self.request("POST", path, {"Idempotency-Key": key} if key else None, json=body)

    def patch(self, **body):
        return self.request("PATCH", "/v1/me", json=body)

    def send(self, orders, **more):
        return self.post(f"/v1/games/{self.game}/orders", orders=orders, **more)

    def play(self, orders, **more):
        response = self.send(orders, **more)
        assert response.status_code == 200, response.json
        return response.json

    def view(self):
        return self.get(f"/v1/games/{self.game}").json

    def seat(self):
        view = self.view()
        return view["seats"][view["you"]["seat"]]

    def moves(self):
        return self.get(f"/v1/games/{self.game}/moves").json["moves"]

    def events(self, after=0):
        return self.get(f"/v1/games/{self.game}/events?after={after}").json["events"]

    @property
    def mails(self):
        return self.world.mailbox.to(self.email)


def text_of(mail):
    return mail.get_body(("plain",)).get_content()


def refusal(response):
    return response.status_code, response.json.get("code")
