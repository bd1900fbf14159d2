"""Our mails are full of ready orders, and every reply quotes them."""

import pytest

from livingforest_engine.language import LANGUAGES
from livingforest_engine.orders.parse import parse
from livingforest_service.inbox.reading import read_mail
from tests.service.mail_styles import STYLES
from tests.service.test_letters_samples import samples
from tests.support.sweeps import sweep


def typed_in(data):
    return read_mail(data, own_address="forest@example.net").orders


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("style", sweep(STYLES, lambda style: style in ("gmail", "iphone")))
def test_any_mail_of_ours_quoted_whole_plays_nothing_and_hides_nothing_typed(style, language):
    mails = samples(language)
    assert {kind: typed_in(STYLES[style](mail, "")) for kind, mail in mails.items()} == dict.fromkeys(mails, "")
    assert parse(typed_in(STYLES[style](mails["act"], "draw 2"))) == parse("draw 2")


def test_a_mail_of_ours_that_comes_back_as_it_is_is_ignored():
    for mail in samples("en").values():
        assert read_mail(mail.as_bytes(), [mail["Reply-To"]], own_address="forest@example.net") is None
