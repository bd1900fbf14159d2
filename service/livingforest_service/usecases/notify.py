"""Sending an owed notice, at least once: claim it, send it, and only then mark it done."""

import logging
from email.message import EmailMessage

from livingforest_engine.events import Event
from livingforest_engine.language import speaking
from livingforest_service import tokens
from livingforest_service.channels import webhooks
from livingforest_service.channels.mail.send import AddressRefused, NotSent, send
from livingforest_service.errors import Problem
from livingforest_service.model import times
from livingforest_service.model.limits import Limit
from livingforest_service.model.tables.views import summary_for
from livingforest_service.model.user import User
from livingforest_service.model.work import notices
from livingforest_service.model.work.names import Work
from livingforest_service.model.work.notice_bases import GameNotice, Notice, Occasion
from livingforest_service.model.work.notices import Code, SignIn, Webhook, YourTurn
from livingforest_service.usecases import addresses, links, mails
from livingforest_service.usecases.service import Service

log = logging.getLogger(__name__)


class _QuietHours(Exception):
    def __init__(self, until: float) -> None:
        self.until = until


def deliver(service: Service, work: Work) -> None:
    queues = service.store.queues
    with queues.claim(work) as ours:
        if not ours:
            return
        notice = notices.read(work, queues.details(work))
        try:
            _deliver(service, work, notice)
        except _QuietHours as quiet:
            queues.put_off(work, quiet.until)
            return
        except webhooks.Refused as refusal:
            log.warning("Gave up on %s: %s", work, refusal)
        except (NotSent, webhooks.NotPosted) as failure:
            failures = queues.retry_later(work, service.now())
            log.warning("Could not send %s (try %d): %s", work, failures, failure)
            if failures < notice.most_failures:
                return
        queues.finish(work)


def _deliver(service: Service, work: Work, notice: Notice) -> None:
    match notice:
        case GameNotice():
            _mail_player(service, work, notice)
        case Webhook():
            _post(service, notice)
        case Code():
            _mail_code(service, work, notice)
        case _:
            raise TypeError(f"Nothing delivers a notice of the kind {notice.kind!r}.")


def _mail_player(service: Service, work: Work, notice: GameNotice) -> None:
    if not (found := _if_it_still_matters(service, work, notice)):
        return
    occasion, history = found
    table, member, user = occasion.table, occasion.member, occasion.user
    if not notice.is_answer:
        _keep_quiet_hours(service, user)
        if not _is_within(service, work, notice.limit(user, member)):
            return
        if user.notices.get("webhook"):
            hook = work._replace(kind=Webhook.kind, step=f"{work.kind}.{work.step}")
            service.store.queues.add_once(hook, service.now(), Webhook(str(work), notice.stored()).stored())
        if not user.wants_mail:
            return
    if user.bouncing:
        return
    if not _send(service, work, mails.about_game(service, notice, occasion, history)):
        addresses.pause(service, user, "the mail server refused it")
    if notice.shows_turn and table.is_asked(member):
        service.store.queues.finish(table.turn_work(YourTurn.kind, member))


def _post(service: Service, post: Webhook) -> None:
    work = Work.named(post.notice)
    notice = notices.read(work, post.event)
    assert isinstance(notice, GameNotice)
    if not (found := _if_it_still_matters(service, work, notice)):
        return
    occasion, _history = found
    table, user = occasion.table, occasion.user
    _keep_quiet_hours(service, user)
    if not (hook := user.notices.get("webhook")):
        return
    with speaking(user.speaks):
        text = f"Living Forest {table.id}: {notice.in_one_line(occasion)}"
    facts = {"type": notice.kind, "game": summary_for(table, occasion.member), "event": post.event}
    body = webhooks.body_for(hook["format"], text, facts)
    secret, notice_id = links.webhook_secret(service, user, hook), tokens.hashed(post.notice)[:20]
    headers = webhooks.signed_headers(secret, notice_id, service.now(), body)
    webhooks.post(hook["url"], body, headers, allow_private=service.settings.private_webhooks)


def _mail_code(service: Service, work: Work, code: Code) -> None:
    sign_in = SignIn(
        is_latest_code=service.store.logins.live_nonce(code.email, tries=0) == work.subject,
        has_account=service.store.users.by_email(code.email) is not None,
        is_signup_open=service.settings.open_signup,
    )
    if code.still_matters(sign_in) and _is_within(service, work, code.limit(sign_in)):
        _send(service, work, mails.with_code(service, work, code))


def _if_it_still_matters(service: Service, work: Work, notice: GameNotice) -> tuple[Occasion, list[Event]] | None:
    """The occasion, and the game's history."""
    try:
        table, history = service.store.tables.load_with_log(work.subject)
    except Problem as problem:
        if problem.code == "not_found":  # its last player has deleted their account
            return None
        raise
    member = table.numbered(work.member)
    if (user := service.store.users.get(member.user)) is None:
        return None
    occasion = Occasion(work, table, member, user, is_still_derived=work in service.store.tables.owed_to(table))
    return (occasion, history) if notice.still_matters(occasion) else None


def _keep_quiet_hours(service: Service, user: User) -> None:
    if until := times.quiet_until(user.notices.get("quiet"), user.time_zone, service.now()):
        raise _QuietHours(until)


def _is_within(service: Service, work: Work, limit: Limit | None) -> bool:
    """A notice is counted on its first try alone."""
    return limit is None or service.store.queues.has_failed(work) or service.has_room(limit)


def _send(service: Service, work: Work, message: EmailMessage) -> bool:
    """False if the mail server says that the address does not exist."""
    try:
        send(service.settings, message)
    except AddressRefused as refusal:
        log.warning("The mail server refused the recipient of %s: %s", work, refusal)
        return False
    return True
