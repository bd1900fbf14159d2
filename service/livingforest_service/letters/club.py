"""The club as parts of a letter: open tables, ratings, a member and seasons, each with what to send next."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, assert_never
from zoneinfo import ZoneInfo

from livingforest_engine.club import Rated, SeasonView, Standing
from livingforest_engine.text import club, names
from livingforest_engine.text.facts import Fact
from livingforest_service.letters.parts import Facts, Item, Lines, Link, Part, Reply, Scores
from livingforest_service.letters.reader import OneMember, OneSeason, OpenTables, Ranking, Seasons, Sight
from livingforest_service.letters.translation import _

MOST_UNDER_WAY, MOST_FINISHED = 20, 10  # of a season's games, which can be hundreds


class Showing(NamedTuple):
    ready: Callable[[str, str], Item]  # offers orders, with what they do
    zone: ZoneInfo
    now: float


def of_sights(sights: Sequence[Sight], showing: Showing) -> list[Part]:
    return [part for sight in sights for part in _of_sight(sight, showing)]


def as_lines(sights: Sequence[Sight], zone: ZoneInfo, now: float) -> list[str]:
    """For an answer that is no mail. It has no links, which are for their owner's mailbox."""
    sights = [OneSeason(each.season) if isinstance(each, OneSeason) else each for each in sights]
    parts = of_sights(sights, Showing(lambda orders, detail: Reply(names.order(orders), detail), zone, now))
    return [line for part in parts if part.items for line in _lines_of(part)]


def standings(season: SeasonView) -> Part:
    def label(row: Standing) -> str:
        return f"{row['place']}. {names.member(row['name'], row['script'])}" + f" ({_('left')})" * row["left"]

    if not any(row["games"] for row in season["standings"]):
        return Part("", [])
    rows = [
        [label(row), club.points(row["points"]), str(row["wins"]), str(row["games"])] for row in season["standings"]
    ]
    in_words = [
        _(
            "{player}: points {points}; {wins}",
            player=label(row),
            points=club.points(row["points"]),
            wins=club.wins_in(row["wins"], row["games"]),
        )
        for row in season["standings"]
    ]
    return Part(
        _("Standings"), [Scores([["", _("Points"), _("Won"), _("Played")], *rows], in_words), club.about_points()]
    )


def entrants(season: SeasonView) -> Part:
    labels = {"joined": _("Playing"), "invited": _("Yet to answer"), "declined": _("Declined"), "left": _("Left")}
    facts = [Fact(names.plain(season["organiser"]), _("Organiser"))] if season["organiser"] else []
    for answer, label in labels.items():
        if who := [
            names.member(each["name"], each["script"]) for each in season["players"] if each["answer"] == answer
        ]:
            facts.append(Fact(names.listing(who), label))
    return Part(_("Who is in it"), [Facts(facts)] if facts else [])


def games(season: SeasonView, now: float) -> list[Part]:
    """The reader's own first, and then those whose time runs out soonest."""
    under_way = [game for game in season["games"] if game["phase"] not in ("over", "cancelled")]
    finished = [game for game in reversed(season["games"]) if game["phase"] in ("over", "cancelled")]
    under_way.sort(key=lambda game: (not game["is_yours"], not game["deadline"], game["deadline"] or ""))
    parts = []
    for title, listed, most in (
        (_("Games under way"), under_way, MOST_UNDER_WAY),
        (_("Latest results"), finished, MOST_FINISHED),
    ):
        lines = [f"{game['id']}: {club.season_game(game, now)}" for game in listed[:most]]
        more = [_("And {count} more.", count=len(listed) - most)] if listed[most:] else []
        parts.append(Part(title, [Lines(lines), *more] if lines else []))
    return parts


def season_steps(season: SeasonView, ready: Callable[[str, str], Item]) -> list[Item]:
    """What cannot be taken back once games have begun is named, and not laid out to be tapped."""

    def order(step: str) -> str:
        return f"season {step} {season['id']}"

    items: list[Item] = []
    if season["phase"] == "lobby":
        if season["answer"] in ("invited", "declined"):
            items.append(ready(order("join"), _("play in it")))
        if season["is_organiser"] and sum(each["answer"] == "joined" for each in season["players"]) > 1:
            items.append(ready(order("start"), _("begin now, with those who have joined")))
        if season["answer"] in ("invited", "joined"):
            items.append(ready(order("decline"), _("do not play in it")))
        if season["is_organiser"]:
            items.append(ready(order("cancel"), _("call the season off")))
    elif season["phase"] == "running":
        if season["answer"] == "joined":
            items.append(_('To leave it and lose your games in it, send "{order}".', order=names.order(order("leave"))))
        if season["is_organiser"]:
            items.append(_('To call it off, send "{order}".', order=names.order(order("cancel"))))
    return items


