"""How far a mail server's certificate is trusted, for SMTP and IMAP alike."""

import ssl

from livingforest_service.settings import MailServer


def context_for(server: MailServer) -> ssl.SSLContext:
    """A scheme that names TLS has the certificate checked.

    A plain one takes any: whoever could forge it could as well hide the offer of STARTTLS, and a server on the same
    machine seldom has one that is signed.
    """
    if server.scheme not in ("smtp", "imap"):
        return ssl.create_default_context()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context
