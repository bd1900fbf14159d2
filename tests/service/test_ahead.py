"""Drawing ahead through the API. test_ahead_properties.py has what must hold in every game."""

import pytest

from tests.engine.positions import arrange
from tests.service.world import refusal

DECK = "owl fox bee hare bear fawn"  # two solitary cards, and later a third


def table_at_actions(world, *names, deck=DECK, water=2, **fields):
    """The first seat is to act, with this deck, top first. It takes 2 water to be safe."""
    players = world.table(*names or ("winter", "spring"))
    world.to_actions(players)

    def change(table):
        for seat in range(len(players)):
            arrange(table.state, seat, water=water, wind=1, deck=deck.split()[::-1], **fields)

    world.edit(players[0].game, change)
    return players


def ahead(player):
    return player.view()["you"]["ahead"]


def open_round(world, *later):
    for player in later:
        player.play("pass")
    world.work("resolve")


def test_a_line_is_drawn_in_the_same_sitting_and_is_there_when_the_round_opens(world):
    first, second = table_at_actions(world)
    assert (first.view()["you"]["can_draw_ahead"], ahead(first)) == (False, None)
    answer = first.play("fragment; pass; ahead draw safe")
    view, line = answer["view"], answer["view"]["you"]["ahead"]
    assert (answer["played"], answer["notes"]) == (["fragment", "pass"], ["Played ahead, for round 2: draw; draw."])
    assert (line["line"], line["moves"], line["solitary"], line["odds"]) == (
        ["owl", "fox"],
        ["draw"] * 2,
        2,
        {"bust": 0.25},
    )
    assert (line["closed"], line["paused"], view["you"]["can_draw_ahead"]) == (False, False, True)
    assert (view["your_turn"], view["waiting_for"], first.moves()) == (False, [1], [])

    assert ahead(first) == line
    assert first.play("ahead draw; ahead dismiss")["view"]["you"]["ahead"]["fragments"] == 0
    assert refusal(first.send("ahead stop", position=view["you"]["position"])) == (409, "stale")
    open_round(world, second)
    assert (first.seat()["line"], first.seat()["discard"].count("bee"), ahead(first)) == (["owl", "fox"], 1, None)
    assert first.view()["your_turn"]


def test_a_closed_line_has_no_clock_and_no_mail_and_the_commit_that_opens_the_round_holds_its_bust(world):
    first, second = table_at_actions(world, deck="owl fox bear bee")
    first.play("pass; ahead draw 4")
    second.play("pass")
    world.service.store.queues.enqueue_due(world.time)
    world.service.store.queues.worker(["resolve"]).work(max_jobs=1, burst=True, logging_level="WARNING")
    assert (first.view()["round"], first.view()["waiting_for"], first.seat()["solitary"]) == (2, [1], 3)
    assert (first.seat()["deadline"], refusal(first.send("stop"))) == (None, (409, "not_your_turn"))
    world.later(3600)
    assert (len(first.mails), len(second.mails)) == (0, 1)


def test_when_every_line_is_closed_ahead_the_round_goes_straight_to_its_actions(world):
    first, second = table_at_actions(world)
    for player in (first, second):
        player.play("pass; ahead draw; stop")
    world.work("resolve")
    assert [second.view()[key] for key in ("round", "phase", "your_turn")] == [2, "action", True]


@pytest.mark.parametrize(
    ("standing", "cards", "is_asked"),
    [
        ("auto draw 3; draw safe; stop", 2, False),
        ("auto draw safe; stop over 35", 2, True),
        ("plan draw 3; stop", 1, False),
        ("auto draw safe; stop; plan draw 3", 1, True),
    ],
)
def test_standing_orders_resume_an_open_line_without_their_counts_once_the_round_opens(
    world, standing, cards, is_asked
):
    first, second = table_at_actions(world)
    first.play(f"pass; {standing}; ahead draw")
    assert ahead(first)["line"] == ["owl"]
    open_round(world, second)
    view = first.view()
    assert (len(first.seat()["line"]), view["your_turn"], view["you"]["plan"]["draw"]) == (cards, is_asked, None)


def test_a_bare_ahead_runs_auto_or_else_draws_safely(world):
    first, second = table_at_actions(world)
    assert first.play("pass; ahead; auto draw 1; stop")["view"]["you"]["ahead"]["moves"] == ["draw", "stop"]
    assert second.play("pass; ahead")["view"]["you"]["ahead"]["moves"] == ["draw", "draw"]


