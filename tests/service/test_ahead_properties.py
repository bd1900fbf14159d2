"""Drawing ahead changes no game, puts no card back, and shows to nobody else."""

import re
from collections import Counter

import pytest

from livingforest_engine import bots
from livingforest_engine import components as box
from livingforest_engine.game import verify
from livingforest_service import tokens
from tests.service.ahead_games import (
    DAY,
    SETTINGS,
    InModel,
    Setting,
    SteadyPlayers,
    ThroughRoutes,
    Turmoil,
    draws_by_line,
)
from tests.service.late_game import NAMES, dealt_table
from tests.service.pages import Visitor
from tests.service.world import START, refusal, seeded_secrets

HOUSE, OTHER_RULES = box.RULE_SET_NAMES


@pytest.fixture(autouse=True)
def quick_autopilot(monkeypatch):
    monkeypatch.setitem(bots.BOTS, bots.DEFAULT_BOT, bots.BOTS["random"])


def missing(cases, *wanted):
    return [case for case in wanted if not cases[case]]


def check_same_game(game, setting, seed):
    """Plays `game` with drawing ahead, and the same deal without."""
    eager = SteadyPlayers(game, seed, draw_ahead=True)
    patient = SteadyPlayers(InModel(setting, seed), seed, draw_ahead=False)
    end, plain_end = eager.play_out(), patient.play_out()
    assert draws_by_line(verify(game.record(), end["seed_hash"]).events) == draws_by_line(patient.game.log)
    assert [seat["score"] for seat in end["seats"]] == [seat["score"] for seat in plain_end["seats"]]
    assert end["winners"] == plain_end["winners"] != []
    assert patient.decided_from.items() <= eager.decided_from.items()  # which has a last line that was never played
    return eager.cases


def check_cards_stay(setting, seed):
    turmoil, shown = Turmoil(setting, seed), {}
    game = turmoil.game
    for _ in turmoil.steps():
        for seat in game.seats if game.table.game.phase in ("action", "resolving") else ():
            key = (game.table.round + 1, seat)
            if game.table.members[seat].ahead or key in shown:
                view = game.view(seat)
                line, earlier = view["you"]["ahead"], shown.get(key, [])
                assert line, "a line was put back"
                if earlier:
                    assert seat not in view["waiting_for"], "an action turn after a card of the next round"
                    assert line["moves"][: len(earlier[-1][0])] == earlier[-1][0]
                if line["moves"]:
                    shown[key] = [*earlier, (line["moves"], line["line"])]
                turmoil.cases[f"paused for the {line['paused_for']}"] += 1
    played = draws_by_line(game.log)
    for (round_number, seat), sights in shown.items():
        if round_number > game.table.round:
            assert (round_number, seat) not in played
            continue
        for moves, line in sights:
            steps = played.get((round_number, seat), [])[: len(moves)]
            assert [move for move, _ in steps] == moves
            assert steps[-1][1] == line
    for event in game.log:
        if event["type"] in ("timed_out", "replaced") and (event["round"], event["seat"]) in shown:
            turmoil.cases[f"{event['type']} after drawing ahead"] += 1
    return turmoil.cases


def check_nobody_can_tell(setting, seed):
    secret = seed % setting.players
    turmoil, cases = Turmoil(setting, seed, secret), Counter()
    for _ in turmoil.steps():
        game, twin = turmoil.game, turmoil.twin
        if twin.table is game.table or not (game.table.members[secret].ahead or game.table.ended):
            continue
        assert game.shown_to_all_but(secret) == twin.shown_to_all_but(secret)
        assert turmoil.answers[:1] == turmoil.answers[1:]
        has_lost_undo = game.table.may_undo(game.table.members[secret]) and game.table.members[secret].has_seen_ahead
        cases["the end"] += bool(game.table.ended)
        for other in game.table.members:
            if other.ahead and other is not game.table.members[secret]:
                cases["another is paused" if other.ahead["waiting"] else "another draws ahead"] += 1
                cases["another counts on no undo"] += has_lost_undo
        for _played, _notes, reasons in turmoil.answers[:1]:
            cases["another waits for the undo"] += has_lost_undo and "turn_may_return" in reasons
    return cases


