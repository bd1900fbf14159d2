"""Starting from nothing but a mailbox."""

import re

import pytest

from livingforest_service.inbox.intake import may_be_ours, take
from livingforest_service.model import limits
from tests.service.people import HELP, Correspondent, fresh_mail, said_in
from tests.service.world import text_of
from tests.support.replying import connected, hand_over, listening, reply_to


@pytest.fixture
def world(world):
    world.configure(FOREST_INBOUND_PORT=2525)
    return world


def account(world, name="ana"):
    return world.service.store.users.by_email(f"{name}@example.org")


def test_a_mail_to_the_help_address_changes_nothing_and_replies_to_its_answer_act(world):
    winter, writer = world.player("winter"), Correspondent(world, "winter")
    before = winter.get("/v1/me").json
    answer = writer.write("name Forged; away 7d; new bot")
    assert (winter.get("/v1/me").json, winter.get("/v1/games").json["games"]) == (before, [])
    assert "Forged" not in answer.as_string()
    assert "A question" not in answer.as_string()
    assert answer["Auto-Submitted"] == "auto-replied"
    turn = writer.reply("name Ana; new bot\ntime zone new york\nquiet 10pm to 7am")
    me = winter.get("/v1/me").json
    assert (me["name"], me["time_zone"], me["notices"]["quiet"]) == ("Ana", "America/New_York", "22:00-07:00")
    assert "Your turn to draw" in turn["Subject"]
    assert not [work for work in world.redis.zrange("forest:owed:notify", 0, -1) if work.startswith(b"turn/")]
    assert "Played: draw" in said_in(writer.reply("draw"))


def test_a_newcomer_gets_an_account_only_by_replying_with_an_order(world):
    ana = Correspondent(world, "ana", "Ana Pérez")
    ana.write()
    for typed in ("Who is this?", "STOP"):
        assert "none of the orders below" in said_in(ana.reply(typed))
    assert account(world) is None
    answer = ana.reply("nueva bot")
    assert (account(world).name, answer["Content-Language"]) == ("Ana Pérez", "es")
    assert "Los demás te ven como «Ana Pérez»" in said_in(answer)


@pytest.mark.parametrize("shown_as", ["", "ana", '"ana@example.org"', "winter"])
def test_no_name_is_made_from_an_address(world, shown_as):
    world.player("winter").post("/v1/games", players=["ana@example.org"])
    world.work()
    answer = Correspondent(world, "ana", shown_as).reply("join")
    assert re.fullmatch(r"winter-\w{4}" if shown_as == "winter" else r"player-\w{4}", account(world).name)
    assert "name Ana" in said_in(answer)


def test_where_sign_up_is_by_invitation_a_stranger_gets_the_same_smtp_answer_and_no_mail(world):
    world.configure(FOREST_SIGNUP="invited")
    world.player("winter")
    with listening(world) as port:
        for name in ("winter", "stranger"):
            for to in (HELP, "forest@example.net"):
                assert hand_over(port, to, fresh_mail(f"{name}@example.org", to)) == 250
    world.work()
    assert [mail["To"] for mail in world.mailbox.messages] == ["winter@example.org"] * 2


def test_a_dead_reply_address_names_the_help_address(world):
    with listening(world) as port, connected(port) as smtp:
        smtp.ehlo(), smtp.mail("a@example.org"), smtp.rcpt("forest+x@example.net")
        code, words = smtp.data(fresh_mail("a@example.org", "forest+x@example.net"))
    assert (code, HELP in words.decode()) == (550, True)


def test_the_help_address_floods_nobody(world):
    for day in range(10):
        for number in range(12):
            take(world.service, fresh_mail(f"a.na+{day}{number}@example.org", HELP), [HELP])
            world.later(limits.HOUR * 2)
        assert len(world.mailbox.messages) <= 5 * (day + 2)
    assert len(world.mailbox.messages) == 15


def test_strangers_share_one_limit_which_leaves_players_alone(world, monkeypatch):
    monkeypatch.setattr(limits, "WELCOMES_TO_ALL_STRANGERS", ((3, limits.HOUR),))
    world.player("winter")
    answers = [Correspondent(world, name).write() for name in (*"abcde", "winter")]
    assert [answer is not None for answer in answers] == [True] * 3 + [False] * 2 + [True]


