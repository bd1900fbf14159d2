"""The club's pages, as someone with a phone and no JavaScript uses them."""

import re
from urllib.parse import urlsplit

import pytest

from livingforest_service.model.tables import views
from livingforest_service.store import club as club_store
from livingforest_service.usecases import links, moderation, sign_in
from livingforest_service.web import season as season_pages
from livingforest_service.web import table_page
from tests.service.club import finish, game_of, open_table, people, play_season, running, season_of
from tests.service.pages import Visitor
from tests.service.people import Phone

HOSTILE = '<img src=x>"&'


def account(world, email):
    return world.service.store.users.by_email(email)


def phone_of(player):
    link = sign_in.unmailed_link(player.world.service, account(player.world, player.email))
    return Phone(player.world, player.name).open(link).tap("Sign in")


def page_of(season):
    return season.removeprefix("/v1")


def link_to(world, email, season):
    return links.season_link(world.service, account(world, email), season.rpartition("/")[2]).url


def by_link(player, season):
    return Phone(player.world, player.name).open(link_to(player.world, player.email, season))


def hidden(phone):
    return dict(re.findall(r'type="hidden" name="(csrf|key)" value="(\w*)"', phone.page.text))


def rated_game(world, *ranked):
    finish(world, game := game_of(*ranked, rated=True), *(each.name for each in ranked))
    return game


def test_an_empty_lobby_opens_a_table_in_one_tap_and_another_takes_its_seat(world):
    host, guest = people(world, 2)
    hosting = phone_of(host).tap("Lobby")
    assert "No table is open just now." in hosting.text
    assert "This table is listed in the lobby. This game is rated." in hosting.tap("Rated, for two").text
    assert hosting.open("/lobby").offers("Go to your seat")
    assert not hosting.offers("Take a seat")
    assert "your turn to draw" in phone_of(guest).tap("Lobby").tap("Take a seat").text
    assert [game["rated"] for game in guest.get("/v1/games").json["games"]] == [True]


def test_the_lobby_shows_who_sits_there_with_rating_mark_and_terms(world):
    host, other = people(world, 2)
    rated_game(world, host, other)
    host.patch(script=True)
    open_table(host, 2, options={"rated": True, "turn_limit": "1d"})
    rating = host.get("/v1/players").json["rated"]["rating"]
    lobby = phone_of(other).open("/lobby")
    assert f"Rated, 1 day a turn · 2 seats open of 3 p0 script {rating}?" in lobby.text
    assert lobby.tap("p0").path == "/players/p0"


@pytest.mark.parametrize(("loss", "told"), [("race", "Every seat at this table is taken"), ("block", "no longer open")])
def test_a_seat_that_has_gone_is_refused_on_the_lobby(world, loss, told):
    host, quick, slow = people(world, 3)
    game = open_table(host)
    late = phone_of(slow).open("/lobby")
    if loss == "race":
        quick.post(f"/v1/games/{game}/join")
    else:
        host.post("/v1/me/orders", orders="block p2")
    assert told in late.tap("Take a seat").text
    assert late.path == "/lobby"
    assert late.offers("Unrated, for two")
    assert slow.get("/v1/games").json["games"] == []


@pytest.mark.parametrize("game", ["", "nothing1", "é\0"])
def test_a_table_that_never_was_is_refused_on_the_lobby(world, game):
    phone = phone_of(*people(world, 1)).open("/lobby")
    assert "no longer open" in phone.cookies.post("/lobby", data=hidden(phone) | {"game": game}).text


def test_the_new_game_form_keeps_its_ticks_and_its_key_covers_them(world):
    (host,) = people(world, 1)
    form = phone_of(host).open("/new").tap("Set the table", rated="on", listed="on", bots="1", open_seats="1")
    assert form.status == 422
    assert re.findall(r'name="(\w+)" checked', form.page.text) == ["listed", "rated"]
    sent = hidden(form) | {"open_seats": "1"}
    ticks = ({}, {"rated": "on"}, {"listed": "on"}, {"rated": "on"})
    seats = [form.cookies.post("/new", data=sent | each).location for each in ticks]
    assert len(set(seats) - {None}) == 3
    assert seats[1] == seats[3]


def test_the_ratings_are_paged_and_lead_to_ones_own_row(world, monkeypatch):
    monkeypatch.setattr(club_store, "RANKED_A_PAGE", 4)
    players = people(world, 8)
    rated_game(world, *players[:4])
    rated_game(world, *players[4:])
    players[0].patch(script=True)
    rank = players[7].get("/v1/players").json["rated"]["rank"]
    phone = phone_of(players[7]).tap("Ratings")
    assert "provisional" in phone.text
    assert not any(map(phone.offers, ("p0", "p7", "From the top")))
    assert re.search(r'id="you".*?>p7<', phone.tap(f"You: number {rank}").page.text, re.DOTALL)
    assert phone.tap("From the top").tap("Further down").offers("p7")
    assert phone.tap("Show scripts").offers("p0")
    assert phone.open("/ratings?after=x").status == 422


