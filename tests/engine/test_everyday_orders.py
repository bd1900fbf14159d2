"""Orders as people write them: what is meant, or a refusal that names the word and offers a reading."""

import random

import pytest

from livingforest_engine import IllegalMove, UnreadableOrder
from livingforest_engine.language import speaking
from livingforest_engine.orders.everyday import phrases
from livingforest_engine.orders.everyday.tokens import language_in, tokens_of
from livingforest_engine.orders.kinds import spell
from livingforest_engine.orders.parse import parse
from livingforest_engine.orders.run import Run
from livingforest_engine.orders.vocabulary import MEANINGS
from livingforest_engine.rules.state import State
from livingforest_engine.shuffle import SeededDeal
from livingforest_engine.text.refusals import explain

MEANT = {
    "draw": ["One more card please", "another one", "Hit me!", "Draw again", "otra más", "Dame una carta", "Robo una"],
    "draw 2": ["I'll draw two more", "I’d like 2 cards", "Could you draw two for me please", "Saco dos", "draw 2️⃣"],
    "draw 3": ["draw up to three", "Tres cartas más, porfa", "Hi Tom, draw 3 :)", "draw 3 ;)", "*Draw 3*"],
    "draw 2; stop": [
        "Robo dos y me planto",
        "Draw two, then stop. Thanks!",
        "draw 2 stop",
        "Draw 2. Stop 🛑",
        "Sí, robo 2 y paro ahí",
    ],
    "draw safe; stop": [
        "Keep drawing while it's safe and then stop",
        "¡Robo sin riesgo! Luego paro",
        "draw safe & stop",
    ],
    "draw risk 25": ["draw up to twenty-five percent risk", "Robo con un 25% de riesgo", "robo riesgo veinticinco"],
    "draw until sun 8 or water 4": ["Draw until I have 8 suns or four water", "Robo hasta tener 8 de sol o 4 aguas"],
    "draw until covered": ["draw until the fires are covered", "Robo hasta cubrir los fuegos"],
    "draw safe dismiss varans": ["Draw safely, dismissing any varans", "robo seguro y descarto los varanos"],
    "stop": ["I'm stopping here", "Me voy a plantar", "I'll stick", "Stop, that's all", "Dejo de robar", "Para ya"],
    "stop over 35": ["stop if the risk is over 35%", "Paro si el riesgo pasa de 35"],
    "dismiss": ["Discard that card", "use a fragment to dismiss it", "La descarto"],
    "dismiss varan; draw": ["Dismiss the varan and draw another"],
    "fragment": ["I'll take a fragment", "Robo un fragmento", "A fragment, please", "Quiero un fragmento"],
    "attract wolf": ["Attract the wolf 🐺", "Me llevo el lobo", "I want to buy the wolf card", "atraigo 🐺"],
    "attract wolf frog": ["Atraigo al lobo y a la rana", "Attract the wolf,\nand the frog"],
    "attract wolf or attract horse": ["attract the wolf, otherwise the horse"],
    "attract wolf or fragment": ["Atraigo al lobo y si no, cojo un fragmento"],
    "extinguish max": [
        "Put out as many fires as I can",
        "Apago todo lo que pueda",
        "apago al máximo",
        "Put the fires out",
    ],
    "extinguish 2": ["Put out the 2 fire", "Apago el fuego de 2"],
    "extinguish 2 3": ["extinguish the 2 and the 3 fires", "Apago los fuegos de dos y tres"],
    "plant sun2 b2": [
        "Plant a sun 2 tree in B 2",
        "plant sun2 -> b2",
        "Planto un árbol de sol dos en la casilla b2",
        "On b2 I plant sun-2",
    ],
    "move 1": ["Muevo un paso", "move a step", "Avanzo una casilla"],
    "move 1; pass": ["Muevo 1 y paso", "First move one, then end my turn"],
    "move to 4": ["Muevo a 4", "muevo a la casilla 4", "Muevo al 4", "Go to rock 4", "I'll move to 4"],
    "move to plant steal any fire or tree": ["Muevo a plantar y quito cualquier fuego o árbol"],
    "attract from wolf raven": ["Atraigo de entre el lobo y el cuervo", "I'll attract from the wolf, the raven"],
    "pass; ahead draw safe": ["I pass, then ahead draw safely", "Paso y adelanto robar seguro"],
    "pass; ahead": ["Paso y adelanto", "Pass. Ahead, please"],
    "draw 4; stop": ["Go ahead and draw four, then stop"],
    "ahead always": ["Ahead always, please", "Adelanto siempre"],
    "move 2": ["Move ahead 2", "Move 2 ahead", "Go forward two spaces", "Adelanto 2", "move my spirit by 2"],
    "move 2 steal fire": ["I move 2 and steal his fire tile", "Muevo dos y le robo una loseta de fuego"],
    "skip": ["Skip the bonus", "Me salto el bono"],
    "pass": ["I'll pass this turn", "Paso turno", "Vale, paso 👍", "Sorry, I pass, haha"],
    "plan attract wolf; move 1": ["Plan: I attract the wolf and move one"],
    "auto draw safe; stop": ["auto draw safe and stop"],
    "join": ["Yes!", "sí", "Si, gracias", "Count me in", "¡Claro que sí! Me apunto", "Yes please"],
    "decline": ["Vale\nRechazo la invitación"],
    "away 5d": ["I'm away for five days", "Estaré fuera 5 días"],
    "draw; say: hi, all. Stop": ["Draw, say: hi, all. Stop"],
    "help": ["help?"],
}
NEVER = {
    "question": ["Stop?", "¿Robo dos", "draw 2; stop ?", "Can you draw two", "attract wolf ❓"],
    "denial": ["I won't pass", "No paso", "Don't draw", "stop ❌", "Draw 2, not 3"],
    "maybe": ["Maybe stop", "I think I'll pass", "Igual robo dos", "draw 2 🤔", "I'd stop"],
    "condition": ["Attract wolf if it is there", "Si robo, paro"],
    "not_now": ["Draw 2 next round", "Mañana robo dos"],
    "past_tense": ["I drew two", "Pasó", "Robé 2", "Me planté", "Robó dos y paró"],
    "second_thought": ["Draw 2, sorry, draw 3", "Atraigo al lobo, perdón, al cuervo"],
    "not_steps": [
        "move up to 4",
        "Muevo hasta 4",
        "move a 4",
        "Move ➡️ 4",
    ],
    "fires_counted": ["Put out 2 fires", "Apago dos fuegos", "put out a fire", "extinguish the two fires"],
}
UNSURE = [
    *(
        "draw to 3",
        "Robo a 3",
        "put out a 2",
        "move back 2",
        "move 2.5",
        "draw 2-3",
        "draw <3",
        "Draw. 3",
        "draw cards",
    ),
    *("Draw safe and one more", "draw 2 and", "Stop after one more", "Move 1, attract the wolf first", "skip my turn"),
    *("Planto un sol en b2", "Me paso", "Apago los dos", "Attract 🐺 raven", "Attract raven 🐺", "attract 🦉"),
    *(
        "Use a fragment",
        "Take two fragments",
        "Draw 2 and that's it",
        "move 2 and steal fire from Ana",
        "Paro hasta mañana",
        "Jajaja, para",
        "move 2 right",
        "I'll draw. Two cards please",
        "Hit me! One more card",
        "Draw 2 🛑",
    ),
]


