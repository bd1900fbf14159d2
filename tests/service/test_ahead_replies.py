"""Drawing ahead by mail."""

from livingforest_service.model.incoming_mail import ReplyToken
from tests.e2e.test_mail_games import offers
from tests.service import test_replies
from tests.service.pages import Visitor
from tests.service.test_ahead import ahead, open_round, table_at_actions
from tests.service.test_replies import reply, words

world = test_replies.world


def turn_in(mail):
    return ReplyToken.find(mail["Reply-To"]).turn


def line_mailed(world, **arranged):
    """The first seat has acted, and has an answer that shows its next line."""
    first, second = table_at_actions(world, **arranged)
    world.later(60)
    (answer,) = reply(world, first.mails[-1], "pass; ahead draw safe")
    return first, second, answer


def test_the_answer_shows_the_line_and_the_odds_and_takes_plain_draws_until_the_line_differs(world):
    first, _, answer = line_mailed(world)
    assert "; ahead draw safe" in words(first.mails[0])
    assert all(part in words(answer) for part in ("Help Line: owl!, fox!", "third solitary: 25%"))
    assert (answer["Subject"].endswith("Your Help Line for round 2"), turn_in(answer)) == (True, "2d2")
    (longer,) = reply(world, answer, "Otra carta")
    for orders in ("draw", "ahead stop"):
        (stale,) = reply(world, answer, orders)
        assert ("Your line has moved on" in words(stale), turn_in(stale)) == (True, "2d3")
    assert ahead(first)["line"] == ["owl", "fox", "bee"]
    reply(world, longer, "stop")
    assert ahead(first)["closed"]


def test_that_address_still_plays_after_the_round_opens_and_the_next_mail_tells_what_was_missed(world):
    first, second, answer = line_mailed(world, fragments=1)
    (answer,) = reply(world, answer, "dismiss")
    second.play("fragment")
    open_round(world, second)
    (opened,) = reply(world, answer, "draw")
    assert (first.seat()["line"], turn_in(opened)) == (["owl", "bee"], "2d")
    assert f"{second.name} took a Fragment and passed." in words(opened)
    assert "Your line has moved on" in words(reply(world, answer, "draw")[0])


def test_that_address_is_stale_once_auto_has_drawn_and_in_later_rounds(world):
    first, second = table_at_actions(world)
    world.later(60)
    turn_mail = first.mails[-1]
    (answer,) = reply(world, turn_mail, "pass; ahead draw; auto draw safe")
    open_round(world, second)
    for mail, orders in ((answer, "draw"), (turn_mail, "ahead draw")):
        assert "Your line has moved on" in words(reply(world, mail, orders)[0])
    first.play("stop")
    world.to_actions([second])
    second.play("pass")
    first.play("pass")
    assert "Your line has moved on" in words(reply(world, answer, "draw")[0])
    assert ahead(first) is None


def test_a_late_ahead_in_reply_to_the_turn_mail_is_an_ordinary_draw(world):
    first, second = table_at_actions(world)
    world.later(60)
    (confirmation,) = reply(world, first.mails[-1], "pass")
    assert (turn_in(confirmation), "ahead draw safe" in words(confirmation)) == ("1a", True)
    assert "`ahead draw`" in words(reply(world, confirmation, "draw")[0])
    open_round(world, second)
    reply(world, first.mails[0], "ahead draw safe")
    assert first.seat()["line"] == ["owl", "fox"]


def test_the_last_to_act_gets_one_mail_and_it_shows_the_new_round(world):
    first, second = table_at_actions(world)
    first.play("pass")
    world.later(60)
    (answer,) = reply(world, second.mails[-1], "pass; ahead draw safe")
    world.later(3600)
    assert (second.mails[-1]["Subject"], len(second.mails)) == (answer["Subject"], 2)
    assert answer["Subject"].endswith("Your turn to draw, round 2")


def test_a_pause_is_explained_and_actions_in_reply_to_a_line_play_nothing(world):
    first, _, answer = line_mailed(world, deck="bee", water=0)
    assert "The line pauses at your empty deck" in words(answer)
    assert "It is not your turn" in words(reply(world, answer, "stop; pass")[0])
    assert not ahead(first)["closed"]


def test_a_paused_line_can_be_closed_or_finished_and_replacing_what_waited_is_answered(world):
    first, _, answer = line_mailed(world, deck="bee", water=0)
    assert offers(answer) == ["stop", "draw safe; stop"]
    assert '"draw" takes the place of "draw safe".' in words(reply(world, answer, "draw")[0])
    (closed,) = reply(world, answer, "stop")
    assert ("These no longer wait for the round: draw" in words(closed), ahead(first)["line"]) == (True, ["bee"])


def test_a_pause_for_the_fires_still_offers_a_card_with_its_true_odds(world):
    first, _, answer = line_mailed(world)
    (paused,) = reply(world, answer, "draw until covered risk 50")
    assert (ahead(first)["odds"], "draw (25% that it is your third solitary" in words(paused)) == (None, True)
    page = Visitor(first).send(orders="ahead draw until covered").text
    assert ('value="ahead draw"' in page, "It is paused" in page, "The line pauses" in page) == (True, True, False)


def test_a_line_that_empties_the_deck_shows_the_least_that_the_risk_can_be(world):
    first, _ = table_at_actions(world, deck="owl fox", water=0, discard=["bear", "bee", "fawn"])
    world.later(60)
    (answer,) = reply(world, first.mails[-1], "pass; ahead draw 2")
    assert "third solitary: at least 25%, and more if you take Varans." in words(answer)  # with the line's hare


def test_ready_replies_leave_it_out_for_whoever_has_a_habit(world):
    first, _ = table_at_actions(world)
    first.play("ahead never")
    world.later(60)
    assert "ahead" not in words(first.mails[-1])
    (answer,) = reply(world, first.mails[-1], "ahead always; pass")
    assert "Help Line: owl!, fox!" in words(answer)
