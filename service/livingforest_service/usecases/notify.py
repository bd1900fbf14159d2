"""Sending an owed notice, at least once: claim it, send it, and only then mark it done."""

import logging
from typing import Any

from livingforest_engine.language import speaking
from livingforest_engine.text.events import sentence
from livingforest_engine.text.table import headline
from livingforest_service import tokens
from livingforest_service.channels import webhooks
from livingforest_service.channels.mail.send import AddressRefused, NotSent, send
from livingforest_service.errors import Problem
from livingforest_service.model import limits, times
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.views import summary_for, view_for
from livingforest_service.model.user import User
from livingforest_service.model.work.names import Work
from livingforest_service.usecases import addresses, mails
from livingforest_service.usecases.service import Service

MOST_MAIL_FAILURES = 700  # about a week of retries
MOST_WEBHOOK_FAILURES = 32  # about two hours
# These follow from the state of the table, and are dropped if it has moved on.
DERIVED_KINDS = ("invitation", "turn", "reveal", "ending")

log = logging.getLogger(__name__)


def deliver(service: Service, work: Work) -> None:
    queues = service.store.queues
    with queues.claim(work) as ours:
        if not ours:
            return
        try:
            if put_off_until := _deliver(service, work, queues.details(work)):
                queues.put_off(work, put_off_until)
                return
        except webhooks.Refused as refusal:
            log.warning("Gave up on %s: %s", work, refusal)
        except (NotSent, webhooks.NotPosted) as failure:
            failures = queues.retry_later(work, service.now())
            log.warning("Could not send %s (try %d): %s", work, failures, failure)
            if failures < (MOST_WEBHOOK_FAILURES if work.kind == "webhook" else MOST_MAIL_FAILURES):
                return
        queues.finish(work)


def webhook_secret(service: Service, user: User) -> str:
    return tokens.signature(service.store.secret(), "webhook", user.id, user.notices["webhook"]["url"]).hex()[:40]


def _deliver(service: Service, work: Work, details: Any) -> float | None:
    """Returns when to try again, if it is the player's quiet hours."""
    if work.kind == "code":
        is_counted = service.store.queues.has_failed(work) or service.store.users.by_email(details["email"])
        if (mail := mails.code(service, work, details)) and (
            is_counted or service.has_room("codes", limits.CODES_TO_ALL_STRANGERS)
        ):
            _send(service, work, mail)
        return None
    try:
        table, history = service.store.tables.load_with_log(work.subject)
    except Problem as problem:
        if problem.code == "not_found":  # its last player has deleted their account
            return None
        raise
    user = service.store.users.get(table.numbered(work.member).user)
    notice = Work.named(details["notice"]) if work.kind == "webhook" else work
    if user is None or not _still_matters(service, table, notice):
        return None
    if notice.kind not in mails.ANSWER_KINDS:
        if until := times.quiet_until(user.notices.get("quiet"), user.time_zone, service.now()):
            return until
        if work.kind == "webhook":
            _post(service, table, user, notice, details["event"])
            return None
        if not _within_limits(service, table, user, work):
            return None
        if user.notices.get("webhook"):
            hook = work._replace(kind="webhook", step=f"{work.kind}.{work.step}")
            service.store.queues.add_once(hook, service.now(), {"notice": str(work), "event": details})
        if not user.wants_mail:
            return None
    if not user.bouncing:
        _send(service, work, mails.about_game(service, work, details, table, history, user))
    return None


def _still_matters(service: Service, table: Table, notice: Work) -> bool:
    member = table.numbered(notice.member)
    if notice.kind == "reminder":
        is_open = table.is_asked(member) or (table.phase == "lobby" and not member.joined)
        return is_open and notice.step.startswith(f"{member.turn}.")
    if notice.kind == "reveal" and member.action_plan:
        return False
    return notice.kind not in DERIVED_KINDS or notice in service.store.tables.owed_to(table)


def _within_limits(service: Service, table: Table, user: User, work: Work) -> bool:
    """For the notices that other people can cause at will. The rest come no faster than their reader plays."""
    if service.store.queues.has_failed(work):
        return True  # it was counted on its first try
    if not table.numbered(work.member).joined:
        rates = limits.INVITATIONS_TO_A_PLAYER if user.name else limits.INVITATIONS_TO_A_STRANGER
        return service.has_room(f"invitations:{limits.mailbox_of(user.email)}", rates)
    return work.kind != "news" or service.has_room(f"news:{user.id}", limits.NEWS)


def _send(service: Service, work: Work, mail: mails.Mail) -> None:
    try:
        send(service.settings, mail.message)
    except AddressRefused as refusal:
        log.warning("The mail server refused the recipient of %s: %s", work, refusal)
        if mail.user:
            addresses.pause(service, mail.user)
    if mail.stands_for:
        service.store.queues.finish(mail.stands_for)


def _post(service: Service, table: Table, user: User, notice: Work, event: Any) -> None:
    if not (hook := user.notices.get("webhook")):
        return
    member = table.numbered(notice.member)
    with speaking(user.speaks):
        news = sentence(event, table.names) if notice.kind == "news" else headline(view_for(table, member))
    facts = {"type": notice.kind, "game": summary_for(table, member), "event": event}
    body = webhooks.body_for(hook["format"], f"Living Forest {table.id}: {news}", facts)
    notice_id = tokens.hashed(str(notice))[:20]
    headers = webhooks.signed_headers(webhook_secret(service, user), notice_id, service.now(), body)
    webhooks.post(hook["url"], body, headers, allow_private=service.settings.private_webhooks)
