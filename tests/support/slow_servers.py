"""Servers that keep a sender waiting."""

import asyncio
import socket
import time

from tests.support.mailbox import Mailbox


class SlowRelay(Mailbox):
    """While `is_slow`, it stalls on a recipient at stalls.example.org, and drips lines at drips.example.org."""

    def __init__(self, drip_seconds=10):
        super().__init__()
        self.is_slow, self.kept_waiting, self.arrivals, self._drip_seconds = True, [], {}, drip_seconds

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802 (aiosmtpd's name)
        if (kind := address.partition("@")[2].partition(".")[0]) in ("stalls", "drips") and self.is_slow:
            self.kept_waiting.append(address)
            while self.is_slow:
                await asyncio.sleep(self._drip_seconds if kind == "drips" else 0.02)
                if kind == "drips":
                    await server.push("250-Still here")
        return await super().handle_RCPT(server, session, envelope, address, options)

    async def handle_DATA(self, server, session, envelope):  # noqa: N802 (aiosmtpd's name)
        self.arrivals[envelope.rcpt_tos[0]] = time.perf_counter()
        return await super().handle_DATA(server, session, envelope)


class SilentWebhook:
    """It takes connections, and never answers."""

    def __enter__(self):
        self._socket = socket.create_server(("127.0.0.1", 0), backlog=128)
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}/hook"
        return self

    def __exit__(self, *_):
        self._socket.close()
