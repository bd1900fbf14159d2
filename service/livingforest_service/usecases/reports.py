"""Delivery reports that are no bounce: the host gets to see them, and an awaited mail that came back goes again."""

import logging

from livingforest_service.model.incoming_mail import Incoming, ReplyToken
from livingforest_service.model.tables import resending
from livingforest_service.model.tables.table import Table
from livingforest_service.model.undelivered import Cause
from livingforest_service.model.work.names import Task, Work
from livingforest_service.store.receipts import Receipt
from livingforest_service.usecases import season_mail
from livingforest_service.usecases.service import Service

log = logging.getLogger(__name__)


def accept(service: Service, reply: Work, incoming: Incoming) -> None:
    """As work of its own kind, which a worker of an earlier release cannot take for a person's reply."""
    service.store.queues.add_once(reply._replace(kind=Task.REPORT), service.now(), list(incoming))


def handle(service: Service, work: Work) -> None:
    store = service.store
    with store.queues.claim(work) as ours:
        if not ours:
            return
        report = Incoming.from_stored(store.queues.details(work))
        token = ReplyToken.find(report.token)

        def send_again(table: Table) -> None:
            if token and table.has_number(work.member):
                member, is_hosts_fault = table.numbered(work.member), report.cause == Cause.HOST
                resending.after_report(table, member, token.turn, service.now(), stops_clock=is_hosts_fault)

        if report.cause != Cause.DELAYED and store.tables.find(work.subject):
            store.tables.commit(work.subject, Receipt.for_request("report", str(work)), send_again)
        elif report.cause != Cause.DELAYED:
            season_mail.after_report(service, report)
        log.warning("A report on mail of game %s is no bounce (%s): %s", work.subject, report.cause, report.words)
        store.relay.note_report(report.cause, report.words, service.now())
        store.stats.count("reports", report.cause)
        store.queues.finish(work)
