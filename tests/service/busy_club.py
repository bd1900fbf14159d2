"""A club with long and hostile names, open tables and a season of 40, for looking at its pages."""

from urllib.parse import quote

from livingforest_service.usecases import links, sign_in
from tests.service.club import finish, open_table, people, running, season_of

NAMES = ["W" * 40, "<script>alert(1)</script>", "مريم عبد الرحمن", "María de los Ángeles Fernández-Castaño", "=1+1"]
LONG_TITLE = "<b>" + "M" * 77


def busy_club(world):
    """A link that signs its first member in, and each of that member's pages by name."""
    players = people(world, 40)
    for player, name in zip(players, NAMES, strict=False):
        assert player.patch(name=name).status_code == 200
        player.name = name
    me, script = players[0], players[3]
    script.patch(script=True)
    season = season_of(me, players, table_size=4, games_each=4, options={"rated": True})
    first = next(game for game in running(me, season) if game["is_yours"])
    for game in [first, *(game for game in running(me, season) if not game["is_yours"])][:12]:
        finish(world, game["id"], *sorted(game["players"]))
    games = {game["is_yours"]: game["id"] for game in running(me, season)}
    for guest in (script, players[2]):
        table = open_table(players[1], 3, title=LONG_TITLE, options={"rated": True})
        guest.post(f"/v1/games/{table}/join")
    named = [*NAMES, "a.rather.long.address.of.a.newcomer@mail.example.org"]
    invitation = players[1].post("/v1/seasons", title=LONG_TITLE, players=named).json["id"]
    users, season = world.service.store.users, season.removeprefix("/v1")
    by_link = links.season_link(world.service, users.by_email(named[-1]), invitation).url
    paths = {
        "home": "/",
        "lobby": "/lobby",
        "own-lobby": f"/games/{open_table(me, 2, options={'rated': True})}",
        "new": "/new?listed=on",
        "ratings": "/ratings",
        "player": f"/players/{quote(script.name)}",
        "seasons": "/seasons",
        "new-season": "/seasons/new",
        "invitation": f"/seasons/{invitation}",
        "season": season,
        "watching": f"{season}/games/{games[False]}",
        "more": f"/games/{games[True]}#more",
        "ending": f"/games/{first['id']}",
        "account": "/account?open=script#script",
    }
    pages = {name: world.service.settings.base_url + path for name, path in paths.items()} | {"by-link": by_link}
    return sign_in.unmailed_link(world.service, users.by_name(me.name)), pages
