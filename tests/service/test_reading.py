"""What in a reply plays, in the shapes that mail programs give it."""

import json
import textwrap
from email.message import EmailMessage

import pytest

from livingforest_engine.orders.parse import parse
from livingforest_service.inbox.reading import read_mail
from tests.service.mail_styles import SAMPLES, STYLES, sample

OURS = "play@example.org"
REPLY_TO = "play+abcd1234-0-3a-abcdefghijklmnop@example.org"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))
EXPECTED |= {f"hard/{name}": each for name, each in json.loads((SAMPLES / "hard/expected.json").read_bytes()).items()}
REFUSED = "refused"
LONG = "I would like to see the next animal before I make up my mind about when to"

TURN_MAIL = EmailMessage()
TURN_MAIL["From"] = f"Living Forest <{OURS}>"
TURN_MAIL["To"] = "Ana <ana@example.com>"
TURN_MAIL["Reply-To"] = REPLY_TO
TURN_MAIL["Subject"] = "Your turn"
TURN_MAIL["Message-ID"] = "<turn@example.org>"
TURN_MAIL.set_content("fragment\n\nOr else:\n\ndraw 9\npass\n")
TURN_MAIL.add_alternative("<p>fragment</p><p>Or else:</p><p>draw 9<br>pass</p>", subtype="html")


def read(body, content_type="text/plain", name="Ana"):
    mail = f"From: {name} <player@example.com>\nTo: {REPLY_TO}\nContent-Type: {content_type}\n\n".encode()
    return read_mail(mail + (body if isinstance(body, bytes) else body.encode()), own_address=TURN_MAIL["From"])


def orders_of(*mail, **details):
    return ordered(read(*mail, **details))


def ordered(incoming):
    assert not (incoming.unclear and incoming.orders)
    return REFUSED if incoming.unclear else incoming.orders


def meaning(orders):
    return parse(orders) if orders not in ("", REFUSED) else orders


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_gives_its_orders_and_is_answered_only_if_a_person_wrote_it(name):
    incoming = read_mail(sample(name, REPLY_TO, "player@example.com", f"<{REPLY_TO}>"), own_address=OURS)
    assert meaning(ordered(incoming)) == meaning("\n".join(EXPECTED[name]["orders"]))
    assert (incoming.kind == "reply") == EXPECTED[name]["answer"]


@pytest.mark.parametrize("style", STYLES)
def test_typed_lines_mean_the_same_in_every_style(style):
    plan = "plan plant sun2 b2 or fragment; extinguish max"
    for typed, meant in {
        "Mover 1 robar fuego; atraer salamandra.": "move 1 steal fire; attract salamander",
        "plan plantar sol2 b2 o fragmento; apagar\nmáximo": plan,
        "Say hi to Ana\nAway until Friday\nPlan to be back Monday\nMove over, I am winning\n\ndraw": "draw",
        "say: good luck\naway 7d": "say good luck\naway 7d",
        "Resign yourself to it\nBack soon\n\nresign g7x2k9ab": "resign g7x2k9ab",
        f"say: {LONG} stop\n\ndraw": f"say {LONG} stop\ndraw",
        f"draw\n\n{LONG} stop.": "draw",
        "atract wolf\npass": REFUSED,
        "Take a fragment\nPass": "fragment; pass",
    }.items():
        incoming = read_mail(STYLES[style](TURN_MAIL, typed), own_address=OURS)
        assert meaning(ordered(incoming)) == meaning(meant), typed


@pytest.mark.parametrize(
    "heading",
    [
        "Von: Wald\nGesendet: Dienstag\nAn: Ana\nBetreff: Zug",
        "De\xa0: Forêt\nEnvoyé\xa0: mardi\nÀ\xa0: Ana",
        "От кого: Лес\nКому: Ана",
        "发件人\uff1a森林\n发送时间\uff1a星期二",
        "*From:* Forest\n*Sent:* Tuesday",
        "Da: Foresta\n\nInviato: martedì\n\nA: Ana",
        "2026年3月3日(火) 10:15 Living Forest <other@example.net>:",
        "W dniu 3.03.2026 o 10:15, Living Forest pisze:",
        "Op di 3 mrt schreef Living Forest <PLAY@example.org>",
        "Le mardi, Living Forest <other@example.net> a\nécrit :",
        "Am Dienstag schrieb Living Forest <play@example.org\n>:",
        f"Living Forest ({REPLY_TO}) kirjoitti",
        "> On 3 Mar 2026, at 10:15, Living Forest wrote:\n>",
        "On Fri, 25 Dec 2026 09:00:00 +0100 Living Forest wrote",
        "El 25 dic 2026 escribiste:",
        "Am 25.12.2026 schrieb Waldspiel",
        "Living Forest wrote",
        "On Friday you wrote:",
        "2026-12-25 9:00 GMT+01:00 Forest Club",
        "25/12/2026, Living Forest",
        "Friday, 25 December 2026, Club del Bosque",
        "25 дек. 2026 г., Лес",
        "2026年12月25日 森",
        "On Fri, Dec 25, 2026 at 9:00 AM\nLiving Forest\nwrote:",
        "On 25\nDecember 2026, Living\nForest wrote",
        "El vie, 25 dic 2026 a las 9:00,\nLiving Forest",
        *("Dec 25, Living Forest", "Living Forest, Friday", "Quoting Living Forest", "Mensaje original"),
        "---- Pesan asli ----",
        "─────────",
        "-- ",
    ],
)
def test_a_quotation_without_marks_is_known_by_its_heading_in_any_language(heading):
    for gap in ("\n\n", "\n"):
        assert orders_of(f"draw 2{gap}{heading}\n\nfragment\n\n> stop\n\npass") == "draw 2"


