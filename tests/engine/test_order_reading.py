import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from livingforest_engine import UnreadableOrder, components, rules
from livingforest_engine.encoding import decode
from livingforest_engine.language import LANGUAGES, speaking
from livingforest_engine.orders.kinds import spell
from livingforest_engine.orders.parse import parse
from livingforest_engine.orders.vocabulary import MEANINGS, SPANISH, fold
from livingforest_engine.text import names
from livingforest_engine.text.refusals import explain
from tests.engine.positions import TABLES, playout

seeded = settings(derandomize=True, max_examples=400, deadline=None, database=None)


def read(text):
    return " | ".join(map(str, parse(text)))


def complaint(text):
    with pytest.raises(UnreadableOrder) as caught:
        parse(text)
    return explain(caught.value)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Draw.", "draw"),
        ("pass\0", "pass"),
        ("draw 1;;\n\n STOP . ", "draw | stop"),
        ("robar hasta sol 8 o agua 4, riesgo 40%", "draw until sun 8 or water 4 risk 40"),
        ("draw until 8 sun and covered", "draw until sun 8 and covered"),
        ("robar seguro y descartar solitarios y varanos", "draw safe dismiss varans dismiss busts"),
        ("draw safe\ndismiss varans\nstop\nover 35", "draw safe dismiss varans | stop over 35"),
        ("draw\ndismiss\ndraw", "draw | dismiss | draw"),
        ("Mover 1 robar fuego; atraer salamandra.", "move 1 steal fire | attract salamander"),
        ("mover 6\nrobar ARBOL o robar flor o fragmento", "move 6 steal tree or steal flower or fragment"),
        ("robar\nrobar flor", "draw | steal flower"),
        ("plan plantar sol2 b2 o fragmento; apagar\nmáximo", "plan plant sun2 b2 or fragment; extinguish max"),
        ("plantar sol 2 en B2 o\nplantar c1 doble", "plant sun2 b2 or plant twice c1"),
        ("attract Horned Owl, wolf and araña", "attract hornedowl wolf spider"),
        ("extinguish 2, 2,3", "extinguish 2 2 3"),
        ("“draw\u00a02”\r\n\u200b‘stop’ # enough; draw", "draw 2 | stop"),
        ("1. draw\n2) draw\n- stop", "draw | draw | stop"),
        ("draw; Say: Hi; #1, “Ana”.\nstop", "draw | say: Hi; #1, “Ana”. | stop"),
        ("decir hola\nidioma Español", "say: hola | language es"),
        (
            "fragment\nauto\ndraw safe\nsay hi\nstop\nplan\npass",
            "fragment | auto draw safe; stop | say: hi | plan pass",
        ),
        ("auto no; draw; plan\noff; stop", "auto off | draw | plan off | stop"),
        ("deshacer; estado; ayuda; reglas; aceptar; rechazar", "undo | status | help | rules | join | decline"),
    ],
)
def test_orders_are_read_as_people_type_them(typed, meant):
    assert read(typed) == meant


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("draw\natract wolf", 'atract wolf: no such order. Did you mean "attract"?'),
        ("atraer lovo", 'Did you mean "lobo"?'),
        ("attract ra", "names of cards"),
        ("pass Gië", '"Gië" does not belong'),
        ("draw saef", 'Did you mean "safe"?'),
        ("plant water b2", '"plant water1 b2", "plant water2 b2" or "plant water3 b2"'),
        ("draw until sun 8 or water 4 and wind 1", '"draw until sun 8 and water 4 and wind 1"'),
        ("move 3 steal", '"steal tree", "steal fire" or "steal flower"'),
        ("draw stop", 'put ; or a new line before "stop"'),
        ("attract wolf raven or horse", "`or attract horse`"),
        ("auto draw safe; fragment", "`auto` takes only draw orders"),
        ("auto", "needs draw or action orders"),
        ("plan; say hi", "needs draw or action orders"),
        ("draw risk 101", "from 0 to 100"),
        ("draw 0", "1 or more"),
        ("draw safe risk 20", "one risk"),
        ("move ²²²²²", "number of steps"),
        ("fragment or", "another action"),
        ("say:", "something to say"),
        ("say " + "x" * 1001, "at most 1000 characters"),
        ("draw;" * 201, "at most 200 orders"),
        ("draw\n" + "3\n" * 30_000, "at most 200 words"),
        ("# nothing\n", "no orders"),
    ],
    ids=lambda text: text[:20],
)
def test_what_cannot_be_read_is_explained_and_never_guessed(typed, words):
    assert words in complaint(typed)


CLEAN = "atraer delfín búho\napagar máximo\nsay: ¡adiós!\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("cp1252"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
        "# mis órdenes\n\n“Atraer\u00a0delfin, BU\u0301HO.”\n\tapagar  maximo\nsay: ¡adiós!".encode(),
    ],
    ids=range(6),
)
def test_a_file_means_the_same_however_it_was_saved(saved):
    assert parse(decode(saved)) == parse(CLEAN)


def test_every_card_and_tree_has_a_spanish_word_of_its_own():
    assert {*components.CARDS, *components.TREES} <= SPANISH.keys()
    assert all(MEANINGS[fold(spanish)] == english for english, spanish in SPANISH.items())


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_legal_move_is_printed_and_read_back(language):
    states = [state for table in TABLES for state in playout(*table).states]
    moves = {move for state in states for seat in state.waiting_for for move in rules.legal_moves(state, seat)}
    assert len({move.verb for move in moves}) == 11
    with speaking(language):
        for move in moves:
            assert read(names.order(move)) == str(move)


WORDS = st.sampled_from(
    [
        *[";", ";", ";", "\n", "\n", "1", "2", "35", "-3", "b2", "a1", "en", "#", ",", ".", ":"],
        *list(SPANISH)[:45],
        "robar",
        "wolf",
        "sol2",
    ]
)


@seeded
@given(st.one_of(st.text(max_size=60), st.lists(WORDS, max_size=9).map(" ".join)))
@pytest.mark.slow
def test_the_parser_raises_only_its_own_errors(text):
    try:
        outcome = spell(parse(text))
    except UnreadableOrder as refusal:
        with speaking("es"):
            outcome = explain(refusal)
    assert outcome


ORDER = st.from_regex(
    r"draw( [1-9])?( until (sun 8|covered)( or water -2)?)?( safe| risk 25)?( dismiss varans)?( dismiss busts)?"
    r"|stop( over 35)?|dismiss"
    r"|(attract wolf( ram)?|extinguish (max|2 3)|move 3( steal fire( or steal tree)?){0,2}|plant sun2 b2)( or skip)?",
    fullmatch=True,
)


@seeded
@given(st.lists(ORDER, min_size=1, max_size=3), st.sampled_from(LANGUAGES))
def test_the_spelling_of_stored_orders_reads_back_the_same(typed, language):
    orders = parse("; ".join(typed))
    with speaking(language):
        assert parse(names.order(spell(orders))) == orders