@pytest.mark.parametrize("name", ["..", "a//b", "/", "50% ?#+ñ", "a\\b", HOSTILE])
def test_any_name_leads_to_its_record_as_text_and_through_signing_in(world, name):
    odd, other = people(world, 2)
    rated_game(world, odd, other)
    assert odd.patch(name=name).status_code == 200
    phone = phone_of(other).open("/ratings").tap(name)
    assert f"{name} Record 1 won of 1 game" in phone.text
    assert "ahead of you in 1" in phone.text.lower()
    assert "<img" not in phone.page.text
    assert "example.org" not in phone.page.text
    address = re.search(r'class="member" href="([^"]*)"', phone.open("/ratings").page.text)[1]
    assert f"{name} Record" in Phone(world, "p1").sign_in(address).text
    phone.open(address).tap("Invite to a game")
    assert phone.page.request.args["player"] == name
    assert len(re.findall(r'name="player" value="[^"]', phone.page.text)) == 1


def test_a_record_is_ones_own_with_no_name_and_is_not_found_by_address(world):
    me, other = people(world, 2)
    phone = phone_of(me).tap("Your record")
    assert "p0 Record No game finished" in phone.text
    assert phone.open(f"/players?name={other.email}").status == 404
    assert phone.offers("Show their record")


@pytest.mark.parametrize("page", ["/lobby", "/ratings?scripts=yes", "/players", "/seasons", "/seasons/new", "", "game"])
def test_each_page_is_for_members_and_signing_in_leads_back_to_it(world, page):
    organiser, *players = people(world, 3)
    season = season_of(organiser, players)
    if not page.startswith("/"):
        page = page_of(season) + (page and f"/games/{running(organiser, season)[0]['id']}")
    phone = Phone(world, "p0").open(page)
    assert "p1" not in phone.text
    assert phone.sign_in(page).status == 200
    assert phone.page.request.full_path.rstrip("?") == page


@pytest.mark.parametrize("then", ["/players//evil.example", "/players/\\evil", "/players?name=a\r\nb", "/lobby@evil"])
def test_signing_in_leads_nowhere_else(world, then):
    phone = phone_of(*people(world, 1))
    assert phone.cookies.get("/sign-in", query_string={"then": then}).location is None


def test_a_season_that_cannot_work_keeps_its_form_and_offers_the_nearest(world):
    organiser, *_ = people(world, 3)
    form = phone_of(organiser).tap("Seasons").tap("New season")
    typed = "p1\r\n\r\n p2 \r\na@example.org, b@example.org"
    form.tap("Invite the players", title=HOSTILE, players=typed, table_size="3", games_each="4", rated="on")
    assert "5 players with 4 games each do not fill tables of 3" in form.text
    assert "p1 p2 a@example.org, b@example.org" in form.text
    assert "The form now has those numbers" in form.text
    form.tap("Invite the players", players=typed, turn_limit="1d")
    season = organiser.get(f"/v1{form.path}").json
    assert (season["title"], season["games_each"], season["options"]["rated"]) == (HOSTILE, 3, True)
    assert (season["table_size"], season["options"]["turn_limit"]) == (3, "1d")
    assert [each["name"] for each in season["players"]] == ["p0", "p1", "p2", "a@example.org", "b@example.org"]
    assert "<img" not in form.page.text


def test_a_seasons_form_sent_twice_sets_one_and_names_its_organiser_once(world):
    organiser, _other = people(world, 2)
    form = phone_of(organiser).open("/seasons/new")
    sent = hidden(form) | {"players": "P0\np1", "playing": "on"}
    assert "no whole number" in form.cookies.post("/seasons/new", data=sent | {"games_each": "²"}).text
    assert [form.cookies.post("/seasons/new", data=sent).status_code for _ in range(2)] == [303, 303]
    assert len(organiser.get("/v1/seasons").json["seasons"]) == 1


def test_an_invitation_is_answered_from_home_and_the_organiser_starts_and_cancels(world):
    organiser, *players = people(world, 4)
    season = season_of(organiser, players, joining=players[:1])
    running_it = phone_of(organiser).tap("Winter league")
    assert not running_it.offers("Start now")
    guest = phone_of(players[1])
    assert "Invitations Winter league" in guest.text
    assert "You have declined" in guest.tap("Winter league").tap("Decline").text
    assert "You have joined" in guest.tap("Join the season").text
    assert not guest.offers("Start now")
    late = phone_of(players[2]).tap("Winter league")
    assert re.search("Waiting for p[12] and p[12] · 3 days left", running_it.reload().tap("Start now").text)
    assert "goes on without you" in late.tap("Join the season").text
    assert "your turn to draw" in guest.reload().tap("Your turn").text
    assert guest.tap("This game's season").path == page_of(season)
    assert "The season was cancelled." in running_it.tap("Cancel it for everyone").text