def over_all_settings(check, seeds):
    cases = Counter()
    for setting in SETTINGS:
        for seed in seeds:
            try:
                cases += check(setting, seed)
            except Exception as error:
                error.add_note(f"With {setting} and seed {seed}.")
                raise
    return cases


@pytest.mark.slow
def test_the_same_choices_give_the_same_game_with_and_without_drawing_ahead():
    cases = over_all_settings(lambda setting, seed: check_same_game(InModel(setting, seed), setting, seed), range(1))
    assert not missing(cases, "stop", "dismiss", "bust", "orders wait for the varans", "orders wait for the fires")


@pytest.mark.slow
def test_a_whole_game_drawn_ahead_through_the_routes_is_the_same_game_too(world):
    setting = Setting(HOUSE, "sealed", 2)
    cases = check_same_game(ThroughRoutes(world, setting, 1), setting, 1)
    assert not missing(cases, "stop", "orders wait for the varans", "orders wait for the fires")


def test_whatever_happens_a_card_shown_ahead_is_played_and_no_action_turn_follows_it():
    assert not missing(
        over_all_settings(check_cards_stay, range(28, 32)),
        *("short supply", "paused for the varans", "paused for the fires", "game ends instead"),
        *("undo", "repeated undo", "undo brings Fires back", "undo restores a skipped turn", "own undo refused"),
        *("timed_out", "away", "away with autopilot", "line of an autopilot"),
        *("replaced", "resigned", "line of a seat resigned"),
        *("timed_out after drawing ahead", "replaced after drawing ahead"),
    )


@pytest.mark.slow
def test_whatever_happens_the_others_are_shown_the_same_as_if_nothing_had_been_drawn_ahead():
    assert not missing(
        over_all_settings(check_nobody_can_tell, range(3)),
        *("another draws ahead", "another is paused", "another counts on no undo", "another waits for the undo"),
        "the end",
    )


def table_on_a_knife_edge(world, rules=HOUSE, draws="sealed"):
    """Each deck has two cards left, and the supply one Varan.

    Seat 0 acts first, and is safe only if seat 1 puts out two Fires. Seat 2 can do nothing, so its turn is skipped.
    """
    players = dealt_table(world, *NAMES)
    world.to_actions(players)

    def arrange(table):
        state, table.options.draws, table.options.rules = table.game, draws, rules
        state.rules, state.fires, state.varans, state.fragments = box.RULE_SETS[rules], [2, 2, 3], 1, 0
        for seat, water in zip(state.seats, (4, 4, 0, 3), strict=True):
            seat.deck, seat.discard, seat.elements = seat.deck[-2:], seat.deck[:-2], [0, water, 0, 0, 0]

    world.edit(players[0].game, arrange)
    return players


def ahead_of(answer):
    return answer["view"]["you"]["ahead"]


def test_a_line_does_not_count_on_fires_that_an_undo_can_bring_back(world):
    first, second, skipped, last = table_on_a_knife_edge(world, OTHER_RULES, "open")
    first.play("pass")
    for _ in range(2):
        second.play("extinguish 2 2")
        line = ahead_of(first.play("ahead draw" if first.view()["you"]["ahead"] else "ahead draw 3"))
        assert (len(line["line"]), line["paused_for"], line["waiting"]) == (2, "varans", "draw")
        assert ahead_of(skipped.play("ahead draw")) is None
        second.play("undo")
    second.play("pass")
    last.play("pass")
    world.work("resolve")
    assert first.seat()["line"][:-1] == line["line"]
    (shuffle,) = [event for event in first.events() if event["type"] == "shuffled"]
    assert box.VARAN in shuffle["cards"]


def test_a_card_seen_ahead_ends_undo(world):
    first, *_ = table_on_a_knife_edge(world)
    assert first.play("pass")["view"]["you"]["can_undo"]
    assert not first.play("ahead draw")["view"]["you"]["can_undo"]
    assert refusal(first.send("undo"))[1] == "illegal"