def test_after_the_round_has_opened_they_are_ordinary_draws_even_with_the_position_from_before(world):
    first, second = table_at_actions(world)
    position = first.play("pass; ahead draw")["view"]["you"]["position"]
    open_round(world, second)
    assert refusal(first.send("draw", position=position)) == (409, "stale")
    assert first.play("ahead draw", position=position)["played"] == ["draw"]
    assert refusal(first.send("ahead draw", position=position)) == (409, "stale")
    assert second.play("ahead")["played"] == ["draw", "draw"]


def test_a_position_is_stale_if_auto_has_drawn_since(world):
    first, second = table_at_actions(world)
    position = first.play("pass; ahead draw; auto draw safe")["view"]["you"]["position"]
    open_round(world, second)
    assert refusal(first.send("ahead draw", position=position)) == (409, "stale")


@pytest.mark.parametrize(
    ("orders", "played", "note"),
    [
        ("fragment; ahead draw", ["fragment"], "ahead draw: your actions in this round are not over"),
        ("pass; ahead stop", ["pass"], "ahead stop: a Help Line needs at least one card"),
        ("pass; ahead draw; dismiss; draw", ["pass"], "ahead dismiss: that takes a Fragment"),
    ],
)
def test_after_an_action_it_makes_no_message_fail(world, orders, played, note):
    first, _ = table_at_actions(world)
    answer = first.play(orders)
    assert answer["played"] == played
    assert answer["notes"][-1].startswith(note)


def test_it_is_refused_before_the_actions_and_in_a_dry_run_and_a_plain_draw_points_to_it(world):
    first, second = table_at_actions(world)
    assert refusal(first.send("ahead draw")) == refusal(second.send("ahead")) == (409, "not_your_turn")
    assert refusal(first.send("pass; ahead", dry_run=True)) == (422, "invalid")
    assert "`ahead draw`" in first.send("pass; draw").json["detail"]
    first.play("pass")
    plain = first.send("draw")
    assert (refusal(plain), "`ahead draw`" in plain.json["detail"]) == ((409, "not_your_turn"), True)
    first.play("ahead draw; stop")
    assert "closed already" in first.play("ahead draw")["notes"][0]


def test_a_repeat_with_the_same_key_draws_nothing_more(world):
    first, _ = table_at_actions(world)
    first.play("pass")
    assert first.play("ahead draw", key="once")["notes"] == first.play("ahead draw", key="once")["notes"]
    assert ahead(first)["moves"] == ["draw"]


def test_the_first_card_ends_the_undo(world):
    first, _ = table_at_actions(world)
    assert first.play("pass; ahead stop")["view"]["you"]["can_undo"]
    assert not first.play("ahead draw")["view"]["you"]["can_undo"]
    assert "you have seen cards of your next round" in first.send("undo").json["detail"]


def test_an_undo_before_any_card_forgets_the_orders_that_waited(world):
    first, _ = table_at_actions(world, deck="", water=0)
    assert first.play("pass; ahead draw")["view"]["you"]["ahead"]["paused"]
    assert first.play("undo")["view"]["you"]["ahead"] is None


def test_always_leaves_a_draw_plan_that_it_cannot_begin_so_that_an_undo_does_not_lose_it(world):
    first, _ = table_at_actions(world, deck="", water=0)
    first.play("ahead always; pass; plan draw 4; stop")
    assert first.play("undo")["view"]["you"]["plan"]["draw"] == "draw 4; stop"


def test_an_empty_deck_pauses_while_the_varans_are_uncertain_and_the_rest_waits_for_the_round(world):
    first, second = table_at_actions(world, deck="bee", water=0, discard=["hare", "fawn"])
    answer = first.play("pass; ahead draw 3; stop")
    line = answer["view"]["you"]["ahead"]
    assert [line[key] for key in ("line", "odds", "paused", "closed", "waiting")] == [
        ["bee"],
        None,
        True,
        False,
        "draw 2; stop",
    ]
    assert ("Varans" in answer["notes"][-1], answer["view"]["you"]["can_draw_ahead"]) == (True, False)
    open_round(world, second)
    assert (len(first.seat()["line"]), first.view()["waiting_for"]) == (3, [1])