def test_only_the_button_that_says_so_resigns_a_seasons_games(world):
    organiser, *players = people(world, 4)
    season = season_of(organiser, players, joining=players[:2])
    phone = by_link(players[0], season)
    players[2].post(f"{season}/join")
    assert "has begun meanwhile" in phone.tap("Give up my place").text
    assert players[0].get(season).json["answer"] == "joined"
    assert "You have left this season" in phone.tap("Resign my games and leave").text
    assert all(game["left"] for game in players[0].get("/v1/games").json["games"])


def test_a_finished_season_has_its_results_and_a_file_that_excel_can_read(world, monkeypatch):
    monkeypatch.setattr(season_pages, "MOST_RESULTS", 2)
    organiser, *players = people(world, 4)
    season = season_of(organiser, players)
    play_season(world, organiser, season)
    players[0].patch(name="=Íñigo")
    phone = by_link(organiser, season)
    assert "1 =Íñigo 2 2/2 2 p2 1 1/2" in phone.text
    assert (phone.text.count("Over"), phone.tap("Show all the results").text.count("Over")) == (2, 3)
    sheet = phone.tap("Download as CSV").page
    assert sheet.data == b"\xef\xbb\xbf" + organiser.get(f"{season}/standings.csv").data
    assert sheet.headers["Content-Disposition"] == f'attachment; filename="season-{season[-8:]}.csv"'


def test_a_seasons_game_is_watched_without_its_chat_or_sealed_draws(world):
    organiser, *players = people(world, 3)
    season = season_of(organiser, players)
    players[0].game = running(organiser, season)[0]["id"]
    phone = by_link(organiser, season).tap("Round 1")
    before = phone.page.text
    players[0].play("draw\nsay: between us")
    assert phone.reload().page.text == before
    assert "You are watching" in phone.text
    assert not phone.offers("Chat")
    assert phone.tap("‹ Back to the season").path == page_of(season)
    assert not Phone(world, "stranger").open(Visitor(players[0], "watch").link).offers("‹")


def test_access_is_checked_again_after_a_held_request(world, monkeypatch):
    organiser, *players = people(world, 3)
    phone = by_link(organiser, season_of(organiser, players)).tap("Round 1")
    assert phone.cookies.get(f"{phone.path}?wait=older").status_code == 200
    monkeypatch.setattr(table_page, "hold", lambda _visit: organiser.request("DELETE", "/v1/me/links"))
    assert phone.cookies.get(f"{phone.path}?wait=older").status_code == 403


def test_a_seasons_link_moves_to_a_cookie_and_opening_its_pages_changes_nothing(world):
    organiser, *players = people(world, 3)
    season = season_of(organiser, players, joining=[])
    link, phone = urlsplit(link_to(world, players[0].email, season)).path, Phone(world, "p1")
    stored = {key: world.redis.dump(key) for key in world.redis.scan_iter()}
    opened = phone.cookies.get(link)
    assert (opened.status_code, opened.location) == (303, page_of(season))
    assert {"HttpOnly", "SameSite=Lax", f"Path={opened.location}"} <= set(opened.headers["Set-Cookie"].split("; "))
    assert link[8:] not in phone.open(f"{opened.location}?do=join").page.text
    assert phone.offers("Join the season")
    assert {key: world.redis.dump(key) for key in world.redis.scan_iter()} == stored
    assert phone.cookies.post(phone.path, data={"do": "join"}).status_code == 403
    from_elsewhere = {"Sec-Fetch-Site": "cross-site"}
    assert (
        phone.cookies.post(phone.path, data=hidden(phone) | {"do": "join"}, headers=from_elsewhere).status_code == 403
    )
    assert players[0].get(season).json["answer"] == "invited"


def test_a_seasons_link_gives_nothing_else_of_the_account(world):
    organiser, *players = people(world, 3)
    season, other = season_of(organiser, players), season_of(organiser, players)
    phone = by_link(players[0], season)
    assert "/players/" not in phone.page.text
    assert "Sign in to open this seat" in phone.tap("Your turn").text
    assert phone.open(f"{page_of(season)}/games/{running(organiser, other)[0]['id']}").status == 404
    phone.cookies.set_cookie("season", phone.cookies.get_cookie("season", path=page_of(season)).value)
    for page in (page_of(other), f"{page_of(other)}/standings.csv", "/seasons", "/lobby", "/players", "/account"):
        assert phone.open(page).offers("Mail me a code"), page
    players[0].game = running(organiser, season)[0]["id"]
    assert "your turn to draw" in phone.open(Visitor(players[0]).link).tap("This game's season").tap("Your turn").text


