"""The orders that set up a game or an account, which are known by their opening phrase."""

import time
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from livingforest_engine import UnreadableOrder, components
from livingforest_engine.language import LANGUAGES, speaking
from livingforest_engine.orders.everyday.tokens import language_of_orders
from livingforest_engine.orders.parse import parse
from livingforest_engine.orders.phrased import (
    Cancel,
    Cards,
    Games,
    Invite,
    Name,
    New,
    PhrasedCommand,
    Quiet,
    Replace,
    Start,
    TimeZone,
    Title,
)
from livingforest_engine.orders.verbs import NEED_ACCOUNT, ORDERS
from livingforest_engine.text import guide, names
from tests.engine.test_order_reading import complaint, read, seeded

NIGHT = Quiet("22:00-08:00")
TYPED = {
    "new bot": New(("bot",)),
    "NEW BOT!": New(("bot",)),
    "`new bot`.": New(("bot",)),
    "Please, new game against a bot :)": New(("bot",)),
    "New bot, thanks 😀": New(("bot",)),
    "nueva partida con Ana Pérez y un bot": New(("Ana", "Pérez", "bot")),
    'new "Ana Pérez", «Luis y yo» & Wolf': New(("Ana Pérez", "Luis y yo", "Wolf")),
    "new ana@example.org<mailto:ana@example.org> <luis@example.org>.": New(("ana@example.org", "luis@example.org")),
    "new a=b@example.org": New(("a=b@example.org",)),
    "new bot:hard Turn-Limit=2d": New(("bot:hard",), (("turn_limit", "2d"),)),
    "new open_seats=2": New((), (("open_seats", "2"),)),
    'new "game"': New(("game",)),
    "name Ana": Name("Ana"),
    "Name:  Ana  O'Brien.": Name("Ana O'Brien"),
    "nombre Ana Pérez, por favor": Name("Ana Pérez"),
    "name wolf or fragment": Name("wolf or fragment"),
    "name «Ana P.»": Name("Ana P."),
    'name "Who?"': Name("Who?"),
    "name Ana # for now": Name("Ana"),
    "Time zone Europe/Madrid": TimeZone("Europe/Madrid"),
    "time-zone: New York": TimeZone("New York"),
    "zona horaria America/Port-au-Prince": TimeZone("America/Port-au-Prince"),
    "quiet 22:00-08:00": NIGHT,
    "Quiet hours: 22 – 8": NIGHT,
    "quiet from 10 p.m. to 8 a.m.": NIGHT,
    "silencio de las 22h a las 8h": NIGHT,
    "quiet 12am-6:30am": Quiet("00:00-06:30"),
    "quiet 1-7": Quiet("01:00-07:00"),
    "quiet 20-24": Quiet("20:00-00:00"),
    "quiet 12:00-10:00": Quiet("12:00-10:00"),
    "quiet off": Quiet(None),
    "Silencio no": Quiet(None),
    "games": Games(),
    "¿Mis partidas?": Games(),
    "Cards please": Cards(),
    "cartas": Cards(),
    "invite a bot": Invite("bot"),
    "invita a Ana Pérez": Invite("Ana Pérez"),
    "invite Ana Pérez <ana@example.org>": Invite("ana@example.org"),
    'invite "The bot"': Invite("The bot"),
    "replace 2 with bot": Replace("2", "bot"),
    "sustituir a Ana por Luis": Replace("Ana", "Luis"),
    'replace "Pan con tomate" with Wolf': Replace("Pan con tomate", "Wolf"),
    "replace ana@example.org": Replace("ana@example.org", None),
    "title League #2": Title("League #2"),
    "Título: ¿Quién gana?": Title("¿Quién gana?"),
    'title "A" v "B"': Title('"A" v "B"'),
    "title off": Title(""),
    'title "off"': Title("off"),
    "Start G7X2K9AB": Start("g7x2k9ab"),
    "empezar la partida g7x2k9ab": Start("g7x2k9ab"),
    "cancel game g7x2k9ab.": Cancel("g7x2k9ab"),
}


@pytest.mark.parametrize(("typed", "meant"), TYPED.items())
def test_an_order_is_read_as_typed_and_reads_back_in_either_language(typed, meant):
    assert parse(typed) == [meant]
    for language in LANGUAGES:
        with speaking(language):
            assert parse(names.order(meant)) == [meant]