@pytest.mark.parametrize(
    "headers", [{"Auto_Submitted": "auto-replied"}, {"Precedence": "bulk"}, {"From": "a@x.org, b@x.org"}]
)
def test_a_machines_mail_is_not_answered(world, headers):
    take(world.service, fresh_mail("ana@example.org", HELP, **headers), [HELP])
    world.work()
    assert world.mailbox.messages == []


def test_one_mail_is_answered_once_and_one_reply_sets_one_game(world):
    data = fresh_mail("ana@example.org", HELP)
    for _ in range(2):
        take(world.service, data, [HELP])
        world.work()
    (welcome,) = world.mailbox.messages
    data = reply_to(welcome, "new bot")
    for _ in range(2):
        take(world.service, data)
        world.work()
    assert len(list(world.service.store.tables.ids_of(account(world).id))) == 1


@pytest.mark.parametrize(
    ("to", "is_ours"),
    [
        (f"Forest <{HELP.upper()}>", True),
        ("forest@example.net", False),
        (f"x{HELP}", False),
        ("forest+helper@example.net", False),
    ],
)
def test_in_a_shared_mailbox_only_the_help_address_is_ours(world, to, is_ours):
    data = fresh_mail("ana@example.org", to)
    assert may_be_ours(world.service.settings, data) == take(world.service, data) == is_ours


def test_an_answers_address_acts_only_for_its_reader_and_only_until_it_is_revoked(world):
    ana = Correspondent(world, "ana")
    welcome = ana.write()
    assert not take(world.service, reply_to(welcome, "new bot", From="eve@example.org"))
    own = ana.reply("name Ana", welcome)
    assert Correspondent(world, "eve").reply("name Eve", own) is None
    assert "It came from eve@example.org" in said_in(ana.mails[-1])
    world.player("Ana").request("DELETE", "/v1/me/links")
    for mail in (welcome, own):
        ana.reply("name Eve", mail)
    assert (account(world).name, account(world, "eve")) == ("Ana", None)


def test_the_list_of_games_leads_to_each_without_a_browser(world):
    players = world.table("winter", "spring")
    writer = Correspondent(world, "winter")
    listing = writer.write()
    assert f"{players[0].game} (" in said_in(listing)
    assert "needs a game" in said_in(writer.reply("draw"))
    turn = writer.tap(re.search(r"mailto:\S+", text_of(listing))[0])
    assert "Played: draw" in said_in(writer.reply("draw", turn))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("games", "your turn, round 1"),
        ("Partidas", "your turn, round 1"),
        ("cards", "wolf (5)"),
        ("cartas", "wolf (5)"),
    ],
)
def test_any_reply_can_ask_for_the_games_and_the_cards(world, typed, expected):
    world.table("winter", "spring")
    world.later(60)
    assert expected in said_in(Correspondent(world, "winter").reply(typed))


def test_a_signature_sets_no_game_and_no_name(world):
    world.table("winter", "spring")
    world.later(60)
    answer = Correspondent(world, "winter").reply("draw\n\nName: Ana\nNew York")
    assert "Played: draw" in said_in(answer)
    assert (account(world, "winter").name, len(list(world.service.store.tables.every()))) == ("winter", 1)


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("new Luis; draw", "Nobody is named"),
        ("name spring; draw", "is taken"),
        ("timezone Mars; draw", "no time zone"),
        ("new bot draws=some; draw", "cannot be"),
    ],
)
def test_an_order_that_cannot_be_done_refuses_its_whole_reply(world, typed, why):
    world.table("winter", "spring")
    world.later(60)
    answer = said_in(Correspondent(world, "winter").reply(typed))
    assert why in answer
    assert "Played:" not in answer


def test_a_new_game_beside_a_move_gets_a_mail_of_its_own_and_chooses_reopen(world):
    first, _ = world.table("winter", "spring")
    world.player("ana").patch(name="Ana Pérez")
    world.later(60)
    writer = Correspondent(world, first.name)
    before = len(writer.mails)
    writer.reply("new Ana Pérez bot turn_limit=1d\ndraw")
    assert len({mail["List-Id"] for mail in writer.mails[before:]}) == 2
    first.game = first.get("/v1/games").json["games"][1]["id"]
    view = first.view()
    assert [seat["name"] for seat in view["seats"]] == [first.name, "Ana Pérez", "bot"]
    assert (view["options"]["turn_limit"], view["options"]["on_decline"]) == ("1d", "reopen")
