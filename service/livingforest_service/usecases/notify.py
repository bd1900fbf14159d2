"""Sending an owed notice, at least once: claim it, send it, and only then mark it done."""

import logging
from contextlib import suppress
from email.message import EmailMessage
from functools import partial

from livingforest_engine.events import Event
from livingforest_engine.language import speaking
from livingforest_service import tokens
from livingforest_service.channels import webhooks
from livingforest_service.channels.mail.send import AddressRefused, NotSent
from livingforest_service.errors import Problem
from livingforest_service.model import times
from livingforest_service.model.limits import Limit
from livingforest_service.model.tables.attendance import awaited_at
from livingforest_service.model.tables.views import summary_for
from livingforest_service.model.user import User
from livingforest_service.model.work import notices
from livingforest_service.model.work.account_notices import AccountNotice, Code, SignIn, Welcome
from livingforest_service.model.work.names import Work
from livingforest_service.model.work.notice_bases import GameNotice, Notice, Occasion
from livingforest_service.model.work.notices import Webhook, YourTurn
from livingforest_service.model.work.season_notices import SeasonNotice
from livingforest_service.usecases import addresses, clocks, codes, links, mails, relay, reviews, seasons
from livingforest_service.usecases.service import Service
from livingforest_service.usecases.side_by_side import Destination

log = logging.getLogger(__name__)


class _NotNow(Exception):
    """It is quiet hours, the address is paused, or the mail is for later or waits for a review."""

    def __init__(self, until: float) -> None:
        self.until = until


def destination_of(service: Service, work: Work) -> Destination:
    channel, kind = "webhook" if work.kind == Webhook.kind else "mail", notices.BY_KIND.get(work.kind, Notice)
    with suppress(Problem):  # `deliver` meets it too, and deals with it
        if issubclass(kind, GameNotice | Webhook):
            table = service.store.tables.find(work.subject)
            return Destination(channel, (table and table.user_numbered(work.member)) or str(work))
        if isinstance(facts := service.store.queues.details(work), dict):
            return Destination(channel, facts.get("user") or facts.get("email") or str(work))
    return Destination(channel, str(work))


def deliver(service: Service, work: Work) -> None:
    queues = service.store.queues
    with queues.claim(work) as ours:
        if not ours:
            return
        notice = notices.read(work, queues.details(work))
        try:
            _deliver(service, work, notice)
        except _NotNow as wait:
            queues.put_off(work, wait.until)
            return
        except (webhooks.Refused, AddressRefused) as refusal:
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
        case Welcome():
            _mail_welcome(service, work, notice)
        case AccountNotice():
            _mail_account(service, work, notice)
        case SeasonNotice():
            _mail_about_season(service, work, notice)
        case _:
            raise TypeError(f"Nothing delivers a notice of the kind {notice.kind!r}.")


def _mail_player(service: Service, work: Work, notice: GameNotice) -> None:
    if not (found := _if_it_still_matters(service, work, notice)):
        return
    occasion, _history = found
    table, member, user = occasion.table, occasion.member, occasion.user
    if not notice.is_answer:
        # Before the quiet hours, so that the review is made during them.
        held_until = reviews.prepare_for_mail(service, table, user) if notice.waits_for_review else 0
        _keep_quiet_hours(service, user)
        if not _is_within(service, work, notice.limit(user, member)):
            return
        if user.notices.get("webhook"):
            hook = work._replace(kind=Webhook.kind, step=f"{work.kind}.{work.step}")
            service.store.queues.add_once(hook, service.now(), Webhook(str(work), notice.stored()).stored())
        if not user.wants_mail:
            return
        if service.now() < held_until:
            raise _NotNow(held_until)
    if not user.is_paused(service.now()):
        try:
            _send_about_game(service, notice, *found)
        except AddressRefused as refusal:
            user = addresses.pause(service, user, str(refusal))
        else:
            addresses.note_taken(service, user)
            if notice.shows_turn and table.is_asked(member):
                service.store.queues.finish(table.turn_work(YourTurn.kind, member))
            return
    if notice.stops_clock and occasion.is_still_derived:
        raise _NotNow(user.next_try)


