"""The review of a record. `benchmarks/review_*.py` measure its chances and its eye for blunders over many games."""

import json
from copy import deepcopy
from functools import cache
from itertools import islice
from typing import get_args

import pytest

from benchmarks import review_blunders
from livingforest_engine import DamagedRecord, replay, rules
from livingforest_engine import components as box
from livingforest_engine.advice import judging
from livingforest_engine.advice.chances import chances
from livingforest_engine.advice.findings import Mistake
from livingforest_engine.advice.reasons import Kind, Reason
from livingforest_engine.bots import expert
from livingforest_engine.language import speaking
from livingforest_engine.orders.parse import parse
from livingforest_engine.reviewing import MISTAKES_EACH, MOST_POINTS, Reviewer, least_telling
from livingforest_engine.rules.moves import Move
from livingforest_engine.text import reasons
from livingforest_engine.text.review import (
    about_draws,
    about_points,
    course,
    explained,
    how_to_read_them,
    luck_and_play,
    points,
    three_lines,
)
from livingforest_engine.viewing import view_of
from tests.engine.positions import NAMES, acting, playout, provable_record
from tests.support.sweeps import sweep

A_RICH_LINE = "bee boar weasel tanuki hare fawn hummingbird bear goldfish fox"  # four cards left, three solitary


@pytest.fixture(autouse=True)
def hasty(monkeypatch):
    monkeypatch.setattr(expert, "ACTION_BUDGET", 200)


def first_round(line, moves, rival="", rival_moves=""):
    """A record in which the decks begin with these cards."""
    decks = [
        [[*top, *(card for card in box.STARTING_DECK if card not in top)]] for top in (line.split(), rival.split())
    ]
    return {
        "format": 1,
        "players": NAMES[:2],
        "moves": [[seat, move] for seat, text in ((1, rival_moves), (0, moves)) for move in text.split()],
        "deal": {"reserve": [list(pile) for pile in box.PILES], "decks": decks},
    }


def mistakes(record, seat=0):
    return [mistake for mistake in Reviewer(record).findings()["mistakes"] if mistake.seat == seat]


@cache
def reviewed(players):
    """The first rounds of a lively game, which is full of mistakes."""
    record = provable_record(players)
    record["moves"] = record["moves"][: 35 * players]
    return record, Reviewer(record).findings()


def test_a_needless_draw_is_the_same_mistake_whether_it_busts_or_not():
    bust, spared = (mistakes(first_round(f"{A_RICH_LINE} {card}", "draw " * 11)) for card in ("owl", "baboon"))
    assert bust == spared
    assert [(each.after, each.played, each.better, each.reasons) for each in bust] == [
        (10, "draw", "stop", [Reason("risk", 75), Reason("when", 10, "fox")])
    ]
    assert reasons.why(bust[0].reasons, NAMES).endswith("The line then had 10 cards, the last of them fox.")


@pytest.mark.parametrize(
    ("cheapest_first", "dropped"),
    [
        ("rock rock rock rock", 0),
        ("wins rock rock rock", 1),
        ("60 rock rock rock", 1),
        ("50 rock rock rock", 0),
        ("75 60 rock rock", 0),
        ("wins 60 rock rock", 2),
        ("60 wins wins rock", 0),
    ],
)
def test_a_win_passed_up_and_one_draw_against_the_odds_outlast_costlier_mistakes(cheapest_first, dropped):
    kinds = [Reason("risk", int(word)) if word.isdigit() else Reason(word) for word in cheapest_first.split()]
    found = [Mistake(after, 1, 0, "", "", (after + 1) / 10, [reason]) for after, reason in enumerate(kinds)]
    assert least_telling(found) == least_telling(found[::-1]) == found[dropped]


def test_a_sound_gamble_that_fails_is_no_mistake_and_shirking_it_is_one():
    assert mistakes(first_round("bear fox owl", "draw draw draw")) == []
    (shirked,) = mistakes(first_round("bear fox owl", "draw draw stop"))
    assert (shirked.better, shirked.reasons[0].kind, shirked.reasons[0].number) == ("draw", "gamble", 25)


