import socket
from contextlib import ExitStack
from pathlib import Path

import pytest

from livingforest_service.ops.launch.port import listen

CROWD = 500
SYSTEM_CAP = Path("/proc/sys/net/core/somaxconn")


@pytest.mark.skipif(not SYSTEM_CAP.exists() or int(SYSTEM_CAP.read_text()) < CROWD, reason="the system caps the queue")
def test_a_crowd_that_connects_while_the_server_is_busy_is_queued():
    with listen("127.0.0.1", 0) as server, ExitStack() as held:
        crowd = [held.enter_context(socket.create_connection(server.getsockname(), 5)) for _ in range(CROWD)]
        accepted = set()
        for _ in crowd:
            connection, address = server.accept()
            connection.close()
            accepted.add(address)
        assert accepted == {each.getsockname() for each in crowd}
