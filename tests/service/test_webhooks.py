import hmac
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from livingforest_service.channels import webhooks
from tests.service.world import refusal


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.posts.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 204)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def mock():
    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        server.posts, server.statuses = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def hooked(world, url, allowed="on", **notices):
    world.configure(FOREST_WEBHOOK_PRIVATE=allowed)
    (winter,) = world.table("winter", "bot:random")
    secret = winter.patch(notices={"webhook": {"url": url}, **notices}).json["notices"]["webhook"]["secret"]
    world.later(60)
    return winter, secret


def test_a_turn_is_posted_as_signed_json_even_with_mail_off(world, mock):
    winter, secret = hooked(world, mock.url, mail="none")
    ((headers, body),) = mock.posts
    signed = hmac.new(secret.encode(), f"{headers['Forest-Timestamp']}.".encode() + body, "sha256").hexdigest()
    assert headers["Forest-Signature"] == f"sha256={signed}"
    assert (json.loads(body)["type"], json.loads(body)["game"]["id"], winter.mails) == ("turn", winter.game, [])


@pytest.mark.parametrize(("statuses", "posts"), [([500, 429], 3), ([404], 1), ([307], 1)])
def test_only_passing_failures_are_retried_and_the_mail_goes_once(world, mock, statuses, posts):
    mock.statuses = statuses
    winter, _ = hooked(world, mock.url)
    for _ in range(4):
        world.later(60)
    assert (len(mock.posts), len({headers["Forest-Id"] for headers, _ in mock.posts}), len(winter.mails)) == (
        posts,
        1,
        1,
    )


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_a_private_address_is_not_reached_unless_the_host_allows_it(world, mock, host):
    winter, _ = hooked(world, mock.url.replace("127.0.0.1", host), allowed="off")
    world.later(60)
    assert (mock.posts, len(winter.mails)) == ([], 1)


def test_loopback_is_private_in_every_spelling():
    assert not any(
        map(webhooks.is_public, ["127.0.0.1", "::1", "::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::"])
    )


def test_names_stay_text_in_slack_and_discord():
    assert json.loads(webhooks.body_for("slack", "<!channel> *x*", {})) == {
        "text": "&lt;!channel&gt; *x*",
        "mrkdwn": False,
    }
    discord = json.loads(webhooks.body_for("discord", "[a](b) *x*", {}))
    assert discord == {"content": r"\[a\](b) \*x\*", "allowed_mentions": {"parse": []}}


@pytest.mark.parametrize(
    "url", ["file:///hook", "http://", "http://a:b@127.0.0.1/", "http://127.0.0.1:x/", "http://[/"]
)
def test_a_bad_url_is_refused(world, url):
    assert refusal(world.player("winter").patch(notices={"webhook": {"url": url}})) == (422, "invalid")


@pytest.mark.parametrize(
    ("host", "kind"),
    [
        ("hooks.slack.com", "slack"),
        ("discord.com", "discord"),
        ("ptb.discordapp.com", "discord"),
        ("xslack.com", "json"),
    ],
)
def test_without_a_format_the_host_decides(world, host, kind):
    account = world.player("winter").patch(notices={"webhook": {"url": f"https://{host}/hook"}}).json
    assert account["notices"]["webhook"]["format"] == kind
