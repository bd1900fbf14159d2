"""Where each provider puts the raw mail and its envelope, and which status tells it not to try again."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import NamedTuple

import msgspec
from werkzeug.http import parse_options_header

from livingforest_service.inbox.posted import forms

MOST_RECIPIENTS = 100
LONGEST_ADDRESSES = 32 * 1024  # all of them together


class NoMail(Exception):
    """The post is not in a shape that holds a raw mail."""


class Post(NamedTuple):
    mail: bytes
    recipients: list[str]
    sender: str | None  # empty for automatic mail, and None if the provider does not say
    refusal: HTTPStatus


class _Postmark(msgspec.Struct, rename="pascal"):
    raw_email: str
    original_recipient: str | None = None


class _SendGridEnvelope(msgspec.Struct):
    to: list[str] = []
    sender: str | None = msgspec.field(name="from", default=None)


def unpack(body: bytes, headers: Mapping[str, str]) -> Post:
    """The names of the `headers` are in lower case."""
    kind, options = parse_options_header(headers.get("content-type"))
    try:
        match kind.lower():
            case "application/json":
                post = _from_postmark(msgspec.json.decode(body, type=_Postmark))
            case "multipart/form-data":
                post = _from_form(forms.multipart(body, options.get("boundary", "")))
            case "application/x-www-form-urlencoded":
                post = _from_form(forms.urlencoded(body))
            case _:
                recipients = _listed(headers.get("x-envelope-to"))
                post = Post(body, recipients, headers.get("x-envelope-from"), HTTPStatus.UNPROCESSABLE_ENTITY)
    except (ValueError, RecursionError, msgspec.DecodeError):
        raise NoMail from None
    if not post.mail:
        raise NoMail
    recipients = [_bare(address) for address in post.recipients[:MOST_RECIPIENTS]]
    return post._replace(recipients=recipients, sender=post.sender and _bare(post.sender))


def _from_postmark(posted: _Postmark) -> Post:
    return Post(posted.raw_email.encode(), _listed(posted.original_recipient), None, HTTPStatus.FORBIDDEN)


def _from_form(form: Mapping[str, bytes]) -> Post:
    def text(name: str) -> str | None:
        return form[name][:LONGEST_ADDRESSES].decode(errors="replace") if name in form else None

    if "body-mime" in form:  # Mailgun
        return Post(form["body-mime"], _listed(text("recipient")), text("sender"), HTTPStatus.NOT_ACCEPTABLE)
    if "email" in form:  # SendGrid, which only a success stops
        envelope = msgspec.json.decode(text("envelope") or "{}", type=_SendGridEnvelope)
        return Post(form["email"], envelope.to, envelope.sender, HTTPStatus.OK)
    if "message" in form:  # CloudMailin
        recipients = _listed(text("envelope[to]"))
        return Post(form["message"], recipients, text("envelope[from]"), HTTPStatus.UNPROCESSABLE_ENTITY)
    raise NoMail


def _listed(addresses: str | None) -> list[str]:
    return addresses[:LONGEST_ADDRESSES].split(",") if addresses else []


def _bare(address: str) -> str:
    return address.strip().strip("<>")
