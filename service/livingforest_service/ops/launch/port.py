"""Taking the service's port."""

import errno
import socket
import time

from livingforest_service.errors import SetupError
from livingforest_service.ops.launch.child import ORPHAN_GRACE_SECONDS

# The children of a killed process hold its port a little longer.
PORT_WAIT_SECONDS = ORPHAN_GRACE_SECONDS + 1
# Every waiting client reconnects at once after a restart, and one that finds the queue full loses a second or more.
# gunicorn keeps the queue of a socket that it is given, and Python's default is 128.
QUEUED_CONNECTIONS = 4096


def listen(host: str, port: int, *, setting: str = "PORT", wait: float = PORT_WAIT_SECONDS) -> socket.socket:
    deadline = time.monotonic() + wait
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    while True:
        try:
            return socket.create_server((host, port), family=family, backlog=QUEUED_CONNECTIONS)
        except (OSError, TypeError) as error:  # TypeError is for a host name that cannot be encoded.
            code = getattr(error, "errno", None)
            if code == errno.EACCES:
                raise SetupError(f"You may not listen on port {port}. Set {setting} to 1024 or more.") from None
            if code != errno.EADDRINUSE:
                of_host = "FOREST_HOST" if setting == "PORT" else "FOREST_INBOUND_HOST"
                raise SetupError(
                    f"Cannot listen on {host!r}. Set {of_host} to an address of this machine, or 0.0.0.0 for all."
                ) from None
            if time.monotonic() >= deadline:
                raise SetupError(f"Port {port} on {host} is in use. Stop what uses it, or set {setting}.") from None
        time.sleep(0.1)


def free_port() -> int:
    with listen("127.0.0.1", 0) as probe:
        return int(probe.getsockname()[1])
