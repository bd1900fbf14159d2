"""The club's orders in a reply, where prose and signatures open with the same words."""

import textwrap

import pytest

from livingforest_engine.orders.parse import parse
from livingforest_service.inbox.reading import read_mail
from tests.service.mail_styles import STYLES
from tests.service.test_reading import OURS, TURN_MAIL
from tests.service.test_reading_openings import SIGNATURES, reply

PROSE = [
    *("Season's greetings", "Seasons greetings!", "Season 2026/27", "Season extended", "season extended"),
    *("Season ticket holder", "Season starts Saturday", "Season start Saturday", "Season new arrivals"),
    *("Season new collection: shop@example.com", "Temporada nueva, vida nueva", "temporada nueva, vida nueva"),
    *("Player of the year", "player of the year", "Player Smith", "Player: Ana", "Jugadora del año", "Player"),
    *("Sit tight", "sit tight", "Sit together", "sit whenever", "Sit back and relax"),
    *("Script consultant", "Script", "Script: no", "Programa de doctorado", "Lobby", "Lobby bar", "Mesas y sillas"),
    *("Ratings", "Ratings Analyst", "Clasificación general", "Temporada 2027"),
]
PLAYERS = [f"Player{number} Pérez" if number % 3 else f"someone.{number}@example.org" for number in range(40)]
FULL_SEASON = f"Season new Winter league: {', '.join(PLAYERS)} table_size=4 games_each=6"


@pytest.mark.parametrize("line", PROSE)
def test_prose_beside_a_move_does_nothing_and_spoils_nothing(line):
    for typed in (f"draw 2\n{line}", f"draw 2\n\n{line}", f"{line}\n\ndraw 2", f"draw 2\n\nAna\n{line}"):
        assert (reply(typed).orders, reply(typed).unclear) == ("draw 2", None), typed


@pytest.mark.parametrize("line", ["Lobby 2", "lobby", "Player One", "script off", "Season 20262027"])
def test_nothing_in_a_signature_holds_a_move_up(line):
    assert reply(f"draw 2\n\nThanks,\nAna Perez\n{line}").orders == "draw 2"


@pytest.mark.parametrize(
    "line", ["Season's greetings", "Player of the year", "Sit tight", "Script consultant", "Lobby 2", "Player One"]
)
def test_prose_under_another_order_is_no_order(line):
    assert reply(f"new bot\n\nAna\n{line}").orders == "new bot"


@pytest.mark.parametrize(
    "typed",
    [
        "Lobby",
        "Sit k3f9xq2w",
        "Sit abcdefgh",
        "season abcdefgh",
        "Player Luis",
        "Script on",
        "Temporada aceptar abcdefgh",
    ],
)
def test_an_order_counts_as_a_phone_capitalises_it_and_above_a_signature(typed):
    for signature in ("", "\n\nThanks,\nAna", "\nGet Outlook for iOS", *SIGNATURES[-2:]):
        assert parse(reply(typed + signature).orders) == parse(typed), signature


@pytest.mark.parametrize("typed", ["sit k3f9xq2", "season join", "Season leave", "script"])
def test_one_with_its_last_word_missing_or_mistyped_is_asked_about(typed):
    assert reply(typed).unclear["refusal"]["reason"].startswith("needs_")


@pytest.mark.parametrize("style", STYLES)
def test_forty_players_survive_each_mail_program(style):
    assert parse(read_mail(STYLES[style](TURN_MAIL, FULL_SEASON), own_address=OURS).orders) == parse(FULL_SEASON)


@pytest.mark.parametrize("width", [30, 50, 64, 72, 76, 78, 90])
@pytest.mark.parametrize("joint", [", ", " "])
def test_a_wrapped_list_is_read_whole_or_asked_about(width, joint):
    incoming = reply(textwrap.fill(FULL_SEASON.replace(", ", joint), width) + "\n\nAna")
    if 72 <= width <= 78 or not incoming.unclear:
        assert parse(incoming.orders) == parse(FULL_SEASON)


def test_a_list_goes_on_after_a_comma_and_otherwise_is_asked_about():
    assert parse(reply("season new Cup:\nLuis,\nSol,\nAna Perez\n\nAna").orders) == parse(
        "season new Cup: Luis Sol Ana Perez"
    )
    for last in ("Eva", "Ana", "table_size=3"):
        assert reply(f"season new Cup: Luis, Max\n{last}").unclear["refusal"]["reason"] == "more_entrants"


def test_a_list_with_one_player_a_line_is_offered_whole():
    unclear = reply("season new Autumn Cup:\nme\nLuis\neva@example.org\n\nAna").unclear
    assert [parse(each) for each in unclear["likely"]] == [parse("season new Autumn Cup: me, Luis, eva@example.org")]
    assert unclear["rest"] == ""


def test_a_yes_in_doubt_is_offered_once():
    assert reply("Actually yes, count me in").unclear["likely"] == ["join"]


@pytest.mark.parametrize(
    "typed",
    ["no", "No.", "No, thanks!", "Hola\nNo, gracias\n\nAna", "Sorry, no", "Not this time", "No, gracias, esta vez no"],
)
def test_a_mere_no_is_known(typed):
    assert reply(typed).is_mere_no


@pytest.mark.parametrize(
    "typed", ["No problem", "No?", "no\njoin", "No idea what this is", "no\nActually, maybe", "yes"]
)
def test_any_other_no_is_not(typed):
    assert not reply(typed).is_mere_no
