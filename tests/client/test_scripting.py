"""Orders as commands, retries, profiles and the choice of language."""

import json
from types import SimpleNamespace

import pytest

from livingforest_client import connection, entropy
from livingforest_client.commands import command_named
from livingforest_engine.orders.verbs import VERBS
from livingforest_engine.orders.vocabulary import SPANISH

UNAVAILABLE = (503, {"code": "unavailable", "detail": "Redis is away."})
NO_GAMES = (200, {"games": [], "next": None})
ENGLISH, SPANISH_TEXT = "You have no games yet.", "Aún no tienes partidas."


def account(language=None):
    return 200, {"name": "winter", "email": "winter@example.org", "language": language}


def test_every_order_is_a_command_in_both_languages_and_help_lists_the_english(forest):
    assert [command_named(SPANISH[verb]) for verb in VERBS] == [command_named(verb) for verb in VERBS] == list(VERBS)
    assert "robar" not in forest.ok("--help")


@pytest.mark.parametrize(
    ("arguments", "orders"),
    [
        (["ROBAR", "seguro"], "ROBAR seguro"),
        (["robar", "fuego"], "robar fuego"),
        (["auto", "draw safe; stop"], "auto draw safe; stop"),
        (["say", "-h", "Two  spaces; #1, “quoted”."], "say -h Two  spaces; #1, “quoted”."),
        (["decir", "hola\npass"], "decir hola pass"),
        (["apagar", "m\udce1ximo"], "apagar máximo"),
    ],
    ids=ascii,
)
def test_a_command_sends_its_order_as_typed(forest, scripted, arguments, orders):
    forest.json(*arguments)
    assert scripted.requests[0].body == {"orders": orders}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_an_order_file_is_read_in_any_encoding(forest, scripted, tmp_path, encoding):
    (tmp_path / "orders").write_bytes(saved := "apagar máximo".encode(encoding))
    forest.json("play", "--dry-run", "--file", tmp_path / "orders")
    forest.json("play", "--dry-run", stdin=saved)
    assert [request.body for request in scripted.requests] == [{"orders": "apagar máximo", "dry_run": True}] * 2


def test_orders_are_retried_through_an_outage_with_one_key(forest, scripted):
    scripted.answers = [(None, None), UNAVAILABLE, (502, b""), (200, {"played": ["draw"]})]
    assert forest.json("draw")["played"] == ["draw"]
    keys = [request.headers["Idempotency-Key"] for request in scripted.requests]
    assert keys[0]
    assert keys == keys[:1] * 4


def test_retries_stop_within_seconds_even_if_each_try_is_slow(forest, scripted, monkeypatch):
    scripted.answers = [UNAVAILABLE]
    clock = SimpleNamespace(monotonic=lambda: 3 * len(scripted.requests), sleep=lambda _: None)
    monkeypatch.setattr(connection, "time", clock)
    assert (forest("status").code, len(scripted.requests)) == (6, 2)


@pytest.mark.parametrize("words", ["login a@example.org", "login a@example.org --code 1", "tokens revoke t"])
def test_a_write_with_no_receipt_is_never_repeated(forest, scripted, words):
    scripted.answers = [(None, None)]
    assert (forest(*words.split()).code, len(scripted.requests)) == (6, 1)


def test_profiles_keep_accounts_apart_and_can_be_switched(forest, scripted):
    scripted.answers = [account()]
    del forest.settings["FOREST_TOKEN"]
    forest.ok("login", "--token", "first")
    forest.ok("login", "--token", "second", "--profile", "club")

    def token_sent(*flags, **settings):
        forest.json("me", *flags, **settings)
        return scripted.requests[-1].headers["Authorization"].split()[1]

    assert token_sent() == "first"
    assert token_sent(FOREST_PROFILE="club") == "second"
    assert token_sent("--profile", "club", FOREST_PROFILE="default", FOREST_TOKEN="other") == "second"
    forest.ok("profiles", "use", "club")
    assert token_sent() == "second"
    assert forest.ok("profiles").split() == ["*", "club", scripted.url, "default", scripted.url]
    assert "second" not in forest.ok("profiles", "--json")
    forest.ok("profiles", "remove", "club")
    assert token_sent() == "first"


@pytest.mark.parametrize(
    ("settings", "choice", "language"),
    [
        ({"LANG": "es_MX.UTF-8"}, None, "es"),
        ({"LANG": "es_ES", "LC_MESSAGES": "en_GB"}, None, "en"),
        ({"LC_MESSAGES": "en_GB", "LC_ALL": "es_ES@euro"}, None, "es"),
        ({"LANG": "fr_FR"}, None, "en"),
        ({"LANG": "es_ES"}, "en", "en"),
        ({"LANG": "en_GB"}, "es", "es"),
        ({"FOREST_LANGUAGE": "en"}, "es", "en"),
    ],
    ids=str,
)
def test_the_variable_beats_the_players_choice_which_beats_the_locale(forest, scripted, settings, choice, language):
    scripted.answers = [account(choice), NO_GAMES]
    forest.ok("language", choice or "auto")
    assert scripted.requests[0].body == {"language": choice}
    result = forest("games", **{"LC_ALL": ""} | settings)
    assert result.err.startswith({"en": ENGLISH, "es": SPANISH_TEXT}[language])
    assert scripted.requests[1].headers["Accept-Language"] == language


def test_a_choice_made_elsewhere_is_learnt_from_a_view(forest, scripted):
    del forest.settings["FOREST_TOKEN"]
    scripted.answers = [account(), (200, {"phase": "cancelled", "you": {"language": "es"}}), NO_GAMES]
    forest.ok("login", "--token", "first")
    forest("export")
    assert forest("games").err.startswith(SPANISH_TEXT)


def test_json_errors_stay_english_and_an_unknown_language_is_refused(forest):
    assert json.loads(forest("play", " ", "--json", FOREST_LANGUAGE="es").err)["detail"].startswith("There are no")
    assert forest("games", FOREST_LANGUAGE="fr") == (2, "", "FOREST_LANGUAGE is fr, and must be one of: en, es.\n")


def test_kept_entropy_takes_bounded_room_and_the_latest_survives(tmp_path, monkeypatch):
    monkeypatch.setenv("FOREST_CONFIG", str(tmp_path / "config.json"))
    monkeypatch.setattr(entropy, "MOST_BYTES", 100)
    for number in range(100):
        entropy.keep({"id": f"g{number}", "seed_hash": f"h{number}"}, "own")
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) < 250
    assert all(entropy.kept_for({"id": f"g{n}"}) == [(f"g{n}", f"h{n}", "own")] for n in range(92, 100))
