"""The listener's certificate, read again when its files change."""

import logging
import ssl

from livingforest_service.errors import SetupError
from livingforest_service.settings import CertificateFiles

log = logging.getLogger(__name__)


def load(files: CertificateFiles) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    named = " and ".join(dict.fromkeys(map(str, (files.chain, files.key))))
    try:
        context.load_cert_chain(files.chain, files.key, password="")  # With none, OpenSSL would ask at the terminal.
    except ssl.SSLError:
        raise SetupError(
            f"There is no certificate with its own key in {named}. "
            "Set FOREST_INBOUND_CERT and FOREST_INBOUND_KEY to PEM files that belong together, with no passphrase."
        ) from None
    except OSError as error:
        raise SetupError(
            f"Cannot read {named}: {error.strerror}. "
            "Set FOREST_INBOUND_CERT and FOREST_INBOUND_KEY to files that the service's user may read."
        ) from None
    return context


class Certificate:
    def __init__(self, files: CertificateFiles) -> None:
        self._files = files
        self._context: ssl.SSLContext | None = None
        self._tried: object = None
        self.current()  # so that a fault is logged at the start

    def current(self) -> ssl.SSLContext | None:
        """The latest that could be loaded. A renewal writes two files, and between them they do not match."""
        if (version := self._version()) != self._tried:
            self._tried = version
            try:
                self._context = load(self._files)
            except SetupError as error:
                meanwhile = "keeps its earlier certificate" if self._context else "takes mail without TLS"
                log.warning("%s Until then the listener %s.", error, meanwhile)
        return self._context

    def _version(self) -> object:
        try:
            found = [path.stat() for path in (self._files.chain, self._files.key)]
        except OSError as error:
            return error.errno
        return [(each.st_ino, each.st_size, each.st_ctime_ns) for each in found]  # ctime sees a chmod too
