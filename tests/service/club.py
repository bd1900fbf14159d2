"""Setting up the club's games and seasons, and bringing them to a chosen end."""

from livingforest_engine.components import TILE_KINDS
from livingforest_engine.rules.state import Stage


def people(world, count):
    return [world.player(f"p{number}") for number in range(count)]


def open_table(host, open_seats=1, **more):
    answer = host.post("/v1/games", open_seats=open_seats, listed=True, **more)
    assert answer.status_code == 201, answer.json
    return answer.json["id"]


def game_of(host, *others, **options):
    """A game that has begun."""
    game = host.post("/v1/games", players=[other.name for other in others], options=options).json["id"]
    for player in (host, *others):
        player.game = game
        assert player.post(f"/v1/games/{game}/join").status_code == 200
    return game


def near_its_end(world, game, **tiles):
    """Give each named player these Victory tiles, as (tree, fire, flower), and leave only the round to close."""

    def change(table):
        for member, seat in zip(table.members, table.game.seats, strict=True):
            seat.tiles = dict(zip(TILE_KINDS, tiles.get(member.name, (0, 0, 0)), strict=True))
        table.game.stage = Stage.ROUND_END

    world.edit(game, change)


def finish(world, game, *ranked, **tiles):
    """The first of `ranked` reaches 12 Fires, and the others follow in that order."""
    near_its_end(world, game, **{name: (0, 12 - place, 0) for place, name in enumerate(ranked)} | tiles)
    world.work("resolve", "bots")


def season_of(organiser, players, *, joining=None, **more):
    """One that all have joined, or else those who are `joining`."""
    answer = organiser.post("/v1/seasons", title="Winter league", players=[each.name for each in players], **more)
    assert answer.status_code == 201, answer.json
    path = f"/v1/seasons/{answer.json['id']}"
    for player in players if joining is None else joining:
        assert player.post(f"{path}/join").status_code == 200
    return path


def running(viewer, path):
    return [game for game in viewer.get(path).json["games"] if game["phase"] not in ("over", "cancelled")]


def play_season(world, viewer, path):
    """Each game is won in the order of the names."""
    while games := running(viewer, path):
        finish(world, games[0]["id"], *sorted(games[0]["players"]))
    return viewer.get(path).json
