"""Orders such as `new` and `name` in a reply, where signatures and prose open with the same words."""

import time
from contextlib import suppress

import pytest

from livingforest_engine.language import LANGUAGES, speaking
from livingforest_engine.text import names
from livingforest_service.inbox.reading import read_mail
from livingforest_service.inbox.reading.limits import UnreadableMail
from tests.service.mail_styles import STYLES
from tests.service.test_reading import LONG, OURS, REFUSED, TURN_MAIL, meaning, ordered, read
from tests.support.sweeps import sweep

FIRST_LINES = {
    "new bot": "new bot",
    "New bot": "new bot",
    "new ana@example.org": "new ana@example.org",
    "New Ana": "new Ana",
    "nueva bot": "new bot",
    "name Ana": "name Ana",
    "Name Ana": "name Ana",
    "nombre Ana Pérez": "name Ana Pérez",
    "name: Ana": "name Ana",
    "Games": "games",
    "Cards": "cards",
    "Time zone Europe/Madrid": "timezone Europe/Madrid",
    "quiet 22:00-08:00": "quiet 22:00-08:00",
}
SIGNATURES = [
    "",
    "\n\nThanks,\nAna",
    "\nGet Outlook for iOS<https://aka.ms/o0ukef>",
    "\nAna Pérez | Acme | +34 600 123 456",
    "\nAna\nana@example.com\n+34 600 123 456",
    "\n\nAna Pérez\nNew Business Manager\nNew York, NY 10001",
    "\n\nName: Ana Pérez\nTitle: Director\nTime zone: CET",
]


def reply(typed):
    return read(typed, "text/plain; charset=utf-8", name="Ana Perez")


def plays(typed):
    return meaning(ordered(reply(typed)))


@pytest.mark.parametrize("style", sweep(STYLES, lambda style: style in ("gmail", "iphone")))
def test_a_first_line_works_from_every_mail_program_and_above_a_signature(style):
    for typed, meant in FIRST_LINES.items():
        for signature in SIGNATURES:
            incoming = read_mail(STYLES[style](TURN_MAIL, typed + signature), own_address=OURS)
            assert meaning(ordered(incoming)) == meaning(meant), typed + signature


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("NEW BOT", "new bot"),
        ("New luis", "new luis"),
        ("New Luis and Marta", "new Luis Marta"),
        ("Nueva partida contra un bot, gracias", "new bot"),
        ("new Leon Max Flor", "new Leon Max Flor"),
        ("new job@example.org", "new job@example.org"),
        ("New bot:hard turn_limit=2d", "new bot:hard turn_limit=2d"),
        ("New bot 😀", "new bot"),
        ("Hi! New bot. Thanks!", "new bot"),
        ("Hi Forest, new bot", "new bot"),
        ("Name: Luis\nSent from my iPhone", "name Luis"),
        ("Name Anne Street", "name Anne Street"),
        ("name Mr. Fox", "name Mr. Fox"),
        ("Name Ana de la Cruz", "name Ana de la Cruz"),
        ('Name "the wolf"', "name the wolf"),
        ("name ana\njoin", "name ana; join"),
        ("Join. Name Ana", "join; name Ana"),
        ("name Ana; new bot", "name Ana; new bot"),
        ("Name: Ana\nTime zone: Europe/Madrid\nQuiet: 22-8", "name Ana; timezone Europe/Madrid; quiet 22-8"),
        ("Name Ana\nTime zone New York\nQuiet 10 p.m. to 8 a.m.", "name Ana; timezone New York; quiet 22-8"),
        ("Hola Bosque\n\nZona horaria madrid\nSilencio no", "timezone madrid; quiet off"),
        ("Draw 2\nGames?", "draw 2; games"),
        ("draw 2\ntime zone: Madrid\nquiet: 22-8", "draw 2; timezone Madrid; quiet 22-8"),
        ("Hi,\n\nInvite bot\nInvite Luis\nTitle Friday league", "invite bot; invite Luis; title Friday league"),
        ("Replace 2 with bot\nStart g7x2k9ab\nsay: good luck", "replace 2 with bot; start g7x2k9ab; say good luck"),
        ("Cancel abcdefgh", "cancel abcdefgh"),
        ("Cancel my plan", "plan off"),
    ],
)
def test_orders_work_as_people_type_them(typed, meant):
    assert plays(typed) == meaning(meant)


