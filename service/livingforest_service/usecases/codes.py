"""Codes by mail, which show that an address is someone's own."""

import hmac
import re

from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.model import limits
from livingforest_service.model.limits import Limit
from livingforest_service.model.work.account_notices import Code
from livingforest_service.translation import _
from livingforest_service.usecases.service import Service


def to_sign_in(email: str) -> Limit:
    """By the exact address, so that each request which counts also brings its owner a link."""
    return Limit(f"codes:{email}", limits.CODES)


def send(service: Service, code: Code) -> None:
    """Does the same for every address. Only the worker that mails the code looks for an account."""
    if wait := service.store.wait_for_room(to_sign_in(code.email)):
        if not (service.settings.mails_can_link and service.store.logins.prolong_link(code.holder, wait)):
            raise _too_many(wait)
        detail = _(
            "Too many codes were asked for this address. Open the link in the latest of those mails, which still "
            "works, or try again in {minutes} min. For a shell, then make a token on your account's page.",
            minutes=wait // 60 + 1,
        )
        raise limits.refusal(detail, wait)
    service.store.logins.begin(code)


def send_to_move(service: Service, code: Code) -> None:
    if wait := service.store.wait_for_room(Limit(f"codes-to-move:{limits.mailbox_of(code.email)}", limits.CODES)):
        raise _too_many(wait)
    service.store.logins.begin(code)


def may_mail_stranger(service: Service, email: str, *, is_invited: bool) -> bool:
    """Spellings of one mailbox share a limit. But no `+tag` uses up the plain address's, nor a stranger a guest's."""
    mailbox = limits.mailbox_of(email)
    if not mailbox.endswith("@gmail.com"):  # elsewhere, other dots are other people
        mailbox = re.sub(r"\+[^@]*", "", email)
    limit = Limit(f"codes-mailed:{is_invited:d}{'+' in email:d}:{mailbox}", limits.CODES)
    return not service.store.wait_for_room(limit)


def _too_many(wait: int) -> Problem:
    detail = _("Too many codes were asked for this address. Try again in {minutes} min.", minutes=wait // 60 + 1)
    return limits.refusal(detail, wait)


def check(service: Service, holder: str, email: str, code: str) -> None:
    nonce = service.store.logins.live_nonce(holder, is_guess=True)
    typed = re.sub(r"[\s-]", "", code).encode(errors="replace")
    if not nonce or not hmac.compare_digest(typed, tokens.login_code(service.store.secret(), email, nonce).encode()):
        raise wrong()


def wrong() -> Problem:
    return Problem("unauthenticated", _("That code is wrong, used or expired. Check it, or ask for a new one."))