def test_an_invitee_with_no_name_is_asked_for_one_and_others_never_see_their_address(world):
    organiser, other = people(world, 2)
    season = "/v1/seasons/" + organiser.post("/v1/seasons", players=["p1", "new@example.org"]).json["id"]
    assert "new@" not in phone_of(other).open(page_of(season)).page.text
    phone = Phone(world, "new").open(link_to(world, "new@example.org", season))
    assert '"p1" is taken' in phone.tap("Join the season", name="p1").text
    assert "You are here as Nuria." in phone.tap("Join the season", name="Nuria").text
    phone.cookies.post(phone.path, data=hidden(phone) | {"do": "join", "name": "Renamed"})
    assert {"name": "Nuria", "answer": "joined", "script": False} in organiser.get(season).json["players"]


@pytest.mark.parametrize("death", ["expired", "revoked"])
def test_a_dead_season_link_leads_to_signing_in_and_back(world, death):
    organiser, *players = people(world, 3)
    season = season_of(organiser, players)
    link = link_to(world, organiser.email, season)
    opened = Phone(world, "p0").open(link)
    if death == "expired":
        world.time += links.SEAT_LINK_SECONDS
    else:
        organiser.request("DELETE", "/v1/me/links")
    assert "no longer works" in opened.reload().text
    assert "no longer works" in opened.open(link[:-2]).text
    assert opened.sign_in(link).path == page_of(season)
    assert opened.open(link).offers("Cancel it for everyone")


def test_a_suspended_account_gets_nothing_of_its_season(world):
    organiser, *players = people(world, 3)
    season = season_of(organiser, players)
    phones = by_link(organiser, season), phone_of(organiser)
    game = running(organiser, season)[0]["id"]
    moderation.suspend(world.service, account(world, organiser.email), "spam", None)
    for phone in phones:
        for page in ("", "/standings.csv", f"/games/{game}"):
            assert "suspended" in phone.open(page_of(season) + page).text
            assert phone.status == 403


def test_signing_out_closes_a_seasons_link_even_one_that_was_declined(world):
    organiser, *players = people(world, 3)
    season = season_of(organiser, players, joining=[])
    phone = by_link(players[0], season).tap("Decline").sign_in().tap("Account").tap("Sign out")
    assert phone.open(page_of(season)).status == 403


def test_someone_elses_link_says_whose_it_is_and_can_be_closed(world):
    organiser, *players = people(world, 3)
    season = season_of(organiser, players)
    phone = phone_of(organiser).open(link_to(world, players[0].email, season))
    assert "You are here as p1." in phone.text
    assert phone.tap("Close the link").open(page_of(season)).offers("Cancel it for everyone")
    assert phone_of(world.player("stranger")).open(page_of(season)).status == 404


def test_a_result_goes_by_places_when_the_winner_by_the_rules_had_resigned(world):
    quitter, stayer = people(world, 2)
    game = game_of(quitter, stayer, rated=True)
    quitter.play(f"resign {game}")
    finish(world, game, "p0", "p1")
    assert re.search(r"Won by p1 · 2027-01-15 · rated 1\. p1 .*11.* 2\. you forfeited .*12", phone_of(quitter).text)
    phone = phone_of(stayer)
    assert "You won" in phone.text
    assert re.search(r"p0 counts as last.* New ratings: p1 \d+ .* 1\. p1 2\. p0", phone.tap("With p0").text)


def test_a_result_of_an_earlier_release_has_its_winner_and_no_places(world, monkeypatch):
    finish(world, game_of(*(players := people(world, 2))), "p1", "p0")
    monkeypatch.setattr(views, "results_of", lambda _table: [])
    assert "Won by p1 · 2027-01-15 p1" in phone_of(players[0]).text


@pytest.mark.parametrize("rated", [False, True])
def test_a_rated_table_offers_no_bot_no_hint_and_no_cancelling(world, rated):
    host, guest = people(world, 2)
    game = host.post("/v1/games", players=["p1"], options={"rated": rated}).json["id"]
    phone = phone_of(host).open(f"/games/{game}")
    assert [phone.offers("Seat a bot"), phone.offers("With a bot")] == [not rated] * 2
    guest.post(f"/v1/games/{game}/join")
    guest.post(f"/v1/games/{game}/orders", orders=f"resign {game}")
    assert [phone.reload().offers("Hint"), phone.offers("Cancel the game")] == [not rated] * 2
    assert phone.offers("Resign this puts you last") == rated


def test_the_account_page_marks_a_script_and_its_tables_show_it(world):
    me, other = people(world, 2)
    game = game_of(me, other)
    phone = phone_of(me).tap("Account").tap("Save", script="on")
    assert "records p0 script" in phone_of(other).open(f"/games/{game}").text
    phone.tap("Save", script=None)
    assert me.get("/v1/me").json["script"] is False
