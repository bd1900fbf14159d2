"""A load generator that costs little enough not to be what is measured: ready bytes over kept-alive connections."""

import json
import selectors
import socket
import time
from collections.abc import Sequence
from typing import Any

CONNECTIONS = 16
PATIENCE_SECONDS = 30


class Busy(RuntimeError):
    pass


def request(path: str, token: str = "", body: Any = None, key: str = "", *, cookie: str = "") -> bytes:
    data = b"" if body is None else json.dumps(body).encode()
    lines = [f"{'GET' if body is None else 'POST'} {path} HTTP/1.1", "Host: localhost"]
    lines += [f"Authorization: Bearer {token}"] if token else []
    lines += [f"Cookie: {cookie}"] if cookie else []
    lines += [f"Idempotency-Key: {key}"] if key else []
    lines += ["Content-Type: application/json", f"Content-Length: {len(data)}"] if data else []
    return "\r\n".join([*lines, "", ""]).encode() + data


def connect(port: int) -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


def answer(connection: socket.socket) -> bytes:
    """The next answer's body. Anything but a success ends the benchmark, since refusals are cheap."""
    received = b""
    while True:
        if not (more := connection.recv(65536)):
            raise ConnectionError("The server closed the connection.")
        received += more
        head, gap, body = received.partition(b"\r\n\r\n")
        if gap and len(body) >= int(head.partition(b"Content-Length: ")[2].partition(b"\r")[0]):
            if not head.startswith(b"HTTP/1.1 20"):
                raise (Busy if head.startswith(b"HTTP/1.1 503") else RuntimeError)(received.decode())
            return body


def seconds_a_request(port: int, scripts: Sequence[Sequence[bytes]]) -> float:
    """Send the scripts over several connections at once, each script's requests in their order."""
    shares = [[sent for script in scripts[first::CONNECTIONS] for sent in script] for first in range(CONNECTIONS)]
    with selectors.DefaultSelector() as selector:
        for share in filter(None, shares):
            selector.register(connect(port), selectors.EVENT_READ, iter(share))
        began = time.perf_counter()
        for key in selector.get_map().values():
            key.fileobj.sendall(next(key.data))
        while selector.get_map():
            if not (ready := selector.select(PATIENCE_SECONDS)):
                raise TimeoutError("The server stopped answering.")
            for key, _ in ready:
                answer(key.fileobj)
                if following := next(key.data, None):
                    key.fileobj.sendall(following)
                else:
                    selector.unregister(key.fileobj).fileobj.close()
        return (time.perf_counter() - began) / sum(map(len, scripts))