@pytest.mark.parametrize(
    "prose",
    [
        "Madrid, 25 de diciembre de 2026",
        "See you on 3 January 2027 at the station",
        "I wrote at 10:15 and heard nothing",
        "My orders for Living Forest:",
        "My move for 25 Dec 2026:",
        "Thanks, Living Forest",
        "Tel. 91.555.01.23 Madrid",
    ],
)
def test_a_date_or_our_name_alone_begins_no_quotation(prose):
    assert orders_of(f"draw 2\n{prose}\nstop") == "draw 2\nstop"


@pytest.mark.parametrize(
    "heading",
    [
        f"Am Dienstag schrieb Living Forest <\n{OURS}>:",
        f"Le mardi, Living Forest <{OURS}> a\nécrit :",
        f"------- Original Message -------\nOn Tuesday, Living Forest <{OURS}> wrote:",
        "On Fri, Dec 25, 2026\nLiving Forest\nwrote",
        f"-----Mensaje original-----\nDe: Living Forest <{OURS}>\nPara: Ana",
    ],
)
def test_orders_below_a_marked_quotation_play(heading):
    assert orders_of(f"{heading}\n\n> fragment\n\ndraw 2") == "draw 2"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("attract wolf\nor fragment", "attract wolf or fragment"),
        ("attract wolf or\nfragment", "attract wolf or fragment"),
        ("plant sun2\nB2", "plant sun2 b2"),
        ("attract wolf\nbadger", "attract wolf badger"),
        ("draw until sun\n8 or water\n4\nstop", "draw until sun 8 or water 4; stop"),
        ("move 2\nrobar flor", "move 2 steal flower"),
        ("Draw until sun 8\n\nRisk 40", "draw until sun 8 risk 40"),
        ("Plan:\ndraw 2\nstop", "plan draw 2; stop"),
        ("auto: draw safe\nplan: fragment\nsay: hi: all", "auto draw safe\nplan fragment\nsay hi: all"),
        ("say:\ngood luck", "say good luck"),
        (f"say: write to {OURS} -----\ndraw", f"say write to {OURS} -----\ndraw"),
        ("say: a\x1b[31mb\u202ec", "say a [31mbc"),
        ("My move:\ndraw 2 # feeling lucky", "draw 2"),
        (f"{LONG}\nDraw 2", "draw 2"),
        (f"{LONG} go.\ndraw 2", "draw 2"),
        (f"> {LONG}\ndraw 2\nstop", "draw 2; stop"),
        (f"> {LONG}\nstop\n> or not\n\ndraw", "draw"),
    ],
)
def test_a_wrapped_order_is_read_whole(typed, meant):
    assert meaning(orders_of(typed)) == parse(meant)


@pytest.mark.parametrize("joint", ["\n", "\n\n"])
def test_a_plan_is_the_same_plan_wherever_it_wraps(joint):
    plan = "plan plantar sol2 b2 o fragmento; apagar máximo; mover 2 quitar fuego o flor; atraer lobo y tejón o pasar"
    for width in range(10, 100, 2):
        assert meaning(orders_of(joint.join(textwrap.wrap(plan, width)))) == parse(plan), width


