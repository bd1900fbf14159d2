"""Lobbies and accounts, against the real service, where sign-up is by invitation."""

import re
from itertools import count

import pytest

from livingforest_client import Client
from tests.client.shell import Shell
from tests.support import wait_until
from tests.support.mailbox import Mailbox
from tests.support.server import Server

NUMBERS = count()


@pytest.fixture(scope="module")
def server():
    with Mailbox() as mail, Server(FOREST_RATE_LIMITS="off", FOREST_SIGNUP="invited", FOREST_SMTP_URL=mail.url) as up:
        up.mail = mail
        yield up


@pytest.fixture
def person(server, tmp_path):
    def with_account():
        name = f"player{next(NUMBERS)}"
        return Shell(tmp_path, name, FOREST_URL=server.url, FOREST_TOKEN=server.add_user(name))

    return with_account


@pytest.fixture
def host(person):
    return person()


@pytest.fixture
def newcomer(tmp_path):
    return Shell(tmp_path, f"newcomer{next(NUMBERS)}")


def code_to(server, address):
    return re.search(r"\d{8}", wait_until(lambda: server.mail.to(address))[-1]["Subject"])[0]


@pytest.mark.slow
def test_a_link_fills_a_table_whose_host_starts_it(host, person):
    made, guest = host("new", "--open-seats", 3, "--title", "Cup; [b]"), person()
    game, link = made.out.removesuffix("\n"), host.json("status")["invite_url"]
    assert link in made.err.splitlines()
    assert link in host.ok("status", COLUMNS="40").splitlines()
    assert "start" not in host.ok("status")

    assert "2 more players" in guest("join", link).err
    guest.ok("join", link)
    assert len(guest.config.with_suffix(".entropy").read_text().splitlines()) == 1
    assert not re.search("/join/|cancel", guest.ok("status"))
    assert guest("start").code == 4

    assert f"start {game}" in host.ok("status")
    assert "your turn" in host("start").err
    assert guest.ok("status").startswith("Cup; [b]\n")
    assert '"Cup; [b]": ' in guest.ok("games")


def test_the_hosts_orders_go_to_the_lobby_and_not_to_a_running_game(host):
    host.ok("new", "bot")
    game = host.ok("new", "slow@example.org").strip()
    assert "replace 1 with bot" in host.ok("invite", "bot")
    host.ok("title", "Who's next?", "--game", game)
    view = host.json("replace", "slow@example.org", "with", "bot")["view"]
    assert (view["id"], view["phase"], view["title"]) == (game, "draw", "Who's next?")


@pytest.mark.parametrize(
    ("arguments", "typed"), [(["decline"], b""), (["play", "decline"], b""), (["play"], b"decline\nstatus\n")]
)
@pytest.mark.slow
def test_a_guest_who_declines_a_table_that_survives_is_told_so(host, person, arguments, typed):
    guest = person()
    host.ok("new", guest.name, "--on-decline", "reopen")
    left = guest(*arguments, stdin=typed, terminal=True)
    assert (left.code, (left.out + left.err).splitlines()[-1].endswith("goes on without you.")) == (0, True)
    assert host.json("status")["open_seats"] == 1


def test_a_host_at_the_prompt_sets_the_table_and_plays(host):
    host.ok("new", "--open-seats", 2)
    game = host.json("status")["id"]
    typed = f"invite bot\nstart {game}\nnew bot\nopen\ndraw\n"
    lobby, seated, begun, another, opened, drawn, *_ = host.ok("play", stdin=typed.encode(), terminal=True).split(
        "forest> "
    )
    assert "/join/" in lobby
    assert f"start {game}" in seated
    assert "your turn to draw" in begun
    assert "forest play --game" in another
    assert "/seat/" in opened
    assert "Played: draw." in drawn


def test_play_sets_a_new_game_with_none_one_or_several_running(host):
    for number in (1, 2, 3):
        made = host("play", "new bot")
        games = {game["id"] for game in host.json("games")}
        assert len(games) == number
        assert made.err.removeprefix("Next: forest status ").strip() in games
    assert host("play", "new bot; draw").code == 2
    assert host("new").code == 2


