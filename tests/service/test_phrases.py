"""Replies as people type them on a phone: none plays wrong, and nearly all play as meant."""

import json
import re
from itertools import product

import pytest

from livingforest_engine.orders.kinds import spell
from livingforest_engine.orders.parse import parse
from livingforest_service.inbox.reading import read_mail
from tests.service.mail_styles import SAMPLES, STYLES
from tests.service.test_reading import OURS, TURN_MAIL
from tests.support.sweeps import sweep

LEAST_AS_MEANT = {
    "phrases.json": 0.9,
    "phrases-held-out.json": 0.8,
    "phrases-tuning.json": 0.9,
    "phrases-mixed.json": 0.7,
}


def moves_of(orders):
    """`dismiss varan` plays `dismiss`, and the labels give weeks in days."""
    spelt = re.sub(r"dismiss (?!varans|busts)\w+", "dismiss", spell(parse(orders))) if orders else ""
    return re.sub(r"away (\d+)w", lambda weeks: f"away {int(weeks[1]) * 7}d", spelt)


@pytest.mark.parametrize(
    ("name", "style"),
    sweep(
        [
            *product(LEAST_AS_MEANT, ("gmail", "iphone", "thunderbird_flowed")),
            # Not the mixed set: this shape would make paragraphs of the lines that stand for a wrapped sentence.
            *product(("phrases.json", "phrases-held-out.json", "phrases-tuning.json"), ["outlook_plain_in_spanish"]),
        ],
        lambda _, style: style == "gmail",
    ),
)
def test_phrases_play_as_meant_or_not_at_all(name, style):
    phrases = json.loads((SAMPLES / name).read_bytes())
    outcomes = [
        (
            phrase["typed"],
            moves_of(phrase["means"]),
            moves_of(read_mail(STYLES[style](TURN_MAIL, phrase["typed"]), own_address=OURS).orders),
        )
        for phrase in phrases
    ]
    assert [(typed, played) for typed, meant, played in outcomes if played not in (meant, "")] == []
    as_meant = [played == meant for _, meant, played in outcomes if meant]
    print(
        f"{name}, {style}: {sum(as_meant)} of {len(as_meant)} with orders, and {len(phrases) - len(as_meant)} with none"
    )
    assert sum(as_meant) >= LEAST_AS_MEANT[name] * len(as_meant)
