"""The club's books, worked out again from the finished games. None of the service's code for counting is used."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import permutations
from urllib.parse import urlencode

from openskill.models import PlackettLuce

from livingforest_service.store import codec, keys

WINNING_SCORE = 12
DECIMALS = 3  # to which a skill is rounded after each game


@dataclass
class Books:
    """What a service says of its club. Members go by their names."""

    games: dict[str, dict] = field(default_factory=dict)  # the view of each, by id
    ledger: list[str] = field(default_factory=list)  # the rated games, in the order of their rating
    profiles: dict[tuple[str, str], dict] = field(default_factory=dict)  # by member and viewer
    rankings: list[list[dict]] = field(default_factory=list)  # of people, and of scripts
    skills: dict[str, tuple[float, float]] = field(default_factory=dict)  # mu and sigma, as stored
    seasons: dict[str, dict] = field(default_factory=dict)

    @property
    def finished(self):
        return {game: view for game, view in self.games.items() if view["phase"] == "over"}

    @property
    def members(self):
        return sorted({member for member, _viewer in self.profiles})

    def figures(self):
        return {
            "games counted": len(self.finished),
            "games rated": len(self.ledger),
            "seasons over": sum(season["phase"] == "over" for season in self.seasons.values()),
        }

    def findings(self):
        checks = (_wrong_places, _wrong_records, _wrong_meetings, _wrong_ledger, _wrong_ratings, _wrong_seasons)
        return [finding for check in checks for finding in check(self)]


def accounts_in(redis):
    return [codec.unpack(redis.get(key)) for key in set(redis.scan_iter(keys.USER("*"), 1000))]


def ledger_in(redis):
    return [codec.unpack(entry)[0] for entry in redis.lrange(keys.LEDGER(), 0, -1)]


def read_books(redis, get):
    """`get(name, path)` asks the API as that member. Only the ledger's order and the skills come from Redis."""

    def every(name, path, kind, **query):
        while True:
            page = get(name, f"{path}?{urlencode(query)}")
            yield from page[kind]
            if not page["next"]:
                return
            query["cursor"] = page["next"]

    books, ids = Books(ledger=ledger_in(redis)), {account["name"]: account["id"] for account in accounts_in(redis)}
    for name in ids:
        for kind, views in (("games", books.games), ("seasons", books.seasons)):
            for listed in every(name, f"/v1/{kind}", kind):
                if listed["id"] not in views:
                    views[listed["id"]] = get(name, f"/v1/{kind}/{listed['id']}")
        books.profiles |= {(member, name): get(name, f"/v1/players/{member}") for member in ids}
        if stored := redis.get(keys.RATING(ids[name])):
            books.skills[name] = codec.unpack(stored)["mu"], codec.unpack(stored)["sigma"]
    books.rankings = [list(every(min(ids), "/v1/ratings", "players", scripts=each)) for each in ("false", "true")]
    return books


def places_in(view):
    """By name. No deadline passes in a trial, so the only forfeit is to have left."""
    merits = {
        seat["name"]: (max(seat["score"].values()) >= WINNING_SCORE, sum(seat["score"].values()))
        for seat in view["seats"]
        if not seat["left"]
    }
    ahead = {name: sum(other > own for other in merits.values()) for name, own in merits.items()}
    return {seat["name"]: 1 + ahead.get(seat["name"], len(view["seats"]) - 1) for seat in view["seats"]}


def _differences(what, shown, due):
    for key in sorted(shown.keys() | due.keys()):
        if shown.get(key) != due.get(key):
            yield f"{what} of {key}: {shown.get(key)}, but the games give {due.get(key)}"


def _wrong_places(books):
    shown = {game: [result["place"] for result in view["results"]] for game, view in books.finished.items()}
    due = {game: list(places_in(view).values()) for game, view in books.finished.items()}
    return _differences("places", shown, due)


def _wrong_records(books):
    games, wins = Counter(), Counter()
    for places in map(places_in, books.finished.values()):
        games.update(places.keys())
        wins.update(name for name, place in places.items() if place == 1)
    own = {name: books.profiles[name, name] for name in books.members}
    shown = {name: (each["games"], each["wins"], sum(each["won_by"].values())) for name, each in own.items()}
    return _differences("games, wins and ways", shown, {name: (games[name], wins[name], wins[name]) for name in own})


