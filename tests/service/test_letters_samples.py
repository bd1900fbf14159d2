"""A mail of each kind from a seeded four-player game, for tests and screenshots."""

import email
import re
from email import policy
from functools import cache

import pytest

from livingforest_engine.language import LANGUAGES, speaking
from livingforest_engine.rules.state import Stage
from livingforest_service.channels.mail.compose import Headers, compose
from livingforest_service.letters import to_account, to_season, write
from livingforest_service.letters.reader import (
    AccountReader,
    ListedGame,
    OneSeason,
    OpenTables,
    Ranking,
    Reader,
    ReplyOutcome,
    SeasonReader,
    Seasons,
)
from livingforest_service.model.club import entering, fixtures, season_views
from livingforest_service.model.club.season import Entrant
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.options import Options
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.turn_ids import turn_id
from livingforest_service.model.tables.views import recent_events, summary_for, view_for
from livingforest_service.model.user import User
from tests.engine.positions import NAMES, playout
from tests.service.world import START

REPLY_TO = "forest+k3f9xq2w-1-9a-7hq2mzt4c6wd5bne@example.net"
BASE_URL = "https://forest.example.net"
ADDRESS_URL = "https://forest.example.net/address/token"
HEADERS = Headers(
    "Living Forest <forest@example.net>",
    "winter@example.org",
    "<one@example.net>",
    1_800_000_000,
    REPLY_TO,
    "k3f9xq2w",
    "https://forest.example.net/unsubscribe/token",
)
GAME = playout(4, "house")


def reader_of(state, seat, log=(), names=NAMES, cancelled=False, **member):
    """With no state, a reader in the lobby who has not yet joined."""
    names = names[: len(state.seats)] if state else names
    members = [Member(n, name, name, joined=bool(state) or n == 0) for n, name in enumerate(names)]
    table = Table("k3f9xq2w", Options(), members, "seed", START, state, cancelled)
    table.settle(START)
    for name, value in member.items():
        setattr(members[seat], name, value)
    view, events = view_for(table, members[seat]), recent_events(table, members[seat], list(log))
    return Reader(
        view,
        events,
        f"{NAMES[seat]}@example.org",
        names[0],
        BASE_URL,
        REPLY_TO,
        True,
        lambda _: ADDRESS_URL,
        seat_url=f"{BASE_URL}/seat/token",
        now=START,
    )


def reader_at(place, seat=None, **details):
    step = GAME.steps[place]
    log = [event for earlier in GAME.steps[:place] for event in earlier.events]
    seat = step.seat if seat is None else seat
    own = [earlier.before for earlier in GAME.steps[:place] if earlier.seat == seat]
    last_turn = turn_id(own[-1].round, is_acting=own[-1].stage is Stage.ACTION) if own else None
    return reader_of(step.before, seat, log, **{"last_turn": last_turn} | details)


def turn_starts(stage):
    """The places in the game where a seat makes its first move of a turn."""
    starts = {}
    for place, step in enumerate(GAME.steps):
        if step.before.stage is stage:
            starts.setdefault((step.before.round, step.seat), place)
    return list(starts.values())


def sent(letter, headers=HEADERS):
    return email.message_from_bytes(compose(letter, headers).as_bytes(), policy=policy.default)


def html_of(mail):
    return mail.get_body(("html",)).get_content()


def letters_of_the_club(reader):
    """Of a season of three whose title and organiser have the reader's name."""
    users = {str(n): User(str(n), f"{n}@example.org", name) for n, name in enumerate([reader.name, *NAMES[1:3]])}
    entrants = [Entrant(user=user, answer="invited", address=None) for user in users]
    season = entering.open_season(users["0"], entering.SeasonPlan(reader.name, list(users), Options()), entrants, START)
    season.id, tables = "k3f9xq2w", {}

    def seen():
        view = season_views.view_for(season, users["1"], users, tables)
        return SeasonReader(reader, view, f"{BASE_URL}/season/token", "1@example.org", lambda: "name\r\n")

    letters = {"season_invitation": to_season.invitation(seen())}
    for user in users.values():
        entering.join(season, user)
    while table := fixtures.move_on(season, users, START):
        table.settle(START)
        tables[table.id] = table
    letters["season_begun"] = to_season.begun(seen())
    tables.pop(season.fixtures[0]["game"])
    season.fixtures[0].update(is_done=True, places=[1, 2], points=[1, 0], scores=[{"tree": 12}, {"fire": 9}])
    rated = {"name": reader.name, "rating": 1612, "provisional": True, "script": False}
    open_table = {"id": "m9b78v73", "title": reader.name, "seats": [rated], "open_seats": 1, "joined": False}
    sights = [
        OpenTables([open_table | {"options": season.options}], has_more=True),
        Ranking([rated | {"rank": 1, "games": 120, "wins": 75}], has_more=True, of_scripts=False, own=None),
        Seasons([seen().season]),
        OneSeason(seen().season, seen().url),
    ]
    letters["club"] = to_account.answer(reader._replace(sights=sights, now=START), ReplyOutcome([], [], None, []))
    entering.end(season, START)
    return letters | {"season_ended": to_season.ended(seen())}


