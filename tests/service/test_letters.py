import re
import shlex
from html import escape
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from livingforest_engine.language import LANGUAGES, speaking
from livingforest_engine.orders.kinds import Ahead, Standing
from livingforest_engine.orders.parse import parse
from livingforest_engine.orders.run import Run
from livingforest_engine.rules import actions, reach
from livingforest_engine.rules.state import Stage
from livingforest_engine.text import names
from livingforest_engine.text.story import news
from livingforest_service.channels.mail.compose import compose
from livingforest_service.inbox.reading.html_lines import html_lines
from livingforest_service.inbox.reading.quoting import typed_lines
from livingforest_service.letters import write
from livingforest_service.letters.parts import Command, Lines, Reply
from livingforest_service.letters.reader import ReplyOutcome
from tests.engine.positions import acting, drawing, play
from tests.service.test_letters_samples import (
    GAME,
    HEADERS,
    REPLY_TO,
    every_letter,
    html_of,
    reader_at,
    reader_of,
    samples,
    sent,
    turn_starts,
)
from tests.service.world import text_of


def items(letter, kind):
    return [item for part in letter.parts for item in part.items if isinstance(item, kind)]


def words_of(letter):
    return " ".join(text_of(sent(letter)).split())


def after(state, seat, orders):
    run = Run(state.copy(), seat)
    for order in (order for order in parse(orders) if not isinstance(order, Ahead)):
        for inner in order.orders if isinstance(order, Standing) else [order]:
            run.play(inner)
    return run.state


@pytest.mark.parametrize(("start", "language"), list(enumerate(LANGUAGES)))
def test_every_ready_reply_is_legal_and_a_whole_turn_ends_the_turn(start, language):
    whole_turns = []
    for place, step in list(enumerate(GAME.steps))[start::6]:
        if step.seat is None:
            continue
        with speaking(language):
            letter = write.turn(reader_of(step.before, step.seat), first=place % 4 < 2)
        assert items(letter, Reply)
        for reply in items(letter, Reply):
            state = after(step.before, step.seat, reply.orders)
            if "/12" in reply.detail:
                assert step.seat not in state.waiting_for
                assert re.findall(r"(-?\d+)/12", reply.detail) == list(
                    map(str, state.seats[step.seat].score().values())
                )
                whole_turns.append(reply.orders)
    assert any(re.search("(steal|quitar) .*;", orders) for orders in whole_turns)


def test_a_turn_that_reaches_twelve_is_offered_first():
    state = acting(water=2, sun=20, sprout=9, extinguished=10)
    best = items(write.turn(reader_of(state, 0), first=False), Reply)[0]
    assert after(state, 0, best.orders).seats[0].score()["fire"] == 12


def test_an_owed_steal_is_offered_with_the_rest_of_the_turn():
    state = acting(wind=6, water=2)
    play(state, "move 6")
    best = items(write.turn(reader_of(state, 0), first=False), Reply)[0]
    assert best.orders.startswith("steal ")
    assert after(state, 0, best.orders).waiting_for != [0]


def test_the_draw_turn_shows_the_odds_and_offers_no_safe_draw_when_there_is_none():
    state = drawing("owl fox bear bee")
    play(state, "draw; draw")
    letter = write.turn(reader_of(state, 0), first=False)
    assert "third solitary: 50%" in words_of(letter)
    assert [reply.orders for reply in items(letter, Reply)] == ["draw", "stop"]


def test_only_the_first_turn_offers_auto_and_says_what_each_way_costs():
    first, later = (words_of(write.turn(reader_at(0), first=first)) for first in (True, False))
    for part in ("Two mails a round", "One mail a round", "auto draw safe; stop"):
        assert part in first
        assert part not in later


def test_the_reveal_offers_plans_that_could_be_played_only_to_those_yet_to_act():
    place = turn_starts(Stage.ACTION)[-3]
    state, seat = GAME.steps[place].before.copy(), GAME.steps[place].seat
    assert items(write.reveal(reader_at(place, (seat - 1) % 4)), Reply) == []
    plans = items(write.reveal(reader_at(place, (seat + 1) % 4)), Reply)
    actions.begin_turn(state, (seat + 1) % 4)
    assert plans
    for plan in plans:
        assert plan.orders.startswith("plan ")
        assert (seat + 1) % 4 not in after(state, (seat + 1) % 4, plan.orders).waiting_for


