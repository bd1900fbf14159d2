"""A real IMAP server of the test's own: one mailbox on loopback, with a private configuration."""

import grp
import imaplib
import os
import pwd
import shutil
import signal
import socket
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from livingforest_service.ops.launch.child import Child
from tests.support import free_port, wait_until
from tests.support.programs import installed

CONFIG = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
disable_plaintext_auth = no
auth_failure_delay = 0
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
mail_location = maildir:{folder}/home/mail
mail_fsync = never
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/home
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
{ssl}
{extra}
"""


class Dovecot:
    """`with Dovecot() as dovecot`. `tls` is a certificate and its key, and `extra` joins the configuration."""

    password = "hunter2-secret"

    def __init__(self, tls=None, extra=""):
        self._program = installed("dovecot", package="dovecot-imapd")
        self.port, self.tls_port = free_port(), free_port() if tls else 0
        self._folder = Path(tempfile.mkdtemp(prefix="forest-", dir="/tmp"))
        self._folder.chmod(0o755)
        # Dovecot will not read mail as root.
        owner = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")
        (self._folder / "home").mkdir()
        os.chown(self._folder / "home", owner.pw_uid, owner.pw_gid)
        config = CONFIG.format(
            folder=self._folder,
            user=owner.pw_name,
            group=grp.getgrgid(owner.pw_gid).gr_name,
            password=self.password,
            port=self.port,
            tls_port=self.tls_port,
            ssl="ssl = yes\nssl_cert = <{}\nssl_key = <{}".format(*tls) if tls else "ssl = no",
            extra=extra,
        )
        (self._folder / "dovecot.conf").write_text(config)
        self.start()

    def url(self, scheme="imap", password=password, folder=""):
        port = self.tls_port if scheme == "imaps" else self.port
        return f"{scheme}://forest%40example.net:{quote(password)}@127.0.0.1:{port}/{quote(folder)}"

    def start(self):
        with (self._folder / "log").open("ab") as log:
            command = [self._program, "-F", "-c", str(self._folder / "dovecot.conf")]
            self._process = Child("dovecot", command, output=log)
        wait_until(self._listens)

    def _listens(self):
        assert self._process.poll() is None, self.log
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self):
        self._process.wait(timeout=0)
        (self._folder / "run" / "master.pid").unlink(missing_ok=True)

    @contextmanager
    def frozen(self):
        """Connections are accepted and stay open, and nothing is said on them."""
        group = os.getpgid(self._process.pid)
        os.killpg(group, signal.SIGSTOP)
        try:
            yield
        finally:
            os.killpg(group, signal.SIGCONT)

    def file_away(self, data, mode=0o644):
        """Deliver without the server, to a mailbox that has been opened."""
        mail = self._folder / "home" / "mail"
        draft = mail / "tmp" / f"{time.time_ns()}.test"
        draft.write_bytes(data)
        draft.chmod(mode)
        draft.rename(mail / "new" / draft.name)

    def make_readable(self):
        for path in (self._folder / "home" / "mail").glob("*/*.test*"):
            path.chmod(0o644)

    @property
    def log(self):
        return (self._folder / "log").read_text()

    @contextmanager
    def owner(self):
        """The mailbox as its owner's mail program sees it."""
        with imaplib.IMAP4("127.0.0.1", self.port, timeout=20) as client:
            client.login("forest@example.net", self.password)
            yield client

    def deliver(self, data, flags=None, days_ago=0, folder="INBOX"):
        with self.owner() as client:
            assert client.append(folder, flags, time.time() - days_ago * 86400, data)[0] == "OK"

    def flags(self, folder="INBOX"):
        """For each mail in order, its lasting flags in one string."""
        with self.owner() as client:
            client.select(folder, readonly=True)
            found = [imaplib.ParseFlags(line) for line in client.fetch("1:*", "(FLAGS)")[1]]
        return [" ".join(flag.decode() for flag in flags if flag != rb"\Recent") for flags in found]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        print(self.log)
        shutil.rmtree(self._folder, ignore_errors=True)