def every_letter(**details):
    acts, draws = turn_starts(Stage.ACTION), turn_starts(Stage.DRAW)
    late, lobby = reader_at(acts[-4], auto="draw safe; stop", **details), reader_of(None, 1, **details)
    waiting = reader_at(acts[-4], (GAME.steps[acts[-4]].seat + 1) % 4, **details)
    said = {"type": "said", "round": 1, "seat": 0, "name": late.host, "text": late.host}
    newcomer = AccountReader(None, BASE_URL, REPLY_TO, True)
    table = Table("k3f9xq2w", Options(), [Member(0, late.host)], "seed", 0, title=late.host)
    listed = ListedGame(summary_for(table, table.members[0]), f"{BASE_URL}/seat/token", REPLY_TO)
    player = newcomer._replace(name=late.host, games=[listed])
    return {
        "act": write.turn(late, first=False),
        "draw": write.turn(reader_at(draws[-1], **details), first=False),
        "first": write.turn(reader_at(0, **details), first=True),
        "reminder": write.reminder(late),
        "replaced": write.news(waiting, said | {"type": "replaced", "seat": waiting.view["you"]["seat"]}),
        "reveal": write.reveal(waiting),
        "invitation": write.invitation(lobby),
        "joined": write.answer(
            reader_of(None, 1, joined=True, **details), ReplyOutcome([], [], None, ["rules"]), first=True
        ),
        "refused": write.answer(late, ReplyOutcome([], [], f"{late.host}?", ["help"]), first=False),
        "played": write.answer(waiting, ReplyOutcome(["draw", "stop"], [late.host], None, []), first=False),
        "over": write.ending(reader_of(GAME.end, 0, GAME.events, **details)),
        "cancelled": write.ending(reader_of(None, 1, cancelled=True, **details)),
        "news": write.news(waiting, said),
        "unclear": write.answer(late, ReplyOutcome([], [], "Why.", [], [f"pass; say: {late.host}"]), first=False),
        "taken_back": write.taken_back(waiting),
        "chat": write.with_chat(write.late_chat(reader_of(GAME.end, 0, **details)), [said], has_more=True),
        "wrong_sender": write.wrong_sender(late, "other@example.com"),
        "code": to_account.code("123456", "winter@example.org", BASE_URL, f"{BASE_URL}/sign-in/token"),
        "code_to_move": to_account.code_to_move("123456", f"{BASE_URL}/account"),
        "fresh_link": write.as_it_stands(waiting, first=False),
        "hosting": write.answer(reader_of(None, 0, **details), ReplyOutcome([], [], None, ["cards"]), first=False),
        "welcome": to_account.welcome(newcomer),
        "account": to_account.answer(player, ReplyOutcome([], [late.host], None, ["games"])),
        "unseated": to_account.unseated(newcomer, late.host),
        **letters_of_the_club(player._replace(now=START)),
        "probe": write.probe("acorn"),
    }


@cache
def samples(language):
    with speaking(language):
        return {kind: sent(letter) for kind, letter in every_letter().items()}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_mail_is_small_has_no_images_and_begins_with_our_address(language):
    for mail in samples(language).values():
        html = html_of(mail)
        assert len(html.encode()) < 60_000
        assert "<img" not in html
        assert not re.search(r"</h2>\s*<h2", html), "a heading has nothing under it"
        assert "url(" not in html
        assert mail.get_body(("plain",)).get_content().splitlines()[0].endswith(REPLY_TO)
        assert html.index(REPLY_TO) < html.index("<h1")
        assert mail["Content-Language"] == language