@pytest.mark.parametrize(
    ("orders", "timeouts", "event", "left"),
    [
        ("status", 0, "timed_out", None),
        ("status", 2, "replaced", "replaced"),
        ("away 2d", 0, "away", None),
        ("away 9d autopilot", 0, "away", None),
        ("resign {game}", 0, "resigned", "resigned"),
    ],
)
def test_whoever_finishes_an_absent_players_line_goes_on_from_the_cards_shown(world, orders, timeouts, event, left):
    absent, second, _, last = players = table_on_a_knife_edge(world)
    shown = ahead_of(absent.play("pass; ahead draw 3"))
    world.edit(absent.game, lambda table: setattr(table.members[0], "timeouts", timeouts))
    absent.play(orders.format(game=absent.game))
    second.play("pass")
    last.play("pass")
    world.work("resolve")
    assert absent.seat()["line"][:2] == shown["line"]
    for other in players[1:]:
        other.play("draw; stop")
    while 0 in (view := absent.view())["waiting_for"] and view["phase"] == "draw":
        world.later(3 * DAY)
        assert world.time < START + 30 * DAY
    assert draws_by_line(absent.events())[2, 0][1] == ("draw", shown["line"])
    assert event in [happened["type"] for happened in absent.events() if happened["seat"] == 0]
    assert absent.seat()["left"] == left


def all_that_is_shown(player, page):
    game = f"/v1/games/{player.game}"
    answers = [player.get(path) for path in (game, f"{game}/moves", f"{game}/events", f"{game}/record", "/v1/games")]
    mails = [re.sub(r"={15}\d+==", "", mail.as_string()) for mail in player.mails]  # without MIME boundaries
    return [(answer.status_code, answer.data, dict(answer.headers)) for answer in answers], page.steady(), mails


ROUND_OF_FOUR = [
    (0, "pass", "ahead draw 3; stop"),
    (1, "extinguish 2 2", "ahead draw"),
    (0, "status", "ahead draw"),
    (2, "status", "ahead draw"),
    (3, "say: one moment\naway 1d", ""),
    (3, "pass", "ahead draw until covered; stop"),
    (2, "status", "ahead draw"),
]


def round_as_others_see_it(world, monkeypatch, secret, options, *, draws_ahead):
    """From an empty Redis, with the same ids and times whenever it is played."""
    world.redis.flushall()
    world.mailbox._deliveries.clear()
    world.time = START
    monkeypatch.setattr(tokens, "secrets", seeded_secrets())
    world.configure()
    players = table_on_a_knife_edge(world, *options)
    pages = {player: Visitor(player) for player in players if player is not players[secret]}
    onlooker, sights, answers = Visitor(players[secret], "watch"), [], {}
    for step, (seat, orders, ahead) in enumerate(ROUND_OF_FOUR):
        is_left_out = seat == secret and not draws_ahead
        answer = players[seat].play(orders if is_left_out else f"{orders}\n{ahead}")
        answers[step] = None if seat == secret else answer
        world.time += 60
        world.work("notify")
        if step in (3, 4, 6):
            sights.append([onlooker.steady(), *(all_that_is_shown(*each) for each in pages.items())])
    assert players[secret].view()["phase"] == "resolving"
    assert bool(players[secret].view()["you"]["ahead"]) == draws_ahead
    assert all(player.mails for player in pages)
    return sights, answers


@pytest.mark.parametrize(("secret", "options"), [(1, (HOUSE, "sealed")), (0, (OTHER_RULES, "open"))])
@pytest.mark.slow
def test_no_answer_etag_page_or_mail_of_another_tells_of_a_line_drawn_ahead(world, monkeypatch, secret, options):
    sights, answers = round_as_others_see_it(world, monkeypatch, secret, options, draws_ahead=True)
    assert (sights, answers) == round_as_others_see_it(world, monkeypatch, secret, options, draws_ahead=False)
    assert ahead_of(answers[3]) is None, "the skipped seat waits for an undo to lapse"
    assert ahead_of(answers[6])["line"]
    assert ahead_of(answers[5])["line"]
    assert secret == 0 or ahead_of(answers[2])["paused_for"] == "varans"