def test_a_rivals_sealed_line_counts_for_nothing():
    rich, poor = (
        mistakes(first_round("bear fox", "draw draw stop", rival, "draw " * len(rival.split())))
        for rival in (A_RICH_LINE, "bear fox owl")
    )
    assert rich
    assert [each._replace(after=0) for each in rich] == [each._replace(after=0) for each in poor]


@pytest.mark.parametrize("players", [2, pytest.param(4, marks=pytest.mark.slow)])
def test_two_games_that_differ_only_in_hidden_cards_judge_a_decision_alike(players):
    record, findings = reviewed(players)
    positions = [step.before for step in playout(players, "house", "seed", seeds(players)).steps if step.move]
    for mistake in findings["mistakes"][:2]:
        state, end = positions[mistake.after], mistake.after + len(mistake.played.split("; "))
        other = deepcopy(record) | {"moves": record["moves"][:end]}
        for seat, shuffles in zip(state.seats, other["deal"]["decks"], strict=True):
            reverse_bottom(shuffles[seat.shuffles - 1], len(seat.deck) - seat.known)
        for pile, dealt in zip(state.piles, other["deal"]["reserve"], strict=True):
            reverse_bottom(dealt, len(pile))
        assert other["deal"] != record["deal"]
        assert mistake in mistakes(other, mistake.seat)


def seeds(players):
    return tuple(f"{name}'s luck ☘" for name in NAMES[:players])


def reverse_bottom(cards, count):
    cards[len(cards) - count :] = cards[len(cards) - count :][::-1]


@pytest.mark.parametrize("players", [2, pytest.param(4, marks=pytest.mark.slow)])
def test_played_is_what_the_record_holds_and_better_is_a_legal_turn(players):
    record, findings = reviewed(players)
    found = explained(findings, record["players"])["mistakes"]
    assert len(found) == MISTAKES_EACH * players
    assert [each["loss"] for each in found] == sorted((each["loss"] for each in found), reverse=True)
    for mistake in found:
        after, seat = mistake["after"], mistake["seat"]
        assert record["moves"][after : after + len(mistake["played"])] == [[seat, move] for move in mistake["played"]]
        game = next(islice(replay(record), after, None))
        assert game.round == mistake["round"]
        for move in mistake["better"]:
            assert Move.parse(move) in game.legal_moves(seat)
            game.play(seat, move)


def test_a_win_that_was_passed_up_is_named_as_one():
    verdict = judging.judge(view_of(acting(water=4, fires=(2, 2), extinguished=9), 0), [Move("pass")])
    assert Move.parse("extinguish 2 2") in verdict.better
    assert verdict.missed_a_win


@pytest.mark.slow
@pytest.mark.parametrize("blunder", review_blunders.BLUNDERS)
def test_a_planted_blunder_is_among_its_players_top_three(blunder, monkeypatch):
    monkeypatch.undo()
    assert review_blunders.trial(blunder, "expert", 0, "test").is_found


def test_a_review_that_is_laid_aside_and_taken_up_finds_the_same():
    record, findings = reviewed(2)
    reviewer = Reviewer(record)
    while reviewer.done < reviewer.total:
        for _ in range(min(9, reviewer.total - reviewer.done)):
            reviewer.step()
        reviewer = Reviewer(record, json.loads(json.dumps(reviewer.draft())))
    assert reviewer.findings() == findings


@pytest.mark.parametrize("players", sweep(box.PLAYER_COUNTS, lambda players: players < 4))
def test_the_chances_start_even_add_up_and_end_at_the_result(players):
    record, end = provable_record(players), playout(players, "house", "seed", seeds(players)).end
    points = Reviewer(record).points()
    assert (points[0].after, points[-1].after) == (0, len(record["moves"]))
    assert [point.after for point in points] == sorted({point.after for point in points})
    assert {sum(point.percents) for point in points} == {100}
    assert max(points[0].percents) - min(points[0].percents) <= 1
    assert [seat for seat, percent in enumerate(points[-1].percents) if percent] == end.winners


