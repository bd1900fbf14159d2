"""What stops a player's clock through no fault of theirs: downtime, mail that cannot leave, an unread mailbox."""

from livingforest_service.model.tables import deadlines
from livingforest_service.model.tables.attendance import awaited_at
from livingforest_service.model.tables.deadlines import Stop
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.model.work.names import Task, Work
from livingforest_service.model.work.notice_bases import GameNotice
from livingforest_service.model.work.notices import BY_KIND
from livingforest_service.store.receipts import Receipt
from livingforest_service.store.uptime import LONGEST_GAP_SECONDS
from livingforest_service.usecases.service import Service

_AWAITED = {kind: each for kind, each in BY_KIND.items() if issubclass(each, GameNotice) and each.stops_clock}


def give_back(service: Service, table: Table, member: Member, now: float) -> None:
    """All that is owed so far. Call it within a commit."""
    user = service.store.users.get(member.user)
    member.unsent_since = _unsent_since(service, table, member, user, now) if user else 0
    stops = _shared_stops(service, user, now)
    if member.unsent_since:
        stops.append(Stop.going_on(member.unsent_since, now))
    deadlines.give_back(table, member, stops)


def wait_for_mail(service: Service, table: Table, member: Member, user: User, since: float, *, is_out: bool) -> None:
    """Give back the time for which an awaited mail has not left. Unless it now `is_out`, the clock stays stopped."""

    def change(current: Table) -> None:
        if not current.has_number(member.number):
            return
        waiting, now = current.numbered(member.number), service.now()
        if waiting.turn == member.turn and waiting in awaited_at(current):
            start = min(waiting.unsent_since or since, since)
            deadlines.give_back(current, waiting, [*_shared_stops(service, user, now), Stop(start, now, True)])
            waiting.unsent_since = 0 if is_out else start

    if deadlines.end_of(table, member):
        service.store.tables.commit(table.id, Receipt.for_request(user.id, None), change)


def is_mail_late(service: Service, member: Member, since: float) -> bool:
    return bool(member.unsent_since) or service.now() - since > LONGEST_GAP_SECONDS


def reply_may_be_waiting(service: Service, table: Table, member: Member, now: float) -> bool:
    """Whether one that came before the deadline may still be unplayed. If so, the mailbox is read at once."""
    deadline, watch, queues = deadlines.end_of(table, member) or now, service.store.mailbox_watch, service.store.queues
    if service.settings.imap:
        reading = watch.reading()
        # Past `due` the clock has stopped instead, or has stopped for as long as it may.
        if reading is None or (reading.read < deadline and now <= reading.due):
            watch.hurry(now, since=max(member.since, table.created), up_to=deadline)
            return True
    in_hand = queues.in_hand(table.id, member.number)
    return any(work.kind == Task.REPLY and not queues.has_failed(work) for work in in_hand)


def _shared_stops(service: Service, user: User | None, now: float) -> list[Stop]:
    stops = [Stop(*outage) for outage in service.store.uptime.outages(now)]
    if service.settings.imap and user and user.wants_mail and not user.bouncing:
        # In this order, a gap that ends between the two reads is listed twice and not missed.
        if (reading := service.store.mailbox_watch.reading()) and now > reading.due:
            stops.append(Stop.going_on(reading.read, now))
        stops += [Stop(*gap, is_of_mail=True) for gap in service.store.mailbox_watch.gaps()]
    return stops


def _unsent_since(service: Service, table: Table, member: Member, user: User, now: float) -> float:
    """Asks the queue, since a mail that hangs, or waits behind one that does, has had no failure yet."""
    if user.bouncing:
        return 0
    queues, mails = service.store.queues, _awaited_mails(service, table, member, user)
    if member.unsent_since and mails:
        return member.unsent_since
    held_up = (max(due, table.created) for work, due in mails.items() if due <= now and queues.is_held_up(work, now))
    return min(held_up, default=0) if service.settings.smtp else 0


def _awaited_mails(service: Service, table: Table, member: Member, user: User) -> dict[Work, float]:
    """Those that have yet to leave, with when each fell due."""
    queues = service.store.queues
    candidates = service.store.tables.owed_to(table) | queues.in_hand(table.id, member.number)
    return {
        work: due
        for work, due in candidates.items()
        if work.member == member.number and work.kind in _AWAITED
        if (user.wants_mail or _AWAITED[work.kind].is_answer) and queues.is_owed(work)
    }
