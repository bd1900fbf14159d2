"""The doctor's visit to FOREST_BASE_URL. Every server is the test's own, and no name is looked up."""

import socket
import threading
from contextlib import ExitStack

import pytest
from werkzeug import Response
from werkzeug.serving import make_server

from livingforest_service.inbox.posted import route
from tests.service.test_inbox_doctor import invoke
from tests.service.world import World
from tests.support import free_port
from tests.support.redis_server import RedisServer
from tests.support.tls import self_signed

OUR_NAME = "forest.test"
SECRET = "moss-on-the-north-side"


@pytest.fixture(autouse=True)
def looked_up(monkeypatch):
    names, real = [], socket.getaddrinfo

    def look_up(name, *more, **options):
        names.append(name)
        if name not in (OUR_NAME, "127.0.0.1"):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return real("127.0.0.1", *more, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return names


@pytest.fixture
def serve():
    with ExitStack() as servers:

        def serve(application, tls=None):
            server = make_server("127.0.0.1", 0, application, ssl_context=tls)
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            servers.callback(server.shutdown)
            return f"{'https' if tls else 'http'}://127.0.0.1:{server.port}"

        yield serve


def finding(world, url, check="Address", **env):
    lines = invoke("doctor", env=world.env | {"FOREST_BASE_URL": url} | env).stdout.splitlines()
    return next((" ".join(line.split()) for line in lines if line[7:].startswith(f"{check}:")), None)


def test_an_address_that_nobody_set_or_that_is_an_example_is_not_tried(world, looked_up):
    assert finding(world, "") is None
    assert finding(world, "https://forest.example.org").startswith("FAILED Address: forest.example.org is only an")
    assert "forest.example.org" not in looked_up


def test_a_name_that_dns_lacks_and_a_closed_port_are_told_apart(world):
    assert finding(world, "https://missing.test").startswith("FAILED Address: DNS has no address for missing.test")
    assert "Connection refused. Start the proxy" in finding(world, f"https://{OUR_NAME}:{free_port()}")
    assert "cannot be opened" in finding(world, f"https://{OUR_NAME}:port")


def test_a_certificate_must_be_there_be_trusted_and_be_for_the_name(world, serve, tmp_path):
    certificate, key = map(str, self_signed(tmp_path))
    url = serve(world.app, (certificate, key))
    assert "is refused: self" in finding(world, url)
    assert "is refused: Hostname mismatch" in finding(
        world, url.replace("127.0.0.1", OUR_NAME), SSL_CERT_FILE=certificate
    )
    assert finding(world, url, SSL_CERT_FILE=certificate) == f"ok Address: {url} leads to this service."
    assert "shows no certificate" in finding(world, serve(world.app).replace("http", "https"))


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (Response("It works!"), "Another server answers"),
        (Response("[]", 404), "Another server answers"),
        (Response(status=502), "A proxy answers"),
        (Response(status=308, headers={"Location": "https://elsewhere.test/"}), "redirects to https://elsewhere.test/"),
        (Response('{"code": "unavailable"}', 503), "cannot write to its Redis"),
    ],
)
def test_an_answer_that_is_not_our_healthy_one_is_named(world, serve, answer, words):
    found = finding(world, serve(answer))
    assert (found.split()[0], words in found) == ("FAILED", True), found


def test_a_server_that_speaks_no_http_is_another_server(world):
    assert "and not in HTTP" in finding(world, f"http://127.0.0.1:{world.mailbox.port}")


def test_another_living_forest_does_not_pass_for_this_one(world, serve):
    with RedisServer() as redis:
        url = serve(World(redis.url, world.mailbox).app)
        assert finding(world, url).startswith("FAILED Address: Another Living Forest")
        without_redis = finding(world, url, REDIS_URL=f"redis://127.0.0.1:{free_port()}")
    assert without_redis.startswith("warn Address: A Living Forest answers")


def test_a_public_address_without_tls_is_a_warning(world, serve):
    found = finding(world, serve(world.app).replace("127.0.0.1", OUR_NAME))
    assert (found.split()[0], "without TLS" in found) == ("warn", True)


def test_the_mail_route_is_a_way_in_that_needs_no_inbox_but_must_be_served(world, serve):
    off = serve(world.app)
    world.configure(FOREST_INBOUND_SECRET=SECRET)
    route.mount(world.app, world.service, SECRET)
    assert "takes no mail (HTTP 404)" in finding(world, off, "Mail route")
    on = serve(world.app)
    assert finding(world, on, "Mail route").startswith("ok")
    assert finding(world, on, "Replies") == "ok Replies: They go to forest+{token}@example.net."
    assert finding(world, on, "Inbox") is None