@pytest.mark.slow
def test_a_long_games_chances_are_thinned_and_keep_their_ends():
    reviewer = Reviewer(provable_record(4))
    every, reviewer.done = reviewer.points(), reviewer.total
    kept = reviewer.findings()["points"]
    assert len(every) > len(kept) == MOST_POINTS
    assert (kept[0], kept[-1]) == (every[0], every[-1])


def test_luck_is_what_the_reveal_changed_less_what_mistakes_in_drawing_cost():
    findings = Reviewer(first_round(A_RICH_LINE, "draw " * 10 + "stop", "bear fox", "draw draw stop")).findings()
    gained = (findings["points"][1].percents[0] - 50) / 100
    assert findings["lost"][0] == 0
    assert findings["lost"][1] > 0.02
    assert findings["luck"][0] == -findings["luck"][1] == pytest.approx(gained - findings["lost"][1], abs=0.011)


def test_a_damaged_record_is_refused_in_words():
    with pytest.raises(DamagedRecord, match="deal"):
        Reviewer({key: value for key, value in provable_record(2).items() if key != "deal"})


def test_luck_and_mistakes_are_told_by_the_round():
    review = {"chances": [{"round": 10}], "luck": [0.8, -0.05], "lost": [1.5, 0]}
    assert luck_and_play(review, 0) == (
        "The luck of the cards added 8 points a round to the chance to win. Mistakes cost 15 points a round."
    )
    assert luck_and_play(review, 1) == "The luck of the cards was about even."


def test_three_lines_tell_a_player_of_their_own_worst_decision():
    record, findings = reviewed(2)
    review = explained(findings, record["players"])
    worst = next(mistake for mistake in review["mistakes"] if mistake["seat"] == 1)
    story, mistake, luck = three_lines(review, 1)
    assert story == course(review, 1)
    assert "chance to win was highest" in story
    assert f'Better was "{"; ".join(worst["better"])}". {worst["why"]}' in mistake
    assert "luck" in luck


@pytest.mark.parametrize(("played", "notes"), [([], 0), (["pass"], 1), (["draw"], 2)])
def test_three_lines_explain_points_and_draws_only_if_they_have_them(played, notes):
    review = {"mistakes": [{"seat": 0, "played": [move]} for move in played]}
    assert how_to_read_them(review, 0) == [about_points(), about_draws()][:notes]


@pytest.mark.parametrize("kind", get_args(Kind))
def test_every_kind_of_reason_has_words_in_both_languages(kind):
    named = {"tree": "sun1 twice", "gift": "sun1", "line": "2", "cell": "b2", "steal": "tree"}
    named |= dict.fromkeys(["gamble", "bold", "covered", "certain"], "sun")
    reason = Reason(kind, 1, named.get(kind, "fox"))
    english = reasons.why([reason], NAMES)
    with speaking("es"):
        assert reasons.why([reason], NAMES) != english
    assert english.endswith(".")


def test_two_trees_gifts_are_summed():
    assert "gives sun 3 in every round" in reasons.why([Reason("gift", names="sun1 sun2")], NAMES)


def test_the_chances_see_a_win_that_is_there_for_the_taking_and_fall_when_it_is_passed_up():
    state = acting(water=4, fires=(2, 2), extinguished=9)
    before = chances(state)[0]
    rules.play(state, 0, Move("pass"))
    assert before > max(0.97, chances(state)[0])


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ((0.5, 0.44, 0.97, 0.49, 0.8, 1), "during rounds 3 to 4, your chance to win fell from 97% to 49%"),
        ((0.5, 0.48, 0.9, 1), "no real setback"),
        ((0.5, 0.7, 0.2, 0), "highest in round 2, at 70%"),
        ((0.5, 0.4, 0), "never rose above the 50%"),
    ],
)
def test_the_course_of_a_game_tells_its_story(line, told):
    review = {"chances": [{"round": number, "chances": [chance]} for number, chance in enumerate(line, 1)]}
    assert told in course(review, 0)


def test_no_mistake_costs_no_points():
    assert [points(loss) for loss in (0.001, 0.005, 0.006)] == ["under a point", "under a point", "1 point"]


def test_the_word_for_a_review_asks_for_the_table_that_brings_it():
    assert parse("Review") == parse("análisis") == parse("status")