def test_an_order_is_not_taken_for_the_name_of_its_senders_mailbox():
    mail = STYLES["gmail"](TURN_MAIL, "Games", sender="Ana <ana.games@example.com>")
    assert read_mail(mail, own_address=OURS).orders == "Games"


@pytest.mark.parametrize(
    "signature",
    [
        "New York",
        "Nueva York",
        "New Forest Council",
        "New Bond Street 5",
        "Name: Ana",
        "Name: Ana (she/her)",
        "Name Badges Inc",
        "Title: Director",
        "Title Officer",
        "Time zone: CET\n+34 600 123 456",
        "name: ana\ntimezone: CET\ntel: 555 123 4567",
        "ana\nnew york",
        "Cheers\nBob\nGames",
        "Best,\nTimezone: UTC+1",
        "Ana\nwww.example.org",
        *(
            f"Ana Perez\n{line}"
            for line in (
                "New Tower, Floor 3",
                "Nueva Córdoba 5",
                "New Business Manager | ana@example.org",
                "New email ana@example.org",
                "Name Ana",
                "Title Insurance Agent",
                "Invite Friends",
                "Start Building",
                "Games Workshop",
                "Cards & Gifts Ltd",
                "timezone: CET",
                "Time zone Europe/Madrid",
                "Quiet hours 22:00-08:00",
            )
        ),
    ],
)
def test_a_signature_neither_acts_nor_stops_the_orders_above_it(signature):
    for orders in ("draw 2", "join"):
        assert plays(f"{orders}\n\n{signature}") == meaning(orders)


@pytest.mark.parametrize(
    "typed",
    ["New York", "New York, NY 10001", "Nuevo León", "Name: Ana\nPhone: 555 123 4567", "Ana Perez\nName: Ana"],
)
def test_a_signature_with_nothing_above_it_is_no_order(typed):
    assert plays(typed) == ""


@pytest.mark.parametrize(
    "prose",
    [
        "New phone, who dis",
        "New shoes",
        "New game!",
        "New game, new hope",
        "new round",
        "Nueva ronda",
        "new to this game",
        "New bot is tough",
        "New Year, new me",
        "name your price",
        "name of the game is patience",
        "Quiet day today",
        "quiet week",
        "Silencio",
        "Games like this are fun",
        "Time zone differences are hard",
        "start worrying",
        "Start Thursday",
        "invite me again",
        "Invita la casa",
        "title says it all",
    ],
)
def test_prose_that_opens_like_an_order_is_harmless_above_or_below_a_move(prose):
    assert plays(f"{prose}\n\ndraw 2") == plays(f"draw 2\n\n{prose}") == meaning("draw 2")


@pytest.mark.parametrize(
    "typed",
    [
        "draw 2\ncancel",
        "draw 2\nCancel previous",
        "draw 2\ncancel whatever",
        "draw 2\nreplace 2 with 3",
        "attract wolf\nReplace Wolf with Raven",
        "attract wolf; replace wolf with raven",
        "Start with the wolf\npass",
        "new card\nstop",
        "new bot\nActually no",
        "New bot if you like",
        "new bot?",
    ],
)
def test_a_second_thought_or_an_unread_move_still_stops_the_reply(typed):
    assert plays(typed) == REFUSED


