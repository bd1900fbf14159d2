"""A host's machine as deploy/ sets it up: Caddy and Postfix in front of the service, with the units' commands."""

import json
import re
import shlex
import smtplib
import subprocess
from contextlib import ExitStack
from types import SimpleNamespace

import psutil
import pytest
import requests
from playwright.sync_api import expect

from tests.service.world import text_of
from tests.support import free_port, wait_until
from tests.support.browser import press
from tests.support.deployed import DEPLOY, Caddy, moved, variables
from tests.support.mailbox import Mailbox
from tests.support.player import Player
from tests.support.postfix import Postfix
from tests.support.programs import installed
from tests.support.replying import reply_to
from tests.support.server import SCRIPTS, Server, clean_env

pytestmark = pytest.mark.slow

DOMAIN = "forest.example.org"
INBOUND_SECRET = "moss-on-the-north-side"
INSTALLED = {"/opt/forest/.venv/bin": SCRIPTS}


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """The mailbox stands for the rest of the world's mail servers."""
    folder, web_port, inbound_port = tmp_path_factory.mktemp("host"), free_port(), free_port()
    with ExitStack() as running:
        mailbox = running.enter_context(Mailbox())
        main = moved("postfix-main.cf", {":2525": f":{inbound_port}"})
        postfix = running.enter_context(Postfix(mailbox, main=main))
        caddy = running.enter_context(Caddy(folder, web_port))
        changes = {f"https://{DOMAIN}": caddy.url, "/var/lib/forest": folder / "data", ":25'": f":{postfix.port}'"}
        settings = variables(moved("forest.env", changes | {"'8000'": web_port, "'2525'": inbound_port}))
        ours = {"FOREST_MAIL_DELAY": 0, "FOREST_RATE_LIMITS": "off", "SSL_CERT_FILE": caddy.authority}
        server = running.enter_context(Server(settings | ours, FOREST_INBOUND_SECRET=INBOUND_SECRET))
        yield SimpleNamespace(mailbox=mailbox, postfix=postfix, caddy=caddy, server=server)


@pytest.fixture(autouse=True)
def trusting_caddy(request, monkeypatch):
    if "host" in request.fixturenames:
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(request.getfixturevalue("host").caddy.authority))


def from_outside(postfix):
    """Postfix trusts 127.0.0.1 alone."""
    return smtplib.SMTP("127.0.0.1", postfix.port, "mail.example.org", timeout=20, source_address=("127.0.0.2", 0))


def mail_for(host, address, words):
    return wait_until(lambda: [mail for mail in host.mailbox.to(address) if words in text_of(mail)], timeout=30)[0]


def reply(host, mail, typed):
    with from_outside(host.postfix) as smtp:
        smtp.starttls()
        smtp.sendmail(str(mail["To"]), [str(mail["Reply-To"])], reply_to(mail, typed))