@pytest.mark.parametrize(
    "prose",
    [
        *("Stop by our shop", "Stop #1", "Nice move!", "Good plan", "Say hi", "Help yourself", "Thanks"),
        *(
            "Love,\nJohn",
            "Best,\nDrew",
            "Regards",
            "Later",
            "Un saludo",
            "Hola",
            "Gracias",
            "No sé qué hacer",
            "600 123 456",
        ),
        *("Sol", "Max", "Flor", "Sol y Max", "# draw", "Well done", "Stay safe"),
        *("Pass my regards to Tom", "Stop worrying", "Te paso el enlace mañana", "Para el lunes estaré de vuelta"),
        *("Plant sale at the school on Saturday", "Mover el sofá me dejó la espalda hecha polvo"),
        *("Your wolf is a menace", "Yesterday I drew three cards, what luck", "How are you?", "Dinner at 8?"),
        "Regards,\nJohn Fox\nPlant Manager\n12 Raven Street, Unit 4",
        "Un saludo,\nAna\nPlanta 3, despacho 12\nPlaza del Sol 2",
        "This mail is confidential. If it reached you in error, ignore it,\nand do not pass or forward it.",
    ],
)
def test_prose_under_an_order_changes_nothing(prose):
    assert orders_of(f"draw\n\n{prose}") == "draw"


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Max Ruiz", "draw 2\nMax"),
        ("Max Ruiz", "draw 2\nmax"),
        ("Sol", "draw until sun 8\nSol"),
        ("Flor", "move 1 steal fire\nFlor"),
        ("Raven Hill", "attract wolf\nRaven"),
        ("Robert Hill", "draw\nRob"),
        ("John", "draw\nJohn"),
        ("Skip Hill", "draw\nSkip"),
    ],
)
def test_the_name_of_the_sender_is_no_part_of_an_order(name, typed):
    assert orders_of(typed, name=name) == typed.partition("\n")[0]


@pytest.mark.parametrize(
    "typed",
    [
        "atract wolf",
        "drwa\nstop",
        "Drwa\nStop",
        "attract wolf\nBadgr",
        "draw until sun 8\n\nand watr 4",
        "plant sun2 b9",
        "attract wolf\nbadgr",
        "attract wolf\nor fragmnt",
        "pln plant sun2 b2\nextinguish max",
        "plan plant sun2 b2 if nobody else gets there first\nextinguish max",
        "Plan to plant something nice\nextinguish max",
        "Plan for later:\nfragment",
        f"{LONG}\nplan plant sun2 b2\n\nextinguish max",
        f"{LONG}\ndraw 2\nstop",
        f"say: {LONG}\ndraw 2\nstop",
        "draw 3 cards for my aunt\nstop",
        "draw 3; say good luck\nstop",
        "attract wolverine\npass",
        *("Snag the wolf\nPass", "Deal with those flames\nPass", "Hop three\nPass", "Draw like mad\nStop"),
        *("Move as far as you can\nPass", "Wolf\nPass", "Me pido el arbolito en b2\nPaso", "Move up to 4\nPass"),
        *("Should I draw more?\nStop", "Draw 2\nI won't stop", "Draw 2\n¿Paro o sigo?", "Robé 2\nParo"),
        *("Pass\nActually no", "Draw 2\nOnly if it is safe", "Draw 2\nThanks\nAna\nPS scratch that", "Paso\nEs broma"),
        *("Is this allowed?\nplant sun2 b2", "Tom suggested:\ndraw 3", "Draw 2\nThat's all", "Draw 2\n*3"),
        *(
            "Stop! You are too good",
            "Draw 2. I could be braver",
            "Maybe the wolf\nOn Friday you wrote:\n> pass\n\npass",
        ),
        "draw 2\n\nNote: only two if it is safe to draw\n\nFrom: Forest\nSent: Tuesday\nTo: Ana",
        *("Draw 2\nSorry, draw 3", "Draw 2\nSorry\nDraw 3", "I'll draw\nTwo cards please", "Draw 2\nWhoops"),
        *("Move my little guy\nPass", "move 1\nPlant something pretty there", "atraer cuervo\nsofoco los fuegos"),
        "One last draw\nStop",
        *("Keep going. Then stop.", "The usual\nPass", "I'll take the crow\nMove 1", "Move 1\nOr perchance\nfragment"),
        *("Draw 2\nDelete that", "Robo tres\nSin pasarme", "The hint was:\nattract wolf", "Cada ronda:\nrobar; parar"),
        *("I don't understand this bit\ndraw safe; stop", "fragment\nmove 2\nWhich is best?", "Draw 2\n🛑"),
        "draw 2\nStop whenever you feel that it has all been going on for rather too long",
    ],
)
def test_a_line_that_may_have_been_an_order_refuses_the_message_rather_than_let_the_rest_play(typed):
    assert meaning(orders_of(typed)) == REFUSED


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Hi Tom! Sorry, busy week. Draw two and stop. Have a good weekend", "draw 2; stop"),
        ("Robo dos y me planto, Ana", "draw 2; stop"),
        ("Stop\nThat's all", "stop"),
        ("How are you? Draw two", "draw 2"),
        ("Busy week!\nPass\nSorry about that", "pass"),
        ("Move 2\nBonus: attract wolf\nAction 2: fragment", "move 2; attract wolf; fragment"),
        ("Muevo 2\nBonus: atraer lobo\nLuego: paso", "move 2; attract wolf; pass"),
        ("Draw 2\n\nJohn Fox\nSenior Plant Manager", "draw 2"),
        ("Nice one, Tom. say: Watch this. Stop", "say: Watch this. Stop"),
        (f"draw\n\n{LONG}\nstop\nThanks", "draw"),
        ("Ok\nDraw 2\nThanks, Ana", "draw 2"),
        ("I would like to attract the wolf and then plant the sun 2 tree please on\nb2", "attract wolf; plant sun2 b2"),
        ("Hello everyone, I would like to draw three more cards please and then stop\ndrawing", "draw 3; stop"),
    ],
)
def test_orders_may_share_their_line_with_prose(typed, meant):
    assert meaning(orders_of(typed)) == parse(meant)