@pytest.mark.parametrize(
    ("typed", "reason", "likely"),
    [
        ("Hi,\n\nNew bot", "first_line_only", "new bot"),
        ("Hi,\n\nNew Luis", "first_line_only", "new Luis"),
        ("Join\nName Ana", "first_line_only", "name Ana; join"),
        ("name Ana\nnew bot", "first_line_only", "name Ana; new bot"),
        ("draw 2\nAna\nNew bot", "first_line_only", "new bot; draw 2"),
        ("draw 2\n\nAna\n\nQuiet 22:00-08:00", "in_signature", "draw 2; quiet 22:00-08:00"),
        ("draw 2\n\nAna\nPS: games", "in_signature", "draw 2; games"),
        ("name the wolf", "order_or_prose", 'name "the wolf"'),
        ("Name changed", "order_or_prose", "name changed"),
        ("new luis\ndraw 2", "order_or_prose", 'new "luis"; draw 2'),
        ("Thanks!\n\nTitle: Director", "order_or_prose", "title Director"),
        ("New game", "needs_players", None),
        ("draw 2\nQuiet 22", "needs_hours", None),
        ("Start the game", "needs_game_to_start", None),
        ("new Luis,\nMarta", "more_players", None),
        ("new luis@example.org\nmarta@example.org", "more_players", None),
    ],
)
def test_what_is_meant_but_misplaced_or_unclear_is_asked_about_with_a_reading_that_plays(typed, reason, likely):
    unclear = reply(typed).unclear
    assert (unclear["refusal"]["reason"], unclear["likely"]) == (reason, [likely] if likely else [])
    for language in LANGUAGES if likely else ():
        with speaking(language):
            assert plays(names.order(likely)) == meaning(likely)


@pytest.mark.parametrize("style", ["gmail_plain_in_spanish", "outlook_original_message", "thunderbird_flowed"])
@pytest.mark.parametrize("last", ["Marta", "marta@example.org", "bot turn_limit=2d"])
def test_a_wrapped_list_of_players_keeps_its_last(style, last):
    typed = f"New ana.maria.perez.garcia@example.org luis.fernandez.ruiz@example.org {last}"
    assert meaning(ordered(read_mail(STYLES[style](TURN_MAIL, typed), own_address=OURS))) == meaning(typed)


@pytest.mark.parametrize("end", ["games", "new bot", "name Ana", "quiet 22:00-08:00"])
def test_the_wrapped_end_of_a_sentence_is_no_order(end):
    assert plays(f"{LONG}\n{end}") == ""
    assert plays(f"say: {LONG}\n{end}") == meaning(f"say: {LONG} {end}")


def test_quoted_orders_do_not_count_and_are_no_first_line():
    assert plays("> new bot\n> name Luis") == ""
    assert plays("> Your turn\n\nNew bot") == meaning("new bot")


@pytest.mark.parametrize(("typed", "language"), [("nombre Wolf", "es"), ("name Lobo", "en"), ("Hi\nNueva bot", "es")])
def test_the_opening_and_not_a_name_shows_the_language(typed, language):
    assert reply(typed).language == language


def test_many_or_long_openings_are_read_quickly():
    started = time.process_time()
    for typed in ("New Ana\n" * 290, "name: a\n" * 5000, "Games. " * 2500, "games;" * 3000, "new " + '" a' * 6000):
        with suppress(UnreadableMail):
            reply(typed)
    assert time.process_time() - started < 10


@pytest.mark.parametrize(
    "typed",
    [
        "Invite my sister jo@example.org\nStart k3f9xq2w",
        "Replace the bot with my friend jo@example.org\nStart k3f9xq2w",
        "Invita a mi hermana eva@example.org\nEmpezar k3f9xq2w",
        "Thanks!\n\nTitle Examiner\nAcme Inc.",
    ],
)
def test_a_hosts_order_that_may_or_may_not_be_one_holds_up_the_whole_reply(typed):
    assert (reply(typed).orders, reply(typed).unclear is not None) == ("", True)
