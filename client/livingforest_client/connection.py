"""HTTP to one server: signing, safe retries, and turning every failure into a ForestError."""

import os
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import requests

from livingforest_client.errors import ForestError
from livingforest_client.shapes import Json
from livingforest_client.translation import _

CONNECT_SECONDS = 5
ANSWER_SECONDS = 30
RETRY_PAUSES = (0.1, 0.3, 0.6, 1.0, 1.0)
RETRY_SECONDS = 4  # No try begins later than this, however long the earlier ones took.
_PASSING_STATUSES = (502, 503, 504)  # A proxy answers 502 or 504 while the server behind it restarts.


def server_url(text: str) -> str:
    """A server's address in one spelling, so that two addresses can be compared."""
    try:
        parts = urlsplit(text.strip())
        default_port = {"http": 80, "https": 443}[parts.scheme]
        if parts.hostname and parts.port != 0 and not (parts.query or parts.fragment or "@" in parts.netloc):
            return f"{parts.scheme}://{parts.netloc.lower().removesuffix(f':{default_port}')}{parts.path.rstrip('/')}"
    except (KeyError, ValueError):
        pass
    raise ForestError("usage", _('"{url}" is not a server address such as https://forest.example.org.', url=text))


def new_key() -> str:
    return os.urandom(16).hex()


class Connection:
    """The server gets `patience` seconds to answer. `on_answer` sees every answer that is no refusal."""

    def __init__(self, url: str, token: str | None, language: str | None) -> None:
        if token is not None and not _fits_a_header(token):
            raise ForestError("unauthenticated", _("That is not a token: a token is one word of plain ASCII."))
        self.url = server_url(url)
        self.patience: float = ANSWER_SECONDS
        self.retries = True
        self.on_answer: Callable[[Json], None] = lambda answer: None
        self._token = token
        self._session = requests.Session()
        self._session.auth = self._sign  # As a plain header, it would lose to an entry in ~/.netrc.
        if language:
            self._session.headers["Accept-Language"] = language

    def close(self) -> None:
        self._session.close()

    def get(self, path: str, wait: int = 0, **query: str | int | None) -> Any:
        return self._request("GET", path, may_repeat=True, held=wait, params={"wait": wait or None, **query})

    def get_csv(self, path: str) -> str:
        response = self._send("GET", path, may_repeat=True)
        if response.status_code == 200 and response.headers.get("Content-Type", "").startswith("text/csv"):
            return response.content.decode(errors="replace")
        raise self._failure(response)

    def post(self, path: str, body: Json, key: str | None = None) -> Any:
        """Write to a game. Every try carries the same key, so the server acts once."""
        if key is not None and not _fits_a_header(key):
            raise ForestError("usage", _("A key is one word of plain ASCII, such as round-3-draw."))
        return self._request("POST", path, may_repeat=True, json=body, headers={"Idempotency-Key": key or new_key()})

    def patch(self, path: str, body: object) -> Any:
        return self._request("PATCH", path, may_repeat=True, json=body)

    def send_once(self, method: str, path: str, body: Json | None = None) -> Any:
        """For a write that keeps no receipt, where a repeat would send a second mail or use up a code."""
        return self._request(method, path, may_repeat=False, json=body)

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._token:
            request.headers["Authorization"] = f"Bearer {self._token}"
        return request

    def _request(self, method: str, path: str, **how: Any) -> Json:
        response = self._send(method, path, **how)
        answer = _json_in(response)
        if response.status_code in (202, 204):  # These need have no body.
            answer = answer or {}
        if answer is None or response.status_code >= 300:
            raise self._failure(response)
        self.on_answer(answer)
        return answer

    def _send(self, method: str, path: str, *, may_repeat: bool, held: int = 0, **parts: Any) -> requests.Response:
        pauses = list(RETRY_PAUSES) if may_repeat and self.retries else []
        last_try = time.monotonic() + held + RETRY_SECONDS
        timeout = (min(CONNECT_SECONDS, self.patience), held + self.patience)

        def pause_before_retrying() -> bool:
            if not pauses or time.monotonic() + pauses[0] > last_try:
                return False
            time.sleep(pauses.pop(0))
            return True

        while True:
            try:
                response = self._session.request(
                    method, self.url + path, timeout=timeout, allow_redirects=False, **parts
                )
            except (OSError, ValueError) as error:
                if not isinstance(error, ValueError | requests.exceptions.SSLError) and pause_before_retrying():
                    continue
                detail = _("Cannot reach {url}: {why}.", url=self.url, why=_root_cause(error))
                raise ForestError("usage" if isinstance(error, ValueError) else "unreachable", detail) from None
            if response.status_code not in _PASSING_STATUSES or not pause_before_retrying():
                return response

    def _failure(self, response: requests.Response) -> ForestError:
        status, answer = response.status_code, _json_in(response) or {}
        if "code" in answer and "detail" in answer:
            return ForestError(str(answer["code"]), str(answer["detail"]), answer.get("played") or ())
        if response.is_redirect:
            target = response.headers["Location"]
            detail = _("{url} redirects to {target}. Give the server's own address.", url=self.url, target=target)
            return ForestError("usage", detail)
        if status == 413:
            return ForestError("too_large", _("That is too large for {url} to accept.", url=self.url))
        detail = _("{url} did not answer as a Living Forest server does (HTTP {status}).", url=self.url, status=status)
        return ForestError("fault" if status == 500 else "unreachable", detail)


def _json_in(response: requests.Response) -> Json | None:
    try:
        answer = response.json()
    except ValueError:
        return None
    return answer if isinstance(answer, dict) else None


def _fits_a_header(text: str) -> bool:
    return bool(text) and text.isascii() and text.isprintable() and " " not in text


def _root_cause(error: BaseException) -> str:
    """requests wraps a plain "Connection refused" in three layers of its own."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return str(getattr(error, "strerror", None) or error).rstrip(".")
