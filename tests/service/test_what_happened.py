"""The page, the mail and the terminal each tell a player what has happened to them, and promise only what is true."""

import html
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from livingforest_service.model.limits import DAY
from livingforest_service.model.times import rfc3339
from tests.client.shell import Shell
from tests.engine.positions import arrange
from tests.service.late_game import arranged, late_table, to_the_end
from tests.service.pages import Visitor, words
from tests.service.people import said_in
from tests.service.test_ahead import table_at_actions
from tests.service.test_deadlines import quick_autopilot  # noqa: F401 (a fixture)
from tests.service.world import START
from tests.support import wait_until
from tests.support.browser import serving


def part(page, name, before):
    """The words of the element with that id, up to the one with the id `before`."""
    found = re.search(rf'id="{name}"[^>]*>(.*?)<[^<]* id="{before}"', page.text, re.DOTALL)[1]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", found)).split())


def above_the_decision(visitor):
    return part(visitor.get(), "above", "scores")


@pytest.fixture(params=["page", "mail", "terminal"])
def look(request, world, tmp_path):
    """What a player who comes back reads."""

    def by_mail(player):
        world.later(61)
        return said_in(player.mails[-1])

    def in_a_terminal(player):
        shell = Shell(tmp_path, FOREST_URL=world.service.settings.base_url, FOREST_TOKEN=player.token)
        return " ".join(shell.ok("status", player.game).split())

    with serving(world):
        yield {
            "page": lambda player: part(Visitor(player).get(), "turn", "circle"),
            "mail": by_mail,
            "terminal": in_a_terminal,
        }[request.param]


def test_a_bust_is_told_with_its_card_its_cost_and_why_a_fragment_was_no_help(world, look):
    player, other = arranged(world, deck="owl fox bear bee", fragments=1)
    player.play("draw 2")
    assert "50% that it is your third solitary, which costs an action" in look(player)
    player.play("draw")
    other.play("draw; stop")
    world.work("resolve")
    assert (
        "Your third solitary, bear, closed your line and cost one of your two actions. By the house rules, a Fragment"
        in look(player)
    )


def test_a_theft_and_varans_are_told_first_and_a_rival_at_twelve_is_warned_of(world, look):
    thief, victim = arranged(world, acts=True, wind=6, water=20, extinguished=10)
    world.edit(thief.game, lambda table: (arrange(table.state, 1, water=0), setattr(table.state, "fires", [2, 2, 3])))
    thief.play("move 6; steal fire; pass")
    told = look(victim)
    assert f"{thief.name} jumped you and stole a fire tile." in told
    assert f"{thief.name} stands at 12 Fires" in told
    world.edit(thief.game, lambda table: setattr(table.state.seats[0], "extinguished", 0))
    victim.play("pass")
    world.work("resolve")
    assert "Onibi gave you 3 Varans" in look(victim)


def test_the_end_says_how_it_was_won(world, look):
    player, other = arranged(world, acts=True, extinguished=11)
    world.edit(player.game, lambda table: arrange(table.state, 1, flower=13))
    player.play("pass")
    other.play("pass")
    world.work("resolve")
    assert f"{other.name} 2 + 1 + 14 = 17; {player.name} 2 + 12 + " in look(player)


def test_a_missed_turn_is_told_as_the_bots_with_what_a_third_would_cost(world, look):
    player, other = arranged(world)
    other.play("draw; stop")
    for _ in range(3):
        world.later(DAY)
    world.work()
    told = look(player)
    assert "Your time ran out, so a bot played that turn. A third miss in a row gives your seat to a bot." in told
    assert "A bot playing for you drew" in told
    assert "You drew" not in told
    for _ in range(3):
        world.later(DAY)
    other.play("pass")
    world.work()
    assert "That is two in a row: one more gives your seat to a bot." in look(player)


def test_an_action_that_cannot_be_taken_says_why_and_the_centre_names_its_fires(world, look):
    player, _ = arranged(world, acts=True, sprout=2)
    told = look(player)
    assert "needs sprout 3, you have 2" in told
    assert "1 Fire (2) in the centre." in told


def test_a_bonus_that_cannot_be_had_is_not_promised(world, look):
    player, _ = arranged(world, acts=True, wind=6, rock=9)
    world.edit(player.game, lambda table: setattr(table.state, "fragments", 0))
    told = look(player)
    assert "rock 11, no bonus (the supply has no Fragment)" in told
    assert "rock 0, no bonus (needs sprout 3, you have 0)" in told


def test_on_the_page_what_touched_you_stands_above_the_rest_and_above_the_decision(world):
    thief, victim = arranged(world, acts=True, wind=6)
    thief.play("move 6; steal fire; pass")
    assert above_the_decision(Visitor(victim)).startswith(f"What happened {thief.name} jumped you and stole a fire")