def how_to_organise() -> str:
    return _(
        'To organise a season, send a title and its players, as in "season new Winter league: me, Ana, '
        'luis@example.org". You can add options, as in "table_size=3 games_each=4 rated=yes".'
    )


def _of_sight(sight: Sight, showing: Showing) -> list[Part]:
    match sight:
        case OpenTables():
            return [_open_tables(sight, showing)]
        case Ranking():
            return [_ranking(sight, showing)]
        case OneMember(profile):
            return [Part(names.member(profile["name"], profile["script"]), [Facts(club.profile(profile))])]
        case Seasons():
            return [_seasons(sight, showing)]
        case OneSeason():
            return _season(sight, showing)
        case _:
            assert_never(sight)


def _open_tables(sight: OpenTables, showing: Showing) -> Part:
    items: list[Item] = []
    for table in sight.tables:
        who = " - ".join(filter(None, (names.plain(table["title"] or ""), club.seated(table))))
        about = f"{who}; {club.room(table)}; {club.terms(table['options'])}"
        if table["joined"]:
            items.append(_("You sit at {id}: {about}.", id=table["id"], about=about))
        else:
            items.append(showing.ready(f"sit {table['id']}", about))
    if sight.has_more:
        items.append(_("These are the newest. The rest are on the service's pages, and move up as these fill."))
    if any(seat["provisional"] for table in sight.tables for seat in table["seats"]):
        items.append(club.about_provisional())
    return Part(_("Open tables"), [*(items or [club.no_open_tables()]), *_own_tables(showing)])


def _own_tables(showing: Showing) -> list[Item]:
    return [
        showing.ready("new listed=yes", _("open a table of your own, for two")),
        showing.ready("new listed=yes rated=yes", _("the same, rated. For more players, add open_seats=2 or 3")),
    ]


def _ranking(sight: Ranking, showing: Showing) -> Part:
    def label(player: Rated) -> str:
        return f"{player['rank']}. {names.plain(player['name'])}"

    players = sight.players + ([sight.own] if sight.own and sight.own not in sight.players else [])
    rows = [[label(each), club.rating(each), str(each["wins"]), str(each["games"])] for each in players]
    in_words = [f"{label(each)}: {club.rating(each)}; {club.wins_in(each['wins'], each['games'])}" for each in players]
    items: list[Item] = [
        Scores([["", _("Rating"), _("Won"), _("Played")], *rows], in_words)
        if rows
        else club.no_ratings(scripts=sight.of_scripts)
    ]
    if any(each["provisional"] for each in players):
        items.append(club.about_provisional())
    if sight.has_more:
        items.append(_('Only the best are listed. For any member, send "{order}".', order=names.order("player Ana")))
    items.append(showing.ready("lobby", _("the tables at which other members wait for a player")))
    return Part(_("Ratings of scripts") if sight.of_scripts else _("Ratings"), items)


def _seasons(sight: Seasons, showing: Showing) -> Part:
    items: list[Item] = []
    for season in sight.seasons:
        title = club.season_title(season)
        items.append(showing.ready(f"season {season['id']}", f"{title}: {club.season_state(season)}"))
        if season["answer"] == "invited":
            items.append(showing.ready(f"season join {season['id']}", _("play in it")))
    if sight.has_more:
        items.append(_("Older ones are on the service's pages."))
    return Part(_("Your seasons"), [*(items or [_("You have no season yet.")]), how_to_organise()])


def _season(sight: OneSeason, showing: Showing) -> list[Part]:
    season, url = sight
    lead: list[Item] = [*headline(season, showing.zone), club.season_format(season)]
    if season["phase"] == "running" and season["waiting_for"]:
        lead.append(
            _("Waiting for a move from {who}.", who=names.together(list(map(names.plain, season["waiting_for"]))))
        )
    if url:
        lead += [Link(_("Open the season in your browser"), url), about_the_link()]
    table = standings(season)
    return [
        Part(club.season_title(season), [*lead, *season_steps(season, showing.ready)]),
        table if table.items else entrants(season),
        *games(season, showing.now),
    ]


def headline(season: SeasonView, zone: ZoneInfo) -> list[str]:
    """Someone who has no part in a season sees no players and no games, and so nothing to count."""
    if season["players"] or season["phase"] == "cancelled":
        return [club.season_headline(season, zone)]
    if season["phase"] == "lobby":
        return [_("You can still join it, until it begins.")]
    return [_("You have no part in this season.")]


def about_the_link() -> str:
    return _("Do not forward this mail: whoever has the link can answer for you.")


def _lines_of(part: Part) -> Iterator[str]:
    if part.title:
        yield f"{part.title}:"
    for item in part.items:
        match item:
            case Reply(orders, detail):
                yield f"`{orders}`: {detail}"
            case Lines(lines) | Scores(_, lines):
                yield from lines
            case Facts(facts):
                yield from map(str, facts)
            case str():
                yield item