@pytest.mark.parametrize(("water", "varans", "seat"), [(2, 23, 0), (0, 0, 0), (0, 23, 1)])
def test_an_empty_deck_is_shuffled_ahead_when_the_varans_are_certain(world, water, varans, seat):
    players = table_at_actions(world, deck="", water=water, discard=["hare", "fawn"])
    world.edit(players[0].game, lambda table: setattr(table.state, "varans", varans))
    for player in players[:seat]:
        player.play("pass")
    line = players[seat].play("pass; ahead draw 2")["view"]["you"]["ahead"]
    assert (line["paused"], len(line["line"]), (line["line"] + line["deck"]).count("varan")) == (False, 2, seat)
    open_round(world, *players[seat + 1 :])
    assert players[seat].seat()["line"] == line["line"]


def test_covered_pauses_while_the_fires_are_uncertain_and_a_later_order_replaces_those_that_wait(world):
    first, second = table_at_actions(world, deck="bee hare hummingbird hummingbird owl")
    assert not first.play("pass; ahead draw until covered or sprout 1")["view"]["you"]["ahead"]["paused"]
    line = first.play("ahead draw until covered; stop")["view"]["you"]["ahead"]
    assert (line["line"], line["paused_for"], line["odds"]) == (["bee"], "fires", None)
    assert first.play("ahead stop")["notes"][0] == "These no longer wait for the round: draw until covered; stop"
    assert (ahead(first)["closed"], ahead(first)["paused"]) == (True, False)
    assert len(second.play("pass; ahead draw until covered")["view"]["you"]["ahead"]["line"]) == 4


def test_a_line_is_in_no_record_if_the_game_ends_and_none_is_drawn_once_that_is_certain(world):
    first, second = table_at_actions(world, extinguished=11)
    first.play("pass; ahead draw 2")
    answer = second.play("pass; ahead")
    assert (answer["notes"], answer["view"]["you"]["ahead"]) == (
        ["ahead: the game ends with this round, so nothing was drawn."],
        None,
    )
    world.work()
    assert (ahead(first), first.view()["you"]["can_draw_ahead"]) == (None, False)
    assert first.get(f"/v1/games/{first.game}/record").json["moves"][-2:] == [[0, "pass"], [1, "pass"]]
    assert refusal(first.send("ahead")) == (409, "game_over")


def test_a_plan_is_played_or_dropped_with_its_ahead(world):
    first, second, third = table_at_actions(world, "winter", "spring", "summer")
    assert second.play("plan pass; ahead draw")["view"]["you"]["plan"]["action"] == "pass; ahead draw"
    third.play("plan plant sun2 b2; pass; ahead draw")
    first.play("pass")
    world.work()
    assert (ahead(second)["line"], ahead(third)) == (["owl"], None)
    assert third.view()["you"]["dropped_plan"]["orders"] == "plant sun2 b2; pass; ahead draw"


def test_a_plan_that_skipped_a_bonus_or_could_not_draw_says_so_until_its_player_moves(world):
    first, second = table_at_actions(world)
    world.edit(first.game, lambda table: [arrange(table.state, seat, wind=4, water=2) for seat in (0, 1)])
    second.play("plan move to extinguish; skip; ahead")
    skipped = "In round 1, your plan skipped a bonus action: extinguish."
    assert first.play("plan move to 4; fragment")["notes"][-1] == skipped
    world.work()
    world.later(60)
    notes = second.view()["you"]["plan_notes"]
    assert (notes[0], "nothing was drawn" in notes[1]) == (skipped, True)
    assert skipped in second.mails[-1].get_body(["plain"]).get_content()
    assert second.play("pass")["view"]["you"]["plan_notes"] == []


def test_always_follows_every_turn_and_never_only_stops_the_offer(world):
    first, second, third = table_at_actions(world, "winter", "spring", "summer")
    assert first.play("ahead always; fragment")["view"]["you"]["ahead"] is None
    assert first.play("pass")["view"]["you"]["ahead"]["line"] == ["owl", "fox"]
    second.play("ahead always; plan pass; draw 3; stop")
    assert (ahead(second)["line"], ahead(second)["closed"]) == (["owl", "fox", "bee"], True)
    you = third.play("ahead never; pass")["view"]["you"]
    assert (you["draws_ahead"], you["ahead"], you["can_draw_ahead"]) == ("never", None, True)
    assert third.play("ahead always")["view"]["you"]["ahead"]["line"] == ["owl", "fox"]
    assert third.play("ahead off")["view"]["you"]["draws_ahead"] is None


def test_a_hint_is_for_the_line_ahead(world):
    first, _ = table_at_actions(world, deck="owl fox bear")
    first.play("pass; ahead draw 2")
    assert "A third solitary is certain" in first.play("hint")["notes"][0]
    assert first.play("ahead stop; hint")["notes"][-1] == "There is nothing for you to decide just now."