def test_the_page_says_that_you_have_resigned_or_are_back(world):
    player, other = arranged(world)
    world.edit(player.game, lambda table: setattr(table.members[0], "left", "replaced"))
    visitor = Visitor(player)
    visitor.send(orders="back")
    assert "You are back, and play your own seat." in above_the_decision(visitor)
    other.play(f"resign {other.game}")
    assert "You resigned, and a bot took your seat." in above_the_decision(Visitor(other))


def test_all_history_and_chat_can_be_reached(world):
    player, *_ = late_table(world)
    for number in range(55):
        world.time += 3600
        player.play(f"say line {number}.")
    visitor = Visitor(player)
    page = visitor.get()
    assert ("line 0." in words(page), 'id="round-1"' in page.text) == (False, False)
    more = {
        kind: html.unescape(re.search(rf'id="all-{kind}"><a[^>]* href="[^?]*([^#]*)', page.text)[1])
        for kind in ("chat", "history")
    }
    assert "line 0." in words(visitor.get(more["chat"]))
    assert 'id="round-1"' in visitor.get(more["history"]).text


def test_an_event_is_timed_by_when_its_reader_could_first_see_it(world):
    player, other = arranged(world)
    world.time += 60
    player.play("draw; stop")
    world.time += 60
    other.play("draw; stop")
    world.time += 60
    world.work("resolve")

    def times(reader):
        return {event["type"]: event["at"] for event in reader.events() if event["seat"] == 0}

    assert (times(player)["drew"], times(other)["finished"]) == (rfc3339(START + 60),) * 2
    assert times(other)["drew"] == rfc3339(START + 180)
    before = player.events()
    to_the_end(world, player.game)  # which packs the log anew
    assert player.events()[: len(before)] == before


def test_times_are_the_readers_own_with_the_time_left(world):
    player, _ = arranged(world)
    player.play("say hello")
    visitor = Visitor(player)
    world.time += DAY + 7200
    visitor.client.set_cookie("zone", "Asia/Tokyo")
    assert "Play by 2027-01-18 17:00 JST (1 day and 22 hours left)." in words(visitor.get())
    player.patch(time_zone="Europe/Madrid")
    assert f"2027-01-15 09:00 CET {player.name} hello" in words(visitor.get())


def test_options_are_in_words(world):
    host = world.player("winter")
    host.game = host.post("/v1/games", players=["ana@example.org"], options={"turn_limit": "2d"}).json["id"]
    text = words(Visitor(host).get())
    assert "Time for each turn: 2 days." in text
    assert "turn_limit=2d" not in text


def test_a_preview_keeps_the_varan_warning_and_shows_what_a_steal_costs_its_victim(world):
    player, other = arranged(world, acts=True, wind=6)
    world.edit(player.game, lambda table: arrange(table.state, 1, water=9))
    text = part(Visitor(player).get("?try=move 6; steal fire; pass"), "turn", "circle")
    assert "it ends your turn" in text
    assert "you take 1 Varan." in text
    assert f"{other.name}: fire 1 → 0" in text


def test_a_preview_is_what_then_happens(world):
    player, *_ = late_table(world)
    visitor = Visitor(player)
    for move in player.moves()[::7]:
        preview = visitor.get(f"?try={move}")
        player.play(move)
        for name, before in (("circle", "reserve"), ("reserve", "seats"), ("race", "seat-\\d"), ("scores", "decision")):
            assert part(preview, name, before) == part(visitor.get(), name, before)
        player.play("undo")


def test_a_note_belongs_to_the_decision_that_it_answered(world):
    first, second = arranged(world, acts=True)
    visitor = Visitor(second)

    def moment():
        return re.search(r'id="messages" data-keep data-for="(\w+)"', visitor.get().text)[1]

    assert "Stored for your next actions" in words(visitor.send(orders="plan fragment"))
    stored = moment()
    first.play("say hello")
    assert moment() == stored
    first.play("pass")
    world.work()
    assert moment() != stored


def test_a_seat_with_no_chosen_language_follows_the_browser_and_so_does_its_hint(world):
    player, _ = arranged(world)
    visitor, spanish = Visitor(player), {"Accept-Language": "es"}
    assert "te toca robar" in words(visitor.get(headers=spanish))
    assert "Prueba" in part(visitor.send(spanish, orders="hint"), "messages", "story")
    player.patch(language="en")
    assert "your turn to draw" in words(visitor.get(headers=spanish))
    visitor.get("?lang=es")
    assert "Prueba" in part(visitor.send(orders="hint"), "messages", "story")


def test_a_refusal_without_javascript_keeps_the_picks(world):
    player, *_ = late_table(world)
    visitor = Visitor(player)
    cards = [move.split()[1] for move in player.moves() if move.startswith("attract") and move.count(" ") == 1]
    refused = visitor.send(verb="attract", pick=cards, first=cards[-1])
    assert refused.status_code == 422
    assert set(re.findall(r'id="attract-(\w+)"[^>]* checked', refused.text)) == set(cards)
    assert f'<option value="{cards[-1]}" selected>' in refused.text