def test_three_people_play_a_round_by_client_by_page_and_by_mail(host, browsers, tmp_path):
    winter = Player(host.caddy.url, host.server.add_user("winter"))
    env = clean_env(HOME=tmp_path, FOREST_URL=winter.url, FOREST_TOKEN=winter.token)

    def forest(*arguments):
        done = subprocess.run([SCRIPTS / "forest", *arguments], env=env, capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, done.stderr
        return done.stdout

    game = forest("new", "spring@example.org", "autumn@example.org").strip()
    reply(host, mail_for(host, "autumn@example.org", "join"), "join")
    link = re.search(r"https://\S+/seat/(\S+)", text_of(mail_for(host, "spring@example.org", "/seat/")))
    # Chromium takes no authority but the system's. The client and the doctor do check the certificate.
    page = browsers("chromium").new_page(ignore_https_errors=True)
    page.goto(link[0])
    page.fill("[name=name]", "spring")
    press(page, "#do-join")
    for control in ("#do-draw", "#do-stop"):
        press(page, control)
    forest("play", "draw; stop")
    reply(host, mail_for(host, "autumn@example.org", "draw safe"), "draw; stop")
    wait_until(lambda: winter.view(game)["phase"] == "action")
    moves = json.loads(forest("export"))["moves"]
    assert sorted(moves) == [[seat, move] for seat in range(3) for move in ("draw", "stop")]

    forest("say", "Through the proxy")
    expect(page.locator("body")).to_contain_text("Through the proxy")  # by the request that the page holds open
    cookies = page.context.cookies()
    page.close()
    assert [cookie["secure"] for cookie in cookies if link[1] in cookie["value"]] == [True]
    assert '"uri":"/seat/"' in host.caddy.log
    secrets = [link[1], winter.token, *(cookie["value"] for cookie in cookies if len(cookie["value"]) > 8)]
    assert [secret for secret in secrets if secret in host.caddy.log + host.server.output] == []


def test_a_game_is_started_by_mail_as_the_manual_says(host):
    host.server.add_user("owner")
    with from_outside(host.postfix) as smtp:
        smtp.sendmail("owner@example.org", [f"forest@{DOMAIN}"], b"From: owner@example.org\r\n\r\nHello\r\n")
    reply(host, mail_for(host, "owner@example.org", "new bot"), "new bot")
    assert mail_for(host, "owner@example.org", "draw safe")["Reply-To"].endswith(f"@{DOMAIN}")


def test_a_providers_large_post_passes_the_proxy_and_plays(host):
    summer = Player(host.caddy.url, host.server.add_user("summer"))
    game = summer.new_game()
    mail = mail_for(host, "summer@example.org", "draw safe")
    head = b"From: summer@example.org\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\ndraw\r\n--b\r\n"
    photo = b"Content-Type: image/png\r\n\r\n" + (b"x" * 76 + b"\r\n") * 500_000
    url = f"{host.caddy.url}/inbound/mime"
    form = {"body-mime": (None, head + photo), "recipient": (None, str(mail["Reply-To"]))}
    assert requests.post(url, files=form, auth=("forest", INBOUND_SECRET), timeout=60).text == "Stored.\n"
    wait_until(lambda: (view := summer.view(game))["seats"][view["you"]["seat"]]["line"])
    assert INBOUND_SECRET not in host.caddy.log + host.server.output


def test_postfix_takes_only_our_addresses_from_outside(host):
    expected = {f"forest+help@{DOMAIN}": 250, f"postmaster@{DOMAIN}": 250, f"root@{DOMAIN}": 550, "a@example.net": 554}
    with from_outside(host.postfix) as smtp:
        smtp.ehlo()
        smtp.mail("stranger@example.com")
        assert {address: smtp.rcpt(address)[0] for address in expected} == expected


def test_the_doctor_finds_the_address_and_a_mail_comes_back(host):
    result = host.server.run("doctor", "--mail", "host@example.org", "--wait", "20")
    assert result.returncode == 0, result.stdout
    passed = re.findall(r"^ok +([\w ]+):", result.stdout, re.MULTILINE)
    assert {"Address", "Mail route", "Mail out", "Listener", "Sending", "Receiving"} <= set(passed)


def test_the_daily_backup_can_be_restored(host, tmp_path):
    host.server.add_user("kept")
    unit = moved("forest-backup.service", INSTALLED | {"/var/lib/forest-backups": tmp_path})
    command = re.search(r"^ExecStart=(.*)", unit, re.MULTILINE)[1].replace("$$", "$").replace("%%", "%")
    subprocess.run(shlex.split(command), env=host.server.env, check=True, timeout=60)
    (backup,) = tmp_path.glob("*day.gz")
    restore = [SCRIPTS / "forest-server", "restore", backup]
    done = subprocess.run(restore, env=clean_env(FOREST_DATA=tmp_path / "new"), capture_output=True, text=True)
    assert re.match(r"Restored [1-9]\d* account", done.stderr), done.stderr


def test_caddy_logs_its_errors_and_redirects_without_their_secrets(tmp_path):
    paths = ["/seat/SECRET", "/mail/address/SECRET", "/sign-in?then=/join/SECRET", "//watch/SECRET", "/%73eat/SECRET"]
    headers = {"Referer": "https://localhost/seat/SECRET", "Cookie": "seat=SECRET", "X-Envelope-To": "forest+SECRET"}
    with Caddy(tmp_path, web_port=free_port()) as caddy:
        assert {each.laddr.ip for each in psutil.Process(caddy.process.pid).net_connections()} == {"127.0.0.1"}
        for path in paths:
            assert requests.get(caddy.url + path, headers=headers, verify=caddy.authority).status_code == 502
            plain = requests.get(f"http://localhost:{caddy.http_port}{path}", headers=headers, allow_redirects=False)
            assert "SECRET" in plain.headers["Location"]
    lines = [json.loads(line) for line in caddy.log.splitlines() if '"request"' in line]
    for logger in ("http.log.error", "http.log.access"):
        assert sum(line["logger"].startswith(logger) for line in lines) >= len(paths)
    assert "SECRET" not in caddy.log


def test_systemd_accepts_the_units(tmp_path):
    for unit in DEPLOY.glob("forest*.service"):
        (tmp_path / unit.name).write_text(moved(unit.name, INSTALLED))
    (tmp_path / "forest-backup.timer").write_text(moved("forest-backup.timer", {}))
    command = [installed("systemd-analyze", package="systemd"), "verify", *tmp_path.iterdir()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    # It only warns of a line that it cannot read.
    assert (done.returncode, [line for line in done.stderr.splitlines() if "forest" in line]) == (0, [])
