"""The client against the real service: Redis, workers and an SMTP server."""

import io
import itertools
import json
import os
import signal
import subprocess
from contextlib import suppress

import pytest

from livingforest_engine.text.options import options
from livingforest_engine.text.table import headline
from tests.client.shell import Shell
from tests.support import wait_until
from tests.support.mailbox import Mailbox
from tests.support.server import Server

LOOP = "while forest wait; do forest moves | sort -R | head -n1 | forest play -; done"
# Fires and new trees end a game in the fewest rounds.
PREFERRED = ["steal", "extinguish", "attract", "plant", "move", "fragment", "skip", "pass"]
NUMBERS = itertools.count(1)


@pytest.fixture(scope="module")
def mailbox():
    mailbox = Mailbox()
    mailbox.start()
    yield mailbox
    mailbox.stop()


@pytest.fixture(scope="module")
def server(mailbox):
    with Server(FOREST_SMTP_URL=mailbox.url, FOREST_MAIL_DELAY=0, FOREST_RATE_LIMITS="off") as server:
        yield server


@pytest.fixture
def stranger(server, tmp_path):
    return lambda: Shell(tmp_path, f"player{next(NUMBERS)}", FOREST_URL=server.url)


@pytest.fixture
def player(stranger, mailbox):
    return lambda: stranger().sign_in(mailbox)


def next_orders(view):
    offered = {option.example.split()[0]: option.example for option in options(view)}
    if view["phase"] == "action":
        return offered[min(offered, key=PREFERRED.index)].partition(" steal")[0]
    own = view["seats"][view["you"]["seat"]]
    if "draw" not in offered or own["solitary"] >= 2:
        return "stop"
    return "draw; draw" if own["solitary"] < 1 and own["deck"] >= 2 else "draw"


def mails(mailbox, forest, opening):
    """The plain texts that open so. Subjects are alike, to keep a game in one thread."""
    texts = (mail.get_body(["plain"]).get_content() for mail in mailbox.to(forest.email))
    return [" ".join(text.split()) for text in texts if text.startswith(opening)]


def play_to_the_end(table, game, mailbox=None):
    """Returns the last view and each player's turns. Given a mailbox, nobody starts a turn before its mail is in."""
    turns = {forest.name: [] for forest in table}

    def settled():
        view = table[0].json("status", game)
        names = [view["seats"][seat]["name"] for seat in view["waiting_for"]]
        due = [forest for forest in table if forest.name in names]
        return (due or view["phase"] == "over") and (view, due)

    while True:
        view, due = wait_until(settled)
        if not due:
            return view, turns
        assert view["round"] < 100
        for forest in due:
            view = forest.json("wait", game, "--timeout", 15)
            turn, mine = (view["round"], view["phase"]), turns[forest.name]
            mine.append(view)
            if mailbox:
                wait_until(lambda: len(mails(mailbox, forest, "Your turn")) >= len(mine))  # noqa: B023
            while view["your_turn"] and (view["round"], view["phase"]) == turn:
                view = forest.json("play", next_orders(view), "--game", game)["view"]


@pytest.mark.parametrize(
    ("count", "flags"),
    [
        (2, []),
        pytest.param(3, ["--rules", "printed"], marks=pytest.mark.slow),
        pytest.param(4, ["--draws", "open"], marks=pytest.mark.slow),
    ],
)
def test_a_whole_game_mails_each_turn_once_and_its_record_verifies(player, mailbox, count, flags):
    host, *guests = table = [player() for _ in range(count)]
    (game,) = host.ok("new", guests[0].email, *(guest.name for guest in guests[1:]), *flags).splitlines()
    promised = host.json("status")["seed_hash"]
    for guest in guests:
        wait_until(lambda: mails(mailbox, guest, "An invitation"))  # noqa: B023
        guest.ok("join")
    host.ok("join", game)  # Which changes nothing, and must not make `verify` expect more entropy.

    final, turns = play_to_the_end(table, game, mailbox)

    for forest in table:
        assert len(wait_until(lambda: mails(mailbox, forest, "Game over"))) == 1  # noqa: B023
        assert len(mails(mailbox, forest, "An invitation")) == (forest is not host)
        assert forest("wait").code == 8
    for forest in table:
        for text, view in zip(mails(mailbox, forest, "Your turn"), turns[forest.name], strict=True):
            assert headline(view) in text
            assert f"{forest.name} (you" in text
    assert host("draw").code == 8
    assert host.ok("log").splitlines()[-1].endswith(("won the game.", "shared the win."))

    exported = host.ok("export").encode()
    assert host.json("verify", "-", "--seed-hash", promised, stdin=exported)["winners"] == final["winners"]
    for forest in table:
        assert forest.json("verify", "-", stdin=exported)["own_entropy"]
    # A record that is sound in itself still fails if it is not of what was sent or promised.
    kept = guests[0].config.with_suffix(".entropy")
    _game, seed_hash, own = kept.read_text().split()
    for line in (f"{game} {seed_hash} other\n", f"{game} other {own}\n"):
        kept.write_text(line)
        assert guests[0]("verify", "-", stdin=exported).code == 3
    kept.unlink()
    assert not guests[0].json("verify", "-", stdin=exported)["own_entropy"]
    assert host("verify", "-", "--seed-hash", "0" * 64, stdin=exported).code == 3
    for doctor in (swap_two_cards_of_the_deal, change_an_entropy, change_the_seed, add_an_illegal_move):
        record = json.loads(exported)
        doctor(record)
        assert host("verify", "-", stdin=json.dumps(record).encode()).code == 3, doctor.__name__


