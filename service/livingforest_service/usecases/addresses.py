"""A player's mail address: pausing it, changing it, and revoking what was sent to it."""

import logging

from livingforest_service.model.limits import DAY, HOUR
from livingforest_service.model.tables import resending
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import ADDRESS_WORKS, User, checked_email
from livingforest_service.model.work import notices
from livingforest_service.usecases import accounts, sign_in
from livingforest_service.usecases.service import Service

# After each bounce, until the address is tried again. The last one repeats.
PAUSES = (HOUR, 6 * HOUR, DAY, 3 * DAY, 7 * DAY)
BOUNCES_FORGOTTEN_AFTER = 30 * DAY

log = logging.getLogger(__name__)


def pause(service: Service, user: User, words: str) -> User:
    """After a bounce. The tables are told of the first, since they may be waiting for someone who hears nothing."""
    now = service.now()
    if user.is_paused(now):
        return user
    earlier = user.bounces if now < user.next_try + BOUNCES_FORGOTTEN_AFTER else 0
    next_try = now + PAUSES[min(earlier, len(PAUSES) - 1)]

    def note_bounce(table: Table) -> None:
        member = table.member_for(user.id)
        resending.send_again(table, member, next_try)
        if not (earlier or user.bouncing):
            notices.owe_news(table, table.log_about(member, "mail_bounced"))

    log.warning("Paused the mail of account %s, whose address bounced: %s", user.id, words)
    accounts.at_each_table(service, user, note_bounce)
    return accounts.update(service, user, {"bouncing": True, "bounces": earlier + 1, "next_try": next_try})


def note_taken(service: Service, user: User) -> None:
    """The relay took a mail for the address. A pause ends, until a report says otherwise."""
    if user.bouncing:
        accounts.update(service, user, {"bouncing": False})


def resume(service: Service, user: User) -> User:
    """Its owner has been heard from."""
    return accounts.update(service, user, ADDRESS_WORKS) if user.bouncing or user.bounces else user


def change(service: Service, user: User, address: str, code: str) -> User:
    """The code, mailed to the new address, shows that it is the player's."""
    email = checked_email(address)
    sign_in.check_code(service, email, code)
    user = accounts.update(service, user, ADDRESS_WORKS | {"email": email})
    service.store.logins.use_up(email)
    return revoke_links(service, user)


def revoke_links(service: Service, user: User) -> User:
    """End every reply address and link mailed so far, and mail the open turns again with new ones."""
    user = accounts.update(service, user, {"revocations": user.revocations + 1})

    def mail_again(table: Table) -> None:
        member = table.member_for(user.id)
        member.told, member.resend_at = None, 0
        if table.is_asked(member):
            table.new_notices.append((table.turn_work(notices.YourTurn.kind, member), None))

    accounts.at_each_table(service, user, mail_again)
    return user