@pytest.mark.parametrize("kind", ["seat", "watch", "token"])
def test_a_request_that_was_held_when_its_access_was_revoked_learns_nothing(world, kind):
    player, other = arranged(world)
    player.play("draw; stop")
    if kind == "token":
        ask = partial(player.get, f"/v1/games/{player.game}?wait=20")
        revoke = f"/v1/tokens/{player.get('/v1/tokens').json['tokens'][0]['id']}"
    else:
        visitor = Visitor(player, kind)
        ask, revoke = partial(visitor.get, f"?wait={visitor.version()}"), "/v1/me/links"
    with ThreadPoolExecutor() as pool:
        held = pool.submit(ask)
        wait_until(lambda: world.service.waiting.total)
        assert player.request("DELETE", revoke).status_code < 300
        other.play("draw; stop")
        world.work("resolve")
        assert held.result(timeout=30).status_code == {"seat": 403, "watch": 404, "token": 401}[kind]


def test_a_plan_that_was_dropped_and_then_removed_is_not_brought_back_by_an_undo(world):
    first, second = arranged(world, acts=True, water=2)
    world.edit(first.game, lambda table: arrange(table.state, 1, water=2))
    second.play("plan extinguish 2; pass")
    first.play("extinguish 2; pass")
    world.work()
    assert second.view()["you"]["dropped_plan"]
    second.play("plan off")
    first.play("undo")
    first.play("undo")
    first.play("pass")
    world.work()
    assert (second.view()["round"], second.view()["your_turn"], second.view()["fires"]) == (1, True, [2])


@pytest.mark.parametrize(
    ("orders", "then", "waiting"),
    [
        ("auto draw 3; stop\npass; ahead", "auto off", None),
        ("auto draw 3; stop\npass; ahead", "auto draw 3; stop", "draw 2; stop"),
        ("auto draw 3; stop\npass; ahead", "plan off", "draw 2; stop"),
        ("plan pass; ahead draw 3; stop", "plan off", None),
        ("auto draw 2; stop\npass; ahead draw 3; stop", "auto off", "draw 2; stop"),
        ("pass; ahead draw 3; stop", "plan off", "draw 2; stop"),
    ],
)
def test_orders_that_wait_in_a_pause_go_with_the_standing_orders_that_they_came_from(world, orders, then, waiting):
    player, _ = table_at_actions(world, deck="bee", water=0, discard=["hare", "fawn"])
    for message in orders.splitlines():
        player.play(message)
    answer = player.play(then)
    assert answer["view"]["you"]["ahead"]["waiting"] == waiting
    assert ("These no longer wait for the round: draw 2; stop" in answer["notes"]) == (waiting is None)


def test_a_screens_news_goes_back_three_rounds_for_someone_who_plays_by_standing_orders(world):
    players = arranged(world)
    for player in players:
        player.play("auto draw; stop")
    for _ in range(5):
        for player in players:
            player.play("plan pass")
        world.work()
    told = above_the_decision(Visitor(players[0]))
    assert (players[0].view()["round"], set(re.findall(r"Round (\d): (?!Round)", told))) == (6, {"4", "5"})


def test_a_dry_run_and_a_mails_whole_turns_say_what_a_steal_leaves_its_victim(world, tmp_path):
    player, other = arranged(world, acts=True, wind=6)
    with serving(world):
        shell = Shell(tmp_path, FOREST_URL=world.service.settings.base_url, FOREST_TOKEN=player.token)
        assert f"{other.name} drops to fire 0." in shell.ok("play", "--dry-run", "move 6; steal fire")
    world.later(61)
    assert f"{other.name} drops to " in said_in(player.mails[-1])


@pytest.mark.parametrize("language", ["en", "es"])
def test_an_order_that_a_sentence_names_is_set_as_code_and_shows_no_tag(world, language):
    player, other = arranged(world)
    to_the_end(world, player.game)
    other.play("rematch")
    page = Visitor(player).get(f"?lang={language}")
    assert ("<code>re" in page.text, "code>" in words(page)) == (True, False)


def test_the_line_drawn_ahead_stands_beside_the_fires_that_it_must_cover(world):
    player, _ = table_at_actions(world)
    player.play("pass; ahead draw")
    assert "Next round, as things stand: 1 Fire (2)" in part(Visitor(player).get(), "decision", "draw-buttons")


def test_a_preview_of_attracting_names_the_fire_that_it_lights(world):
    player, _ = arranged(world, acts=True, sun=6)
    card = player.view()["reserve"][0][0]
    assert "Joining after this round: 1 Fire (2)." in part(
        Visitor(player).get(f"?try=attract {card}"), "draft", "scores"
    )