def swap_two_cards_of_the_deal(record):
    pile = record["deal"]["reserve"][2]
    pile[-1], pile[-2] = pile[-2], pile[-1]


def change_an_entropy(record):
    record["entropy"][0]["value"] += "0"


def change_the_seed(record):
    record["seed"] += "0"


def add_an_illegal_move(record):
    record["moves"].insert(0, [0, "stop"])


@pytest.mark.slow
def test_the_random_shell_loop_plays_and_ends_with_the_game(player):
    forest = player()
    game = forest.ok("new", "bot:random").strip()
    with subprocess.Popen(["sh", "-c", LOOP], env=forest.env, start_new_session=True) as loop:
        try:
            # A card and then any other move: the loop has come round.
            wait_until(lambda: len([m for m in forest.json("export")["moves"] if m[0] == seat(forest)]) >= 2, 60)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(loop.pid, signal.SIGKILL)
    play_to_the_end([forest], game)
    last = subprocess.run(["sh", "-c", LOOP], env=forest.env, capture_output=True, text=True, timeout=30)
    assert (last.returncode, last.stdout) == (0, "")
    assert last.stderr.startswith("Game over in round")


def seat(forest):
    return forest.json("status")["you"]["seat"]


def test_a_turn_at_the_prompt_shows_the_table_and_refuses_with_the_right_codes(player):
    forest, other = player(), player()
    game = forest.ok("new", other.name).strip()
    assert forest("wait", "--timeout", 0).code == 7
    assert "invited" in other.ok("games")
    assert other("status").err == f"Next: forest join {game}\n"
    other.ok("join", game)

    status = forest("status")
    assert "Round 1: your turn to draw." in status.out.splitlines()
    assert status.err == "Next: forest draw\n"
    assert forest.ok("moves") == "draw\n"
    assert [forest(*words.split()).code for words in ("stop", "fragment", "plant oak", "status nosuch")] == [3, 5, 2, 4]

    position = forest.json("status")["you"]["position"]
    for _ in range(2):
        assert forest.ok("draw", "--key", "first-card").startswith("Played: draw.")
    assert len(forest.json("status")["seats"][seat(forest)]["line"]) == 1
    assert forest("stop", "--position", position).code == 5
    assert forest("stop", "--game", game).err == f"Next: forest wait --game {game}\n"
    assert forest.ok("moves") == ""


def test_standing_orders_dry_runs_and_undo_from_the_shell(player):
    forest, other = player(), player()
    game = forest.ok("new", other.name).strip()
    other.ok("join")
    assert "draw safe; stop" in forest.ok("auto", "draw safe; stop")
    wait_until(lambda: forest.ok("games", "--waiting") == "")
    assert forest("wait", "--any", "--timeout", 0).code == 7
    assert other.ok("games", "--waiting") == other.ok("wait", "--any") == f"{game}\n"
    other.ok("robar")
    other.ok("parar")

    actor = wait_until(lambda: next((each for each in (forest, other) if each.ok("moves")), None))
    before = actor.json("status")
    assert actor.ok("fragment", "--dry-run").startswith("Would play: fragment.")
    assert actor.json("status") == before
    assert actor("undo").code == 3
    assert actor("say", "Good luck; pass #1") == (0, "", "Your message is sent.\n")
    assert "Good luck; pass #1" in other.ok("log")
    assert actor.json("status")["your_turn"]


def test_a_chosen_language_holds_on_another_machine_but_not_for_moves(player, stranger):
    forest = player()
    forest.ok("idioma", "español")
    me = forest.json("me", "--time-zone", "Europe/Madrid", "--notices", "none")
    assert (me["language"], me["time_zone"], me["notices"]["mail"]) == ("es", "Europe/Madrid", "none")
    forest.ok("new", "bot:random")
    elsewhere, token = stranger(), json.loads(forest.config.read_text())["profiles"]["default"]["token"]
    assert "Ronda 1" in elsewhere.ok("estado", FOREST_TOKEN=token)
    assert forest.ok("moves") == "draw\n"
    forest.ok("language", "auto")
    assert "Round 1" in forest.ok("status")
    assert forest("stop", LC_ALL="es_ES.UTF-8").err.startswith("parar")


def test_a_declined_or_cancelled_lobby_ends_the_wait(player):
    host, guest = player(), player()
    for ender, command in ((guest, "decline"), (host, "cancel")):
        game = host.ok("new", guest.name).strip()
        ender.ok(command)
        assert host("wait", game).code == 8
        assert "cancelled" in host.ok("status", game)


def test_signing_in_on_a_terminal_survives_a_typo_and_logout_revokes(stranger, mailbox):
    forest = stranger()

    class Keyboard(io.StringIO):
        lines = iter([lambda: forest.email, lambda: "typo", lambda: forest.mailed_code(mailbox)])

        def readline(self):
            return next(self.lines)() + "\n"

    result = forest("login", "--name", forest.name, stdin=Keyboard(), terminal=True)
    assert (result.code, result.err.count("Code:")) == (0, 2), result.err
    token = json.loads(forest.config.read_text())["profiles"]["default"]["token"]
    assert "in use here" in forest.ok("tokens", "list")
    forest.ok("logout")
    assert token not in forest.config.read_text()
    assert forest("games", "--token", token).code == 4


@pytest.mark.slow
def test_a_revoked_token_stops_working(player):
    forest = player()
    (token,) = forest.json("tokens")["tokens"]
    forest.ok("tokens", "revoke", token["id"])
    assert forest("games").code == 4