def _send_about_game(service: Service, notice: GameNotice, occasion: Occasion, history: list[Event]) -> None:
    work, table, member, user = occasion.work, occasion.table, occasion.member, occasion.user
    queues, is_awaited = service.store.queues, member in awaited_at(table) and not user.bouncing
    stops_clock, since = is_awaited and notice.stops_clock, queues.queued_at(work, service.now())
    wait_for_mail = partial(clocks.wait_for_mail, service, table, member, user, since)
    # Any mail that shows the turn ends a stop, and must show the deadline that follows from it.
    ends_stop = stops_clock or (is_awaited and notice.shows_turn and bool(member.unsent_since))
    if ends_stop and clocks.is_mail_late(service, member, since):
        wait_for_mail(is_out=False)
        if not (found := _if_it_still_matters(service, work, notice)):
            return
        occasion, history = found
    try:
        _send(service, work, mails.about_game(service, notice, occasion, history))
    except NotSent as failure:
        if stops_clock and not (occasion.member.unsent_since or isinstance(failure, AddressRefused)):
            wait_for_mail(is_out=False)
        raise
    mails.note_sent(service, notice, occasion, history)
    if ends_stop and clocks.is_mail_late(service, member, since):
        wait_for_mail(is_out=True)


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
    store = service.store
    user = store.users.by_email(code.email)
    sign_in = SignIn(
        is_latest_code=store.logins.live_nonce(code.holder) == work.subject,
        has_account=user is not None,
        is_signup_open=service.settings.open_signup,
    )
    if not (code.still_matters(sign_in) and _is_within(service, work, code.limit(sign_in))):
        return
    is_counted = (user and user.name) or code.mover or store.queues.has_failed(work)
    if is_counted or codes.may_mail_stranger(service, code.email, is_invited=user is not None):
        _send(service, work, mails.with_code(service, work, code))
        store.logins.note_mailed(code.holder, work.subject)


def _mail_welcome(service: Service, work: Work, welcome: Welcome) -> None:
    user = service.store.users.by_email(welcome.email)
    if (user or service.settings.open_signup) and _is_within(service, work, welcome.limit(user)):
        _send(service, work, mails.with_welcome(service, work, welcome, user))


def _mail_account(service: Service, work: Work, notice: AccountNotice) -> None:
    if not (user := service.store.users.get(notice.user)) or user.is_paused(service.now()):
        return
    if not notice.is_answer:
        _keep_quiet_hours(service, user)
    if notice.is_answer or (user.wants_mail and _is_within(service, work, notice.limit(user))):
        _send(service, work, mails.about_account(service, work, notice, user))


def _mail_about_season(service: Service, work: Work, notice: SeasonNotice) -> None:
    user, season = service.store.users.get(notice.user), service.store.seasons.find(work.subject)
    if not (user and season and user.wants_mail) or user.id not in season.users or season.is_hidden_from(user):
        return
    if not notice.still_matters(seen := seasons.show(service, user, season.id)):
        return
    if service.now() < notice.not_before:
        raise _NotNow(notice.not_before)
    _keep_quiet_hours(service, user)
    if not user.is_paused(service.now()):
        try:
            if _is_within(service, work, notice.limit(user)):
                _send(service, work, mails.about_season(service, work, notice, user, seen))
                addresses.note_taken(service, user)
            return
        except AddressRefused as refusal:
            user = addresses.pause(service, user, str(refusal))
    if notice.is_awaited:
        raise _NotNow(user.next_try)


def _send(service: Service, work: Work, message: EmailMessage) -> None:
    relay.send(service, message, is_retry=service.store.queues.has_failed(work))


def _if_it_still_matters(service: Service, work: Work, notice: GameNotice) -> tuple[Occasion, list[Event]] | None:
    """The occasion, and the game's history."""
    try:
        table, history = service.store.tables.load_with_log(work.subject)
    except Problem as problem:
        if problem.code == "not_found":  # its last player has deleted their account
            return None
        raise
    if not table.has_number(work.member):
        return None
    member = table.numbered(work.member)
    if (user := service.store.users.get(member.user)) is None:
        return None
    occasion = Occasion(work, table, member, user, is_still_derived=work in service.store.tables.owed_to(table))
    return (occasion, history) if notice.still_matters(occasion) else None


def _keep_quiet_hours(service: Service, user: User) -> None:
    if until := times.quiet_until(user.notices.get("quiet"), user.time_zone, service.now()):
        raise _NotNow(until)


def _is_within(service: Service, work: Work, limit: Limit | None) -> bool:
    """A notice is counted on its first try alone."""
    return limit is None or service.store.queues.has_failed(work) or service.has_room(limit)
