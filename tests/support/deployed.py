"""The files of deploy/, moved to the test's own names, ports and folders."""

import shlex
import socket
import ssl
from pathlib import Path

from livingforest_service.ops.launch.child import Child
from tests.support import free_port, wait_until
from tests.support.programs import installed
from tests.support.server import clean_env

DEPLOY = Path(__file__).parents[2] / "deploy"

# Caddy signs for localhost with an authority of its own, and asks no other.
CONFINED = """admin off
default_bind 127.0.0.1
http_port {http_port}
local_certs
skip_install_trust
"""


def moved(name, changes):
    text = (DEPLOY / name).read_text()
    for old, new in changes.items():
        assert old in text, f"deploy/{name} has no {old}"
        text = text.replace(old, str(new))
    return text


def variables(text):
    return dict(word.split("=", 1) for word in shlex.split(text, comments=True))


class Caddy:
    """`with Caddy(folder, web_port) as caddy`. It serves `.url`, with a certificate that `.authority` has signed."""

    def __init__(self, folder, web_port):
        program = installed("caddy", package="caddy")
        self.port, self.http_port = free_port(), free_port()
        self.url = f"https://localhost:{self.port}"
        self.authority = folder / "caddy/pki/authorities/local/root.crt"
        self._log, config = folder / "caddy.log", folder / "Caddyfile"
        changes = {"https://forest.example.org": self.url, "127.0.0.1:8000": f"127.0.0.1:{web_port}"}
        config.write_text(moved("Caddyfile", changes | {"admin off\n": CONFINED.format(http_port=self.http_port)}))
        env = clean_env(HOME=folder, XDG_DATA_HOME=folder, XDG_CONFIG_HOME=folder)
        with self._log.open("wb") as log:
            self.process = Child("caddy", [program, "run", "--config", str(config)], env=env, output=log)
        try:
            wait_until(self._has_its_certificate, timeout=30)
        except BaseException:
            self.__exit__()
            raise

    def _has_its_certificate(self):
        assert self.process.poll() is None
        try:
            context = ssl.create_default_context(cafile=self.authority)
            with socket.create_connection(("127.0.0.1", self.port), timeout=5) as plain:
                context.wrap_socket(plain, server_hostname="localhost").close()
        except OSError:
            return False
        return True

    @property
    def log(self):
        return self._log.read_text()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.stop()
        print(self.log[-5000:])
