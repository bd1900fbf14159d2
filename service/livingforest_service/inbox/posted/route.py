"""The route. It says that a mail is stored only once it is in Redis.

Its answers are plain text, which a provider shows in its log or passes on to the sender.
"""

import hmac
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from http import HTTPStatus
from io import BytesIO
from typing import ParamSpec, TypeVar

import gevent
from flask import Flask, Response, request
from gevent.util import wrap_errors
from werkzeug.exceptions import ClientDisconnected

from livingforest_service.inbox import intake
from livingforest_service.inbox.posted import providers
from livingforest_service.inbox.reading import MOST_MAIL_BYTES, UnreadableMail
from livingforest_service.inbox.reading.postmaster import as_text
from livingforest_service.usecases import mailbox
from livingforest_service.usecases.service import Service, Unavailable

PATH = "/inbound/mime"  # Mailgun posts the raw mail only to a URL that ends in "mime".
CHALLENGE = 'Basic realm="Living Forest mail"'

SMALL_POST_BYTES = 512 * 1024
# Percent-encoding can triple a mail, and Postmark sends each attachment twice.
MOST_POST_BYTES = 3 * MOST_MAIL_BYTES + SMALL_POST_BYTES
# For each web process. So memory is bounded, photos delay no reply, and gevent keeps threads for looking up names.
MOST_POSTS = 8
MOST_LARGE_POSTS = 1
RECEIVING_SECONDS = 300
STEP_BYTES = 64 * 1024
RETRY_SECONDS = 30

STORED = "Stored."
NO_SECRET = "The secret is missing or wrong. Send FOREST_INBOUND_SECRET as a Basic password or a bearer token."
NO_MAIL = (
    "The post holds no raw mail. Have the provider post the raw MIME message, "
    "or send the mail as the body with Content-Type: message/rfc822. See docs/mail.md."
)
NO_TOKEN = "This answers no game here, or its address was revoked. For a new one, write to {help}"
TOO_LARGE = f"The mail is over {MOST_MAIL_BYTES:,} bytes. Send it without its attachments."
BUSY = "Busy with other mails. Try again later."
CUT_SHORT = "The post did not arrive whole. Try again."
TRY_LATER = "The mail could not be stored. Try again later."

log = logging.getLogger(__name__)

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class _Refused(Exception):
    def __init__(self, status: HTTPStatus, why: str) -> None:
        super().__init__(why)
        self.status = status


def mount(app: Flask, service: Service, secret: str) -> None:
    app.add_url_rule(PATH, "posted_mail", _Route(service, secret).serve, methods=["POST"])


class _Route:
    def __init__(self, service: Service, secret: str) -> None:
        self._service = service
        self._secret = secret.encode()
        self._room = threading.Semaphore(MOST_POSTS)
        self._room_for_large = threading.Semaphore(MOST_LARGE_POSTS)

    def serve(self) -> Response:
        try:
            self._admit()
            with _place_in(self._room), ExitStack() as held:
                self._store(self._unpacked(held))
        except _Refused as refusal:
            return _answer(refusal.status, str(refusal))
        except Unavailable as error:
            log.warning("Asked a provider to try later, since Redis failed: %s", error)
            return _answer(HTTPStatus.SERVICE_UNAVAILABLE, TRY_LATER)
        return _answer(HTTPStatus.OK, STORED)

    def _admit(self) -> None:
        given = request.authorization
        secret = given and (given.password if given.type == "basic" else given.token)
        if not hmac.compare_digest((secret or "").encode(), self._secret):
            raise _Refused(HTTPStatus.UNAUTHORIZED, NO_SECRET)

    def _unpacked(self, held: ExitStack) -> providers.Post:
        headers = {name.lower(): value for name, value in request.headers}
        try:
            with gevent.Timeout(RECEIVING_SECONDS, TimeoutError):
                body = self._body(held)
        except (OSError, ClientDisconnected):
            raise _Refused(HTTPStatus.SERVICE_UNAVAILABLE, CUT_SHORT) from None
        try:
            return _in_a_thread(providers.unpack, body, headers)
        except providers.NoMail:
            log.warning(NO_MAIL)
            raise _Refused(HTTPStatus.BAD_REQUEST, NO_MAIL) from None

    def _body(self, held: ExitStack) -> bytes:
        declared = request.content_length or 0
        if declared > MOST_POST_BYTES:
            raise _Refused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, TOO_LARGE)
        request.max_content_length = 2 * MOST_POST_BYTES  # It is counted here, and Werkzeug must not stop it first.
        body = BytesIO()
        while step := request.stream.read(STEP_BYTES):
            if body.tell() <= SMALL_POST_BYTES < body.tell() + len(step):
                held.enter_context(_place_in(self._room_for_large))
            body.write(step)
            if body.tell() > MOST_POST_BYTES:
                raise _Refused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, TOO_LARGE)
            gevent.sleep()  # A socket that always has more would never give other requests a turn.
        if body.tell() < declared:  # gunicorn takes a dropped connection for the end
            raise ClientDisconnected
        return body.getvalue()

    def _store(self, post: providers.Post) -> None:
        settings = self._service.settings
        try:
            if intake.keep(self._service, _in_a_thread(intake.read, settings, post.mail, post.recipients, post.sender)):
                return
            why = NO_TOKEN.format(help=settings.help_address)
        except UnreadableMail as error:
            why = str(error)
        if not any(intake.is_postmaster(settings, address) for address in post.recipients):
            log.info("Refused a posted mail: %s", why)
            raise _Refused(post.refusal, why)
        mailbox.keep_for_postmaster(self._service, _in_a_thread(as_text, post.mail))


@contextmanager
def _place_in(room: threading.Semaphore) -> Iterator[None]:
    if not room.acquire(blocking=False):
        raise _Refused(HTTPStatus.SERVICE_UNAVAILABLE, BUSY)
    try:
        yield
    finally:
        room.release()


def _in_a_thread(work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
    """A real one, so that other requests are served meanwhile. The work must leave Redis alone."""
    # Left to itself, gevent would print each exception to stderr.
    outcome: Result | Exception = gevent.get_hub().threadpool.apply(wrap_errors(Exception, work), args, kwargs)
    if not isinstance(outcome, Exception):
        return outcome
    try:
        raise outcome
    finally:
        del outcome  # or its traceback and this frame would keep each other alive, and the mail with them


def _answer(status: HTTPStatus, text: str) -> Response:
    response = Response(f"{text}\n", status, mimetype="text/plain")
    if status is HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = CHALLENGE
    if status is HTTPStatus.SERVICE_UNAVAILABLE:
        response.headers["Retry-After"] = str(RETRY_SECONDS)
    return response
