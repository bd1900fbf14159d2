"""A finished game's review on its page."""

import re
from itertools import combinations

import pytest

from livingforest_service.model.tables.review import StoredReview
from livingforest_service.web import chart
from tests.service.late_game import dealt_table, links_of, to_the_end
from tests.service.pages import Visitor, words
from tests.service.people import Phone
from tests.service.reviewed_games import decisions_of, first_with, judge_as, make_review, record_of, reviewed_with
from tests.service.test_pages import MARKUP


@pytest.fixture
def player(world):
    first, _ = dealt_table(world, "winter", "spring")
    to_the_end(world, first.game)
    return first


def test_a_running_game_shows_no_review_and_no_past_whatever_its_address_asks(world):
    first, _ = world.table("winter", "spring")
    first.play("draw")
    page = Visitor(first).get("?after=0").text
    assert ('id="review"' in page, 'id="verdict"' in page) == (False, False)
    assert world.service.store.reviews.find(first.game) is None


def test_the_page_has_the_review_made_and_shows_how_far_it_is(world, player):
    phone = Phone(world, player.name).open(links_of(player)["seat"])
    assert "A bot is about to go through the game." in phone.text
    assert world.service.store.reviews.find(player.game).is_under_way
    before = Visitor(player).version()
    judge_as(player, [], left=2)
    done, total = map(int, re.search(r"(\d+) of (\d+) decisions", phone.tap("Look again").text).groups())
    assert total - done == 2
    assert Visitor(player).get(f"?wait={before}").status_code == 200
    made = make_review(player)
    assert made["opinion"] in phone.tap("Look again").text
    assert not phone.offers("Look again")


def test_a_review_that_cannot_be_made_says_so_and_leaves_the_replay(world, player):
    reviews = world.service.store.reviews
    reviews.end_slice(reviews.ask_for(player.game, "test").next_slice(player.game), StoredReview(has_failed=True))
    phone = Phone(world, player.name).open(links_of(player)["seat"])
    assert "This game has no review" in phone.text
    assert "Looking back at round 1." in phone.tap("Step through the game").text


def test_mistakes_are_listed_with_the_readers_first_and_stepped_through_in_the_games_order(world, player):
    decisions = decisions_of(record_of(player))
    early, late = (next(each for each in decisions if (each.seat, each.round) == at) for at in ((1, 1), (0, 3)))
    made = reviewed_with(player, [early, late])
    phone = Phone(world, player.name).open(links_of(player)["seat"])
    assert phone.text.index("Round 3 · cost 12 points") < phone.text.index("Round 1 · cost 12 points")
    assert all(mistake["why"] in phone.text for mistake in made["mistakes"])
    assert f"Round 1: this cost {made['players'][1]} 12 points." in phone.tap("Round 1 · cost").text
    assert not phone.offers("‹ Previous mistake")
    assert "Round 3: this cost you 12 points." in phone.tap("› Next mistake").text
    assert not phone.offers("› Next mistake")
    assert "Looking back at round 3." in phone.tap("2/2 Replay from here").text


@pytest.mark.parametrize(
    ("verb", "mark"),
    [("attract", 'class="card [^"]*marked'), ("plant", 'class="cell marked'), ("move", 'class="ring')],
)
def test_a_mistake_opens_its_position_with_the_better_move_marked(player, verb, mark):
    mistake = first_with(verb, decisions_of(record_of(player)))
    reviewed_with(player, [mistake])
    visitor = Visitor(player, "watch")
    page = visitor.get(f"?after={mistake.after}")
    assert f"Better {mistake.better}" in words(page)
    assert re.search(mark, page.text.partition('id="on-table"')[2].partition('id="scores"')[0])
    assert not re.search(mark, visitor.get(f"?after={mistake.after - 1}").text)


def test_a_mistake_in_drawing_shows_the_line_as_it_then_was(player):
    draws = [each for each in decisions_of(record_of(player)) if each.seat == 0 and each.better == "draw"]
    reviewed_with(player, [draws[2]])
    shown = (
        Visitor(player).get(f"?after={draws[2].after}").text.partition('id="on-table"')[2].partition('id="scores"')[0]
    )
    assert (shown.count('class="card '), "Risk of a third solitary" in shown) == (2, True)


def test_any_position_asked_for_gives_a_page_and_a_name_stays_text(world):
    player, _ = dealt_table(world, "winter", "spring")
    player.patch(name=MARKUP)
    to_the_end(world, player.game)
    mistake = decisions_of(record_of(player))[0]
    reviewed_with(player, [mistake])
    visitor = Visitor(player, "watch")
    for query in ("after=0", "after=-1", "after=99999", "after=x", "after=7&step=2", "again=x", "after=0&lang=es"):
        page = visitor.get(f"?{query}", follow_redirects=True)
        assert (page.status_code, "<b x=" in page.text, MARKUP in words(page)) == (200, False, True), query


@pytest.mark.parametrize("afters", [range(12), range(88, 100), range(46, 53), range(0, 100, 9)])
def test_pins_never_touch_or_leave_the_chart_however_close_their_mistakes(afters):
    review = {
        "chances": [{"after": after, "chances": [0.5, 0.5]} for after in range(0, 101, 10)],
        "mistakes": [{"after": after, "seat": 0} for after in afters],
    }
    drawn, half = chart.Chart(review, [0, 50]), chart.PIN / 2
    assert [pin.mistake["after"] for pin in drawn.pins] == list(afters)
    assert all(half <= pin.x <= chart.WIDTH - half and half <= pin.y <= drawn.height - half for pin in drawn.pins)
    assert all(max(abs(a.x - b.x), abs(a.y - b.y)) > chart.PIN for a, b in combinations(drawn.pins, 2))


def test_the_table_of_chances_gives_each_rounds_start_and_the_end(player):
    chances = reviewed_with(player, [])["chances"]
    starts = [next(point for point in chances if point["round"] == number) for number in (1, 2, 3)]
    figures = words(Visitor(player).get())
    rows = [f"{point['round']} {point['chances'][0]:.0%} {point['chances'][1]:.0%}" for point in starts]
    assert " ".join(rows) in figures
    assert "End {:.0%} {:.0%}".format(*chances[-1]["chances"]) in figures


def test_a_review_says_who_left_and_that_it_goes_by_the_table(world):
    first, second = dealt_table(world, "winter", "spring")
    second.play(f"resign {second.game}")
    to_the_end(world, first.game)
    reviewed_with(first, [])
    shown = words(Visitor(first).get())
    assert f"A bot played on for {second.name}" in shown
    assert "whatever a forfeit did to the places" in shown
