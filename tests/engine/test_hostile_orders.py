"""Orders are measured before they are read."""

import unicodedata

import pytest

from livingforest_engine.orders import statements
from livingforest_engine.orders.everyday import reading
from livingforest_engine.orders.kinds import spell
from livingforest_engine.orders.parse import LIMIT_REASONS, parse
from livingforest_engine.orders.vocabulary import fold
from livingforest_engine.rules.refusals import UnreadableOrder
from livingforest_engine.text.refusals import explain
from tests.support.costs import short_normalising, texts_given
from tests.support.hostile import ACCENTS


def refusal_of(message):
    with pytest.raises(UnreadableOrder) as caught:
        parse(message)
    return caught.value


@pytest.mark.parametrize("start", ["", "draw ", "name a", "draw;" * 100, "title #"], ids=lambda start: start[:6])
def test_a_message_that_is_too_long_is_refused_before_its_words_are_read(start):
    with short_normalising(), texts_given(statements, "fold") as folded:
        refusal = refusal_of(start + ACCENTS * 15_000)
    assert sum(folded) < 1000
    assert refusal.reason in LIMIT_REASONS
    assert explain(refusal) == "A message holds at most 20000 characters of orders. Send fewer, or shorter ones."


def test_chat_comments_and_extra_spaces_do_not_count_and_200_long_orders_fit():
    assert spell(parse(f"draw{' ' * 30_000}3 # {'x' * 30_000}" + "\n" * 30_000)) == "draw 3"
    assert len(parse(f"say {'x' * 1000}\n" * 60)) == 60
    assert len(parse("robar hasta sol 8 o agua 4 o cubierto riesgo 40 descartar varanos y solitarios;" * 200)) == 200


def test_a_new_game_with_three_of_the_longest_addresses_and_every_option_fits():
    options = "rules=printed draws=sealed turn_limit=1000h on_timeout=autopilot on_decline=cancel open_seats=0"
    (order,) = parse(f"new game with {' and '.join(['a' * 242 + '@example.org'] * 3)} {options}")
    assert (len(order.players), len(order.options)) == (3, 6)


@pytest.mark.parametrize(("start", "read"), [("draw", "draw"), ("yes", "join")])
def test_accents_within_the_limit_are_never_sorted(start, read):
    with short_normalising():
        assert spell(parse(start + ACCENTS * 9000)) == read


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_the_accents_that_matter_count_whether_or_not_they_are_composed(form):
    assert spell(parse(unicodedata.normalize(form, "Sí"))) == "join"
    assert refusal_of(unicodedata.normalize(form, "ya PASÓ")).reason == "past_tense"


def test_folding_cannot_multiply_a_text():
    assert fold("ﬁre ＤＲＡＷ Ⅷ") == "fire draw viii"
    assert len(fold("ﷺ" * 100)) == 100


def test_an_order_that_goes_on_line_after_line_is_read_no_further_than_its_limit():
    with texts_given(statements, "words_of") as read:
        assert refusal_of("games\n" + "3\n" * 15_000).reason == "too_many_words"
    assert len(read) < 300


def test_an_order_of_too_many_marks_is_refused_unread_and_not_left_out():
    with texts_given(reading, "tokens_of") as read:
        refusal = refusal_of(f"attract wolf{'!' * 500}; pass")
    assert read == []
    assert explain(refusal).endswith("an order holds at most 400 words and marks. Write it more briefly.")


def test_a_word_that_only_looks_like_say_does_not_recurse():
    assert refusal_of("draw" + ",decır:" * 2000).reason == "too_many_words"
