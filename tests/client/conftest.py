import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from livingforest_client import connection
from tests.client.shell import Shell


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        seen = SimpleNamespace(path=self.path, headers=self.headers, body=json.loads(body or "null"))
        self.server.requests.append(seen)
        answers = self.server.answers
        status, content, *headers = answers.pop(0) if len(answers) > 1 else answers[0]
        if status is None:
            return
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content if isinstance(content, bytes) else json.dumps(content).encode())

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer  # noqa: N815 (http.server's names)

    def log_message(self, *_):
        pass


@pytest.fixture
def scripted():
    """A server for what the real one cannot be made to say, and for seeing what was sent.

    It gives its `answers` in turn and repeats the last. A status of None drops the connection.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.url, server.requests, server.answers = f"http://127.0.0.1:{server.server_port}", [], [(200, {})]
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def _retries_without_pauses(monkeypatch):
    monkeypatch.setattr(connection, "RETRY_PAUSES", (0,) * len(connection.RETRY_PAUSES))


@pytest.fixture
def forest(tmp_path, scripted):
    return Shell(tmp_path, FOREST_URL=scripted.url, FOREST_TOKEN="secret", FOREST_GAME="g1")


@pytest.fixture
def world(redis_url, mailbox):
    """The real service, in this process. Imported here, since most tests do without it."""
    from tests.service.world import World
    from tests.support.browser import serving

    with serving(World(redis_url, mailbox)) as world:
        yield world


@pytest.fixture
def member(world, tmp_path):
    def at_a_shell(name):
        player = world.player(name)
        shell = Shell(tmp_path, name, FOREST_URL=world.service.settings.base_url, FOREST_TOKEN=player.token)
        shell.rest = player
        return shell

    return at_a_shell


@pytest.fixture
def ana(member):
    return member("ana")


@pytest.fixture
def luis(member):
    return member("luis")
