"""The doctor's checks of what the running service has seen of mail: its mailbox, reports and paused addresses."""

from collections.abc import Iterator
from functools import partial

from livingforest_service.errors import SetupError
from livingforest_service.model.times import rfc3339
from livingforest_service.model.undelivered import Cause
from livingforest_service.ops.doctor.report import Caution, Check
from livingforest_service.usecases.mailbox import SKIPPED
from livingforest_service.usecases.service import Service

MOST_NAMED = 20
MEANINGS = {
    Cause.HOST: "about the sender, a rate or a policy",
    Cause.FULL: "about a full mailbox or a quota",
    Cause.UNCLEAR: "of unclear cause",
    Cause.DELAYED: "of a delay",
}


def checks(service: Service) -> Iterator[Check]:
    if service.settings.imap:
        yield Check("Reading", partial(_reading, service))
        yield Check("Skipped mail", partial(_skipped, service))
    yield Check("Reports", partial(_reports, service))
    yield Check("Paused addresses", partial(_paused, service))
    if service.settings.inbound_port:
        yield Check("Postmaster", partial(_postmaster, service))


def _reading(service: Service) -> str:
    if (reading := service.store.mailbox_watch.reading()) is None:
        raise Caution("No inbox has read the mailbox yet. Start `forest-server up` or `forest-server inbox`.")
    if service.now() <= reading.due:
        return f"The mailbox was read {max(service.now() - reading.read, 0):,.0f} s ago."
    raise SetupError(
        f"The mailbox has not been read since {rfc3339(reading.read)}, so clocks stop, for a week at most. "
        f"{reading.trouble or 'Its IMAP server is silent, or no inbox is running.'} See `Inbox` and `Mailbox`."
    )


def _skipped(service: Service) -> str:
    if skipped := service.store.relay.reported(SKIPPED):
        raise Caution(
            f"{skipped.total:,} could not be read, the latest at {rfc3339(skipped.latest)}: {skipped.words} "
            "Look among the mailbox's unread mail. If one is a player's reply, ask them to send it again."
        )
    return "None in a week."


def _reports(service: Service) -> str:
    found = [
        f'{reported.total:,} {meaning}, the latest at {rfc3339(reported.latest)}: "{reported.words}"'
        for cause, meaning in MEANINGS.items()
        if (reported := service.store.relay.reported(cause))
    ]
    if not found:
        return "No mail has come back in a week, bounces aside."
    raise Caution(
        f"Delivery reports that are no bounce: {'; '.join(found)}. Nobody was paused for them, and turn mails go "
        "again. If they blame the sender, check FOREST_MAIL_FROM, your quota, and the DNS records in docs/mail.md."
    )


def _paused(service: Service) -> str:
    if not (
        paused := sorted(f"{user.email} (account {user.id})" for user in service.store.users.every() if user.bouncing)
    ):
        return "None."
    more = f" and {len(paused) - MOST_NAMED:,} more" if len(paused) > MOST_NAMED else ""
    raise Caution(
        f"{', '.join(paused[:MOST_NAMED])}{more} bounced as dead, and the workers' log has the words. "
        "Each is tried again now and then. To resume at once, its owner replies to any mail or signs in."
    )


def _postmaster(service: Service) -> str:
    if mails := service.store.inbox.for_postmaster():
        raise Caution(f"{len(mails)} kept, the latest of {rfc3339(mails[-1][0])}. Run `forest-server postmaster`.")
    return "No mail has come for the postmaster."
