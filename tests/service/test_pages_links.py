"""Seat and watch links: what they give, to whom, and for how long."""

import logging
import re
from datetime import datetime
from urllib.parse import urlsplit

import pytest
from redis import ConnectionError

from livingforest_service.usecases.links import SEAT_LINK_SECONDS, WATCH_LINK_SECONDS
from tests.service.late_game import links_of
from tests.service.pages import Visitor, words
from tests.service.world import refusal, text_of


def seat_path_in(mail):
    return urlsplit(re.search(r"\S+/seat/\S+", text_of(mail))[0]).path


def test_a_turn_mail_links_to_the_seat_and_warns_against_forwarding(world):
    first, _ = world.table("winter", "spring")
    world.later(61)
    mail = first.mails[-1]
    assert "Do not forward this mail" in text_of(mail)
    assert seat_path_in(mail) in mail.get_body(("html",)).get_content()
    page = world.app.test_client().get(seat_path_in(mail), follow_redirects=True)
    assert "your turn to draw" in words(page)
    assert f"{first.name} (you" in words(page)


def test_the_secret_moves_from_the_address_to_a_cookie_for_that_seat_alone(world):
    world.configure(FOREST_BASE_URL="https://forest.example.net")
    first, second = world.table("winter", "spring")
    link = links_of(first)["seat"]
    secret, client = link.rpartition("/")[2], world.app.test_client()
    opened = client.get(urlsplit(link).path)
    assert (opened.status_code, opened.headers["Referrer-Policy"]) == (303, "no-referrer")
    assert {"HttpOnly", "Secure", "SameSite=Lax", f"Path={opened.location}"} <= set(
        opened.headers["Set-Cookie"].split("; ")
    )
    assert secret not in opened.location + client.get(opened.location).text
    other = Visitor(second).path
    client.set_cookie("seat", secret, path=other)
    assert client.get(other).status_code == 403


def test_opening_links_changes_nothing_and_does_not_use_them_up(world):
    players = world.table("winter", "spring")
    world.to_actions(players)
    seat, watch = Visitor(players[0]), Visitor(players[0], "watch")
    stored = {key: world.redis.dump(key) for key in world.redis.scan_iter()}
    for path in (seat.link, seat.link, watch.link, f"{seat.path}?try=fragment", f"{seat.path}?orders=pass&lang=es"):
        assert seat.client.get(path, follow_redirects=True).status_code == 200
    assert {key: world.redis.dump(key) for key in world.redis.scan_iter()} == stored


@pytest.mark.parametrize(
    ("kind", "seconds", "refused"), [("seat", SEAT_LINK_SECONDS, 403), ("watch", WATCH_LINK_SECONDS, 404)]
)
def test_a_link_and_its_open_page_end_when_it_expires_or_is_revoked(world, kind, seconds, refused):
    first, _ = world.table("winter", "spring")
    assert datetime.fromisoformat(links_of(first)[f"{kind}_expires"]).timestamp() == world.time + seconds
    old = Visitor(first, kind)
    world.time += seconds - 1
    new = Visitor(first, kind)
    assert old.get().status_code == 200
    world.time += 1
    assert old.get().status_code == refused
    assert "no longer works" in words(old.client.get(old.link))
    assert new.get().status_code == 200
    first.request("DELETE", "/v1/me/links")
    assert new.get().status_code == refused


def test_a_watch_link_plays_nothing_and_a_stranger_gets_no_link(world):
    first, _ = world.table("winter", "spring")
    watch = Visitor(first, "watch")
    assert "<form" not in watch.get().text
    assert watch.send(orders="draw").status_code == 405
    assert watch.client.get(watch.link.replace("/watch/", "/seat/")).status_code == 404
    assert refusal(world.player("summer").post(f"/v1/games/{first.game}/links")) == (404, "not_found")


@pytest.mark.parametrize(
    "order", ["away 7d", "back", "notify off", "language es", "new bot", "name Ana", "games", "draw; ausente 7d"]
)
def test_a_seat_link_does_not_reach_the_account(world, order):
    first, _ = world.table("winter", "spring")
    before = first.get("/v1/me").json, first.view()
    answer = Visitor(first).send(typed=order)
    assert answer.status_code == 403
    assert "reaches beyond this seat" in words(answer)
    assert (first.get("/v1/me").json, first.view()) == before


def test_a_seat_lost_to_a_bot_can_be_taken_back(world):
    first, _ = world.table("winter", "spring")

    def replace(table):
        table.members[0].bot, table.members[0].left = "random", "replaced"

    world.edit(first.game, replace)
    visitor = Visitor(first)
    assert 'value="back"' in visitor.get().text
    assert "your turn to draw" in words(visitor.send(orders="back"))
    assert first.seat()["left"] is None


@pytest.mark.parametrize("how", [{"csrf": ""}, {"csrf": "é"}, {"headers": {"Sec-Fetch-Site": "same-site"}}, None])
def test_a_form_from_elsewhere_plays_nothing(world, how):
    first, second = world.table("winter", "spring")
    answer = Visitor(first).send(orders="draw", **(how or {"csrf": Visitor(second).fields()["csrf"]}))
    assert answer.status_code == 403
    assert first.seat()["line"] == []


def test_someone_invited_by_mail_joins_on_the_page_and_onlookers_never_see_the_address(world):
    host = world.player("winter")
    host.game = host.post("/v1/games", players=["summer@example.org"]).json["id"]
    world.later(61)
    assert "@example.org" not in Visitor(host, "watch").get().text
    guest = Visitor(host)
    guest.path = guest.client.get(seat_path_in(world.mailbox.to("summer@example.org")[0])).location
    assert "is taken" in words(guest.send(lobby="join", name="Winter"))
    assert "your turn to draw" in words(guest.send(lobby="join", name="Sol; draw", time_zone="Europe/Madrid"))
    assert {(seat["name"], *seat["line"]) for seat in host.view()["seats"]} == {("winter",), ("Sol; draw",)}
    assert world.service.store.users.by_email("summer@example.org").time_zone == "Europe/Madrid"
    assert guest.send(typed="name Other").status_code == 403


def test_declining_on_the_page_cancels_the_game(world):
    host, guest = world.player("winter"), world.player("spring")
    guest.game = host.post("/v1/games", players=["spring"]).json["id"]
    assert "The game was cancelled." in words(Visitor(guest).send(orders="decline"))
    assert guest.view()["phase"] == "cancelled"


@pytest.mark.parametrize(("error", "status"), [(RuntimeError("broken"), 500), (ConnectionError(), 503)])
def test_a_failure_is_a_page_and_logs_no_secret(world, monkeypatch, caplog, error, status):
    visitor = Visitor(world.table("winter", "spring")[0])

    def fail(_user_id):
        raise error

    monkeypatch.setattr(world.service.store.users, "get", fail)
    with caplog.at_level(logging.DEBUG):
        answers = [visitor.client.get(visitor.link), visitor.get()]
    assert {(answer.status_code, answer.mimetype) for answer in answers} == {(status, "text/html")}
    assert caplog.records
    assert visitor.link.rpartition(".")[2] not in caplog.text + str([vars(record) for record in caplog.records])
