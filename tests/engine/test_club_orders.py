"""The orders of the club, as read and as spelt."""

import pytest

from livingforest_engine import UnreadableOrder
from livingforest_engine.language import LANGUAGES, speaking
from livingforest_engine.orders.commands import Lobby, New, Player, Ratings, Script, Season, Sit
from livingforest_engine.orders.parse import parse
from livingforest_engine.text import names

ID = "k3f9xq2w"
TYPED = {
    "Lobby?": Lobby(),
    "mesas abiertas": Lobby(),
    f"Sit at {ID.upper()}, please": Sit(ID),
    f"sentarme en {ID}": Sit(ID),
    "ratings": Ratings(),
    "Clasificación de programas": Ratings(of_scripts=True),
    "player": Player(),
    "jugadora Ana Pérez?": Player("Ana Pérez"),
    'player "Who?"': Player("Who?"),
    "script on": Script(is_script=True),
    "programa no": Script(is_script=False),
    "my seasons": Season(),
    f"season {ID}": Season("show", ID),
    f"temporada aceptar {ID}": Season("join", ID),
    f"temporada rechazar {ID}": Season("decline", ID),
    f"Season leave {ID}.": Season("leave", ID),
    f"season start {ID}": Season("start", ID),
    f"season cancel {ID}": Season("cancel", ID),
    "season new: Ana and Luis": Season("new", players=("Ana", "Luis")),
    'temporada nueva Copa #2: ida y vuelta: yo, "Ortega y Gasset" y a@b.org Table-Size=3': Season(
        "new", "", "Copa #2: ida y vuelta", ("yo", "Ortega y Gasset", "a@b.org"), (("table_size", "3"),)
    ),
    "new listed=yes rated=sí": New((), (("listed", "yes"), ("rated", "sí"))),
}


@pytest.mark.parametrize(("typed", "order"), TYPED.items())
def test_each_is_read_and_is_spelt_back_in_both_languages(typed, order):
    assert parse(typed) == [order]
    for language in LANGUAGES:
        with speaking(language):
            assert parse(names.order(order)) == [order]


def test_the_word_after_the_verb_is_translated_and_a_name_is_not():
    with speaking("es"):
        spelt = names.order(f"season leave {ID}; ratings scripts; script on; player join")
    assert spelt == f"temporada abandonar {ID}; clasificación programas; programa sí; jugador join"


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("sit tight", "needs_game_to_sit"),
        ("lobby 2", "unexpected_word"),
        ("ratings Ana", "needs_ranking"),
        ("script", "needs_switch"),
        ("season leave", "needs_season"),
        (f"season leave {ID}?", "question"),
        ("season new Winter league:", "needs_entrants"),
        ("season new Cup: Ana and", "needs_entrants"),
        ("season new Ana Luis listed=yes", "no_such_option"),
    ],
)
def test_what_is_refused_and_why(typed, reason):
    with pytest.raises(UnreadableOrder) as refused:
        parse(typed)
    assert refused.value.reason == reason