@pytest.mark.parametrize("auto", [None, "draw safe; stop"])
def test_a_mail_tells_all_since_the_last_even_if_a_whole_round_was_played_by_standing_orders(auto):
    places = [place for place in turn_starts(Stage.ACTION) if GAME.steps[place].seat == 0]
    for mailed, now in zip(places[::3], places[2::3], strict=False):
        reader, before = reader_at(now, auto=auto, last_turn=None), reader_at(mailed, last_turn=None)
        untold = [line for lines in news(reader.recent[len(before.recent) :], reader.view) for line in lines]
        told = [line for item in items(write.turn(reader, first=False), Lines) for line in item.lines]
        assert len(untold) > 10
        assert set(untold) <= set(told)


def test_an_answer_says_first_that_it_is_still_your_turn_and_then_what_was_refused():
    text = words_of(write.answer(reader_at(0), ReplyOutcome(["draw"], ["Stored."], "No such order.", []), first=False))
    places = [
        text.index(part) for part in ("your turn to draw", "No such order.", "Played: draw.", "Stored.", "Reserve")
    ]
    assert places == sorted(places)


def test_a_newcomer_joins_by_reply_and_gets_the_rules_in_a_short_mail():
    assert [reply.orders for reply in items(write.invitation(reader_of(None, 1)), Reply)] == [
        "join",
        "decline",
        "aceptar; idioma es",
    ]
    text = text_of(samples("en")["joined"])
    assert "The aim" in text
    assert len(text.split()) < 400


def test_a_dropped_plan_and_your_deadline_in_your_time_zone_come_before_the_news():
    reader = reader_at(turn_starts(Stage.ACTION)[4])._replace(time_zone="Europe/Madrid")
    reader.view["seats"][reader.view["you"]["seat"]]["deadline"] = "2027-01-18T08:00:00Z"
    reader.view["you"]["dropped_plan"] = {"verb": "plan", "why": "It is gone."}
    text = words_of(write.turn(reader, first=False))
    assert "Your plan was dropped. It is gone. Play by 2027-01-18 09:00 CET, 3 days after this mail. What" in text


def test_a_ready_reply_is_a_link_only_where_a_new_mail_plays():
    reader = reader_at(0)
    with speaking("es"):
        reply = items(write.turn(reader, first=False), Reply)[0]
    link = urlsplit(reply.mailto)
    assert (unquote(link.path), parse_qs(link.query)["body"]) == (REPLY_TO, ["robar seguro; parar"])
    assert "mailto:" not in html_of(sent(write.turn(reader._replace(can_tap=False), first=False)))


def test_a_service_that_takes_no_replies_gives_shell_commands():
    letter = write.turn(reader_at(0)._replace(reply_to=None), first=True)
    assert shlex.split(items(letter, Command)[0].command) == ["forest", "play", "--game", "k3f9xq2w", "draw safe; stop"]
    invitation = write.invitation(reader_of(None, 1)._replace(reply_to=None))
    assert "forest join k3f9xq2w" in words_of(invitation)
    for each in (letter, invitation):
        mail = sent(each, HEADERS._replace(reply_to=None))
        assert text_of(mail).splitlines()[0].endswith(" forest@example.net")
        assert "Reply-To" not in mail
        assert "reply" not in text_of(mail).lower()


def test_a_game_is_one_thread_in_every_language_and_each_subject_says_what_is_wanted():
    of_no_game = ("code", "code_to_move", "welcome", "account", "unseated", "probe")
    mails = [mail for language in LANGUAGES for kind, mail in samples(language).items() if kind not in of_no_game]
    assert {(mail["Subject"].partition(":")[0], mail["References"], mail["List-Id"]) for mail in mails} == {
        ("Living Forest k3f9xq2w", "<game.k3f9xq2w@example.net>", "Living Forest <k3f9xq2w.living-forest.example.net>")
    }
    wanted = {kind: mail["Subject"].partition(": ")[2] for kind, mail in samples("en").items()}
    assert wanted["first"] == "Your turn to draw, round 1"
    assert wanted["refused"] == f"Nothing was played. {wanted['act']}"
    assert wanted["invitation"] == "winter invites you to play"


