"""A real Postfix of the test's own on loopback, which passes all mail to the test's mailbox."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from livingforest_service.ops.launch.child import Child
from tests.support import free_port, wait_until
from tests.support.programs import installed, lacking
from tests.support.tls import self_signed

# Whatever else it is told, it keeps to its folder and to loopback.
CONFINED = """
queue_directory = {folder}/queue
data_directory = {folder}/data
maillog_file_prefixes = {folder}
maillog_file = {folder}/log
inet_interfaces = 127.0.0.1
relayhost = [127.0.0.1]:{next_port}
smtp_dns_support_level = disabled
smtpd_peername_lookup = no
smtpd_tls_cert_file = {certificate}
smtpd_tls_key_file = {key}
"""
PROVIDER = """
compatibility_level = 3.6
myhostname = relay.example.net
inet_protocols = ipv4
mynetworks = 127.0.0.1
mydestination =
alias_maps =
smtpd_tls_security_level = may
relay_domains = example.net
relay_recipient_maps = inline:{{ {known}=yes }}
smtpd_reject_unlisted_sender = yes
"""
MASTER = """
127.0.0.1:{port} inet n - n - - smtpd
cleanup unix n - n - 0 cleanup
qmgr unix n - n 300 1 qmgr
tlsmgr unix - - n 1000? 1 tlsmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
proxymap unix - - n - - proxymap
smtp unix - - n - - smtp
relay unix - - n - - smtp
error unix - - n - - error
retry unix - - n - - error
flush unix n - n 1000? 0 flush
anvil unix - - n - 1 anvil
scache unix - - n - 1 scache
postlog unix-dgram n - n - 1 postlogd
"""


class Postfix:
    """`with Postfix(mailbox, known) as postfix`. Of the senders at example.net, it refuses all but the `known` one.

    Or give it a `main` of your own, the text of a main.cf.
    """

    def __init__(self, mailbox, known=None, *, main=None):
        self._program = installed("postfix", package="postfix")
        if os.getuid():
            lacking("Postfix starts only as root.")
        self.port, self._mailbox = free_port(), mailbox
        self.url = f"smtp://127.0.0.1:{self.port}"
        self._folder = Path(tempfile.mkdtemp(prefix="forest-", dir="/tmp"))
        self._folder.chmod(0o755)
        for name in ("config", "queue"):
            (self._folder / name).mkdir()
        self._tls = self_signed(self._folder)
        self._start(main or PROVIDER.format(known=known))

    def restart(self, known):
        self._process.stop()
        self._start(PROVIDER.format(known=known))

    def _start(self, main):
        config, (certificate, key) = self._folder / "config", self._tls
        facts = {"folder": self._folder, "next_port": self._mailbox.port, "certificate": certificate, "key": key}
        (config / "main.cf").write_text(main + CONFINED.format(**facts))
        (config / "master.cf").write_text(MASTER.format(port=self.port))
        # Postfix waits for a configuration that is under two seconds old.
        for file in config.iterdir():
            os.utime(file, (0, 0))
        subprocess.run([self._program, "-c", config, "check"], check=True, capture_output=True)  # makes its folders
        postconf = [Path(self._program).with_name("postconf"), "-c", config, "-h", "daemon_directory"]
        daemons = subprocess.run(postconf, check=True, capture_output=True, text=True).stdout.strip()
        self._process = Child("postfix", [f"{daemons}/master", "-c", str(config), "-d"])
        wait_until(self._listens)

    def _listens(self):
        assert self._process.poll() is None, self.log
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    @property
    def log(self):
        return (self._folder / "log").read_text()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.stop()
        print(self.log)
        shutil.rmtree(self._folder, ignore_errors=True)