def test_a_newcomer_needs_only_the_link_and_is_told_how_to_choose_a_name(server, host, newcomer):
    link = host.json("new", "--open-seats", 1)["invite_url"]
    assert newcomer("join", link).err.endswith(f"Next: forest login --invite {link}\n")
    assert f"--invite {link} --code CODE" in newcomer("login", newcomer.email, "--invite", link).err
    said = newcomer("login", newcomer.email, "--invite", link, "--code", code_to(server, newcomer.email)).err
    assert "forest name NAME" in said
    assert said.endswith(f"Next: forest join {link}\n")
    assert newcomer.json("join", link)["phase"] == "draw"


@pytest.mark.parametrize(("typed", "name"), [(b"bot\nAna; Loba\n", "Ana; Loba"), (b"\n", None), (b"", None)])
@pytest.mark.slow
def test_a_terminal_asks_a_newcomer_for_a_name(server, host, newcomer, typed, name):
    login = ["login", newcomer.email, "--invite", host.json("new", "--open-seats", 1)["invite_url"]]
    newcomer.ok(*login)
    newcomer.ok(*login, "--code", code_to(server, newcomer.email), stdin=typed, terminal=True)
    assert newcomer.json("me")["name"] == (name or newcomer.name)


def test_a_link_draws_no_token_to_its_own_server(host, scripted):
    refused = host("join", f"{scripted.url}/join/k3f9xq2w-abc")
    assert (refused.code, scripted.requests) == (4, [])
    assert f"The link is for {scripted.url}" in refused.err
    assert host("join", f"{scripted.url}/join/k3f9").code == 2


def test_an_address_changes_with_the_command_that_its_mail_names(server, host):
    new = f"{host.name}@example.net"
    assert host("address", new).err.endswith("Next: forest address --code CODE\n")
    assert new in host.ok("me")
    wrong = host("address", "--code", "0")
    assert (wrong.code, wrong.err.splitlines()[-1]) == (4, f"Next: forest address {new}")
    text = wait_until(lambda: server.mail.to(new))[0].get_body(["plain"]).get_content()
    host.ok(*re.search(r"forest (address --code \d+)", text)[1].split())
    assert host.ok("address") == f"{new}\n"


def test_a_terminal_asks_for_the_code_of_a_new_address(forest, scripted):
    wrong = 401, {"code": "unauthenticated", "detail": "Wrong."}
    scripted.answers = [(200, {"email": "a@example.org"}), (202, {}), wrong, (200, {"email": "b@example.org"})]
    assert "now b@example.org" in forest("address", "b@example.org", stdin=b"1\n2\n", terminal=True).err
    assert [seen.body for seen in scripted.requests[1:]] == [{"email": "b@example.org"}, {"code": "1"}, {"code": "2"}]


def test_settings_are_orders_and_tokens_show_their_kind(host):
    host.ok("timezone", "Madrid")
    host.ok("quiet", "10pm", "to", "8am")
    me = host.json("name", 'O\'Hara "Red"')["account"]
    assert (me["name"], me["time_zone"], me["notices"]["quiet"]) == ('O\'Hara "Red"', "Europe/Madrid", "22:00-08:00")
    assert host.ok("tokens").splitlines()[1].split()[2] == "script"


def test_a_program_opens_a_seat_and_takes_it(server, host, person):
    with Client(server.url, host.settings["FOREST_TOKEN"]) as client:
        link = client.create_game([], open_seats=1, title="Cup")["invite_url"]
    with Client(server.url, person().settings["FOREST_TOKEN"]) as client:
        view = client.join(link)
    assert (view["title"], view["phase"]) == ("Cup", "draw")


def test_a_title_cannot_drive_the_terminal(forest, scripted):
    game = {"id": "g1", "phase": "over", "round": 1, "invited": False, "players": [], "title": "\x1b[2J"}
    scripted.answers = [(200, {"games": [game], "next": None})]
    assert "\x1b" not in forest.ok("games")