def test_a_turn_mail_shows_where_each_move_ends_and_what_the_readers_cards_give():
    state = acting(wind=9)
    text = words_of(write.turn(reader_of(state, 0), first=False))
    assert "Jump spring on rock 6, and steal a tile. move 6: rock 7, bonus: 1 Fragment" in text
    for steps, rock in re.findall(r"move (\d): rock (\d+)", text):
        assert reach.journey(state, int(steps)).rock == int(rock)
    assert all(f"{card}: {names.card_effect(card)}" in text for card in state.seats[0].deck)


def test_the_ending_offers_the_rematch():
    assert [reply.orders for reply in items(write.ending(reader_of(GAME.end, 0)), Reply)] == ["rematch"]


def test_mail_is_marked_as_ours_and_as_automatic():
    letter = write.probe("acorn")
    bare = sent(letter, HEADERS._replace(game=None, unsubscribe_url=None))
    answer = sent(letter, HEADERS._replace(is_answer=True, in_reply_to="<theirs@example.org>"))
    assert (bare["X-Living-Forest"], bare["Auto-Submitted"]) == ("1", "auto-generated")
    assert bare["Date"].datetime.timestamp() == HEADERS.now
    assert not {"List-Id", "List-Unsubscribe", "List-Unsubscribe-Post", "References"} & set(bare)
    assert (answer["Auto-Submitted"], answer["In-Reply-To"]) == ("auto-replied", "<theirs@example.org>")
    assert answer["References"] == "<game.k3f9xq2w@example.net> <theirs@example.org>"


@pytest.mark.parametrize("parent", ["<a@b>\r\nBcc: c@example.org", "<ñ@b>", "no brackets", f"<{'a' * 2000}@b>"])
def test_a_malformed_id_in_a_reply_is_not_repeated(parent):
    mail = sent(write.probe("acorn"), HEADERS._replace(in_reply_to=parent))
    assert mail["In-Reply-To"] == mail["References"] == "<game.k3f9xq2w@example.net>"


def test_long_ids_and_links_reach_the_wire_unbroken_and_everything_is_seven_bit():
    url, message_id = f"https://example.net/{'u' * 200}?a=b", f"<{'m' * 120}@example.net>"
    reply_to = f"{'r' * 64}@{'d' * 40}.example.net"
    with speaking("es"):
        letter = write.turn(reader_at(0, names=["Íñigo 🌲" * 5, "b", "c", "d"]), first=True)
    headers = HEADERS._replace(unsubscribe_url=url, message_id=message_id, reply_to=reply_to)
    lines = compose(letter, headers).as_bytes().decode("ascii").splitlines()
    assert {
        f"List-Unsubscribe: <{url}>",
        "List-Unsubscribe-Post: List-Unsubscribe=One-Click",
        f"Message-ID: {message_id}",
        f"Reply-To: {reply_to}",
    } <= set(lines)
    assert max(map(len, lines[lines.index("") :])) <= 78
    mail = sent(letter, headers)
    assert mail["Subject"] == letter.subject
    assert url in text_of(mail)
    assert f'href="{url}"' in html_of(mail)


@pytest.mark.parametrize("name", ['<script>"&{{7*7}}{x}', "a\r\nBcc x\x1b[31m\u202e\ud800", "=?utf-8?q?a=0D=0AX?="])
def test_names_and_what_is_said_stay_text(name):
    for kind, letter in every_letter(names=[name, "spring", "summer", "autumn"]).items():
        mail = sent(letter)
        html, text = html_of(mail), text_of(mail)
        assert list(mail) == list(samples("en")[kind])
        assert not mail["Subject"].defects
        assert (mail["Subject"] + (html + text).replace("\n", "")).isprintable()
        assert "<script" not in html
        if name.isprintable() and kind in ("act", "invitation", "news", "refused"):
            assert name in text
            assert escape(name).replace("&quot;", "&#34;") in html


@pytest.mark.parametrize("language", LANGUAGES)
def test_our_reader_finds_where_an_unmarked_quotation_of_either_part_begins(language):
    for mail in samples(language).values():
        for quoted in (text_of(mail).splitlines(), html_lines(html_of(mail))):
            assert [
                line.text for line in typed_lines(["stop", "", *quoted], "Living Forest", "forest@example.net")
            ] == ["stop"]