def _wrong_meetings(books):
    due = {pair: Counter(games=0, ahead=0, behind=0, level=0) for pair in permutations(books.members, 2)}
    for places in map(places_in, books.finished.values()):
        for pair in due.keys() & permutations(places, 2):
            own, other = map(places.get, pair)
            due[pair].update(["games", "ahead" if own < other else "behind" if own > other else "level"])
    shown = {pair: books.profiles[pair]["against_you"] for pair in due}
    return _differences("meetings", shown, {pair: dict(counts) for pair, counts in due.items()})


def _wrong_ledger(books):
    due = {game: 1 for game, view in books.finished.items() if view["options"]["rated"]}
    return _differences("ledger entries", Counter(books.ledger), due)


def _number(mu):
    return round(1500 + 40 * (mu - 25))


def _wrong_ratings(books):
    model, finished = PlackettLuce(), books.finished
    skills, games, wins = defaultdict(lambda: (model.mu, model.sigma)), Counter(), Counter()
    for game in filter(finished.get, dict.fromkeys(books.ledger)):
        places = places_in(finished[game])
        before = [_number(skills[name][0]) for name in places]
        teams = model.rate([[model.rating(*skills[name])] for name in places], ranks=list(places.values()))
        for name, (skill,) in zip(places, teams, strict=True):
            bound = {1: max, len(places): min}.get(places[name])  # a shared first or last place
            mu = bound(skill.mu, skills[name][0]) if bound else skill.mu
            skills[name] = round(mu, DECIMALS), round(skill.sigma, DECIMALS)
            games[name] += 1
            wins[name] += places[name] == 1
        shown = [(result["rating_before"], result["rating_after"]) for result in finished[game]["results"]]
        due = list(zip(before, (_number(skills[name][0]) for name in places), strict=True))
        yield from _differences("changes of rating", {game: shown}, {game: due})
    yield from _differences("stored mu and sigma", books.skills, skills)

    own = {name: books.profiles[name, name] for name in books.members}
    due = {name: (_number(mu), games[name], wins[name], own[name]["script"]) for name, (mu, _sigma) in skills.items()}
    ranked = [row for ranking in books.rankings for row in ranking]
    for what, rows in (("row in the ratings", ranked), ("own rating", [each["rated"] for each in own.values()])):
        shown = {row["name"]: (row["rating"], row["games"], row["wins"], row["script"]) for row in rows if row}
        yield from _differences(what, shown, due)
    for is_script, ranking in enumerate(books.rankings):
        names = [row["name"] for row in ranking]
        theirs = sorted((skills[name][0] for name in due if own[name]["script"] == is_script), reverse=True)
        if [skills.get(name, [None])[0] for name in names] != theirs:
            yield f"the ranking {names} is not in the order that the games give"


def _wrong_seasons(books):
    """Nobody leaves a trial's season, so each must end with all its games."""
    for id_, season in books.seasons.items():
        if season["phase"] != "over":
            yield f"season {id_} did not end"
            continue
        own = {game: view for game, view in books.games.items() if view["season"] == id_}
        listed = Counter(game["id"] for game in season["games"])
        yield from _differences(f"season {id_}: listings", listed, dict.fromkeys(own, 1))
        seated = Counter(seat["name"] for view in own.values() for seat in view["seats"])
        planned = {player["name"]: season["games_each"] for player in season["players"]}
        yield from _differences(f"season {id_}: games to play", planned, seated)
        shown = {row["name"]: (row["games"], row["wins"], row["points"]) for row in season["standings"]}
        yield from _differences(f"season {id_}: standing", shown, _standings(own.values()))


def _standings(views):
    """A point for each player beaten and half for each who is level, but none for a forfeit."""
    games, wins, points = Counter(), Counter(), Counter()
    for view in (each for each in views if each["phase"] == "over"):
        places = places_in(view)
        games.update(places.keys())
        wins.update(name for name, place in places.items() if place == 1)
        stayed = {seat["name"] for seat in view["seats"] if not seat["left"]}
        for name, other in permutations(places, 2):
            points[name] += (name in stayed) * ((places[name] < places[other]) + (places[name] == places[other]) / 2)
    return {name: (games[name], wins[name], points[name]) for name in games}