def refusal_of(text):
    with pytest.raises(UnreadableOrder) as caught:
        parse(text)
    return caught.value


@pytest.mark.parametrize("meant", MEANT)
def test_an_order_may_be_written_as_people_write(meant):
    assert {typed: spell(parse(typed)) for typed in MEANT[meant]} == dict.fromkeys(MEANT[meant], meant)


@pytest.mark.parametrize("reason", NEVER)
def test_what_is_not_plainly_an_order_is_refused_for_the_word_that_shows_it(reason):
    for typed in NEVER[reason]:
        refusal = refusal_of(typed)
        assert refusal.reason == reason, typed
        assert refusal.facts["word"] in typed
        assert f'"{refusal.facts["word"]}"' in explain(refusal)


@pytest.mark.parametrize("typed", UNSURE)
def test_what_could_mean_two_things_is_refused(typed):
    assert explain(refusal_of(typed)).startswith(typed)


@pytest.mark.parametrize(
    ("typed", "likely"),
    [
        ("Should I draw two and stop?", ["draw 2; stop"]),
        ("Snag the wolf and move 2 quickly", ["attract wolf; move 2"]),
        ("atraigo al lovo", ["attract wolf"]),
        ("Draw 2 and that's it", ["draw 2; stop"]),
        ("I'm done", ["stop", "pass"]),
        ("plan maybe take a fragment", ["plan fragment"]),
        ("Nothing to do, I pass", ["pass"]),
        ("Una más y ya", ["draw; stop"]),
        ("Could I have two more cards?", ["draw 2"]),
        ("Move 2 and take a fire", ["move 2 steal fire"]),
        ("Paso del lobo", []),
        ("Stop after two cards", []),
        ("I won't pass", []),
        ("Pass. No", []),
        ("move up to 4", []),
    ],
)
def test_a_refusal_offers_the_likely_reading_and_never_one_that_was_denied(typed, likely):
    assert refusal_of(typed).facts["likely"] == likely


