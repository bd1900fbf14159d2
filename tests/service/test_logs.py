import json
import logging
import re

import pytest

from livingforest_service.ops.logs import Formatter
from livingforest_service.settings import Settings
from tests.service.test_accounts import mailed_code, sign_in
from tests.service.test_replies import path_in, reply, token_of
from tests.support import free_port


def lines(world, caplog):
    formatter = Formatter("web", world.service.settings, as_json=True)
    return [json.loads(formatter.format(record)) for record in caplog.records]


def test_a_whole_game_is_logged_without_a_secret_even_before_scrubbing(world, caplog):
    caplog.set_level(logging.DEBUG, "livingforest_service")
    world.configure(FOREST_LOG_LEVEL="debug", FOREST_INBOUND_PORT=2525, FOREST_WEBHOOK_PRIVATE="on")
    token = sign_in(world, code := mailed_code(world, "summer@example.org"), "summer@example.org").json["token"]
    (winter,) = world.table("winter", "bot:greedy")
    hook = f"http://127.0.0.1:{free_port()}/private-hook"
    signing = winter.patch(notices={"webhook": {"url": hook}}).json["notices"]["webhook"]["secret"]
    world.later(60)
    reply(world, mail := winter.mails[0], "draw")
    links = [path_in(mail, "unsubscribe"), *re.findall(r":8000(/\S{30,})", mail.get_body(("plain",)).get_content())]
    for link in links:
        world.app.test_client().get(link)
        world.app.test_client().get(f"{link}/mistyped")
    world.play_out([winter])
    seed = winter.get(f"/v1/games/{winter.game}/record").json["seed"]

    secrets = [token, winter.token, re.sub(r"\D", "", code), seed, token_of(mail)[-16:], "private-hook", signing]
    secrets += [world.service.store.secret(), *(link[-20:] for link in links)]
    unscrubbed = caplog.text + str([getattr(record, "facts", "") for record in caplog.records])
    assert [secret for secret in secrets if secret in unscrubbed] == []
    logged = lines(world, caplog)
    assert {line.get("route") for line in logged} >= {"/mail/unsubscribe/<link>", "/v1/games/<game_id>/orders"}
    assert any("Could not send webhook" in line["message"] for line in logged)


@pytest.mark.parametrize(("level", "statuses"), [("warning", []), ("info", [200, 401]), ("debug", [200, 200, 401])])
def test_reads_are_logged_only_at_debug(world, caplog, level, statuses):
    caplog.set_level(level.upper(), "livingforest_service")
    world.configure(FOREST_LOG_LEVEL=level)
    winter = world.player("winter")
    winter.get("/v1/me")
    winter.patch(language="es")
    world.anyone.get("/v1/me")
    assert [line["status"] for line in lines(world, caplog)] == statuses


@pytest.mark.parametrize("as_json", [True, False])
@pytest.mark.parametrize(
    ("quoted", "secret"),
    [
        ("Bearer forest_" + "a1" * 20, "a1a1"),
        ("seed " + "b2" * 32, "b2b2"),
        ("550 <forest+abcdefgh-1-12d-abcdefgh234567ab@example.org>", "234567ab"),
        ("550 <forest+abcdefgh-1-100a-abcdefgh234567ab@example.org>", "234567ab"),
        ("/mail/unsubscribe/ImFiY2RlZmdoamttbiI.Zx9_y-AbCdEfGhIjKlMnOpQrStU", "AbCdEf"),
        ("550 <forest+me-abcdefghjkmn-abcdefgh234567ab@example.org>", "234567ab"),
        ("GET /join/abcdefgh-0123456789abcdef0123", "0123456789"),
        ("https://hooks.example.org/T000/B000", "B000"),
        ("535 bad password smtp/pass", "smtp/pass"),
        ("unknown command AUTH redis@pass", "redis@pass"),
        ("Could not send code/n0ncen0nce/0/", "n0nce"),
    ],
)
def test_a_secret_that_a_library_or_another_server_quotes_is_hidden(quoted, secret, as_json):
    env = {"FOREST_SMTP_URL": "smtp://me:smtp%2Fpass@localhost", "REDIS_URL": "redis://:redis%40pass@localhost"}
    error = ValueError(quoted)
    record = logging.makeLogRecord({"msg": "%s\x1b[2J", "args": (quoted,), "exc_info": (ValueError, error, None)})
    record.levelname = "ERROR"
    line = Formatter("web", Settings.from_env(env), as_json=as_json).format(record)
    assert (secret in line, line.count("[hidden]"), "\x1b" in line) == (False, 2, False)