PIECES = ["Ana", "wolf", "bot", "a", "with", "y", "off", "thanks", "2", "a@b.org", "rules=x", "game", "hours", "😀"]
MARKS = [" ", " ", " ", '"', "'", "«", "»", ",", ".", ":", "#", "?", "!", "-", "<", ">"]


@seeded
@given(
    st.sampled_from([verb for verb, entry in ORDERS.items() if entry.takes_text]),
    st.lists(st.sampled_from(PIECES + MARKS), max_size=8),
)
def test_whatever_is_read_is_spelt_so_that_it_reads_the_same(verb, pieces):
    orders = []
    with suppress(UnreadableOrder):
        orders = parse(f"{verb} {''.join(pieces)}")
    for order in orders:
        assert parse(str(order)) == [order]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("name Ana; join", "name Ana | join"),
        ("name Ana\njoin", "name Ana | join"),
        ("new bot. Say: hi", "new bot | say: hi"),
        ("auto draw safe; games; stop", "auto draw safe; stop | games"),
        ("say: new bot", "say: new bot"),
        ("draw 3 cards", "draw 3"),
        ("robar dos cartas", "draw 2"),
        ("cancel auto", "auto off"),
        ("Please cancel my plan", "plan off"),
        ("cancelar el plan", "plan off"),
        ("I accept the invite", "join"),
    ],
)
def test_other_orders_keep_their_meaning_beside_these_and_with_their_words(typed, meant):
    assert read(typed) == meant


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("new", "say whom to play"),
        ("new game with", "say whom to play"),
        ("new Ana and", "say whom to play"),
        ("new bot speed=2", '"speed=2" sets no option'),
        ('new bot rules=""', "sets no option"),
        ("new bot?", "a question plays nothing"),
        ("name", "needs your name"),
        ("name\nAna", "needs your name"),
        ("time zone", "needs a zone"),
        *(
            (f"quiet {span}", "two different times")
            for span in ("", "22", "8-8", "0-24", "25-8", "22:60-8", "13pm-8am", "10-8am", "11-7")
        ),
        ("games now", '"now" does not belong'),
        ("invite", "needs a name"),
        ("invite ana@example.org, bot", "one player at a time"),
        ("replace with bot", "say whose seat"),
        ("replace Ana with", "say whose seat"),
        ("title", "needs a title"),
        ("start", "name it by its id"),
        ("cancel that", "`undo` takes back"),
    ],
)
def test_a_refusal_says_what_would_work_in_either_language(typed, told):
    english = complaint(typed)
    assert told in english
    with speaking("es"):
        assert complaint(typed) != english


@pytest.mark.parametrize(
    ("english", "spanish"),
    [
        ("name wolf", "nombre wolf"),
        ("new wolf bot rules=x", "nueva wolf bot rules=x"),
        ("replace owl with fox", "sustituir owl por fox"),
        ("title draw or stop; attract wolf", "título draw or stop; atraer lobo"),
        ("timezone Europe/Madrid; quiet off", "zona horaria Europe/Madrid; silencio no"),
    ],
)
def test_only_the_words_of_the_order_are_translated_and_never_a_name(english, spanish):
    with speaking("es"):
        assert names.order(english) == spanish


def test_only_the_opening_shows_the_language():
    assert language_of_orders("name Lobo Oso") == "en"
    assert language_of_orders("nombre Wolf Bear") == "es"


@pytest.mark.parametrize("verb", [verb for verb, entry in ORDERS.items() if entry.openings])
def test_a_hostile_length_is_read_or_refused_quickly(verb):
    started = time.process_time()
    for filler in ("a", " ", "a ", '" ', ",", "-", "<", "<a@", "=", "1", "😀", " please", " <mailto:", "\n2"):
        with suppress(UnreadableOrder):
            assert isinstance(parse(f"{verb} {filler * (20_000 // len(filler))}x")[0], PhrasedCommand)
    assert time.process_time() - started < 5


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_list_of_cards_has_every_animal_and_tree_once(language):
    with speaking(language):
        labels = [str(fact).split()[0].rstrip(":") for section in guide.cards_list() for fact in section.facts]
        assert sorted(labels) == sorted(map(names.word, [*components.CARDS, *components.TREES]))


def test_the_guide_can_leave_out_what_needs_an_account():
    def verbs(sections):
        return {str(fact).split()[0] for section in sections for fact in section.facts}

    assert {"new", "name", "games", "cards"} <= verbs(guide.orders_help())
    assert verbs(guide.orders_help(NEED_ACCOUNT)) & {*NEED_ACCOUNT, "cards"} == {"cards"}