def test_a_refusal_names_the_word_and_offers_its_reading_in_the_readers_language():
    with speaking("es"):
        words = explain(refusal_of("Atraigo al lobo rapidito"))
    assert "«rapidito»" in words
    assert '"atraer lobo"' in words


def test_a_word_outside_the_vocabulary_is_never_passed_over():
    for typed in (typed for wordings in MEANT.values() for typed in wordings if "say:" not in typed):
        words = typed.split(" ")
        for place in range(len(words) + 1):
            refusal_of(" ".join([*words[:place], "zzz", *words[place:]]))


@pytest.mark.slow
def test_no_string_of_our_own_words_breaks_the_parser_or_offers_what_it_cannot_read():
    chance = random.Random(12)
    vocabulary = [*map(" ".join, phrases.PHRASES), *MEANINGS, *[*"2,.?;\n%", "and", "draw", "the", "🐺"] * 60]
    outcomes = set()
    for _ in range(1500):
        text = " ".join(chance.choices(vocabulary, k=chance.randint(1, 5)))
        try:
            offered, outcome = [spell(parse(text))], "read"
        except UnreadableOrder as refusal:
            offered = refusal.facts.get("likely", [])
            outcome = explain(refusal) and ("offered" if offered else "refused")
        outcomes.add(outcome)
        assert all(spell(parse(reading)) == reading for reading in offered), text
    assert outcomes == {"read", "offered", "refused"}


def test_no_phrase_has_two_meanings_or_hides_a_word_of_the_order_language():
    tables = [table for name, table in vars(phrases).items() if isinstance(table, dict) and name[1:].isupper()]
    tables.remove(phrases.PHRASES)
    listed = [
        phrase for table in tables for meaning in table for phrase in phrases.phrases_in({meaning: table[meaning]})
    ]
    assert len(listed) > 1000
    assert [phrase for phrase in set(listed) if listed.count(phrase) > 1] == []
    assert {word for word in MEANINGS if (word,) in phrases.PHRASES} == {"robar", "no", "ahead", "adelantar"}


def test_orders_joined_by_commas_count_against_the_limit():
    assert len(parse(("draw, " * 100 + "\n") * 2)) == 200
    assert refusal_of(("draw, " * 100 + "\n") * 2 + "stop").reason == "too_many_orders"


def test_dismissing_a_card_by_name_spares_any_other():
    state = State.set_up(2, "house", SeededDeal.from_seed("seed", ["a", "b"]))
    state.seats[0].fragments = 1
    run = Run(state, 0)
    run.play(*parse("draw"))
    with pytest.raises(IllegalMove, match="nothing_to_dismiss"):
        run.play(*parse("dismiss the varan"))
    run.play(*parse(f"dismiss the {state.seats[0].line[0]}"))
    assert state.seats[0].line == []


@pytest.mark.parametrize(
    ("typed", "language"), [("Sí, gracias", "es"), ("aceptar", "es"), ("I'm in", "en"), ("plan", "")]
)
def test_the_words_show_their_language(typed, language):
    assert language_in(tokens_of(typed)) == language
