"""Every use of aiosmtpd's internals, and of asyncio's. Check these before raising its bound in pyproject.toml."""

import asyncio

from aiosmtpd.smtp import SMTP


class RawSMTP(SMTP):
    """For a conversation that reads a mail's data itself."""

    @property
    def stream(self) -> asyncio.StreamReader:
        return self._reader

    def unread(self, data: bytes) -> None:
        self._reader._buffer[:0] = data  # type: ignore[attr-defined]

    def forget_envelope(self) -> None:
        self._set_post_data_state()  # type: ignore[no-untyped-call]
