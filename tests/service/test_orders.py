import random
import re

import pytest

from livingforest_engine import verify
from livingforest_engine.orders.verbs import Scope, verbs_in
from livingforest_engine.text.options import options
from tests.engine.positions import arrange
from tests.service.world import refusal, text_of


def acting(world, **totals):
    """Two players at the first one's action turn, both with these totals."""
    players = world.table("winter", "spring")
    world.to_actions(players)
    world.edit(players[0].game, lambda table: [arrange(table.state, seat, **totals) for seat in (0, 1)])
    return players


def one_message_for_the_turn(view):
    """What a person can write from the turn mail alone."""
    offered = {option.example.split()[0]: option.example for option in options(view)}
    wanted = [offered[verb] for verb in ("plant", "extinguish", "attract", "move") if verb in offered]
    return "; ".join([*(f"{order} or skip" for order in wanted), "pass"])


@pytest.mark.slow
def test_with_auto_a_round_takes_one_message_and_one_mail_a_player(world):
    players = world.table("winter", "spring")
    for player in players:
        player.play("auto draw safe; stop")
    messages = []
    world.work()
    world.later(60)
    while (view := players[0].view())["phase"] != "over":
        (player,) = [player for player in players if player.view()["your_turn"]]
        messages.append((view["round"], player.name))
        player.play(one_message_for_the_turn(player.view()))
        world.work()
        world.later(60)
    assert len(messages) == len(set(messages)) > 16
    for player in players:
        rounds = [number for number, name in messages if name == player.name]
        turn_mails = [text_of(mail) for mail in player.mails[:-1]]
        assert len(turn_mails) == len(rounds)
        assert all(f"Round {number}: your turn to act" in text for number, text in zip(rounds, turn_mails, strict=True))


def test_with_stop_over_35_you_are_asked_at_exactly_the_risks_up_to_35(world):
    (winter,) = world.table("winter", "bot:random")
    winter.play("auto draw safe; stop over 35")
    world.work()
    asked, stopped, rng = [], [], random.Random(1)
    while (view := winter.view())["round"] < 25 and view["phase"] != "over":
        if view["phase"] == "draw":
            asked.append(view["you"]["odds"]["bust"])
            assert view["your_turn"]
            if rng.random() < 0.3:
                winter.play("stop")
            elif "stop" in (answer := winter.play("draw"))["played"]:
                stopped.append(answer["view"]["you"]["odds"]["bust"])
        else:
            winter.play("pass")
        world.work()
    assert asked
    assert all(0 < risk <= 0.35 for risk in asked)
    assert all(risk > 0.35 for risk in stopped)


def test_auto_resumes_after_an_answer_but_for_its_counts(world):
    winter, _ = world.table("winter", "spring")
    deck = ["bear", "lynx", "fox", "hare", "fawn", "bee", "owl", "weasel"]
    world.edit(winter.game, lambda table: arrange(table.state, 0, deck=deck))
    answer = winter.play("auto draw 2; draw until flower 1 risk 0")
    assert answer["played"] == ["draw"] * 4
    assert "never `stop`" in answer["notes"][1]
    assert winter.play("draw")["played"] == ["draw"]


def test_a_draw_plan_overrides_auto_for_one_round(world):
    winter, spring = acting(world)
    notes = winter.play("pass; auto draw; stop; plan draw 2; stop")["notes"]
    assert [note.partition(": ")[2] for note in notes] == ["draw; stop", "draw 2; stop"]
    assert "draw 2" not in str(spring.view())
    spring.play("pass; auto draw; stop")
    for cards in (2, 1):
        world.work()
        assert len(winter.seat()["line"]) == cards
        for player in (spring, winter) if cards == 2 else ():
            player.play("pass")


def test_an_action_plan_is_played_once_by_a_worker_and_its_turn_is_not_mailed(world):
    first, second = acting(world, wind=1)
    assert second.play("plan fragment; move 1")["played"] == []
    first.play("pass")
    assert not second.view()["your_turn"]
    world.work()
    assert (second.seat()["fragments"], second.view()["you"]["plan"]["action"]) == (2, None)
    assert second.mails == []


@pytest.mark.parametrize(
    ("fires", "plan", "why"), [(0, "fragment; move 5", "you have 1 wind"), (11, "fragment", "has 12")]
)
def test_a_plan_is_dropped_whole_and_its_owner_is_asked_with_the_reason(world, fires, plan, why):
    first, second = acting(world, wind=1)
    world.edit(first.game, lambda table: arrange(table.state, 0, extinguished=fires))
    second.play(f"plan {plan}")
    first.play("pass")
    world.later(60)
    view = second.view()
    assert (view["your_turn"], second.seat()["fragments"]) == (True, 0)
    assert why in view["you"]["dropped_plan"]["why"]
    assert why in " ".join(text_of(second.mails[-1]).split())


def test_a_plan_that_arrives_in_your_turn_is_played_unless_it_follows_your_moves(world):
    first, second = acting(world, wind=1)
    assert first.play("plan fragment; pass")["played"] == ["fragment", "pass"]
    assert second.play("fragment; plan move 1")["played"] == ["fragment"]