@pytest.mark.parametrize(
    ("typed", "line", "word", "likely", "rest"),
    [
        (
            "Hi!\nSnag the wolf\nPass\nsay: ha",
            "Snag the wolf",
            "Snag",
            ["attract wolf; pass; say: ha"],
            "pass; say: ha",
        ),
        ("draw 2\nShould I stop?", "Should I stop?", "?", ["draw 2; stop"], "draw 2"),
        ("plant water b2; pass", "plant water b2; pass", "water", [f"plant water{n} b2; pass" for n in (1, 2, 3)], ""),
        ("plan\nfragmnt\nmove 1", "fragmnt", "fragmnt", ["plan fragment; move 1"], "plan move 1"),
        ("draw 3; say good luck", "draw 3; say good luck", "say", ["draw 3; say: good luck"], ""),
        ("move 1\nI won't pass", "I won't pass", "won't", [], "move 1"),
        ("draw 2\nI adore the fox picture", "I adore the fox picture", "adore", [], "draw 2"),
        ("Draw 2, I mean 3", "Draw 2, I mean 3", "mean", [], ""),
        ("move #4", "move #4", "#", ["move 4"], ""),
        ("move 1\nIgnore that", "Ignore that", "Ignore", [], "move 1"),
    ],
)
def test_an_unclear_line_is_quoted_with_its_word_and_a_reading_of_the_whole_reply(typed, line, word, likely, rest):
    unclear = read(typed).unclear
    assert (unclear["refusal"]["order"], unclear["word"], unclear["likely"], unclear["rest"]) == (
        line,
        word,
        likely,
        rest,
    )


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("gb2312", "gbk", "祝你好運"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("Shift_JIS", "cp932", "①髙い"),
        ("x-sjis", "cp932", "①髙い"),
        ("windows-874", "cp874", "โชคดี€"),
        ("ISO-8859-8-I", "iso8859-8", "בהצלחה"),
        ("iso-8859-9", "cp1254", "şans€"),
    ],
)
def test_a_charset_is_read_as_mail_programs_mean_its_label(label, codec, text):
    assert orders_of(f"say: {text}".encode(codec), f"text/plain; charset={label}") == f"say: {text}"


def test_one_bad_byte_garbles_only_itself():
    assert orders_of("say: 你好".encode("gbk") + b"\xff", "text/plain; charset=gb2312") == "say: 你好\ufffd"


@pytest.mark.parametrize(
    "html",
    [
        "<div>draw <s>3</s> 2</div>",
        "<p>draw\n2<p style='display: none'>stop</p><!-- <p>stop</p> --><style>\nstop\n</style>",
        '<p title="a>b">dr<b>aw</b>&#32;2</p><div class="gmail_signature">Stop</div>',
        "<blockquote><blockquote>pass</blockquote>stop</blockquote>draw 2<blockquote>stop",
        "<table><tr><td>draw<td>2<tr><td>Stop</td><td>by our shop</td></table>",
        f'draw 2<p><a href="mailto:{REPLY_TO}?body=stop">stop</a></p><p>pass</p>',
    ],
)
def test_only_what_the_sender_saw_as_their_own_text_is_read_from_html(html):
    assert orders_of(html, "text/html") == "draw 2"


def test_flowed_text_may_break_inside_a_word():
    assert orders_of("> quoted \ndr \naw 2\n-- \nstop", "text/plain; format=Flowed; DelSp=Yes") == "draw 2"


def test_text_on_both_sides_of_a_picture_is_one_message():
    body = "--b\n\nplan fragment\n--b\nContent-Type: image/png\n\nxx\n--b\n\npass\n--b--\nstop"
    assert orders_of(body, "multipart/mixed; boundary=b") == "plan fragment\npass"