def test_a_message_with_a_bad_action_changes_nothing(world):
    first, _ = acting(world, wind=1)
    before = first.view(), first.events()
    refused = {"say hi\nfragment; move 2; auto draw": 422, "fragment; undo; undo": 422, "fragment; mvoe 1": 400}
    for orders, status in refused.items():
        answer = first.send(orders)
        assert (answer.status_code, answer.json["played"]) == (status, [])
        assert (first.view(), first.events()) == before


def test_a_dry_run_shows_the_result_and_stops_before_anything_is_resolved(world):
    first, second = acting(world, wind=1)
    first.play("pass")
    before = second.view()
    answer = second.play("fragment", dry_run=True)
    assert (answer["moves"], answer["view"]["seats"][1]["fragments"]) == (["move 1", "pass"], 1)
    answer = second.play("fragment; pass", dry_run=True)
    assert (answer["moves"], answer["view"]["phase"], answer["view"]["round"]) == ([], "resolving", 1)
    for orders in ("draw", "undo", "say hi", "plan fragment"):
        assert refusal(second.send(orders, dry_run=True)) == (422, "invalid")
    assert second.view() == before


def test_hidden_order_changes_no_odds_dry_run_or_error(world):
    first, _ = acting(world, sun=9, wind=2)

    def answers():
        card = first.view()["reserve"][0][0]
        tries = [first.send(f"attract {card}; {more}", dry_run=True) for more in ("pass", "move 9", "draw")]
        return [answer.json for answer in (*tries, first.send("draw"), first.send("undo"))], first.view()

    before = answers()
    world.edit(first.game, lambda table: [cards.reverse() for cards in (table.state.seats[0].deck, *table.state.piles)])
    assert answers() == before


def test_undo_takes_back_one_action_at_a_time_with_its_steals(world):
    first, second = acting(world, wind=6)
    start, positions = first.seat(), set()
    first.play("fragment")
    after_one = first.seat()
    first.play("move 6; steal fire")
    assert second.view()["your_turn"]
    for expected in (after_one, start):
        positions.add(first.view()["you"]["position"])
        assert first.play("undo")["view"]["seats"][0] == expected
        assert first.view()["you"]["position"] not in positions
    assert [event["moves"] for event in second.events()[-2:]] == [["move 6", "steal fire"], ["fragment"]]
    assert refusal(first.send("undo")) == (422, "illegal")
    world.later(3600)
    assert world.mailbox.messages == []


def test_undo_ends_once_someone_has_moved_or_anything_is_revealed(world):
    first, second = acting(world, wind=1)
    first.play("pass")
    second.play("fragment")
    assert refusal(first.send("undo")) == (422, "illegal")
    second.play("pass")
    world.work()
    assert refusal(second.send("undo")) == (422, "illegal")
    second.play("draw")
    assert refusal(second.send("undo")) == (422, "illegal")


@pytest.mark.slow
def test_a_record_with_an_undo_verifies(world):
    players = world.table("winter", "spring")
    world.to_actions(players)
    players[0].play("fragment; undo")
    world.play_out(players)
    assert verify(players[0].get(f"/v1/games/{players[0].game}/record").json).phase == "over"


def test_orders_that_are_no_moves(world):
    winter, spring = world.player("winter"), world.player("spring")
    winter.game = spring.game = winter.post("/v1/games", players=["spring"]).json["id"]
    assert spring.play("say Hi; all\naceptar; auto robar; parar")["played"] == ["draw", "stop"]
    assert [event["text"] for event in winter.events() if event["type"] == "said"] == ["Hi; all"]
    assert "draw safe - while the next card cannot be your third solitary" in winter.play("help")["notes"]
    assert winter.play("idioma es")["view"]["you"]["language"] == "es" == winter.get("/v1/me").json["language"]
    assert refusal(winter.send("say " + "x" * 1001)) == (413, "too_large")


@pytest.mark.parametrize("messages", [["undo; fragment; pass"], ["undo", "fragment; pass"]])
def test_an_undo_makes_the_next_players_position_stale_and_mails_them_anew(world, messages):
    first, second = acting(world, wind=1)
    second.play("plan move 2")
    first.play("pass")
    world.later(60)
    position = second.view()["you"]["position"]
    for message in messages:
        first.play(message)
    world.later(60)
    assert refusal(second.send("fragment", position=position)) == (409, "stale")
    assert len({mail["Message-ID"] for mail in second.mails}) == 2
    assert second.view()["you"]["dropped_plan"]["orders"] == "move 2"


def test_each_order_of_a_message_sees_what_the_ones_before_it_did(world):
    first, _ = acting(world, wind=1)
    answer = first.play("move 1; undo; fragment; pass; nudge")
    assert (answer["played"], "nudged" in answer["notes"][-1]) == (["fragment", "pass"], True)


def test_a_draw_plan_sent_with_the_last_join_overrides_auto(world):
    winter, spring = world.player("winter"), world.player("spring")
    spring.game = winter.post("/v1/games", players=["spring"]).json["id"]
    spring.play("join; auto draw safe; stop; plan draw")
    world.work()
    assert (len(spring.seat()["line"]), spring.view()["your_turn"]) == (1, True)


def test_the_refusal_of_an_order_with_no_game_names_every_order_that_needs_none(world):
    detail = world.player("winter").post("/v1/me/orders", orders="draw").json["detail"]
    assert sorted(re.findall(r"`(\w+)`", detail)) == sorted(
        ["draw", "new", "games", "lobby", "ratings", "player", *verbs_in(Scope.ACCOUNT, Scope.CLUB)]
    )
